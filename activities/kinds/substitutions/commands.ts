import type { Order } from '../../../policy/contracts/retail.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { paidLines } from '../../../policy/orders/paid-lines.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { requireMayWork } from '../../../policy/staff/permissions.ts';
import type { PickFail } from '../../../policy/substitutions/contracts.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { applyEvent, type Recorded, recordEvent } from '../../core/cases/events.ts';
import { caseIdFor, openCase } from '../../core/cases/open.ts';
import { findCase } from '../../core/cases/queries.ts';
import { type CaseScope, enterCase } from '../../core/cases/scope.ts';
import { reopenCase } from '../../core/outbox/conclude.ts';
import { findOrFetchOrder } from '../../core/shop/sales.ts';
import { staffActor } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { type Db, lockName } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';
import { claimMissing, refundSkipped } from './record/goods.ts';
import { admitPickFail, joinLaterReport } from './record/reports.ts';
import { lockItsLedger, requestOf, stateOf } from './record/state.ts';

/** Opens the one case of this order and SKU. A report that differs from the first joins it. */
export async function reportPickFail(context: CommandContext, staff: Staff, request: PickFail): Promise<string> {
  const tenant = await loadTenant(context.db, staff.tenant_id);
  const order = await findOrFetchOrder(context.db, tenant, request.order_id);
  if (!order) throw refuseField('order_id', 'there is no such order', 'not_found');
  const { location_id } = order;
  requireMayWork(staff, 'substitution', [location_id]);

  const kind = 'substitution';
  const caller_id = JSON.stringify([order.id, request.sku]);
  const case_id = caseIdFor(tenant.id, kind, caller_id);
  const recorded = await context.db.transaction(async (trx) => {
    await lockName(trx, 'pick-fail', case_id);
    if (!(await findCase(trx, case_id))) {
      const opening = { caller_id, location_id, opened_by: staff.id, request, state: {}, summary: 'Goods not found' };
      return openCase(trx, tenant, { ...opening, kind, opened_by_agent: staff.is_agent }, (scope) =>
        admitPickFail(scope, request),
      );
    }
    return enterCase(trx, case_id, async (scope) => {
      const body = gistOf(request, order);
      const key = `pick-fail:${hashOf(body)}`;
      if (hashOf(body) === hashOf(gistOf(requestOf(scope), order))) return { case: scope.case, notice: null };
      const event = { key, type: 'pick_fail', actor: staffActor(staff), body };
      return applyEvent(scope, event, () => joinLaterReport(scope, request));
    });
  });
  return context.signal(recorded);
}

/** Naming the only line that has the SKU says nothing new. */
function gistOf({ sku, qty, line_id }: PickFail, order: Order) {
  const [first, second] = paidLines(order).filter((line) => line.sku === sku);
  return { qty, line_id: !second && line_id === first?.line_id ? null : (line_id ?? null) };
}

/** Cases are locked before their order, so call this before the order is touched. */
export const lockPickFails = ({ trx, tenant, case: { order_id } }: CaseScope): Promise<string[]> =>
  trx('cases')
    .where({ tenant_id: tenant.id, order_id, kind: 'substitution' })
    .orderBy('id')
    .forNoKeyUpdate()
    .pluck('id');

/** A pick-fail leaves its money to the stopped order's refund. If the order is delivered after all, it is owed again. */
export async function reclaimMissingGoods(trx: Db, case_ids: string[]): Promise<Recorded[]> {
  const reopened: Recorded[] = [];
  for (const case_id of case_ids) {
    await enterCase(trx, case_id, async (scope) => {
      const { resolution, reason } = stateOf(scope);
      if (resolution !== 'already_made_good' || reason === null) return;
      const ledger = await lockItsLedger(scope);
      const claim = await claimMissing(scope, ledger, { with_shipping: true });
      if (!claim) return;
      const notice = await recordEvent(scope, { key: 'stop undone', type: 'stop_undone' }, () => {
        reopenCase(scope);
        return refundSkipped(scope, ledger, claim, reason);
      });
      reopened.push({ case: scope.case, notice });
    });
  }
  return reopened;
}
