import { z } from 'zod';
import { caseKind } from './cases.ts';
import { date, duration } from './common.ts';

export const backtestPeriod = z.strictObject({
  since: z
    .union([duration, date], 'must be a duration of at most 365d, such as 90d, or a date such as 2026-03-01')
    .default('90d')
    .describe("How far back, or from which date in the tenant's zone"),
  until: date.optional().describe('The last day to include; today if left out'),
});
export type BacktestPeriod = z.infer<typeof backtestPeriod>;

export const backtestRequest = backtestPeriod.extend({
  patch: z.record(z.string(), z.unknown()).default({}).describe('The draft, as a merge patch of the policy in force'),
});

const outcome = z.object({
  verdict: z.string().describe('What is given or done, in a few words'),
  route: z
    .enum(['none', 'automatic', 'bulk', 'approval'])
    .describe('Who has the say: `bulk` shares an approval with other entries, and `none` has nothing to authorise'),
  amount_minor: z.int().describe('What it costs the shop'),
  draws_on: z.enum(['refunds', 'goodwill', 'goods']).nullable().describe("Which of the order's limits it uses up"),
  reasons: z.array(z.string()),
});
export type Outcome = z.infer<typeof outcome>;

const figures = z.object({
  decisions: z.int(),
  changed: z.int(),
  cost_before_minor: z.int(),
  difference_minor: z.int().describe('Above zero, the draft costs more'),
  automatic_difference_minor: z.int().describe('How much more is paid without a person'),
  approvals_saved: z.int(),
  approvals_added: z.int(),
});
export type Figures = z.infer<typeof figures>;

const example = z.object({
  case_id: z.string(),
  case_kind: caseKind,
  order_id: z.string().nullable(),
  sku: z.string().nullable(),
  location_id: z.string().nullable(),
  at: z.string(),
  rule: z.string(),
  before: outcome,
  after: outcome,
  person_allowed_minor: z.int().nullable().describe('Set if a person was asked, and gave less than was proposed'),
  difference_minor: z.int(),
});
export type Example = z.infer<typeof example>;

export const backtestReport = z.object({
  currency: z.string(),
  since: z.string(),
  until: z.string(),
  total: figures,
  by_kind: z.array(figures.extend({ kind: caseKind })),
  by_location: z.array(figures.extend({ location_id: z.string().nullable() })),
  by_rule: z.array(figures.extend({ rule: z.string() })).describe('Changed decisions, by the setting that moved them'),
  examples: z.array(example).describe("Each rule's largest differences"),
  unknowns: z
    .array(z.object({ code: z.string(), decisions: z.int(), text: z.string() }))
    .describe('What the record cannot say, and what was assumed instead'),
  not_replayed: z.array(z.string()).describe('Settings that the draft changes, and that these figures leave out'),
});
export type BacktestReport = z.infer<typeof backtestReport>;

export interface BacktestProgress {
  done: number;
  total: number;
}

/** One line of the stream. */
export type BacktestEvent = { progress: BacktestProgress } | { report: BacktestReport };
