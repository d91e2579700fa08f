import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { namedLines } from '../../../../policy/conversations/wording.ts';
import { claimRemainder } from '../../../../policy/late-orders/stopping.ts';
import { lowered } from '../../../../policy/ledger/claims.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { requestApproval } from '../../../core/approvals/requests.ts';
import type { DeferredWork } from '../../../core/cases/deferred.ts';
import { applyEvent, type Recorded } from '../../../core/cases/events.ts';
import { caseIdFor } from '../../../core/cases/open.ts';
import { lockCase } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { reserveRemedy } from '../../../core/ledger/remedies.ts';
import { reopenCase } from '../../../core/outbox/conclude.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { wasStopped } from '../../../core/retail/orders.ts';
import { loadTenant } from '../../../core/tenants/policies.ts';
import type { Db } from '../../../db/database.ts';
import { withLateOrder } from './open.ts';
import { tellOfOrder, updateState } from './state.ts';

const REASON: Reason = {
  code: 'order_cancelled',
  policy_line:
    "Another case kept this out of the cancelled order's refund and did not pay it, so it is owed. If staff have paid it by hand, record that.",
};

/**
 * Makes an owed refund of what another case has given back to a stopped order, as far as no case has taken it since.
 * The order's own case pays it, and is opened for that if the order was stopped in a conversation.
 */
export async function oweLeftOver(trx: Db, work: DeferredWork): Promise<Recorded | null> {
  const { tenant_id, subject_id: order_id, position } = work;
  // A case is locked before its order.
  await lockCase(trx, caseIdFor(tenant_id, 'late_order', order_id));
  const [tenant, ledger] = [await loadTenant(trx, tenant_id), await lockLedger(trx, tenant_id, order_id)];
  const remainder = claimRemainder(ledger, tenant.policy);
  if (!remainder || !(await wasStopped(trx, tenant_id, order_id))) return null;
  // The rest of the remainder is what an approver recorded as made good in another way.
  const claim = lowered(remainder, Math.min(work.amount_minor, remainder.amount_minor));

  return withLateOrder(trx, tenant, ledger.order, (scope) =>
    applyEvent(scope, { key: `left over ${position}`, type: 'left_over' }, async () => {
      reopenCase(scope);
      updateState(scope, { order_status: 'cancelled', ran_its_course: false });
      const remedy = await reserveRemedy(scope, ledger, { kind: 'refund', claim, owed: true });
      const amount = { minor: claim.amount_minor };
      await tellOfOrder(scope, phrase('order_left_over', { amount }), { topic: remedy.id });
      await tellStaff(scope, phrase('stopped_order_left_over', { order_id, amount }), { role: 'supervisor' });
      const brief = { items: namedLines(ledger.order, claim) };
      await requestApproval(scope, { subject: 'remedy', remedy, reasons: [REASON], brief });
    }),
  );
}
