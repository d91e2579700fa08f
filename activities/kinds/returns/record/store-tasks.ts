import type { CaseOutcome } from '../../../../policy/case-kinds.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { approvalsOfCase } from '../../../core/cases/approval-rows.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { customerIsPresent } from '../../../core/outbox/queue.ts';
import { assignTask, endTasks } from '../../../core/outbox/tasks.ts';
import { withdrawSupplierClaim } from '../../claims/commands.ts';
import { requestOf, stateOf } from './state.ts';

// The till may be serving someone else when a return ends, so what is left to do there becomes a task.

/** The customer keeps the goods, so no supplier owes us anything for them. */
export async function handGoodsBack(scope: CaseScope, outcome: CaseOutcome): Promise<void> {
  await assignTask(scope, phrase('return_goods_to_hand_back', { outcome }), { role: 'associate' });
  for (const id of stateOf(scope).supplier_claim_ids) await withdrawSupplierClaim(scope, id);
}

/** For a customer who was at the counter when a person was asked, and whom the till has not dealt with since. */
export async function askToPassOnApproval(scope: CaseScope): Promise<void> {
  if (!requestOf(scope).told_in_person || customerIsPresent(scope)) return;
  const approvals = await approvalsOfCase(scope.trx, scope.case.id);
  if (approvals.length > 0) await assignTask(scope, phrase('return_approval_to_pass_on', {}), { role: 'associate' });
}

/** Telling the customer in person is all that an approval asks for. */
export const notePassedOn = (scope: CaseScope): Promise<void> => endTasks(scope, 'return_approval_to_pass_on');
