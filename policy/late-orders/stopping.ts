import type { Policy } from '../contracts/policy.ts';
import type { Order } from '../contracts/retail.ts';
import { account, balanceOf, drawnFrom, type Ledger, shippingLeft, thousandthsLeft } from '../ledger/accounts.ts';
import { type Claim, claimMoney } from '../ledger/claims.ts';
import { fromThousandths } from '../money.ts';
import { ledgerLines } from '../orders/paid-lines.ts';

export type Unstoppable = 'shipped' | 'delivered' | 'cancelled';

/** With `recall`, whoever carries the order can still be called back. */
export function whyUnstoppable({ status }: Pick<Order, 'status'>, { recall = false } = {}): Unstoppable | null {
  return status === 'placed' || (status === 'shipped' && recall) ? null : status;
}

/** All the collected money that remains, with every unit and the shipping. Null if there is no such money. */
export function claimRemainder(ledger: Ledger, policy: Policy): Claim | null {
  const priced = claimMoney(ledger, balanceOf(ledger).refundable_minor, policy);
  if (!('claim' in priced) || priced.claim.amount_minor === 0) return null;
  const lines = ledgerLines(ledger.order).map(({ line_id, sku, qty, paid_minor }) => ({
    line_id,
    sku,
    qty: fromThousandths(thousandthsLeft(ledger, { line_id, qty })),
    amount_minor: paid_minor - drawnFrom(ledger, account.value(line_id)),
  }));
  return {
    ...priced.claim,
    lines: lines.filter(({ qty }) => qty > 0),
    shipping_minor: shippingLeft(ledger),
  };
}
