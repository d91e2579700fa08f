import type { Order, OrderInput } from '../contracts/retail.ts';
import { account, type Ledger } from '../ledger/accounts.ts';
import type { ProviderRefund } from '../ledger/provider-refunds.ts';
import { fromThousandths, shareOf, sum, toThousandths } from '../money.ts';
import { ledgerLines, orderTotal, shippingPaid } from './paid-lines.ts';

// A stated refund is what the shop's own record says has been paid back: `refunded_minor` and each `refunded_qty`.

export const statesRefunds = ({ refunded_minor, lines }: OrderInput): boolean =>
  Boolean(refunded_minor) || lines.some(({ refunded_qty }) => refunded_qty);

const refundedUnits = ({ lines }: OrderInput) => new Map(lines.map((line) => [line.line_id, line.refunded_qty]));

/** A sender that says nothing of refunds does not take them back. */
export function withStoredRefunds(sent: OrderInput, stored: OrderInput | undefined): OrderInput {
  if (!stored || !statesRefunds(stored)) return sent;
  const units = refundedUnits(stored);
  return {
    ...sent,
    refunded_minor: sent.refunded_minor ?? stored.refunded_minor,
    lines: sent.lines.map((line) => ({ ...line, refunded_qty: line.refunded_qty ?? units.get(line.line_id) })),
  };
}

/** Each figure is the higher of the two, since a refund is not undone by an older record. */
export function withHigherRefunds(order: OrderInput, other: OrderInput | undefined): OrderInput {
  if (!other || !statesRefunds(other)) return order;
  const units = refundedUnits(other);
  const higher = (a?: number | null, b?: number | null) => ((b ?? 0) > (a ?? 0) ? b : a);
  return {
    ...order,
    refunded_minor: higher(order.refunded_minor, other.refunded_minor),
    lines: order.lines.map((line) => ({ ...line, refunded_qty: higher(line.refunded_qty, units.get(line.line_id)) })),
  };
}

/** Whether `order` states any figure that is higher than `other`'s. */
export function statesMoreThan(order: OrderInput, other: OrderInput | undefined): boolean {
  const units = other && refundedUnits(other);
  return (
    (order.refunded_minor ?? 0) > (other?.refunded_minor ?? 0) ||
    order.lines.some(({ line_id, refunded_qty }) => (refunded_qty ?? 0) > (units?.get(line_id) ?? 0))
  );
}

type Part = Pick<ProviderRefund, 'amount_minor' | 'lines' | 'shipping_minor'>;

/** The lines that were paid back, less the units that `settled` has already. */
function refundedLines(order: Order, in_full: boolean, settled: (name: string) => number) {
  const units = refundedUnits(order);
  return ledgerLines({ ...order, amendments: [] }).flatMap(({ line_id, qty, paid_minor }) => {
    const more = toThousandths(in_full ? qty : (units.get(line_id) ?? 0)) - settled(account.units(line_id));
    if (more <= 0) return [];
    return { line_id, qty: fromThousandths(more), amount_minor: shareOf(paid_minor, more, toThousandths(qty)) };
  });
}

const worthOf = (lines: { amount_minor: number }[]): number => sum(lines.map(({ amount_minor }) => amount_minor));

/**
 * What the order states beyond `known_minor`, the refunds that the ledger has already. Money that the named goods do
 * not explain is a part without lines, which sends later remedies to a person.
 */
export function newlyStated({ order, drawn }: Ledger, known_minor: number): Part[] {
  const settled = (name: string) => drawn.get(name)?.settled ?? 0;
  const stated_minor = order.refunded_minor || worthOf(refundedLines(order, false, () => 0));
  const in_full = stated_minor > 0 && stated_minor >= orderTotal(order) - Math.max(0, order.rounding_minor ?? 0);
  const lines = refundedLines(order, in_full, settled);
  const shipping_minor = in_full ? shippingPaid(order) - settled(account.shipping) : 0;

  const new_minor = Math.max(0, stated_minor - known_minor);
  const explained_minor = Math.min(new_minor, worthOf(lines) + shipping_minor);
  return [
    ...(lines.length > 0 || shipping_minor > 0 ? [{ amount_minor: explained_minor, lines, shipping_minor }] : []),
    ...(new_minor > explained_minor ? [{ amount_minor: new_minor - explained_minor }] : []),
  ];
}
