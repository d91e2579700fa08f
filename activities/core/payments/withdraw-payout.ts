import { onlyAwaitsPayout } from '../../../policy/ledger/tenders.ts';
import { phrase } from '../../../policy/messages/render.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import type { CaseScope } from '../cases/scope.ts';
import { updateRemedy } from '../ledger/remedies.ts';
import { tellStaff } from '../outbox/queue.ts';
import { currentAttempts, unflagPayments, updateAttempt } from './attempts.ts';

/**
 * Takes back a payment of which nothing has moved, because all of it waits for a person to hand it over. The remedy is
 * then merely reserved again. Returns false, and changes nothing, for any other.
 */
export async function withdrawPayout(scope: CaseScope, remedy: RemedyRow): Promise<boolean> {
  const attempts = await currentAttempts(scope.trx, { remedy_id: remedy.id });
  if (!onlyAwaitsPayout(attempts)) return false;
  for (const attempt of attempts) await updateAttempt(scope, remedy, attempt, { status: 'withdrawn' });
  await updateRemedy(scope.trx, remedy, { status: 'reserved' });
  await unflagPayments(scope);
  await tellStaff(scope, phrase('payout_called_off', { amount: { minor: remedy.amount_minor } }), {
    role: 'associate',
  });
  return true;
}
