import { phrase } from '../../../../policy/messages/render.ts';
import type { Operation } from '../../../connectors/shop.ts';
import { endUnanswered } from '../../../core/approvals/requests.ts';
import { approvalsOfCase } from '../../../core/cases/approval-rows.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { getRemedy, releaseRemedy } from '../../../core/ledger/remedies.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { linesFor } from '../../../core/payments/amendments.ts';
import { type Answer, answerTo, recordOperations } from '../../../core/shop/queue.ts';
import { reshipment } from '../../../core/shop/reship.ts';
import { endHolds, type HoldRow } from '../../../core/shop/stock-holds.ts';
import { unitsOf } from '../../../core/shop/stock.ts';
import { announce } from '../record/answers.ts';
import type { ConversationScope } from '../record/state.ts';
import type { WriteRow } from '../record/writes.ts';

export const supplyRequest = ({ id }: WriteRow): string => `supply ${id}`;

/** Asks a connected sales system, once, to put the write's goods on their way. With none, that counts as confirmed. */
export async function answerToSupply(
  scope: ConversationScope,
  write: WriteRow,
  remedy: RemedyRow,
  holds: HoldRow[],
): Promise<Answer> {
  const { plan, progress } = write;
  const request = supplyRequest(write);
  const answer = await answerTo(scope, request);
  if (answer) return answer;

  const { order } = await lockLedger(scope.trx, scope.tenant.id, remedy.order_id);
  const lines = { remove: unitsOf(remedy.claim.lines), add: linesFor(remedy, plan.supplies?.goods ?? []) };
  const operation: Operation = plan.only_unshipped
    ? { kind: 'amend_order', order_id: order.id, currency: order.currency, ...lines }
    : reshipment(order, holds);
  // Once we have the customer's goods or money, no is not an answer, and a refusal goes before a person.
  const asked = !progress.received && !progress.difference_paid;
  return (await recordOperations(scope, [{ operation, request, asked }])) ? 'pending' : 'confirmed';
}

/** Gives back all that a write has reserved, because a connected system has refused it. */
export async function takeBack(
  scope: ConversationScope,
  { remedy_id, order_id }: WriteRow,
  holds: HoldRow[],
): Promise<void> {
  if (remedy_id !== null) {
    for (const approval of await approvalsOfCase(scope.trx, scope.case.id))
      if (approval.remedy_id === remedy_id) await endUnanswered(scope, approval, 'withdrawn');
    const remedy = await getRemedy(scope.trx, remedy_id);
    if (remedy.status === 'reserved') await releaseRemedy(scope, remedy);
  }
  await endHolds(scope, holds, 'released');
  const about = { order: order_id ?? '' };
  announce(scope, phrase('write_refused_by_shop', about));
  await assignTask(scope, phrase('shop_declined_wish', about), { role: 'specialist' });
}
