import { z } from 'zod';
import { minor } from '../contracts/common.ts';
import { DELAY_STAGES } from '../late-orders/stages.ts';
import { LIMITS } from '../limits.ts';

const band = z
  .string()
  .min(1)
  .max(100)
  .regex(/^[^\p{Cc}\p{Surrogate}]*$/u, 'must be plain text');

/** `order_value_minor * 0.1` is a natural thing to write, so a fraction of a minor unit is rounded. */
const amount = z
  .number()
  .min(0, 'must not be negative')
  .max(LIMITS.amount_minor, `must be at most ${LIMITS.amount_minor}`)
  .transform(Math.round);

/** What each rule reads, and what it must answer. */
export const RULE_TOOLS = {
  goodwill_band: {
    facts: z.strictObject({
      minutes_late: z.int().min(0).describe('So far; 0 while the order is only at risk'),
      order_value_minor: minor.describe('With shipping'),
      stage: z.enum([...DELAY_STAGES, 'UNKNOWN']).describe('The one that is furthest over its norm'),
    }),
    result: z.object({ band, amount_minor: amount }),
  },
  swap_price_gate: {
    facts: z.strictObject({
      original_price_minor: minor.describe('The unit price on the order'),
      price_minor: minor.describe("The substitute's"),
      price_delta_minor: z.int().describe('Below zero if the substitute is cheaper'),
      category: z.string().describe("The product's category"),
    }),
    result: z.enum(['ALLOW', 'ABSORB', 'REJECT']),
  },
  markdown_ladder: {
    facts: z
      .strictObject({
        days_to_expiry: z.int().describe('Goods are saleable on day 0, and past their date below it'),
        cover_days: z
          .number()
          .nullable()
          .describe("The batch's own units over its daily sales, or `null` if it does not sell"),
        queued_cover_days: z
          .number()
          .nullable()
          .optional()
          .describe('The days until it would sell out, behind the batches with earlier dates'),
        date_kind: z
          .enum(['use_by', 'best_before'])
          .optional()
          .describe('`use_by` unless the export or the product says otherwise'),
        category: z.string().describe("The batch's category"),
      })
      .overwrite((given) => ({ date_kind: 'use_by' as const, queued_cover_days: given.cover_days, ...given })),
    result: z.object({
      band,
      action: z.enum(['MONITOR', 'MARKDOWN', 'PULL_FROM_SALE', 'DONATE_OR_WRITE_OFF']),
      markdown_pct: z.number().min(0, 'must not be negative').max(100, 'must be at most 100'),
    }),
  },
  return_terms: {
    facts: z.strictObject({
      channel: z.string().describe('`store` or `online`'),
      method: z.string().describe('`in_hand`, `post` or `drop_off`'),
      reason: z.string().describe("The item's reason, such as `wrong_size`"),
      condition: z.string().describe('`unworn`, `worn` or `damaged`'),
      resolution: z.string().describe('`refund`, `exchange` or `store_credit`'),
      category: z.string().describe("The item's category"),
      value_minor: minor.describe('Of the whole return'),
      prior_return_count_90d: z.int().min(0).describe("The customer's other returns in 90 days"),
    }),
    result: z.object({ fee_minor: amount, bonus_minor: amount, keep_item: z.boolean(), review: z.boolean() }),
  },
  refund_cap: {
    facts: z.strictObject({
      issue_type: z.string().describe('Such as `MISSING_ITEM`, `DAMAGED` or `LATE`'),
      affected_value_minor: minor.describe('What was paid for the goods complained of'),
      order_value_minor: minor.describe('Of the whole order'),
      evidence: z.string().describe('`PHOTO`, `WEIGHT_MISMATCH`, `RIDER_NOTE` or `NONE`'),
      prior_issue_count_90d: z.int().min(0).describe("The customer's other issues in 90 days"),
    }),
    result: z.object({ amount_minor: amount, review: z.boolean() }),
  },
};

export type RuleName = keyof typeof RULE_TOOLS;
export type RuleFacts<Name extends RuleName> = z.infer<(typeof RULE_TOOLS)[Name]['facts']>;
export type RuleResult<Name extends RuleName> = z.infer<(typeof RULE_TOOLS)[Name]['result']>;

export const RULE_NAMES = Object.keys(RULE_TOOLS) as RuleName[];
