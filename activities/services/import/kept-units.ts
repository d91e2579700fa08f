import type { Order } from '../../../policy/contracts/retail.ts';
import { extendedPrice, fromThousandths, sum, toThousandths } from '../../../policy/money.ts';
import { refuseField } from '../../../policy/refusal.ts';
import type { LineRow } from './order-columns.ts';
import type { OrderFields } from './order-fields.ts';
import { roundingOfUnits } from './order-totals.ts';

// Some exports give each quantity less what was refunded, and the order's total as it was paid.

const MOST_TRIES = 20_000;

const withSold = (row: LineRow, qty: number): LineRow => {
  const refunded_qty = fromThousandths(toThousandths(qty) - toThousandths(row.values.kept_qty ?? qty));
  return { ...row, values: { ...row.values, qty, ...(refunded_qty > 0 && { refunded_qty }) } };
};

const worthOf = (rows: LineRow[]): number =>
  sum(
    rows.map(
      ({ values: { unit_price = 0, qty, line_discount = 0 } }) =>
        extendedPrice(unit_price, qty) - Math.abs(line_discount),
    ),
  );

/** The ways to add whole units so that the rows are worth `goods_minor`. Null if there are too many to try. */
function waysToReach(rows: LineRow[], goods_minor: number): LineRow[][] | null {
  const ways: LineRow[][] = [];
  let tries = 0;
  function tryFrom(chosen: LineRow[]): void {
    const row = rows[chosen.length];
    if (!row) {
      if (isWorth(chosen, goods_minor)) ways.push(chosen);
      return;
    }
    for (let qty = row.values.qty || 1; ++tries < MOST_TRIES; qty++) {
      const next = [...chosen, withSold(row, qty)];
      const all = [...next, ...rows.slice(next.length)];
      if (worthOf(all) > goods_minor && !isWorth(all, goods_minor)) return;
      tryFrom(next);
      if (!row.values.unit_price) return;
    }
  }
  tryFrom([]);
  return tries < MOST_TRIES ? ways : null;
}

const isWorth = (rows: LineRow[], goods_minor: number): boolean =>
  Math.abs(worthOf(rows) - goods_minor) <= roundingOfUnits(rows.map(({ values }) => values));

/** The rows as they were sold, each with its refunded units. `stored` is asked only where the file does not say. */
export async function withRefundedUnits(
  given: LineRow[],
  { refunded, order_total, shipping = 0, order_tax = 0 }: OrderFields,
  stored: () => Promise<Order | undefined>,
): Promise<LineRow[]> {
  const rows = given.map((row) => {
    const { qty, kept_qty, refunded_qty = 0 } = row.values;
    return withSold(row, qty === kept_qty ? qty + Math.abs(refunded_qty) : qty);
  });
  if (!refunded || order_total === undefined || rows.some(({ values }) => values.refunded_qty)) return rows;
  const goods_minor = order_total - shipping - order_tax;
  const is_whole = worthOf(rows) > goods_minor || isWorth(rows, goods_minor);
  if (is_whole) return rows;

  const lines = (await stored())?.lines ?? [];
  const as_stored = rows.map((row) =>
    withSold(row, lines.find(({ sku }) => sku === row.values.sku)?.qty ?? row.values.qty),
  );
  if (isWorth(as_stored, goods_minor)) return as_stored;
  const [only, another] = waysToReach(rows, goods_minor) ?? [];
  if (only && !another) return only;
  throw refuseField(
    'qty',
    'leaves out what was refunded, and the total does not show which goods. Export the quantity ordered too',
  );
}
