import type { Policy } from '../contracts/policy.ts';
import { formatMoney } from '../money.ts';
import { type Sold, strictest } from '../returns/overrides.ts';
import type { Reason } from './reasons.ts';

export interface MoneyFacts extends Sold {
  amount_minor: number;
  /** The order's other refunds and store credit, paid or reserved. */
  order_drawn_minor: number;
  /** Paid without a person within each rolling limit's period. */
  staff_automatic_minor: number;
  customer_automatic_minor: number;
  /** Money is asked for goods that cost the customer nothing. */
  worthless?: boolean;
}

export const NOTHING_TO_REFUND: Reason = {
  code: 'nothing_to_refund',
  policy_line: 'Nothing was paid for these goods, so a return pays nothing back.',
};

/** Empty if policy alone may authorise this money. */
export function limitsExceeded(facts: MoneyFacts, policy: Policy): Reason[] {
  const money = (minor: number) => formatMoney(minor, policy.currency);
  const reasons: Reason[] = [];
  if (facts.worthless) return [NOTHING_TO_REFUND];
  if (facts.amount_minor === 0) return reasons;

  const total = facts.order_drawn_minor + facts.amount_minor;
  const cap_minor = strictest('cap_minor', facts, policy);
  if (total > cap_minor) {
    const policy_line = `Above ${money(cap_minor)} an order needs a supervisor; this brings it to ${money(total)}.`;
    reasons.push({ code: 'over_cap', policy_line });
  }
  for (const who of ['staff', 'customer'] as const) {
    const limit = policy.payments[`${who}_limit`];
    if (!limit || facts[`${who}_automatic_minor`] + facts.amount_minor <= limit.amount_minor) continue;
    const whom = who === 'staff' ? 'by one staff member' : 'to one customer';
    const policy_line = `At most ${money(limit.amount_minor)} per ${limit.per} is paid ${whom} without a supervisor.`;
    reasons.push({ code: `over_${who}_limit`, policy_line });
  }
  return reasons;
}
