import { formatMoney, prorate, sum } from '../../../policy/money.ts';
import {
  netOfLineDiscount,
  orderTotal,
  type Priced,
  pricedAsSold,
  shippingPaid,
} from '../../../policy/orders/paid-lines.ts';
import { refuseField } from '../../../policy/refusal.ts';
import type { OrderFields, Sale } from './order-fields.ts';
import { isRateOf, rateIn, roundRate } from './tax-rates.ts';

// Exports differ in what their discount and their tax stand for. Each way to read them is tried against the total.

function* discountReadings(priced: Priced, { order_discount, discounted_subtotal }: OrderFields): Generator<Priced> {
  if (!order_discount) {
    yield priced;
    return;
  }
  const of_lines = sum(priced.lines.map(({ discount_minor }) => discount_minor));
  const on_goods = sum(priced.lines.map(netOfLineDiscount)) - (discounted_subtotal ?? Infinity);
  // What the goods did not get went to the shipping.
  for (const on_shipping of [priced.discount_minor - on_goods - of_lines, priced.discount_minor - on_goods])
    if (on_goods >= 0 && on_shipping > 0 && on_shipping <= priced.shipping_minor)
      yield { ...priced, discount_minor: on_goods, shipping_discount_minor: on_shipping };
  yield priced;
  if (of_lines > 0 && priced.discount_minor >= of_lines)
    yield { ...priced, discount_minor: priced.discount_minor - of_lines };
  if (on_goods >= 0) yield { ...priced, discount_minor: on_goods };
}

/** The order's tax, in its prices or on top of them, with the rate where the file names one that fits. */
function taxed(priced: Priced, { rows, fields }: Sale, tax_minor: number, is_added: boolean): Priced {
  const exempt = new Set(rows.flatMap(({ values }) => (values.taxable === false ? values.sku : [])));
  const paid = new Map(pricedAsSold(priced).map((line) => [line.line_id, line.paid_minor - line.tax_minor]));
  const goods = priced.lines.map(({ sku, line_id }) => (exempt.has(sku) ? 0 : Math.max(0, paid.get(line_id) ?? 0)));
  const shipping = shippingPaid(priced);
  const named = rateIn(fields.tax_name);

  function fits(base_minor: number): boolean {
    const [net_minor, lines] = [is_added ? base_minor : base_minor - tax_minor, goods.length + 1];
    return named === undefined
      ? roundRate(net_minor, tax_minor, lines) !== undefined
      : isRateOf(named, net_minor, tax_minor, lines);
  }
  const on_shipping = shipping > 0 && !fits(sum(goods)) && fits(sum(goods) + shipping);
  const rate = on_shipping || fits(sum(goods)) ? named : undefined;
  const shares = prorate(is_added ? tax_minor : 0, [...goods, on_shipping ? shipping : 0]);

  return {
    ...priced,
    lines: priced.lines.map((line, index) => ({
      ...line,
      ...(is_added && { tax_minor: shares[index] ?? 0 }),
      ...(rate !== undefined && { tax_rate_pct: line.tax_rate_pct ?? (exempt.has(line.sku) ? 0 : rate) }),
    })),
    shipping_minor: priced.shipping_minor + (shares.at(-1) ?? 0),
    ...(rate !== undefined && shipping > 0 && { shipping_tax_rate_pct: on_shipping ? rate : 0 }),
  };
}

/** A price after a discount is rounded for each unit, so the lines may be a few cents off. */
function* evenedOut(priced: Priced, due_minor: number): Generator<Priced> {
  const short_minor = due_minor - orderTotal(priced);
  const [most] = priced.lines.toSorted((a, b) => b.qty - a.qty);
  if (!most || Math.abs(short_minor) > roundingOfUnits(priced.lines)) return;
  const unit_price_minor = most.unit_price_minor + Math.max(0, Math.ceil(short_minor / most.qty));
  const raised = {
    ...priced,
    lines: priced.lines.map((line) => (line === most ? { ...line, unit_price_minor } : line)),
  };
  yield { ...raised, discount_minor: Math.max(0, orderTotal(raised) - due_minor) };
}

/** How far off a sum can be whose unit prices were each rounded. */
export const roundingOfUnits = (lines: { qty: number }[]): number => Math.ceil(sum(lines.map(({ qty }) => qty)) / 2);

function* readings(as_written: Priced, sale: Sale, total_minor: number): Generator<Priced> {
  yield* taxReadings(as_written, sale, total_minor);
  if (!sale.fields.order_discount) return;
  // The discount may be in the prices already.
  const net = { ...as_written, discount_minor: 0 };
  yield* taxReadings(net, { ...sale, fields: { ...sale.fields, order_discount: 0 } }, total_minor);
  if (!sale.fields.order_tax) yield* evenedOut(net, total_minor + sale.credited_minor);
}

function* taxReadings(as_written: Priced, sale: Sale, total_minor: number): Generator<Priced> {
  const tax_minor = Math.abs(sale.fields.order_tax ?? 0);
  const discounted = [...discountReadings(as_written, sale.fields)];
  if (tax_minor === 0) return yield* discounted;
  for (const priced of discounted) yield* [taxed(priced, sale, tax_minor, false), taxed(priced, sale, tax_minor, true)];

  // A price without tax is rounded for each unit, and the tax is what makes the total come out.
  const added = taxed(as_written, sale, tax_minor, true);
  const short_minor = total_minor + sale.credited_minor - orderTotal(added);
  if (Math.abs(short_minor) <= Math.min(tax_minor / 20, roundingOfUnits(added.lines)))
    yield taxed(as_written, sale, tax_minor + short_minor, true);
}

/** The order's prices, read so that they add up to the file's total. */
export function addingUp(as_written: Priced, sale: Sale): Priced {
  const { fields, credited_minor, tenant } = sale;
  if (fields.order_total === undefined) {
    if (fields.order_tax)
      throw refuseField('order_tax', 'needs an order_total, which shows whether the prices include it');
    return as_written;
  }
  for (const priced of readings(as_written, sale, fields.order_total)) {
    const paid = orderTotal(priced) - credited_minor;
    // A file may give its total before or after the rounding.
    if ([paid, paid - (priced.rounding_minor ?? 0)].includes(fields.order_total)) return priced;
  }
  const [said, found] = [fields.order_total, orderTotal(as_written) - credited_minor].map((amount) =>
    formatMoney(amount, tenant.policy.currency),
  );
  throw refuseField(
    'order_total',
    `is ${said}, but the lines add up to ${found}. Is a tax, discount, shipping or rounding column unread?`,
  );
}
