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
      minutes_late: z.int().min(0),
      order_value_minor: minor,
      stage: z.enum([...DELAY_STAGES, 'UNKNOWN']),
    }),
    result: z.object({ band, amount_minor: amount }),
  },
  swap_price_gate: {
    facts: z.strictObject({
      original_price_minor: minor,
      price_minor: minor,
      price_delta_minor: z.int(),
      category: z.string(),
    }),
    result: z.enum(['ALLOW', 'ABSORB', 'REJECT']),
  },
  markdown_ladder: {
    facts: z
      .strictObject({
        days_to_expiry: z.int(),
        cover_days: z.number().nullable().describe("The lot's own units, over its daily sales"),
        queued_cover_days: z
          .number()
          .nullable()
          .optional()
          .describe('The days until it would sell out, behind the lots with earlier dates'),
        date_kind: z.enum(['use_by', 'best_before']).optional(),
        category: z.string(),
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
      channel: z.string(),
      method: z.string(),
      reason: z.string(),
      condition: z.string(),
      resolution: z.string(),
      category: z.string(),
      value_minor: minor,
      prior_return_count_90d: z.int().min(0),
    }),
    result: z.object({ fee_minor: amount, bonus_minor: amount, keep_item: z.boolean(), review: z.boolean() }),
  },
  refund_cap: {
    facts: z.strictObject({
      issue_type: z.string(),
      affected_value_minor: minor,
      order_value_minor: minor,
      evidence: z.string(),
      prior_issue_count_90d: z.int().min(0),
    }),
    result: z.object({ amount_minor: amount, review: z.boolean() }),
  },
};

export type RuleName = keyof typeof RULE_TOOLS;
export type RuleFacts<Name extends RuleName> = z.infer<(typeof RULE_TOOLS)[Name]['facts']>;
export type RuleResult<Name extends RuleName> = z.infer<(typeof RULE_TOOLS)[Name]['result']>;

export const RULE_NAMES = Object.keys(RULE_TOOLS) as RuleName[];
