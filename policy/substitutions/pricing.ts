import type { Order } from '../contracts/retail.ts';
import { type Ledger, thousandthsLeft } from '../ledger/accounts.ts';
import type { ClaimedLine } from '../ledger/claims.ts';
import { extendedPrice, fromThousandths, shareOf, sum } from '../money.ts';
import { paidLines } from '../orders/paid-lines.ts';

/**
 * How much more the missing units come to at another unit price, with tax at their line's rate. The customer keeps
 * whatever discount they had, and never gets back more than they paid.
 */
export function differenceAt(order: Order, missing: readonly ClaimedLine[], price_minor: number): number {
  const sold = paidLines(order);
  const differences = missing.map(({ line_id, qty }) => {
    const line = sold.find((candidate) => candidate.line_id === line_id);
    if (!line) return 0;
    const delta = price_minor - line.unit_price_minor;
    const net = extendedPrice(Math.abs(delta), qty);
    const untaxed = line.paid_minor - line.tax_minor;
    return Math.sign(delta) * (untaxed > 0 ? shareOf(net, line.paid_minor, untaxed) : net);
  });
  return Math.max(sum(differences), -sum(missing.map((line) => line.amount_minor))) || 0;
}

/** The added tax within `paid_minor`, at the rate of the line `like`. */
export const taxWithin = (paid_minor: number, like: { paid_minor: number; tax_minor: number } | undefined): number =>
  like && like.paid_minor > 0 ? shareOf(paid_minor, like.tax_minor, like.paid_minor) : 0;

export function unitsLeft(ledger: Ledger, line_id: string): number {
  const sold = paidLines(ledger.order).find((line) => line.line_id === line_id)?.qty ?? 0;
  return fromThousandths(thousandthsLeft(ledger, { line_id, qty: sold }));
}
