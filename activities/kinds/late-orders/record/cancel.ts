import { readCancelWish } from '../../../../policy/late-orders/cancel-wish.ts';
import type { OrderEvent } from '../../../../policy/late-orders/contracts.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { endUnanswered, requestApproval } from '../../../core/approvals/requests.ts';
import { approvalsOfCase } from '../../../core/cases/approval-rows.ts';
import type { Recorded } from '../../../core/cases/events.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { releaseRemedy, remediesOfCase } from '../../../core/ledger/remedies.ts';
import { stopOrder, whyNotStop } from '../../../core/ledger/stop-order.ts';
import { tellCustomer, tellStaff } from '../../../core/outbox/queue.ts';
import { askStaffToAnswer } from '../../../core/outbox/tasks.ts';
import { setOrderStatus } from '../../../core/retail/orders.ts';
import { askShop, awaitsAnswer } from '../../../core/shop/queue.ts';
import { tellSenders } from '../../conversations/commands.ts';
import { lockPickFails, reclaimMissingGoods } from '../../substitutions/commands.ts';
import { assessOrder } from './assess.ts';
import { lockOwnOrder, stateOf, tellOfOrder, updateState } from './state.ts';

/** What a reply does to a late order. Returns what to note about it. */
export async function hearLateOrderReply(scope: CaseScope, text: string): Promise<string> {
  const wish = readCancelWish(text);
  if (wish === 'yes') return cancelForCustomer(scope);
  await askStaffToAnswer(scope);
  if (wish === 'perhaps' && stateOf(scope).order_status === 'underway') {
    const words = [phrase('late_cancel_words', {})];
    await tellCustomer(scope, phrase('late_cancel_unclear', { words }), { topic: null, urgent: true });
  }
  return 'The customer wrote';
}

/**
 * The order stops in the transaction that records the wish, so no picker or rider gets further for a busy worker. A
 * connected sales system is asked first, because it knows best whether the order has left.
 */
export async function cancelForCustomer(scope: CaseScope): Promise<string> {
  if (stateOf(scope).cancellation === 'stopped') return 'The order was already stopped';
  if (await awaitsAnswer(scope)) return 'The sales system is already being asked to cancel';
  const order = await assessOrder(scope);
  if (scope.case.outcome !== null && stateOf(scope).order_status === 'underway') {
    await askStaffToAnswer(scope);
    return 'The customer wants to cancel, but staff have ended this case';
  }

  const why = await whyNotStop(scope, order, { recall: scope.tenant.policy.late_orders.cancel_until === 'delivery' });
  if (why) {
    if (why !== 'cancelled') updateState(scope, { cancellation: 'too_late' });
    await tellOfOrder(scope, phrase(`order_already_${why}`, {}));
    return `The customer wanted to cancel, but the order was already ${why}`;
  }
  if (
    await askShop(scope, `cancel ${scope.case.last_seq}`, {
      kind: 'cancel_order',
      order_id: order.id,
      may_refund_minor: 0,
    })
  )
    return 'The customer wants to cancel, and the sales system is being asked';
  await stopForCustomer(scope);
  return 'The customer cancelled the order';
}

export async function hearAnswerToCancellation(scope: CaseScope, cancelled: boolean): Promise<void> {
  if (cancelled) return stopForCustomer(scope);
  updateState(scope, { cancellation: 'too_late' });
  await tellOfOrder(scope, phrase('order_not_stopped', {}));
  await tellStaff(scope, phrase('shop_declined_wish', { order: scope.case.order_id ?? '' }), { role: 'supervisor' });
}

async function stopForCustomer(scope: CaseScope): Promise<void> {
  const order = await lockOwnOrder(scope);
  const { id: order_id, lines } = order;
  const refund = await stopOrder(scope, order_id);
  updateState(scope, { cancellation: 'stopped' });
  await assessOrder(scope);
  await tellSenders(scope, order, phrase('floor_order_stopped', { order_id }));
  await tellOfOrder(
    scope,
    refund ? phrase('order_stopped', { amount: { minor: refund.amount_minor } }) : phrase('order_stopped_unpaid', {}),
  );
  if (refund) {
    const policy_line =
      'The customer cancelled before delivery, so what they paid is owed. A person approves all money here.';
    await requestApproval(scope, {
      subject: 'remedy',
      remedy: refund,
      reasons: [{ code: 'order_cancelled', policy_line }],
      brief: { items: lines.map(({ sku, name, qty }) => ({ sku, name: name || sku, qty })) },
    });
  }
}

/**
 * A stopped order may reach the door all the same. Unless its refund has been approved, the delivery wins. Returns the
 * other cases that this reopens, for the caller to signal.
 */
export async function yieldToDelivery(scope: CaseScope, { delivered_at }: OrderEvent): Promise<Recorded[]> {
  if (!delivered_at) return [];
  const { trx, tenant, case: aCase } = scope;
  const stopped_here = stateOf(scope).cancellation === 'stopped';
  const pick_fails = stopped_here ? await lockPickFails(scope) : [];
  const { id: order_id, status } = await lockOwnOrder(scope);
  if (status !== 'cancelled') return [];

  const refunds = (await remediesOfCase(trx, aCase.id)).filter(({ kind }) => kind !== 'goodwill');
  const asked = await approvalsOfCase(trx, aCase.id);
  const approvals = refunds.flatMap(({ id }) => asked.findLast(({ remedy_id }) => remedy_id === id) ?? []);
  if (!stopped_here || approvals.some((approval) => approval.status !== 'pending')) {
    const template = 'late_delivered_after_stop';
    const told: unknown = await trx('messages').where({ case_id: aCase.id, template }).first('id');
    if (!told) await tellStaff(scope, phrase(template, { order_id }), { role: 'supervisor' });
    return [];
  }

  for (const approval of approvals) await endUnanswered(scope, approval, 'withdrawn');
  // The stop is undone first, or the released refund would count as left over.
  await setOrderStatus(trx, tenant.id, order_id, { status: 'delivered', delivered_at });
  for (const refund of refunds) await releaseRemedy(scope, refund);
  updateState(scope, { cancellation: 'too_late' });
  await audit(scope, { action: 'order.delivered', summary: 'Delivered before the stop took effect' });
  await tellOfOrder(scope, phrase('order_already_delivered', {}));
  return reclaimMissingGoods(trx, pick_fails);
}
