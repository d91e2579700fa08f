import type { Button, ContextBlock, KnownBlock, MrkdwnElement, PlainTextElement, SectionBlock } from '@slack/types';

// Whatever a customer, a catalogue or a colleague wrote goes through `plain`. `markup` is for our own words alone.

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** Control characters, and the marks that turn the direction of the text around them. */
const UNPRINTABLE = /[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu;

const escape = (text: string): string =>
  text.replace(UNPRINTABLE, ' ').replace(/[&<>]/g, (character) => ENTITIES[character] ?? character);

/** Slack limits each text, and also the JSON of a whole message, so text is measured as it travels. */
const sizeOf = (text: string) => JSON.stringify(escape(text)).length - 2;

const graphemes = new Intl.Segmenter();

/** The longest start of `text` that fits in `limit`, never ending inside a letter or an emoji. */
export function startOf(text: string, limit: number): string {
  if (text.length <= limit && sizeOf(text) <= limit) return text;
  let size = 0;
  for (const { segment, index } of graphemes.segment(text.slice(0, limit + 2))) {
    size += sizeOf(segment);
    if (size > limit) return text.slice(0, index);
  }
  return text;
}

export const cut = (text: string, limit: number): string =>
  startOf(text, limit) === text ? text : `${startOf(text, limit - 1)}…`;

/** So that a product's name cannot pose as a line of the card. */
export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

export const plain = (text: string, limit = 3000): PlainTextElement => ({
  type: 'plain_text',
  text: escape(cut(text, limit)).trim() || '–',
  emoji: false,
});

export const markup = (text: string): MrkdwnElement => ({ type: 'mrkdwn', text, verbatim: true });

export const paragraph = (text: string, limit?: number): SectionBlock => ({
  type: 'section',
  text: plain(text, limit),
});

export const footnote = (...elements: ContextBlock['elements']): ContextBlock => ({ type: 'context', elements });

export function bulletsThatFit(lines: string[], limit: number): string[] {
  const line_limit = Math.max(160, Math.floor(limit / lines.length) - 40);
  const shown: string[] = [];
  let room = limit - '\\n…and 1000000 more'.length;
  for (const line of lines) {
    const bullet = `• ${cut(oneLine(line), line_limit)}`;
    room -= sizeOf(`${bullet}\n`);
    if (room < 0) break;
    shown.push(bullet);
  }
  return shown;
}

/** As many lines as fit, and a count of the rest. `total` is for a list of which only the first lines were read. */
export function bullets(lines: string[], limit: number, total = lines.length): string {
  const shown = bulletsThatFit(lines, limit);
  return [...shown, ...(total > shown.length ? [`…and ${total - shown.length} more`] : [])].join('\n');
}

export const list = (heading: string, lines: string[], limit: number, total?: number): KnownBlock[] =>
  lines.length === 0 ? [] : [footnote(markup(`*${heading}*`)), paragraph(bullets(lines, limit, total))];

export const button = (action_id: string, label: string, value: string, style?: Button['style']): Button => ({
  type: 'button',
  action_id,
  text: plain(label, 75),
  value,
  ...(style && { style }),
});

export const link = (url: string, label: string): string => `<${escape(url).replaceAll('|', '%7C')}|${label}>`;

export const mention = (slack_user_id: string): string =>
  /^\w{1,40}$/.test(slack_user_id) ? `<@${slack_user_id}>` : 'a deputy';

/** Slack shows it in each reader's own zone, and works out `{ago}` whenever the card is looked at. */
export function moment(at: Date, time_zone: string, format = '{date_short_pretty} at {time}'): string {
  const fallback = at.toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short', timeZone: time_zone });
  return `<!date^${Math.floor(at.getTime() / 1000)}^${format}|${fallback}>`;
}

export interface Content {
  /** What a notification shows. */
  text: string;
  blocks: KnownBlock[];
}

export const content = (summary: string, blocks: KnownBlock[]): Content => ({
  text: escape(cut(oneLine(summary), 300)),
  blocks,
});

/** For everything that we post: no formatting of its `text`, and no previews of its links. */
export const AS_WRITTEN = { mrkdwn: false, parse: 'none', unfurl_links: false, unfurl_media: false } as const;

/** `over_cap` as "Over cap". */
