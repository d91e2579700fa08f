import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { type OrderLine, orderLine } from '../../../policy/contracts/retail.ts';
import { extendedPrice } from '../../../policy/money.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { stated } from './importer.ts';
import { type LineRow, WORDS } from './order-columns.ts';
import { roundRate } from './tax-rates.ts';

/** A total that does not divide gives a unit price that is rounded up, and the excess is a discount. */
function priceOf({ qty, unit_price, line_total, line_discount, added_tax = 0 }: LineRow['values']) {
  // Exports write a discount with either sign.
  const discount_minor = line_discount && Math.abs(line_discount);
  if (unit_price === undefined) {
    if (line_total === undefined) throw refuseField('unit_price', 'is empty');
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
export function isGivenBack({ values }: LineRow): boolean {
  const kind = WORDS.line_kind(values.line_kind);
  return (
    (kind === 'deposit' || kind === 'fee') &&
    [values.qty, values.unit_price, values.line_total].some((figure = 0) => figure < 0)
  );
}

export function unsigned(row: LineRow): LineRow {
  const values = { ...row.values };
  for (const name of ['qty', 'unit_price', 'line_total', 'added_tax', 'included_tax'] as const) {
    const value = values[name];
    if (value !== undefined) values[name] = Math.abs(value);
  }
  return { ...row, values };
}

export function lineOf(row: LineRow, base: Partial<OrderLine>): OrderLine {
  const is_given_back = isGivenBack(row);
  const { values } = is_given_back ? unsigned(row) : row;
  const { line_id, sku, name, qty, offer_id, batch_id, included_tax, added_tax } = values;
  const price = priceOf(values);
  const priced_minor = extendedPrice(price.unit_price_minor, qty) - (price.discount_minor ?? 0);
  const tax_rate_pct =
    values.tax_rate_pct ??
    (included_tax === undefined || added_tax ? undefined : roundRate(priced_minor - included_tax, included_tax));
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
      list_price_minor: offer_id ? values.list_price : undefined,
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
export function linesOf(rows: LineRow[], stored: OrderLine[]): OrderLine[] {
  const unpaired = new Set(stored);
  const pairs = new Map<LineRow, OrderLine>();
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
  const placeOf = (row: LineRow): number => places.get(pairs.get(row)) ?? stored.length;
  return rows
    .toSorted((a, b) => placeOf(a) - placeOf(b))
    .map((row) => lineOf(row, pairs.get(row) ?? { line_id: freeId() }));
}
