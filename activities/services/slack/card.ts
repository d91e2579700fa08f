import type { KnownBlock } from '@slack/types';
import { APPROVAL_QUESTIONS } from '../../../policy/approvals/questions.ts';
import { referenceOf } from '../../../policy/case-protocol.ts';
import type { ApprovalStatus, RemedyStatus } from '../../../policy/contracts/cases.ts';
import { formatMoney } from '../../../policy/money.ts';
import { localDate } from '../../../policy/time.ts';
import { codeInWords, countOf } from '../../../policy/words.ts';
import {
  bulletsThatFit,
  button,
  type Content,
  content,
  cut,
  footnote,
  link,
  list,
  markup,
  moment,
  oneLine,
  paragraph,
  plain,
} from '../../connectors/slack/blocks.ts';
import type { CaseLinks } from '../../connectors/slack/index.ts';
import type { ApprovalEntryRow } from '../../core/approvals/entries.ts';
import type { ApprovalRow, Brief } from '../../core/cases/approval-rows.ts';
import type { CardFacts, Money } from './card-facts.ts';

/** Every button's value is the approval's id and nothing else, so a card outlives any process. */
export const ACTIONS = { approve: 'approve', reject: 'reject', change: 'change', review: 'review' } as const;

/** Fields of a case's request that hold the customer's own reason, in whichever kind of case has them. */
const CUSTOMER_WORDS = ['reason', 'fault_description', 'customer_text'];

const PHOTOS_ON_CARD = 4;
const ROOM_FOR_ENTRIES = 1300;

export function renderCard(facts: CardFacts, links: CaseLinks, { with_photos = true } = {}): Content {
  const { approval } = facts;
  const pending = approval.status === 'pending';
  return content(`${headline(facts)}${pending ? ' needs a decision' : `. ${verdict(facts)}`}`, [
    { type: 'header', text: plain(headline(facts), 150) },
    ...(pending ? [] : outcome(facts)),
    ...details(facts),
    ...photos(facts, pending && with_photos),
    ...(pending ? [buttons(facts)] : []),
    footnote(markup(timing(facts)), linksTo(approval.case_id, links)),
  ]);
}

export function headline({ approval, case: aCase, money }: CardFacts): string {
  const { amount_minor, currency, remedy_id, subject, brief } = approval;
  const what = [
    amount_minor === null ? '' : formatMoney(amount_minor, currency),
    remedy_id === null ? '' : money[0]?.kind.replace('_', ' '),
    subject === 'entries' ? `${amount_minor === null ? '' : 'in '}${brief.entry_count} entries` : '',
  ];
  return `${codeInWords(aCase.kind)} ${referenceOf(aCase.id)}: ${oneLine(what.join(' ')) || APPROVAL_QUESTIONS[subject]}`;
}

/** What an approver needs to know. The limits add up to well under what Slack takes in one message. */
export function details(facts: CardFacts): KnownBlock[] {
  const { approval, case: aCase, place } = facts;
  const { brief, status } = approval;
  const request: Record<string, unknown> = { ...aCase.request };
  const fields = [
    `Reason: ${approval.reasons.map(codeInWords).join(', ') || codeInWords(approval.subject)}`,
    `Where: ${place}`,
    aCase.order_id && `Order: ${aCase.order_id}`,
    approval.requested_by && `Asked by: ${approval.requested_by}`,
    status === 'pending' && approval.owed && 'This money is owed to the customer',
  ];
  const said = CUSTOMER_WORDS.map((name) => request[name]).filter((words) => typeof words === 'string');
  return [
    { type: 'section', fields: fields.flatMap((field) => (field ? plain(oneLine(field), 200) : [])) },
    ...list(
      'Items',
      brief.items.map(({ qty, name, sku }) => `${qty} × ${name}${name === sku ? '' : ` (${sku})`}`),
      1100,
    ),
    ...list('Entries', entryLines(facts), ROOM_FOR_ENTRIES, brief.entry_count),
    ...list(
      "The customer's reason",
      said.map((words) => (/^[a-z_]+$/.test(words) ? codeInWords(words) : words)),
      600,
    ),
    ...list('Policy', brief.policy_lines, 900),
    ...list('What was tried', brief.tried, 900),
    ...list(
      'Possible sales',
      brief.candidates.map((sale) => describeSale(sale, facts)),
      700,
    ),
    ...list('Possible sources', brief.source_location_ids, 300),
  ];
}

