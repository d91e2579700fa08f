import { phrase } from '../../../policy/messages/render.ts';
import { conflict } from '../../../policy/refusal.ts';
import { withdrawApprovals } from '../approvals/requests.ts';
import { withdrawEntries } from '../batches/approvals.ts';
import { kindOf } from '../cases/kind.ts';
import type { CaseScope } from '../cases/scope.ts';
import { releaseRemedy, remediesOfCase } from '../ledger/remedies.ts';
import { concludeCase } from '../outbox/conclude.ts';
import { hasOneCustomer } from '../outbox/customer-links.ts';
import { withdrawPayout } from '../payments/withdraw-payout.ts';
import { withdrawQuestion } from '../questions/questions.ts';
import { awaitsAnswer } from '../shop/queue.ts';
import { releaseHolds } from '../shop/release-holds.ts';

/** Gives back all that the case holds. It is one transaction, so no step of the workflow can come in between. */
export async function undoCase(scope: CaseScope): Promise<void> {
  await withdrawApprovals(scope);
  await withdrawQuestion(scope);
  for (const remedy of await remediesOfCase(scope.trx, scope.case.id)) {
    if (remedy.status === 'reserved' && !remedy.owed) await releaseRemedy(scope, remedy);
  }
  await releaseHolds(scope, 'released');
}

export async function cancelCase(scope: CaseScope, actor: string): Promise<void> {
  const own = kindOf(scope.case);
  let news = phrase('case_cancelled', {});
  for (const remedy of await remediesOfCase(scope.trx, scope.case.id)) {
    const { kind, status, owed, amount_minor } = remedy;
    if (status === 'released') continue;
    if (status === 'submitted' && own.cancels_payouts && (await withdrawPayout(scope, remedy)))
      news = phrase('payout_withdrawn', { amount: { minor: amount_minor } });
    else if (status !== 'reserved')
      throw conflict(`This case cannot be cancelled, because its ${kind} is already ${status}`);
    if (owed) throw conflict(`This case cannot be cancelled, because its ${kind} is owed to the customer`);
  }
  if (scope.case.outcome !== null) throw conflict(`This case has already ended as ${scope.case.outcome}`);
  if (await awaitsAnswer(scope)) throw conflict('This case cannot be cancelled until a connected system has answered');

  await withdrawEntries(scope);
  await undoCase(scope);
  await own.onCancel?.(scope);
  await concludeCase(scope, 'cancelled', hasOneCustomer(scope.case) ? news : null, actor);
}
