import { limitsExceeded, type MoneyFacts } from '../approvals/automatic-authority.ts';
import type { Reason, ReasonCode } from '../approvals/reasons.ts';
import type { Policy } from '../contracts/policy.ts';
import type { Order } from '../contracts/retail.ts';
import type { Claim } from '../ledger/claims.ts';
import { listedIn } from '../names.ts';
import { paidLines } from '../orders/paid-lines.ts';
import { daysBetween, localDate } from '../time.ts';
import type { Resolution } from './contracts.ts';

export interface GoodsFacts {
  /** The associate's word. */
  condition: 'unworn' | 'worn';
  seen_in_photos?: 'unworn' | 'worn' | 'other_goods' | null;
  /** True once a defect is confirmed. */
  defect?: boolean;
  /** True if a supervisor already had this return and asked for photos, so that it goes back to them. */
  awaited_by_supervisor?: boolean;
}

/** Everything that a return's decision rests on. It is stored with the decision, and holds nothing personal. */
export interface ReturnFacts extends MoneyFacts, GoodsFacts {
  order_status: Order['status'];
  /** Calendar dates in the store's zone. */
  window_starts_on: string;
  returned_on: string;
  resolution: Resolution;
  categories: string[];
  credit_note_ids: string[];
}

export interface Decision {
  route: 'automatic' | 'approval';
  reasons: Reason[];
}

export const decisionFrom = (reasons: Reason[]): Decision => ({
  route: reasons.length === 0 ? 'automatic' : 'approval',
  reasons,
});

/** Policy can say yes by itself, but never no: whatever falls outside it goes to a person. */
export function decideReturn(facts: ReturnFacts, policy: Policy): Decision {
  const { window_days, warranty_days, require_unworn, ineligible_categories, resolutions } = policy.returns;
  const reasons: Reason[] = [];
  const because = (code: ReasonCode, policy_line: string) => reasons.push({ code, policy_line });

  if (facts.order_status === 'cancelled') {
    because('order_cancelled', 'This order was cancelled, so it may already have been refunded.');
  } else if (facts.order_status !== 'delivered') {
    because('not_delivered', `The record shows this order as ${facts.order_status}, not delivered.`);
  }
  if (facts.credit_note_ids.length > 0) {
    because('possible_credit_note', `Credit note ${facts.credit_note_ids.join(', ')} may already cover these goods.`);
  }

  const age_days = daysBetween(facts.window_starts_on, facts.returned_on);
  if (facts.defect) {
    if (age_days > warranty_days)
      because('outside_warranty', `Defects are covered for ${warranty_days} days; this is day ${age_days}.`);
  } else {
    if (age_days > window_days)
      because('outside_window', `Returns are accepted for ${window_days} days; this is day ${age_days}.`);
    const { condition, seen_in_photos: seen } = facts;
    if (seen && seen !== condition)
      because(
        'condition_disputed',
        `The associate says ${condition}, but the photos show ${seen.replace('_', ' ')}${seen === 'other_goods' ? '' : ' goods'}.`,
      );
    if (require_unworn && condition === 'worn') because('worn', 'Only unworn goods are accepted.');
  }

  const ineligible = facts.categories.filter(listedIn(ineligible_categories));
  if (ineligible.length > 0) because('ineligible_category', `Goods in ${ineligible.join(', ')} cannot be returned.`);
  if (!resolutions.includes(facts.resolution))
    because('resolution_not_offered', `Policy offers only: ${resolutions.join(', ')}.`);

  // An exchange moves no money yet. Whatever ends it in money meets the cap then.
  if (facts.resolution !== 'exchange') reasons.push(...limitsExceeded(facts, policy));
  if (reasons.length === 0 && facts.awaited_by_supervisor)
    because('photos_received', 'A supervisor asked for these photos.');
  return decisionFrom(reasons);
}

/** The sale's date, or the delivery's for an online order. With goods of several dates, the oldest counts. */
export function windowStartsOn(order: Order, claim: Claim, zone: string): string {
  const sold_at = (order.channel === 'online' && order.delivered_at) || order.placed_at;
  const supplied = new Map(paidLines(order).map((line) => [line.line_id, line.supplied_at]));
  const starts = claim.lines.map((line) => Date.parse(supplied.get(line.line_id) ?? sold_at));
  return localDate(new Date(Math.min(...starts)), zone);
}