function entryLines({ approval, first_entries }: CardFacts): string[] {
  return first_entries.map((entry) => {
    const amount = entry.amount_minor === null ? '' : `${formatMoney(entry.amount_minor, approval.currency)} `;
    return fateOf(entry, approval) + amount + entry.label;
  });
}

function fateOf({ entry_id, approved }: ApprovalEntryRow, { status, decision }: ApprovalRow): string {
  if (decision?.undecided_entry_ids?.includes(entry_id)) return 'Asked again: ';
  if (status === 'approved') return approved ? 'Approved: ' : 'Left out: ';
  if (status !== 'rejected' || !(decision?.entry_ids ?? decision?.undecided_entry_ids)) return '';
  return (decision?.entry_ids?.includes(entry_id) ?? true) ? 'Rejected: ' : 'Left out: ';
}

/** Such as "all 12 (€40.00)", for a button that acts on every entry. */
export const allEntries = ({ brief, amount_minor, currency }: ApprovalRow): string =>
  `all ${brief.entry_count}${amount_minor === null ? '' : ` (${formatMoney(amount_minor, currency)})`}`;

export const describeSale = (sale: Brief['candidates'][number], { approval, time_zone }: CardFacts): string =>
  [
    formatMoney(sale.amount_minor, approval.currency),
    localDate(new Date(sale.placed_at), time_zone),
    sale.location_id,
    sale.order_id,
  ].join(', ');

export function photos({ approval, image_ids }: CardFacts, shown: boolean): KnownBlock[] {
  const count = approval.brief.photo_file_ids.length;
  if (count === 0) return [];
  const images = (shown ? (image_ids ?? []) : []).slice(0, PHOTOS_ON_CARD);
  const where = image_ids ? "in the card's thread" : 'kept with the case';
  return [
    ...images.map((id, index) => ({ type: 'image' as const, slack_file: { id }, alt_text: `Photo ${index + 1}` })),
    footnote(plain(`${countOf(count, 'photo')}, ${where}`)),
  ];
}

function buttons(facts: CardFacts): KnownBlock {
  const { approval } = facts;
  const { id, brief } = approval;
  const what = brief.entry_count > 1 ? ` ${allEntries(approval)}` : '';
  const unlisted = brief.entry_count - bulletsThatFit(entryLines(facts), ROOM_FOR_ENTRIES).length;
  const confirm = unlisted > 0 && {
    title: plain(`Approve${what}?`, 100),
    text: plain(
      `That includes ${unlisted} that this card does not list. To see them or pick among them, use Change.`,
      300,
    ),
    confirm: plain(`Approve all ${brief.entry_count}`, 30),
    deny: plain('Go back', 30),
  };
  // Nothing is proposed for an unread complaint, and only the console takes a reading.
  if (approval.subject === 'reading')
    return { type: 'actions', block_id: 'decision', elements: [button(ACTIONS.reject, 'Reject', id, 'danger')] };
  return {
    type: 'actions',
    block_id: 'decision',
    elements: [
      { ...button(ACTIONS.approve, `Approve${what}`, id, 'primary'), ...(confirm && { confirm }) },
      button(ACTIONS.reject, `Reject${what}`, id, 'danger'),
      button(ACTIONS.change, 'Change', id),
    ],
  };
}

