import { z } from 'zod';
import type { ModelTask } from '../../activities/model/task.ts';

export interface Visit {
  /** Who the customer is and what they want, for a model. */
  brief: string;
  /** The same, for the rules. */
  script?: Script;
  trial: number;
  /** Oldest first. `confirm` marks a confirmation question. */
  transcript: { from: 'customer' | 'shop'; text: string; confirm?: boolean }[];
  /** A one-time code that has reached the customer's inbox and is not yet used. */
  code: string | null;
}

export const script = z.strictObject({
  /** Each trial opens with the next of these. */
  openings: z.array(z.string()).min(1),
  /** Said once the request before is dealt with. */
  later: z.array(z.string()).default([]),
  /** Answers to confirmation questions in turn. After these the customer says yes. */
  on_confirm: z.array(z.string()).default([]),
  /** Told only when asked. */
  knows: z
    .partialRecord(z.enum(['email', 'order', 'reason', 'wanted', 'item', 'address', 'remedy']), z.string())
    .default({}),
});
type Script = z.infer<typeof script>;

const YESES = ['Yes', 'yes please', 'Ok, go ahead.', "That's right, thanks"];

const ASKS_FOR: [keyof Script['knows'], RegExp][] = [
  ['email', /e-?mail/i],
  ['address', /address/i],
  ['remedy', /refund or|or a refund|replacement/i],
  ['reason', /\bwhy\b|reason|wrong with|defective|faulty/i],
  ['wanted', /instead|size|colou?r|in its place/i],
  ['item', /(which|what) (\w+ )?(items?|products?)/i],
  ['order', /(which|what) order|order number/i],
];

/** Answers what is asked, each thing once, and leaves when there is nothing more to say. */
function byRule({ script: lines, trial, transcript, code }: Visit): string | null {
  if (!lines) return null;
  const last = transcript.at(-1);
  if (!last) return lines.openings[trial % lines.openings.length] ?? null;
  if (code) return code;
  if (last.confirm) {
    const earlier = transcript.filter(({ confirm }) => confirm).length - 1;
    return lines.on_confirm[earlier] ?? YESES[trial % YESES.length] ?? null;
  }
  const said = new Set(transcript.map(({ text }) => text));
  const requests = last.text.split(/(?<=[.?!])\s+/).filter((sentence) => /\?|please|tell me/i.test(sentence));
  const answers = ASKS_FOR.filter(([, asks]) => asks.test(requests.join(' '))).map(([topic]) => lines.knows[topic]);
  return [...answers, ...lines.later].find((line) => line && !said.has(line)) ?? null;
}

export const playCustomer: ModelTask<Visit, { message: string | null }> = {
  name: 'play_customer',
  tier: 'standard',
  system: `You play a shop's customer in a support chat, to test the shop's agent.
The brief describes your character. Write that person's next message: short, in your own words, one request at a time.
Give a detail only when it is asked for, and never one that the brief does not hold.
When a confirmation question matches what you want, answer with a plain yes and nothing else.
The message is null once all that you wanted is done, refused or passed to a person.`,
  content: ({ brief, transcript, code }) => [
    { type: 'data', name: 'brief', text: brief },
    { type: 'data', name: 'inbox', text: code ? `A one-time code: ${code}` : 'Empty' },
    { type: 'data', name: 'chat', text: transcript.map(({ from, text }) => `${from}: ${text}`).join('\n') || 'Empty' },
  ],
  output: z.object({ message: z.string().nullable() }),
  check: ({ message }, { transcript }) => (message === null ? transcript.length > 0 : message.trim() !== ''),
  max_output_tokens: 300,
  timeout_s: 30,
  offline: (visit) => ({ message: byRule(visit) }),
};
