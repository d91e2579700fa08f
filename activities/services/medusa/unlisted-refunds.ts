import { UNCONFIRMED } from '../../../policy/ledger/tenders.ts';
import { dropWrite, findWrite, insertWrite } from '../../connectors/stored/writes.ts';
import { type Medusa, wasNotRun } from './client.ts';
import type { MedusaOrder, MedusaPayment } from './records.ts';
import { leftMinor } from './refunds.ts';

// Where its payment provider fails to answer, Medusa forgets the refund, and would send the next under a new key. So a
// refund that Medusa does not list may have been paid, and only a person may have it sent again.

/** Notes the refund before it leaves, since we may never hear what became of it. */
export async function sendNoted<Result>(
  { db, tenant_id }: Medusa,
  key: string,
  send: () => Promise<Result>,
): Promise<Result> {
  const write = await insertWrite(db, { tenant_id, key });
  return send().catch(async (error: unknown) => {
    if (write && wasNotRun(error)) await dropWrite(db, write);
    throw error;
  });
}

export async function mayHaveBeenPaid(
  { db, tenant_id }: Medusa,
  order: MedusaOrder,
  payment: MedusaPayment,
  key: string,
): Promise<boolean> {
  if (await findWrite(db, { tenant_id, key })) return true;
  // Cancelling refunds all that is left, and hides the provider's errors.
  if (order.status !== 'canceled' || leftMinor(payment, order.currency_code) <= 0) return false;
  const shown_to_a_person = await db('payment_attempts')
    .where({ tenant_id, code: UNCONFIRMED })
    .whereIn(['remedy_id', 'payment_ref'], db('payment_attempts').where({ id: key }).select('remedy_id', 'payment_ref'))
    .first('id');
  return !shown_to_a_person;
}
