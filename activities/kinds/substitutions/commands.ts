import type { Services } from '../../../clients/services.ts';
import { signalRecorded } from '../../../clients/temporal/dispatch.ts';
import type { Order } from '../../../policy/contracts/retail.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { paidLines } from '../../../policy/orders/paid-lines.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { requireMayWork } from '../../../policy/staff/permissions.ts';
import { type PickFail, pickFail } from '../../../policy/substitutions/contracts.ts';
import { recordEvent } from '../../core/cases/events.ts';
import { caseIdFor, openCase } from '../../core/cases/open.ts';
import { findCase } from '../../core/cases/queries.ts';
import { enterCase } from '../../core/cases/scope.ts';
import { findOrFetchOrder } from '../../core/shop/sales.ts';
import { staffActor } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { lockName } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';
import { admitPickFail, joinLaterReport } from './record/reports.ts';

/** Opens the one case of this order and SKU. A report that differs from the first joins it. */
export async function reportPickFail(services: Services, staff: Staff, request: PickFail): Promise<string> {
  const tenant = await loadTenant(services.db, staff.tenant_id);
  const order = await findOrFetchOrder(services.db, tenant, request.order_id);
  if (!order) throw refuseField('order_id', 'there is no such order', 'not_found');
  const { location_id } = order;
  requireMayWork(staff, 'substitution', [location_id]);

  const kind = 'substitution';
  const caller_id = JSON.stringify([order.id, request.sku]);
  const case_id = caseIdFor(tenant.id, kind, caller_id);
  const recorded = await services.db.transaction(async (trx) => {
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
      if (hashOf(body) === hashOf(gistOf(pickFail.parse(scope.case.request), order)))
        return { case: scope.case, notice: null };
      const event = { key, type: 'pick_fail', actor: staffActor(staff), body };
      return { case: scope.case, notice: await recordEvent(scope, event, () => joinLaterReport(scope, request)) };
    });
  });
  return signalRecorded(services, recorded);
}

/** Naming the only line that has the SKU says nothing new. */
function gistOf({ sku, qty, line_id }: PickFail, order: Order) {
  const [first, second] = paidLines(order).filter((line) => line.sku === sku);
  return { qty, line_id: !second && line_id === first?.line_id ? null : (line_id ?? null) };
}
