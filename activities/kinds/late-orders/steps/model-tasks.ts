import { z } from 'zod';
import { text } from '../../../../policy/contracts/common.ts';
import { cause, type DayCounts } from '../../../../policy/late-orders/contracts.ts';
import { keepsToNotice, LONGEST_DRAFT, type Notice } from '../../../../policy/late-orders/draft.ts';
import { keepsToCounts, plainSummary, tableOf } from '../../../../policy/late-orders/roll-up.ts';
import type { ModelTask } from '../../../model/task.ts';

export const draftLateNotice: ModelTask<Notice, { message: string }> = {
  name: 'draft_late_notice',
  tier: 'economy',
  system: `You write the text message that tells a shop's customer that their order is late.

You are given the facts as a stiff standard message. Say the same as a decent person would: start with the shop's name, \
apologise once, own the delay, and blame nobody. Use the language given, and at most ${LONGEST_DRAFT} characters.
If there is an eta, copy it exactly, once. If there are cancel_words, offer them as the reply that cancels the order, \
copied exactly and in quotes; if there are none, do not mention cancelling.
Give no other time, duration, day or figure of any kind, and no link. Say nothing about money, credit, refunds or \
making up for it: someone else decides that.`,
  content: ({ text: standard, language, eta, cancel_words }) => [
    { type: 'data', name: 'standard_message', text: standard },
    { type: 'data', name: 'language', text: language },
    { type: 'data', name: 'eta', text: eta ?? '' },
    { type: 'data', name: 'cancel_words', text: cancel_words ?? '' },
    { type: 'instruction', text: 'Write the message.' },
  ],
  output: z.object({ message: z.string() }),
  max_output_tokens: 400,
  timeout_s: 15,
  sample: () => ({
    text: 'Corner Shop: your order is running late. We now expect it at 6:40 pm.',
    language: 'en',
    shop: 'Corner Shop',
    eta: '6:40 pm',
    cancel_words: null,
  }),
  check: ({ message }, notice) => keepsToNotice(message, notice),
  offline: (notice) => (keepsToNotice(notice.text, notice) ? { message: notice.text } : null),
};

const RollUpWording = z.object({ commonest_stage: cause, summary: text(800).min(1) });

export const wordRollUp: ModelTask<DayCounts, z.infer<typeof RollUpWording>> = {
  name: 'word_late_roll_up',
  tier: 'standard',
  system: `You brief the manager of a dark store on one day's late orders, in at most four plain English sentences.

Say which stage held up most orders and in which hours, and suggest one thing to look at tomorrow. The table is printed \
under your words, so do not repeat it. One late order is no pattern. UNKNOWN means that scans were missing or out of order.
Use only counts that you were given, in digits, and work out no sums or percentages. Write an hour as it is given, \
such as 18:00; it is the hour in which the orders were placed.`,
  content: (counts) => [
    { type: 'instruction', text: `${counts.late} of ${counts.orders} orders ran late.\n${tableOf(counts)}` },
  ],
  output: RollUpWording,
  max_output_tokens: 400,
  timeout_s: 45,
  sample: () => ({
    orders: 120,
    late: 9,
    by_stage: [{ stage: 'PACKING', count: 9 }],
    by_hour: [{ hour: 18, stage: 'PACKING', count: 9 }],
  }),
  check: ({ commonest_stage, summary }, counts) =>
    counts.by_stage.some(({ stage, count }) => stage === commonest_stage && count === counts.by_stage[0]?.count) &&
    keepsToCounts(summary, counts),
  offline: (counts) => ({ commonest_stage: counts.by_stage[0]?.stage ?? 'UNKNOWN', summary: plainSummary(counts) }),
};
