import { z } from 'zod';
import { duration, id, name, qty } from '../contracts/common.ts';
import { substitutionFacts } from './kind.ts';

export const pickFail = z.object({
  order_id: id,
  sku: id,
  qty: qty.describe('How many units the picker cannot find'),
  line_id: id.nullish(),
});
export type PickFail = z.infer<typeof pickFail>;

export const substitutionPolicy = z.strictObject({
  reply_window: duration.default('3m').describe('The customer is reminded halfway; silence means skip and refund'),
  blocked_categories: z.array(name).max(200).default([]).describe('Never substituted'),
  pack_size_step: z.number().min(1).max(100).default(2).describe('A pack may be this many times larger or smaller'),
  narrow_category_size: z
    .int()
    .min(0)
    .max(100_000)
    .default(25)
    .describe('In a category with more products than this, code offers only those that are named alike'),
});
export type SubstitutionPolicy = z.infer<typeof substitutionPolicy>;

export const substitutionOverrides = z.strictObject({ reply_window: duration }).partial();

const substitute = z.object({
  sku: z.string(),
  name: z.string(),
  pack_size: z.string().nullable(),
  price_minor: z.int(),
  /** Per unit, against the unit price on the order. */
  price_delta_minor: z.int(),
  /** For all the missing units, with tax. The store bears it under `ABSORB`. */
  difference_minor: z.int(),
  verdict: z.enum(['ALLOW', 'ABSORB']),
  why: z.string(),
});
export type Candidate = z.infer<typeof substitute>;

/** `alike`: code would offer it without a model's word. */
const shortlisted = substitute.extend({ alike: z.boolean() });
export type Shortlisted = z.infer<typeof shortlisted>;

const notSubstitutable = z.enum(['blocked_category', 'never_substitute', 'unknown_product', 'order_has_left']);
export type NotSubstitutable = z.infer<typeof notSubstitutable>;
const skipReason = z.enum([
  ...notSubstitutable.options,
  'no_candidates',
  'stock_unknown',
  'rule_failed',
  'customer_skipped',
  'saved_choice',
  'no_reply',
  'not_asked',
  'substitute_missing',
]);
export type SkipReason = z.infer<typeof skipReason>;

/** What a dearer substitute costs, and who is to bear it. */
const surcharge = z.object({
  kind: z.enum(['extra_charge', 'absorbed']),
  amount_minor: z.int(),
  line_id: z.string(),
  approval_id: z.string(),
  status: z.enum(['pending', 'awaiting_payment', 'charged', 'absorbed', 'dropped']),
  /** Where the customer pays it, if not at the door. */
  payment_url: z.string().optional(),
});
export type Surcharge = z.infer<typeof surcharge>;

export const substitutionState = z.object({
  sku: z.string(),
  name: z.string(),
  qty: z.number(),
  line_id: z.string().nullable(),
  /** The order's lines that the missing units are on. */
  lines: z.array(z.object({ line_id: z.string(), qty: z.number() })),
  category: z.string().nullable(),
  original_price_minor: z.int(),
  /** The case whose substitute these goods were. */
  follows_case_id: z.string().nullable(),
  substitutable: z.boolean(),
  /** Why the goods are not substitutable, or were skipped. */
  reason: skipReason.nullable(),
  /** Only until the customer is asked. */
  shortlist: z.array(shortlisted),
  ranked_by: z.string().nullable(),
  candidates: z.array(substitute),
  reminded_question_id: z.string().nullable(),
  /** The customer was not asked, because they had said what to do. */
  by_saved_choice: z.literal(true).optional(),
  picker_instruction: z.enum(['swap', 'skip']).nullable(),
  substitute: substitute.nullable(),
  /** The case that took over when the picker could not find the substitute either. */
  followed_by_case_id: z.string().nullable(),
  surcharge: surcharge.nullable(),
  /** What became of the goods. It is the case's outcome once the money is settled too. */
  resolution: z.enum([...substitutionFacts.outcomes, 'cancelled']).nullable(),
  later_reports: z.array(z.object({ qty: z.number(), line_id: z.string().nullable(), approval_id: z.string() })),
});
export type SubstitutionState = z.infer<typeof substitutionState>;

export const savedChoice = z
  .object({ choice: z.enum(['substitute', 'best_match', 'refund']), substitute_sku: id.nullish() })
  .refine(({ choice, substitute_sku }) => choice !== 'substitute' || substitute_sku, {
    path: ['substitute_sku'],
    message: 'is needed',
  });
export type SavedChoice = z.infer<typeof savedChoice>;

export const savedChoiceView = z.object({ sku: z.string(), ...savedChoice.shape });
