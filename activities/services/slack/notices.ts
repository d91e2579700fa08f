import type { KnownBlock } from '@slack/types';
import type { MessageRow } from '../../connectors/capabilities/message.ts';
import {
  button,
  type Content,
  content,
  footnote,
  markup,
  mention,
  oneLine,
  paragraph,
  startOf,
} from '../../connectors/slack/blocks.ts';
import type { CaseLinks } from '../../connectors/slack/index.ts';
import type { CardFacts } from './card-facts.ts';
import { ACTIONS, headline, linksTo, timing } from './card.ts';

const PARAGRAPHS = 3;
const PARAGRAPH_SIZE = 3000;

/** Any staff message that is not a card. */
export function renderNotice({ text, case_id }: MessageRow, links: CaseLinks): Content {
  const blocks: KnownBlock[] = [];
  for (let rest = text; rest !== '' && blocks.length < PARAGRAPHS;) {
    const fits = startOf(rest, PARAGRAPH_SIZE);
    const is_last = fits === rest || blocks.length === PARAGRAPHS - 1;
    const part = is_last ? rest : fits.slice(0, fits.lastIndexOf('\n') + 1 || undefined);
    blocks.push(paragraph(part, PARAGRAPH_SIZE));
    rest = rest.slice(part.length);
  }
  return content(text, [...blocks, ...(case_id === null ? [] : [footnote(linksTo(case_id, links))])]);
}

/** A reminder or an escalation, for the card's thread. */
export const renderChase = ({ text }: MessageRow, deputies: string[]): Content =>
  content(text, [
    paragraph(text),
    ...(deputies.length > 0 ? [footnote(markup(`Also sent to ${deputies.slice(0, 20).map(mention).join(', ')}`))] : []),
  ]);

/** An approval in short, for someone who may not be in the card's channel. Its button opens the whole of it. */
export function summaryOf(facts: CardFacts): KnownBlock[] {
  const lines = [headline(facts), facts.place, facts.approval.brief.policy_lines.join(' ')];
  return [
    {
      ...paragraph(lines.map(oneLine).join('\n'), 300),
      accessory: button(ACTIONS.review, 'Review', facts.approval.id),
    },
    footnote(markup(timing(facts))),
  ];
}

export const renderCall = ({ text }: MessageRow, facts: CardFacts): Content =>
  content(text, [paragraph(text), ...summaryOf(facts)]);
