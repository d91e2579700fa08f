import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import {
  type Order,
  type OrderInput,
  orderInput,
  type OrderLine,
  orderLine,
} from '../../../policy/contracts/retail.ts';
import { extendedPrice, formatMoney, prorate } from '../../../policy/money.ts';
import { netOfLineDiscount, orderTotal } from '../../../policy/orders/paid-lines.ts';
import { Refusal, refuseField } from '../../../policy/refusal.ts';
import type { LocationRow } from '../../core/retail/locations.ts';
import { stated } from './importer.ts';
import type { Locations } from './locations.ts';
import { type OrderRow, WORDS } from './order-columns.ts';
import { stateOf } from './order-state.ts';

const DAY_MS = 86_400_000;

const ORDER_FIELDS = [
  'location_id',
  'payment_method',
  'card_last_four',
  'provider_ref',
  'channel',
  'status',
  'payment_status',
  'refunded',
  'cancelled',
  'cancelled_at',
  'delivered_at',
  'receipt_number',
  'order_discount',
  'order_tax',
  'shipping',
  'shipping_discount',
  'shipping_tax_rate_pct',
  'rounding',
  'order_total',
  'customer_id',
  'customer_name',
  'email',
  'phone',
] as const;

type OrderField = (typeof ORDER_FIELDS)[number];
export type OrderFields = Partial<Pick<OrderRow['values'], OrderField | 'placed_at'>>;

/** `UTRECHT` on one row and `utrecht` on the next do not disagree. */
function meaningOf({ values }: OrderRow, name: OrderField, locations: Locations): unknown {
  const value = values[name];
  if (typeof value !== 'string') return value;
  if (name === 'location_id') return locations.find(value) ?? value;
  if (name === 'email' || name === 'customer_name') return value.toLowerCase();
  return name in WORDS ? WORDS[name as keyof typeof WORDS](value) : value;
}

/** What the rows say of the order as a whole. They need not all say it, but must not disagree. */
export function orderFields(rows: OrderRow[], locations: Locations): OrderFields {
  const fields: Record<string, unknown> = {};
  for (const name of ORDER_FIELDS) {
    const [first, ...rest] = rows.filter(({ values }) => values[name] !== undefined);
    const other = first && rest.find((row) => meaningOf(row, name, locations) !== meaningOf(first, name, locations));
    if (first && other) throw refuseField(name, `differs between lines ${first.line} and ${other.line}`);
    fields[name] = first?.values[name];
  }
  // A till may stamp each line as it is scanned. Days apart, they are two sales with one number.
  const times = rows.flatMap(({ values }) => values.placed_at ?? []).sort();
  if (Date.parse(times.at(-1) ?? '') - Date.parse(times[0] ?? '') > DAY_MS) {
    throw refuseField('placed_at', 'differs by more than a day between its lines');
  }
  return { ...fields, placed_at: times[0] };
}

/** A total that does not divide gives a unit price that is rounded up, and the excess is a discount. */
function priceOf({ qty, unit_price, line_total, line_discount, added_tax = 0 }: OrderRow['values']) {
  // Exports write a discount with either sign.
  const discount_minor = line_discount && Math.abs(line_discount);
  if (unit_price === undefined) {
    if (line_total === undefined) throw refuseField('line_total', 'is empty');
    const unit_price_minor = qty > 0 ? Math.ceil(line_total / qty) : 0;
    const excess = line_total < 0 ? 0 : Math.max(0, extendedPrice(unit_price_minor, qty) - line_total);
    return { unit_price_minor, discount_minor: (discount_minor ?? 0) + excess };
  }
  if (line_total !== undefined && unit_price >= 0) {
    const gross = extendedPrice(unit_price, qty);
    const net = gross - (discount_minor ?? 0);
    // A till may round a weighed line the other way.
    if (![gross, net, net + added_tax].some((amount) => Math.abs(amount - line_total) <= 1))
      throw refuseField('line_total', "does not follow from the line's quantity, price, discount and tax");
  }
  return { unit_price_minor: unit_price, discount_minor };
}

