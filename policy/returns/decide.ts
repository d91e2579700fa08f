import { limitsExceeded, type MoneyFacts } from '../approvals/automatic-authority.ts';
import type { Reason, ReasonCode } from '../approvals/reasons.ts';
import type { Condition } from '../contracts/goods.ts';
import type { Policy } from '../contracts/policy.ts';
import type { Order } from '../contracts/retail.ts';
import type { Claim } from '../ledger/claims.ts';
import { sum } from '../money.ts';
import { listedIn } from '../names.ts';
import { paidLines } from '../orders/paid-lines.ts';
import { daysBetween, localDate } from '../time.ts';
import type { Resolution, ReturnTerms } from './contracts.ts';
import { returnsPolicyFor } from './overrides.ts';
import type { Announcement, ReturnPart } from './terms.ts';
import { mayBeWithdrawn } from './withdrawal.ts';

export interface GoodsFacts {
  /** The worst that was declared. */
  condition: Condition;
  seen_in_photos?: 'unworn' | 'worn' | 'other_goods' | null;
  /** True once a defect is confirmed. */
  defect?: boolean;
  /** True if a supervisor already had this return and asked for photos, so that it goes back to them. */
  awaited_by_supervisor?: boolean;
}

/**
 * Everything that a return's decision rests on. It is stored with the decision, and holds nothing personal. Decisions of
 * format 1 have no announcement and no terms.
 */
export interface ReturnFacts extends MoneyFacts, GoodsFacts, Partial<Announcement> {
  order_status: Order['status'];
  /** Calendar dates in the store's zone. */
  window_starts_on: string;
  returned_on: string;
  resolution: Resolution;
  categories: string[];
  credit_note_ids: string[];
  terms?: ReturnTerms;
  awaits_goods?: boolean;
  wear_judged_on_arrival?: boolean;
}

export interface Decision {
  route: 'automatic' | 'approval';
  reasons: Reason[];
}

export const decisionFrom = (reasons: Reason[]): Decision => ({
  route: reasons.length === 0 ? 'automatic' : 'approval',
  reasons,
});

function partsOf({ parts, categories, condition, resolution, defect = false }: ReturnFacts): ReturnPart[] {
  const alike = { reason: '', condition, resolution, defect, value_minor: 0 };
  return parts ?? (categories.length > 0 ? categories : [null]).map((category) => ({ ...alike, category }));
}

/** Policy can say yes by itself, but never no: whatever falls outside it goes to a person. */
export function decideReturn(facts: ReturnFacts, policy: Policy): Decision {
  const reasons: Reason[] = [];
  function because(code: ReasonCode, policy_line: string): void {
    if (!reasons.some((reason) => reason.code === code)) reasons.push({ code, policy_line });
  }

  if (facts.order_status === 'cancelled') {
    because('order_cancelled', 'This order was cancelled, so it may already have been refunded.');
  } else if (facts.order_status !== 'delivered' && !(facts.withdrawal && facts.awaits_goods)) {
    because('not_delivered', `The record shows this order as ${facts.order_status}, not delivered.`);
  }
  if (facts.credit_note_ids.length > 0)
    because('possible_credit_note', `Credit note ${facts.credit_note_ids.join(', ')} may already cover these goods.`);

  const parts = partsOf(facts).map((part) => ({
    ...part,
    by_law: facts.withdrawal && mayBeWithdrawn(policy, part.category),
    rules: returnsPolicyFor(policy, facts.channel, part.category),
  }));
  const age_days = daysBetween(facts.window_starts_on, facts.returned_on);
  for (const {
    defect,
    by_law,
    rules: { window_days, warranty_days },
  } of parts) {
    if (by_law) continue;
    if (defect && age_days > warranty_days)
      because('outside_warranty', `Defects are covered for ${warranty_days} days; this is day ${age_days}.`);
    if (!defect && age_days > window_days)
      because('outside_window', `Returns are accepted for ${window_days} days; this is day ${age_days}.`);
  }

  const { condition, seen_in_photos: seen } = facts;
  if (!facts.defect && seen && seen !== (condition === 'unworn' ? condition : 'worn')) {
    const shown = `${seen.replace('_', ' ')}${seen === 'other_goods' ? '' : ' goods'}`;
    const who = (facts.method ?? 'in_hand') === 'in_hand' ? 'associate' : 'customer';
    because('condition_disputed', `The ${who} says ${condition}, but the photos show ${shown}.`);
  }
  for (const part of parts) {
    const wear = part.defect || facts.wear_judged_on_arrival ? null : whyNotAsNew(part.condition, part.rules);
    if (wear) because(wear.code, wear.policy_line);
  }

  const is_ineligible = listedIn(policy.returns.ineligible_categories);
  const ineligible = new Set(
    parts.flatMap(({ category, by_law }) => (category !== null && !by_law && is_ineligible(category) ? category : [])),
  );
  if (ineligible.size > 0) because('ineligible_category', `Goods in ${[...ineligible].join(', ')} cannot be returned.`);
  if (parts.some(({ gift_card }) => gift_card))
    because('gift_card', 'A gift card may have been spent. Check its balance, and block it.');
  if (parts.some(({ unpriced_offer }) => unpriced_offer))
    because(
      'unpriced_offer',
      'Free goods came with these and are kept. Their price is not known, so take it off by hand.',
    );
  for (const { resolution, by_law, rules } of parts) {
    if (!rules.resolutions.includes(resolution) && !(by_law && resolution === 'refund'))
      because('resolution_not_offered', `Policy offers only: ${rules.resolutions.join(', ')}.`);
  }
  if (facts.terms?.cause) because('rule_failed', `The rule return_terms failed: ${facts.terms.cause}`);
  if (facts.terms?.review)
    because(
      'review',
      `The return terms ask for a closer look. Returns in the last 90 days: ${facts.prior_return_count_90d}.`,
    );

  // An exchange moves no money yet. Whatever ends it in money meets the cap then.
  if (facts.resolution !== 'exchange')
    reasons.push(...limitsExceeded({ ...facts, amount_minor: moneyIn(facts) }, policy));
  if (reasons.length === 0 && facts.awaited_by_supervisor)
    because('photos_received', 'A supervisor asked for these photos.');
  return decisionFrom(reasons);
}

/** The amount, without the goods that go towards an exchange. */
export function moneyIn(facts: ReturnFacts): number {
  const exchanged = partsOf(facts).filter(({ resolution }) => resolution === 'exchange');
  return Math.max(0, facts.amount_minor - sum(exchanged.map(({ value_minor }) => value_minor)));
}

export function whyNotAsNew(condition: Condition, { require_unworn }: Policy['returns']): Reason | null {
  if (condition === 'damaged') return { code: 'damaged', policy_line: 'The goods are damaged.' };
  return condition === 'worn' && require_unworn
    ? { code: 'worn', policy_line: 'Only unworn goods are accepted.' }
    : null;
}

/** The sale's date, or the delivery's for an online order. With goods of several dates, the oldest counts. */
export function windowStartsOn(order: Order, claim: Claim, zone: string): string {
  const sold_at = (order.channel === 'online' && order.delivered_at) || order.placed_at;
  const supplied = new Map(paidLines(order).map((line) => [line.line_id, line.supplied_at]));
  const starts = claim.lines.map((line) => Date.parse(supplied.get(line.line_id) ?? sold_at));
  return localDate(new Date(Math.min(...starts)), zone);
}
