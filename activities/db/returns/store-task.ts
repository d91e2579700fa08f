import { conflict } from '../../../policy/refusal.ts';
import { approvalsOfCase } from '../approvals/rows.ts';
import type { CaseScope } from '../cases/scope.ts';
import { customerIsPresent } from '../outbox/queue.ts';
import { noteOnReturn, requestOf, stateOf } from './record.ts';

// The till may be serving someone else when a return ends, so what is left to do there stays listed until it is done.

export const askToHandBack = (scope: CaseScope): void => noteOnReturn(scope, { store_task: 'hand_back' });

/** For a customer who was at the counter when a person was asked, and whom the till has not dealt with since. */
export async function askToPassOnApproval(scope: CaseScope): Promise<void> {
  if (!requestOf(scope).told_in_person || customerIsPresent(scope)) return;
  const approvals = await approvalsOfCase(scope.trx, scope.case.id);
  if (approvals.length > 0) noteOnReturn(scope, { store_task: 'pass_on_approval' });
}

/** Telling the customer in person is all that an approval asks for. */
export function notePassedOn(scope: CaseScope): void {
  if (stateOf(scope).store_task === 'pass_on_approval') noteOnReturn(scope, { store_task: null });
}

export async function finishStoreTask(scope: CaseScope): Promise<string> {
  const { store_task } = stateOf(scope);
  if (!store_task) throw conflict('The store has nothing left to do for this return');
  noteOnReturn(scope, { store_task: null });
  return store_task === 'hand_back' ? 'The customer has their goods back' : 'The store has seen the approval';
}
