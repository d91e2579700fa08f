import { isUnconfirmed } from '../../../policy/ledger/tenders.ts';
import { phrase } from '../../../policy/messages/render.ts';
import { sum } from '../../../policy/money.ts';
import type { Db } from '../../db/database.ts';
import { getApproval } from '../cases/approval-rows.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import { audit, type CaseScope, withCase } from '../cases/scope.ts';
import { unexplainedRefunds } from '../ledger/doubts.ts';
import { getRemedy, updateRemedy } from '../ledger/remedies.ts';
import { flag } from '../outbox/attention.ts';
import { queueForOrderLock } from '../retail/orders.ts';
import {
  type AttemptRow,
  currentAttempts,
  recordPaymentEvent,
  refreshRemedy,
  replaceAttempt,
  tellPayee,
  unflagPayments,
} from './attempts.ts';

/**
 * Outside refunds entered before this moment were known to whoever authorised the remedy. One entered at 10:05 is news
 * to an approval asked at 10:00, even if it was given at 10:10. A bulk approval knows only what its remedy did.
 */
async function factsKnownAt(trx: Db, remedy: RemedyRow): Promise<Date> {
  if (remedy.approval_id === null) return remedy.authorised_at ?? remedy.created_at;
  const { remedy_id, requested_at, reasons } = await getApproval(trx, remedy.approval_id);
  // An exception is asked and given at once, so nobody read its reasons.
  if (reasons.includes('exception')) return new Date(0);
  return remedy_id === remedy.id ? requested_at : remedy.created_at;
}

/** Ask this before handing over an exchange: if €40 was refunded in Stripe since it was approved, this is 4000. */
export async function refundedSinceAuthorised(trx: Db, remedy: RemedyRow): Promise<number> {
  await queueForOrderLock(trx, remedy.tenant_id, remedy.order_id);
  return unexplainedRefunds(trx, remedy, await factsKnownAt(trx, remedy));
}

export const isInDoubt = async (trx: Db, remedy: RemedyRow): Promise<boolean> =>
  remedy.amount_minor > 0 && (await refundedSinceAuthorised(trx, remedy)) > 0;

/** For goods that would be shipped with nobody at a counter. Returns whether a person must now approve them again. */
export async function withdrawAuthorityIfInDoubt(trx: Db, remedy: RemedyRow): Promise<boolean> {
  if (!(await isInDoubt(trx, remedy))) return false;
  await updateRemedy(trx, remedy, { decision_position: null, approval_id: null, authorised_at: null });
  return true;
}

/** Not once the provider may have it. Nor if it only lowers the cash due at the door, where no money leaves. */
function canStillBeStopped({ id, status, calls, paid_by }: AttemptRow, not_found_id?: string): boolean {
  if (status === 'failed' || status === 'awaiting_person') return true;
  return (status === 'created' || status === 'unknown') && paid_by !== 'door' && (calls === 0 || id === not_found_id);
}

/**
 * We approve €40, and before it is paid someone refunds €40 in Stripe. That may be for these same goods, so hold
 * whatever has not left yet until a person chooses, even if the balance covers it. Returns what it held.
 * `not_found_id` is an attempt that its provider has just said it does not have.
 */
export async function holdIfInDoubt(scope: CaseScope, remedy: RemedyRow, not_found_id?: string): Promise<AttemptRow[]> {
  const { trx } = scope;
  await queueForOrderLock(trx, remedy.tenant_id, remedy.order_id);
  if ((await unexplainedRefunds(trx, remedy)) === 0) return [];

  const known_at = await factsKnownAt(trx, remedy);
  const held: AttemptRow[] = [];
  for (const attempt of await currentAttempts(trx, { remedy_id: remedy.id })) {
    if (!canStillBeStopped(attempt, not_found_id)) continue;
    if ((await unexplainedRefunds(trx, remedy, attempt.chosen_at ?? known_at)) === 0) continue;
    // A failure is final, so it is the next try that is held. The outside refund may well have been its repair.
    const next = attempt.status === 'failed' ? await replaceAttempt(scope, attempt) : attempt;
    if (isUnconfirmed(attempt)) await trx('payment_attempts').where({ id: next.id }).update({ code: attempt.code });
    held.push(next);
  }
  if (held.length === 0) return [];

  const ids = held.map(({ id }) => id);
  await trx('payment_attempts').whereIn('id', ids).update({ status: 'held' });
  const minor = sum(held.map(({ amount_minor }) => amount_minor));
  const summary = 'Held the payment, because the order was refunded outside Makegood';
  await audit(scope, { action: 'payment.held', summary, result: { remedy_id: remedy.id, amount_minor: minor } });
  await refreshRemedy(scope, remedy);
  await unflagPayments(scope);
  await flag(scope, 'payment_held', { again: true });
  await tellPayee(scope, remedy, phrase('payment_held', { amount: { minor } }));
  return held;
}

/**
 * Cash that staff have been told to hand over, and a failed payment that they are mending, pass no further check. So call
 * this once an outside refund has been committed. It is safe to repeat, and leaves its events to the relay.
 */
export async function holdPayouts(db: Db, tenant_id: string, order_id: string): Promise<void> {
  const waiting = await db('remedies as r')
    .join('payment_attempts as p', 'p.remedy_id', 'r.id')
    .where({ 'r.tenant_id': tenant_id, 'r.order_id': order_id })
    .whereNot('r.status', 'settled')
    .whereIn('p.status', ['awaiting_person', 'failed'])
    .distinct<Pick<RemedyRow, 'id' | 'case_id'>[]>('r.id', 'r.case_id');
  for (const { id, case_id } of waiting) {
    await withCase(db, case_id, async (scope) => {
      const [held] = await holdIfInDoubt(scope, await getRemedy(scope.trx, id));
      if (held) await recordPaymentEvent(scope, held, 'held');
    });
  }
}
