import type { Balance, Order } from '../contracts/retail.ts';
import { sum, toThousandths } from '../money.ts';
import { ledgerLines, paymentsOf, shippingPaid, waivedAtDoor } from '../orders/paid-lines.ts';

/**
 * An order's ledger is a set of accounts, each with a capacity that remedies draw on: a line's units (in thousandths)
 * and its value, the shipping, each payment, goodwill, and the bonus for store credit.
 */
export const account = {
  units: (line_id: string) => `units:${line_id}`,
  value: (line_id: string) => `value:${line_id}`,
  payment: (index: number) => `payment:${index}`,
  shipping: 'shipping',
  goodwill: 'goodwill',
  bonus: 'bonus',
} as const;

export interface Drawn {
  reserved: number;
  settled: number;
}

/** An order with what its remedies have drawn so far. An account that is absent is untouched. */
export interface Ledger {
  order: Order;
  drawn: ReadonlyMap<string, Drawn>;
}

export function capacities(order: Order, goodwill_limit_minor = 0): Map<string, number> {
  return new Map([
    ...ledgerLines(order).flatMap((line): [string, number][] => [
      [account.units(line.line_id), toThousandths(line.qty)],
      [account.value(line.line_id), line.paid_minor],
    ]),
    ...paymentsOf(order).map((payment, index): [string, number] => [account.payment(index), payment.amount_minor]),
    [account.shipping, shippingPaid(order)],
    [account.goodwill, goodwill_limit_minor],
    [account.bonus, sum(ledgerLines(order).map((line) => line.paid_minor))],
  ]);
}

export function drawnFrom({ drawn }: Ledger, name: string): number {
  const { reserved = 0, settled = 0 } = drawn.get(name) ?? {};
  return reserved + settled;
}

/** What no remedy has drawn of a line, in thousandths. */
export const thousandthsLeft = (ledger: Ledger, { line_id, qty }: { line_id: string; qty: number }): number =>
  toThousandths(qty) - drawnFrom(ledger, account.units(line_id));

export const shippingLeft = (ledger: Ledger): number =>
  shippingPaid(ledger.order) - drawnFrom(ledger, account.shipping);

/** Of collected money only. What was taken off at the door was neither paid nor refunded. */
export function balanceOf({ order, drawn }: Ledger): Balance {
  const payments = [...paymentsOf(order).entries()].filter(([, { collected }]) => collected);
  const total = (side: keyof Drawn) => sum(payments.map(([index]) => drawn.get(account.payment(index))?.[side] ?? 0));
  const waived_minor = order.status === 'delivered' ? waivedAtDoor(order) : 0;
  const paid_minor = sum(payments.map(([, payment]) => payment.amount_minor)) - waived_minor;
  const [refunded_minor, reserved_minor] = [total('settled') - waived_minor, total('reserved')];
  return { paid_minor, refunded_minor, reserved_minor, refundable_minor: paid_minor - refunded_minor - reserved_minor };
}