/** A till writes empties and a reduction with a minus before either the quantity or the price. */
export function isGivenBack({ values }: OrderRow): boolean {
  const kind = WORDS.line_kind(values.line_kind);
  return (
    (kind === 'deposit' || kind === 'fee') &&
    [values.qty, values.unit_price, values.line_total].some((figure = 0) => figure < 0)
  );
}

export function unsigned(row: OrderRow): OrderRow {
  const values = { ...row.values };
  for (const name of ['qty', 'unit_price', 'line_total', 'added_tax'] as const) {
    const value = values[name];
    if (value !== undefined) values[name] = Math.abs(value);
  }
  return { ...row, values };
}

export function lineOf(row: OrderRow, base: Partial<OrderLine>): OrderLine {
  const is_given_back = isGivenBack(row);
  const { values } = is_given_back ? unsigned(row) : row;
  const { line_id, sku, name, qty, tax_rate_pct, offer_id, batch_id } = values;
  const price = priceOf(values);
  if (price.unit_price_minor < 0)
    throw refuseField('unit_price', 'may be below zero only where line_kind is fee or deposit');
  const line = parseOrRefuse(orderLine, {
    ...base,
    ...stated({
      line_id,
      sku,
      name,
      qty,
      tax_rate_pct,
      offer_id,
      batch_id,
      kind: WORDS.line_kind(values.line_kind),
      ...price,
      tax_minor: values.added_tax,
      refunded_qty: values.refunded_qty && Math.abs(values.refunded_qty),
    }),
  });
  return is_given_back ? { ...line, unit_price_minor: -line.unit_price_minor } : line;
}

/** Pairs rows with stored lines, so that a line keeps its id, its place and the fields that the file lacks. */
function linesOf(rows: OrderRow[], stored: OrderLine[]): OrderLine[] {
  const unpaired = new Set(stored);
  const pairs = new Map<OrderRow, OrderLine>();
  for (const exactly of [true, false]) {
    for (const row of rows.filter((candidate) => !pairs.has(candidate))) {
      const { line_id, sku, qty } = row.values;
      const { unit_price_minor } = priceOf(row.values);
      for (const line of unpaired) {
        if (line.sku !== sku || (line_id ?? line.line_id) !== line.line_id) continue;
        if (exactly && (line.qty !== qty || line.unit_price_minor !== unit_price_minor)) continue;
        pairs.set(row, line);
        unpaired.delete(line);
        break;
      }
    }
  }
  const taken = new Set([...stored.map((line) => line.line_id), ...rows.map((row) => row.values.line_id)]);
  let number = 0;
  const freeId = (): string => {
    while (taken.has(String(++number)));
    return String(number);
  };
  const places = new Map<OrderLine | undefined, number>(stored.map((line, index) => [line, index]));
  const placeOf = (row: OrderRow): number => places.get(pairs.get(row)) ?? stored.length;
  return rows
    .toSorted((a, b) => placeOf(a) - placeOf(b))
    .map((row) => lineOf(row, pairs.get(row) ?? { line_id: freeId() }));
}

export interface Sale {
  rows: OrderRow[];
  fields: OrderFields;
  /** The value of goods that came back on the same receipt, and so paid for part of it. */
  credited_minor: number;
  currency: string;
  location: LocationRow;
}

/** Only the total tells whether the order's tax is in its prices or on top. If on top, each line bears its share. */
function withOrderTax<Priced extends Parameters<typeof orderTotal>[0]>(priced: Priced, sale: Sale): Priced {
  const { order_tax, order_total } = sale.fields;
  if (!order_tax) return priced;
  if (order_total === undefined)
    throw refuseField('order_tax', 'needs an order_total, which shows whether the prices include it');
  const shares = prorate(
    Math.abs(order_tax),
    priced.lines.map((line) => Math.max(0, netOfLineDiscount(line))),
  );
  const taxed = { ...priced, lines: priced.lines.map((line, index) => ({ ...line, tax_minor: shares[index] ?? 0 })) };
  return [priced, taxed].find((one) => totalsOf(one, sale).includes(order_total)) ?? priced;
}

