import { refuseField } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { Locations, Place } from './named-records.ts';
import { type LineRow, type OrderRow, WORDS } from './order-columns.ts';

const DAY_MS = 86_400_000;

/** A row with a `payment_amount` has these for itself. */
const OF_A_PAYMENT = ['payment_method', 'card_last_four', 'provider_ref'] as const;

// oxfmt-ignore
const ORDER_FIELDS = [
  ...OF_A_PAYMENT, 'paid_by_card', 'paid_in_cash', 'paid_by_gift_card', 'location_id', 'channel', 'status', 'payment_status',
  'refunded', 'cancelled', 'cancelled_at', 'shipped_at', 'delivered_at', 'receipt_number', 'order_discount',
  'discounted_subtotal', 'order_tax', 'shipping', 'shipping_discount', 'shipping_tax_rate_pct', 'rounding', 'order_total',
  'customer_id', 'customer_name', 'email', 'phone',
] as const;

/** No money rests on these alone, so the first row that has one counts. */
const FIRST_STANDS = [
  'tax_name',
  'address_line1',
  'address_line2',
  'city',
  'region',
  'postal_code',
  'country',
] as const;

type OrderField = (typeof ORDER_FIELDS)[number];
export type OrderFields = Partial<Pick<OrderRow['values'], OrderField | (typeof FIRST_STANDS)[number] | 'placed_at'>>;

/** `UTRECHT` on one row and `utrecht` on the next do not disagree. */
function meaningOf({ values }: OrderRow, name: OrderField, locations: Locations): unknown {
  const value = values[name];
  if (typeof value !== 'string') return value;
  if (name === 'location_id') return locations.find(value) ?? value;
  if (name === 'email' || name === 'customer_name') return value.toLowerCase();
  if (name === 'payment_method') return WORDS[name].namedIn(value).join();
  return name in WORDS ? WORDS[name as keyof typeof WORDS](value) : value;
}

/** What the rows say of the order as a whole. They need not all say it, but must not disagree. */
export function orderFields(rows: OrderRow[], locations: Locations): OrderFields {
  const fields: Record<string, unknown> = {};
  for (const name of ORDER_FIELDS) {
    const is_own = (OF_A_PAYMENT as readonly string[]).includes(name);
    const filled = rows.filter(
      ({ values }) => values[name] !== undefined && !(is_own && values.payment_amount !== undefined),
    );
    const [first = filled[0], ...rest] = filled.filter(({ defaulted }) => !defaulted?.includes(name));
    const other = first && rest.find((row) => meaningOf(row, name, locations) !== meaningOf(first, name, locations));
    if (first && other) throw refuseField(name, `differs between lines ${first.line} and ${other.line}`);
    fields[name] = first?.values[name];
  }
  for (const name of FIRST_STANDS) fields[name] = rows.find(({ values }) => values[name] !== undefined)?.values[name];

  // A till may stamp each line as it is scanned. Days apart, they are two sales with one number.
  const times = rows.flatMap(({ values }) => values.placed_at ?? []).sort();
  if (Date.parse(times.at(-1) ?? '') - Date.parse(times[0] ?? '') > DAY_MS)
    throw refuseField('placed_at', 'differs by more than a day between its lines');
  return { ...fields, placed_at: times[0] };
}

export interface Sale {
  rows: LineRow[];
  payment_rows: OrderRow[];
  fields: OrderFields;
  /** The value of goods that came back on the same receipt, and so paid for part of it. */
  credited_minor: number;
  tenant: Tenant;
  location: Place;
  any_tender: boolean | undefined;
}
