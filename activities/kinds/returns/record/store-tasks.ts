import type { CaseOutcome } from '../../../../policy/case-kinds.ts';
import { goodsInWords } from '../../../../policy/messages/goods.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import type { ReturnItem } from '../../../../policy/returns/contracts.ts';
import { whyRefused } from '../../../core/approvals/explain.ts';
import { approvalsOfCase } from '../../../core/cases/approval-rows.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { customerIsPresent, tellCustomer } from '../../../core/outbox/queue.ts';
import { assignTask, endTasks } from '../../../core/outbox/tasks.ts';
import { markUnpaid } from '../../../core/shop/returned-goods.ts';
import { withdrawSupplierClaim } from '../../claims/commands.ts';
import { bookReceived } from './goods.ts';
import { namedItems } from './named-items.ts';
import { requestOf, stateOf } from './state.ts';

// The till may be serving someone else when a return ends, so what is left to do there becomes a task.

/** The customer keeps the goods, so no supplier owes us anything for them. */
export async function handGoodsBack(scope: CaseScope, outcome: CaseOutcome): Promise<void> {
  const { method, received } = stateOf(scope);
  await bookReceived(scope, { refused: true });
  if (received.length > 0) await markUnpaid(scope);
  if (method === 'in_hand' || received.length > 0)
    await assignTask(scope, phrase('return_goods_to_hand_back', { outcome }), {
      role: 'associate',
      location_id: received[0]?.location_id,
    });
  await endTasks(scope, 'label_needed');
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

/** The rest of the return goes on. */
export async function refuseSomeGoods(scope: CaseScope, refused: readonly ReturnItem[]): Promise<void> {
  const goods = goodsInWords(await namedItems(scope, refused));
  await tellCustomer(
    scope,
    { ...phrase('return_partly_refused', { goods }), more: await whyRefused(scope) },
    { topic: 'refused goods' },
  );
  const { method, received } = stateOf(scope);
  if (method === 'in_hand' || received.length > 0)
    await assignTask(scope, phrase('return_part_to_hand_back', { goods }), {
      role: 'associate',
      location_id: received[0]?.location_id,
    });
}
