import type { KindsReason } from '../case-kinds.ts';

/** A kind's own, or one that any kind may give. */
export type ReasonCode =
  | KindsReason
  | 'nothing_to_refund'
  | 'opened_by_agent'
  | 'order_cancelled'
  | 'outside_refund'
  | 'over_cap'
  | 'over_customer_limit'
  | 'over_staff_limit'
  | 'owed'
  | 'refused_before'
  | 'rule_failed'
  | 'undecided';

/** Why a person must decide: a stable code, and the policy line behind it in words. */
export interface Reason {
  code: ReasonCode;
  policy_line: string;
}
