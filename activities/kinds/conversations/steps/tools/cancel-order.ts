import { z } from 'zod';
import { id } from '../../../../../policy/contracts/common.ts';
import { namedLines, plannedTenderPhrase } from '../../../../../policy/conversations/wording.ts';
import { claimRemainder } from '../../../../../policy/late-orders/stopping.ts';
import { balanceOf } from '../../../../../policy/ledger/accounts.ts';
import { plannedTenders } from '../../../../../policy/ledger/tenders.ts';
import { everyItem } from '../../../../../policy/messages/goods.ts';
import { phrase } from '../../../../../policy/messages/render.ts';
import { lockLedger } from '../../../../core/ledger/accounts.ts';
import { wouldNeedApproval } from '../../../../core/ledger/authority.ts';
import { stopOrder, whyNotStop } from '../../../../core/ledger/stop-order.ts';
import { hashOf } from '../../../../files/hashes.ts';
import { announce } from '../../record/answers.ts';
import { tellSenders } from '../../record/changed-goods.ts';
import { remember } from '../../record/state.ts';
import { ownLedger } from '../own-orders.ts';
import { ToolError, writeTool } from '../tool.ts';

export const cancelOrder = writeTool({
  name: 'cancel_order',
  class: 'write',
  actions: ['cancel', 'refund'],
  description: 'Proposes cancelling a whole order that has not shipped, and refunding it the way it was paid.',
  input: z.object({ order_id: id }),
  async plan(scope, { order_id }) {
    const ledger = await ownLedger(scope, order_id);
    const { order } = ledger;
    if (order.status === 'placed' && balanceOf(ledger).reserved_minor > 0) {
      const line = 'Another change to this order is still open.';
      throw new ToolError('outside_policy', line, { reason: 'outside_policy', lines: [line] });
    }
    const claim = claimRemainder(ledger, scope.tenant.policy) ?? undefined;
    const named = { order: order_id, goods: everyItem(namedLines(order, claim ?? { lines: order.lines })) };
    const question = claim
      ? phrase('propose_cancel', { ...named, tenders: plannedTenders('refund', claim).map(plannedTenderPhrase) })
      : phrase('propose_cancel_unpaid', named);
    return { order_id, question, claim, only_unshipped: true, details: { order_id } };
  },

  async askShop(scope, { plan: { claim, details } }) {
    const ledger = await ownLedger(scope, details.order_id);
    const owed = claimRemainder(ledger, scope.tenant.policy);
    if ((await whyNotStop(scope, ledger.order)) || hashOf(owed) !== hashOf(claim ?? null))
      throw new ToolError('terms_changed', 'The order has changed since the customer was asked.');
    const needs_approval = owed !== null && (await wouldNeedApproval(scope, details.order_id, owed));
    return {
      kind: 'cancel_order',
      order_id: details.order_id,
      may_refund_minor: owed && !needs_approval ? owed.amount_minor : 0,
    };
  },

  async execute(scope, { plan: { details } }) {
    const { order } = await lockLedger(scope.trx, scope.tenant.id, details.order_id);
    const refund = await stopOrder(scope, order.id);
    await tellSenders(scope, order, phrase('dispatch_stopped', { order: order.id }));
    announce(scope, phrase('write_cancelled', { order: order.id }));
    remember(scope, { actions: ['cancellation'] });
    return refund;
  },
});
