import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { type Order, type OrderInput, orderInput } from '../../../policy/contracts/retail.ts';
import { UNTRACKED_ARRIVES_AFTER } from '../../../policy/orders/delivery.ts';
import { orderTotal } from '../../../policy/orders/paid-lines.ts';
import { Refusal, refuseField } from '../../../policy/refusal.ts';
import { after } from '../../../policy/time.ts';
import { addressIn } from './addresses.ts';
import { stated } from './importer.ts';
import { WORDS } from './order-columns.ts';
import type { Sale } from './order-fields.ts';
import { linesOf } from './order-lines.ts';
import { paymentsFor, roundingIn } from './order-payments.ts';
import { stateOf } from './order-state.ts';
import { addingUp } from './order-totals.ts';

/** The same instant at another offset is no change. */
const keepSpelling = (time?: string, stored?: string): string | undefined =>
  time === undefined || Date.parse(time) === Date.parse(stored ?? '') ? stored : time;

/** Where the file says only when it was sent. */
function arrival(shipped_at: string | undefined, channel: OrderInput['channel']): string | undefined {
  if (shipped_at === undefined || channel === 'store') return shipped_at;
  return new Date(Math.min(after(new Date(shipped_at), UNTRACKED_ARRIVES_AFTER).getTime(), Date.now())).toISOString();
}

/** The file's order, laid over the stored one. */
export function buildOrder(sale: Sale, stored: Order | undefined): OrderInput {
  const { rows, fields, location, tenant } = sale;
  const priced = addingUp(
    {
      lines: linesOf(rows, stored?.lines ?? []),
      discount_minor: Math.abs(fields.order_discount ?? stored?.discount_minor ?? 0),
      shipping_minor: fields.shipping ?? stored?.shipping_minor ?? 0,
      ...stated({
        shipping_discount_minor:
          (fields.shipping_discount && Math.abs(fields.shipping_discount)) ??
          (fields.discounted_subtotal === undefined ? stored?.shipping_discount_minor : undefined),
        rounding_minor: fields.rounding ?? roundingIn(sale.payment_rows) ?? stored?.rounding_minor,
      }),
    },
    sale,
  );
  const total_minor = orderTotal(priced);
  if (total_minor < 0) throw new Refusal('invalid', 'its total is negative');

  const channel = WORDS.channel(fields.channel) ?? stored?.channel ?? (location.kind === 'online' ? 'online' : 'store');
  const names_units = priced.lines.some(({ refunded_qty }) => refunded_qty);
  const { status, refunded_minor } = stateOf(fields, stored, { total_minor, names_units });
  const placed_at = keepSpelling(fields.placed_at, stored?.placed_at);
  if (!placed_at) throw refuseField('placed_at', 'is empty');
  const handed_over = channel === 'store' && !stored ? placed_at : undefined;
  const assumed_delivery = status === 'delivered' ? (arrival(fields.shipped_at, channel) ?? handed_over) : undefined;

  return parseOrRefuse(orderInput, {
    ...stored,
    shipping_discount_minor: undefined,
    ...priced,
    ...stated({
      customer_id: fields.customer_id,
      receipt_number: fields.receipt_number,
      refunded_minor,
      shipping_tax_rate_pct: fields.shipping_tax_rate_pct,
      shipping_address: addressIn(fields, tenant),
      delivered_at: keepSpelling(fields.delivered_at, stored?.delivered_at ?? undefined) ?? assumed_delivery,
    }),
    location_id: location.id,
    currency: tenant.policy.currency,
    channel,
    status,
    placed_at,
    payments: paymentsFor(sale, total_minor, stored?.payments ?? []),
  });
}
