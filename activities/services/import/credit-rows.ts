import type { CreditNoteLine, OrderInput } from '../../../policy/contracts/retail.ts';
import { fromThousandths, sum, toThousandths } from '../../../policy/money.ts';
import { withHigherRefunds } from '../../../policy/orders/stated-refunds.ts';
import { unitsBySku } from '../../../policy/returns/arrival.ts';
import { derivedId } from '../../files/hashes.ts';
import { type LineRow, WORDS } from './order-columns.ts';
import { isGivenBack } from './order-lines.ts';

/** Longer than anyone stands at a till. */
const VISIT_MS = 3_600_000;

export const isCredit = (row: LineRow): boolean =>
  (row.values.qty < 0 && !isGivenBack(row)) || WORDS.type(row.values.type) === 'credit_note';

/** Some tills list a refund under its sale's own number. Any other credit row is goods that were traded in on that visit. */
export function isLaterRefund({ values: credit }: LineRow, all: LineRow[]): boolean {
  const sale = all.find((row) => row.values.sku === credit.sku && !isCredit(row))?.values;
  if (!sale) return false;
  const is_other_payment = sale.provider_ref && credit.provider_ref && sale.provider_ref !== credit.provider_ref;
  return Boolean(is_other_payment) || Date.parse(credit.placed_at ?? '') - Date.parse(sale.placed_at ?? '') > VISIT_MS;
}

/** A sale's refunds share its number and may come in several files, so a row is known by what it says, not by its place. */
export function refundKey(row: LineRow, all: LineRow[]): string {
  const saidBy = ({ values: { provider_ref = '', placed_at = '', sku } }: LineRow) =>
    derivedId(provider_ref, String(Date.parse(placed_at)), sku);
  return `${saidBy(row)}-${all.filter((other) => isCredit(other) && saidBy(other) === saidBy(row)).indexOf(row) + 1}`;
}

export function withLaterRefunds(
  order: OrderInput,
  refunded: Pick<CreditNoteLine, 'sku' | 'qty' | 'amount_minor'>[],
): OrderInput {
  if (refunded.length === 0) return order;
  const units_left = unitsBySku(refunded);
  const lines = order.lines.map((line) => {
    const left = units_left.get(line.sku) ?? 0;
    const units = Math.min(left, toThousandths(line.qty));
    units_left.set(line.sku, left - units);
    return { ...line, refunded_qty: fromThousandths(units) };
  });
  const refunded_minor = sum(refunded.map(({ amount_minor }) => amount_minor));
  return withHigherRefunds(order, { ...order, lines, refunded_minor });
}