export function timing({ approval, time_zone }: Pick<CardFacts, 'approval' | 'time_zone'>): string {
  const { requested_at, ended_at, deadline_at, owed, escalated } = approval;
  if (ended_at) return `Asked ${moment(requested_at, time_zone)} · Ended ${moment(ended_at, time_zone)}`;
  return [
    `Waiting since ${moment(requested_at, time_zone, '{date_short_pretty} at {time} ({ago})')}`,
    `${owed ? 'Due' : 'Expires'} ${moment(deadline_at, time_zone)}`,
    ...(escalated ? ['*Escalated*'] : []),
  ].join(' · ');
}

export const linksTo = (case_id: string, links: CaseLinks) =>
  markup(`${link(links.page(case_id), 'Open the case')} · ${link(links.temporal(case_id), 'Temporal Web')}`);

const VERDICTS: Record<ApprovalStatus, string> = {
  pending: 'Waiting',
  approved: 'Approved',
  rejected: 'Rejected',
  photos_requested: 'Sent back for new photos',
  superseded: 'Superseded by a newer request',
  expired: 'Expired before anyone decided',
  withdrawn: 'Withdrawn with its case',
};

function verdict({ approval: { status, decided_by }, decider }: CardFacts): string {
  const name = decider?.name ? `${cut(oneLine(decider.name), 80)} (${decided_by})` : decided_by;
  return VERDICTS[status] + (name === null ? '' : ` by ${name}`);
}

function outcome(facts: CardFacts): KnownBlock[] {
  const { status, decision, approved_amount_minor, amount_minor, currency, subject, brief } = facts.approval;
  const money = (minor: number) => formatMoney(minor, currency);
  const lowered = amount_minor !== null && approved_amount_minor !== amount_minor;
  const undecided = decision?.undecided_entry_ids?.length ?? 0;
  const covered = decision?.entry_ids?.length ?? (undecided === 0 ? 'all' : brief.entry_count - undecided);
  const terms = [
    approved_amount_minor !== null &&
      `Amount: ${money(approved_amount_minor)}${lowered ? ` of the ${money(amount_minor)} asked` : ''}`,
    decision?.resolution && `As: ${codeInWords(decision.resolution)}`,
    decision?.order_id && `Sale: ${decision.order_id}`,
    decision?.source_location_id && `From: ${decision.source_location_id}`,
  ];
  const lines = [
    verdict(facts),
    ...(status === 'approved' ? terms : []),
    subject === 'entries' && decision && `Entries: ${covered} of ${brief.entry_count}`,
    undecided > 0 && `Asked again on a new card: ${undecided}`,
    ...moneyLines(facts),
    decision?.made_good && `Made good: ${decision.made_good}`,
    decision?.note && `Note: ${decision.note}`,
    decision?.customer_note && `For the customer: ${decision.customer_note}`,
  ];
  const text = lines.flatMap((line) => (line ? cut(oneLine(line), 400) : [])).join('\n');
  return [paragraph(text, 1800), { type: 'divider' }];
}

const MONEY_NEWS: Record<RemedyStatus, string> = {
  reserved: 'Reserved, and has yet to go out',
  submitted: 'On its way, not yet confirmed',
  unknown: 'Sent, but the provider has not answered',
  settled: 'Paid',
  failed: 'Refused or left unconfirmed by the provider, so see the case',
  released: 'Released, so no money moved',
};

export function describeMoney({ kind, status, amount_minor, currency, sandbox }: Money): string {
  const news = kind === 'exchange' && status === 'settled' ? 'Done' : MONEY_NEWS[status];
  return `${news}: ${formatMoney(amount_minor, currency)} ${kind.replace('_', ' ')}${sandbox ? ' (sandbox)' : ''}`;
}

function moneyLines({ approval, money }: CardFacts): string[] {
  const { status, owed, amount_minor, approved_amount_minor } = approval;
  if (status === 'approved') {
    // A reservation is lowered a moment after the decision, so its amount may not be the approved one yet.
    return money.map((part) => (part.status === 'reserved' ? MONEY_NEWS.reserved : describeMoney(part)));
  }
  if (status === 'rejected' && owed && approved_amount_minor === null) {
    return ['The money is still owed, so it will be asked for again.'];
  }
  return amount_minor === null ? [] : ['No money moved on this request.'];
}
