import type { Order, OrderInput } from '../../../policy/contracts/retail.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { quoted } from '../../files/table/index.ts';
import { WORDS } from './order-columns.ts';
import type { OrderFields } from './order-fields.ts';
import { methodOf } from './order-payments.ts';

type State = Pick<OrderInput, 'status' | 'refunded_minor'>;

/** What became of the order and of its money. `names_units`: some line says how many of its units were refunded. */
export function stateOf(
  fields: OrderFields,
  stored: Order | undefined,
  { total_minor, names_units }: { total_minor: number; names_units: boolean },
): State {
  const said = WORDS.status(fields.status);
  const payment = WORDS.payment_status(fields.payment_status);
  const refunded_minor = fields.refunded && Math.abs(fields.refunded);
  const progress = said === 'refunded' ? undefined : said === 'pending' ? 'placed' : said;
  const is_cancelled = fields.cancelled === true || fields.cancelled_at !== undefined || payment === 'voided';
  const status = is_cancelled ? 'cancelled' : (progress ?? stored?.status ?? 'delivered');

  // A voided payment never left the customer, so there is as little to pay back as after a refund.
  const is_void = payment === 'voided' || (payment === 'unpaid' && status === 'cancelled');
  if (is_void || payment === 'refunded' || said === 'refunded') return { status, refunded_minor: total_minor };

  const is_paid_at_door = methodOf(fields.payment_method, true) === 'cash_on_delivery';
  if (payment === 'unpaid' && !(is_paid_at_door && status !== 'delivered')) {
    const then = stored ? 'The stored order counts as paid, so cancel it if it will not be' : 'Import it once it is';
    throw refuseField('payment_status', `${quoted(fields.payment_status ?? '')} is not paid in full. ${then}`);
  }
  if (said === 'pending' && !payment && !is_paid_at_door && !stored)
    throw refuseField('status', `${quoted(fields.status ?? '')} may be unpaid, so it needs a payment_status`);
  if (payment === 'partially_refunded' && !refunded_minor && !names_units)
    throw refuseField('refunded', 'must say how much, because the order is partially refunded');
  return { status, refunded_minor };
}
