import type { LineKind, Order, OrderInput, OrderLine, Payment, SuppliedLine } from '../contracts/retail.ts';
import { extendedPrice, prorate, sum } from '../money.ts';
import { type Charge, type InOffer, shareByListValue } from './offers.ts';

export interface PaidLine extends SuppliedLine {
  /** Absent on goods. */
  kind?: Exclude<LineKind, 'goods'>;
  /** Set on goods that came by an amendment, whose return window starts then. */
  supplied_at?: string;
  batch_id?: string;
  /** Its share of an offer's price, by the rates at which that was charged. */
  charged_as?: Charge[];
}

export type Priced = Pick<
  OrderInput,
  'lines' | 'discount_minor' | 'shipping_minor' | 'shipping_discount_minor' | 'rounding_minor'
>;

export const netOfLineDiscount = (line: OrderLine): number =>
  extendedPrice(line.unit_price_minor, line.qty) - line.discount_minor;

/** Tax on a line below zero is given back with it. */
const lineTotal = (line: OrderLine): number =>
  netOfLineDiscount(line) + (line.unit_price_minor < 0 ? -line.tax_minor : line.tax_minor);

const shippingCharged = (order: Priced): number => order.shipping_minor - (order.shipping_discount_minor ?? 0);

/** What the payments add up to. */
export const orderTotal = (order: Priced): number =>
  sum(order.lines.map(lineTotal)) - order.discount_minor + shippingCharged(order) + (order.rounding_minor ?? 0);

export const isGoods = ({ kind }: { kind?: LineKind | null | undefined }): boolean => (kind ?? 'goods') === 'goods';

const soldLines = ({ lines }: Priced): OrderLine[] => lines.filter((line) => line.unit_price_minor >= 0);

const givenBack = ({ lines }: Priced, kind: LineKind): number =>
  sum(lines.filter((line) => line.kind === kind && line.unit_price_minor < 0).map((line) => -lineTotal(line)));

/** The order's discount goes to its goods, then to its shipping, then to its other lines. `over` found no place. */
export function placeDiscount(order: Priced): { goods: number; shipping: number; others: number; over: number } {
  let left = order.discount_minor + givenBack(order, 'fee');
  function take(room: number): number {
    const taken = Math.min(left, room);
    left -= taken;
    return taken;
  }
  const worth = (goods: boolean) =>
    sum(
      soldLines(order)
        .filter((line) => isGoods(line) === goods)
        .map(netOfLineDiscount),
    );
  return { goods: take(worth(true)), shipping: take(shippingCharged(order)), others: take(worth(false)), over: left };
}

export const shippingPaid = (order: Priced): number => shippingCharged(order) - placeDiscount(order).shipping;

/** The order's discount is spread once over all lines as sold, so it never slides onto the lines that are kept. */
export function pricedAsSold(order: Priced): PaidLine[] {
  const sold = soldLines(order);
  const { goods, others } = placeDiscount(order);
  const spread = (amount: number, to_goods: boolean) =>
    prorate(
      amount,
      sold.map((line) => (isGoods(line) === to_goods ? netOfLineDiscount(line) : 0)),
    );
  const [on_goods, on_others] = [spread(goods, true), spread(others, false)];

  const offers = new Map<string, InOffer[]>();
  const lines = sold.map((each, index): PaidLine => {
    const { line_id, sku, name, kind, qty, unit_price_minor, tax_minor, tax_rate_pct, offer_id } = each;
    const paid_minor = netOfLineDiscount(each) - (on_goods[index] ?? 0) - (on_others[index] ?? 0) + tax_minor;
    const line: PaidLine = { line_id, sku, name, qty, unit_price_minor, tax_minor, paid_minor };
    if (each.batch_id) line.batch_id = each.batch_id;
    if (kind && kind !== 'goods') line.kind = kind;
    if (tax_rate_pct != null) line.tax_rate_pct = tax_rate_pct;
    if (!offer_id) return line;
    const list_minor = extendedPrice(each.list_price_minor ?? unit_price_minor, qty);
    offers.set(offer_id, [...(offers.get(offer_id) ?? []), { line, list_minor }]);
    return line;
  });
  for (const offer of offers.values()) shareByListValue(offer);
  return lines;
}

/** Every line that money was paid for, with those that came later. */
export function ledgerLines(order: Order): PaidLine[] {
  const added = order.amendments.flatMap(({ lines, at }) => lines.map((line) => ({ ...line, supplied_at: at })));
  const repriced = new Map(
    order.amendments.flatMap((change) => change.repriced ?? []).map((line) => [line.line_id, line]),
  );
  return [...pricedAsSold(order), ...added.map((line) => ({ ...line, ...repriced.get(line.line_id) }))];
}

/** The lines that can come back. A fee or a tip is paid back only with an order that is stopped. */
export const paidLines = (order: Order): PaidLine[] =>
  ledgerLines(order).filter(({ kind }) => kind !== 'fee' && kind !== 'tip');

/** Empties are no discount. They paid for a part of the sale, which no other tender may be given back. */
function paidInEmpties(order: Priced): Payment[] {
  const amount_minor = givenBack(order, 'deposit');
  return amount_minor > 0 ? [{ method: 'store_credit', amount_minor }] : [];
}

/** Every payment in a fixed order. Cash on delivery is collected only once the order is delivered. */
export const paymentsOf = (order: Order): (Payment & { collected: boolean })[] =>
  [...order.payments, ...paidInEmpties(order), ...order.amendments.flatMap(({ payment }) => payment ?? [])].map(
    (payment) => ({
      ...payment,
      collected: payment.method !== 'cash_on_delivery' || order.status === 'delivered',
    }),
  );

export const waivedAtDoor = (order: Order): number => sum(order.amendments.map(({ waived_minor = 0 }) => waived_minor));

/** What the rider is to collect. A reduction counts once it is approved, and not while it is only reserved. */
export function amountDue(order: Order): number {
  if (order.status === 'delivered' || order.status === 'cancelled') return 0;
  const uncollected = paymentsOf(order).filter(({ collected }) => !collected);
  return sum(uncollected.map(({ amount_minor }) => amount_minor)) - waivedAtDoor(order);
}