/** A file may give its total before or after the rounding. */
function totalsOf(priced: Parameters<typeof orderTotal>[0], { credited_minor }: Sale): number[] {
  const paid = orderTotal(priced) - credited_minor;
  return [paid, paid - (priced.rounding_minor ?? 0)];
}

/** The file's order, laid over the stored one. */
export function buildOrder(sale: Sale, stored: Order | undefined): OrderInput {
  const { rows, fields, location, currency, credited_minor } = sale;
  const priced = withOrderTax(
    {
      lines: linesOf(rows, stored?.lines ?? []),
      discount_minor: Math.abs(fields.order_discount ?? stored?.discount_minor ?? 0),
      shipping_minor: fields.shipping ?? stored?.shipping_minor ?? 0,
      ...stated({
        shipping_discount_minor:
          (fields.shipping_discount && Math.abs(fields.shipping_discount)) ?? stored?.shipping_discount_minor,
        shipping_tax_rate_pct: fields.shipping_tax_rate_pct,
        rounding_minor: fields.rounding ?? stored?.rounding_minor,
      }),
    },
    sale,
  );
  const total = orderTotal(priced);
  if (fields.order_total !== undefined && !totalsOf(priced, sale).includes(fields.order_total)) {
    const [said, found] = [fields.order_total, total - credited_minor].map((amount) => formatMoney(amount, currency));
    throw refuseField(
      'order_total',
      `is ${said}, but the lines add up to ${found}. Is a tax, discount, shipping or rounding column unread?`,
    );
  }
  if (total < 0) throw new Refusal('invalid', 'its total is negative');

  const channel = WORDS.channel(fields.channel) ?? stored?.channel ?? (location.kind === 'online' ? 'online' : 'store');
  const names_units = priced.lines.some(({ refunded_qty }) => refunded_qty);
  const { status, refunded_minor } = stateOf(fields, stored, { total_minor: total, names_units });
  const placed_at = keepSpelling(fields.placed_at, stored?.placed_at);
  if (!placed_at) throw refuseField('placed_at', 'is empty');
  const handedOver = channel === 'store' && status === 'delivered' && !stored ? placed_at : undefined;
  return parseOrRefuse(orderInput, {
    ...stored,
    ...priced,
    ...stated({
      customer_id: fields.customer_id,
      receipt_number: fields.receipt_number,
      refunded_minor,
      delivered_at: keepSpelling(fields.delivered_at, stored?.delivered_at ?? undefined) ?? handedOver,
    }),
    location_id: location.id,
    currency,
    channel,
    status,
    placed_at,
    payments: paymentsOf(sale, total, stored?.payments ?? []),
  });
}

/** The same instant at another offset is no change. */
const keepSpelling = (time?: string, stored?: string): string | undefined =>
  time === undefined || Date.parse(time) === Date.parse(stored ?? '') ? stored : time;

function paymentsOf({ fields, credited_minor }: Sale, total: number, stored: OrderInput['payments']): unknown[] {
  // A split or a provider's reference records what was really charged, which a file of lines does not know better.
  const isSplit = stored.length > 1 && credited_minor === 0;
  if (isSplit || (fields.provider_ref === undefined && stored.some((payment) => payment.provider_ref))) return stored;

  const method = WORDS.payment_method(fields.payment_method) ?? stored[0]?.method;
  if (!method) throw refuseField('payment_method', 'is empty');
  const inGoods = Math.min(credited_minor, total);
  const payment = {
    ...stored.find((earlier) => earlier.method === method),
    // A spreadsheet drops the leading zeros of 0042.
    ...stated({ card_last_four: fields.card_last_four?.padStart(4, '0'), provider_ref: fields.provider_ref }),
    method,
    amount_minor: total - inGoods,
  };
  return inGoods > 0 ? [payment, { method: 'other', amount_minor: inGoods }] : [payment];
}
