import { z } from 'zod';
import { duration, id, name, qty } from '../contracts/common.ts';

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

export interface Candidate {
  sku: string;
  name: string;
  pack_size: string | null;
  price_minor: number;
  /** Per unit, against the unit price on the order. */
  price_delta_minor: number;
  /** For all the missing units, with tax. The store bears it under `ABSORB`. */
  difference_minor: number;
  verdict: 'ALLOW' | 'ABSORB';
  why: string;
}

/** `alike`: code would offer it without a model's word. */
export type Shortlisted = Candidate & { alike: boolean };

export type NotSubstitutable = 'blocked_category' | 'never_substitute' | 'unknown_product' | 'order_has_left';
export type SkipReason =
  | NotSubstitutable
  | 'no_candidates'
  | 'stock_unknown'
  | 'rule_failed'
  | 'customer_skipped'
  | 'no_reply'
  | 'not_asked'
  | 'substitute_missing';

/** What a dearer substitute costs, and who is to bear it. */
export interface Surcharge {
  kind: 'extra_charge' | 'absorbed';
  amount_minor: number;
  line_id: string;
  approval_id: string;
  status: 'pending' | 'awaiting_payment' | 'charged' | 'absorbed' | 'dropped';
  /** Where the customer pays it, if not at the door. */
  payment_url?: string;
}

export interface SubstitutionState {
  sku: string;
  name: string;
  qty: number;
  line_id: string | null;
  /** The order's lines that the missing units are on. */
  lines: { line_id: string; qty: number }[];
  category: string | null;
  original_price_minor: number;
  /** The case whose substitute these goods were. */
  follows_case_id: string | null;
  substitutable: boolean;
  /** Why the goods are not substitutable, or were skipped. */
  reason: SkipReason | null;
  /** Only until the customer is asked. */
  shortlist: Shortlisted[];
  ranked_by: string | null;
  candidates: Candidate[];
  reminded_question_id: string | null;
  picker_instruction: 'swap' | 'skip' | null;
  substitute: Candidate | null;
  /** The case that took over when the picker could not find the substitute either. */
  followed_by_case_id: string | null;
  surcharge: Surcharge | null;
  /** What became of the goods. It is the case's outcome once the money is settled too. */
  resolution: string | null;
  later_reports: { qty: number; line_id: string | null; approval_id: string }[];
}
