import type { Staff } from '../../../policy/contracts/staff.ts';
import type { OrderEvent, RollUpRequest } from '../../../policy/late-orders/contracts.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { requireMayWork } from '../../../policy/staff/permissions.ts';
import { localDate } from '../../../policy/time.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { type Recorded, recordEvent } from '../../core/cases/events.ts';
import { type CaseScope, enterCase } from '../../core/cases/scope.ts';
import { reopenCase } from '../../core/outbox/conclude.ts';
import { requireLocation } from '../../core/retail/locations.ts';
import { wasErased } from '../../core/retail/orders.ts';
import { findOrFetchOrder } from '../../core/shop/sales.ts';
import { staffActor } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { hashOf } from '../../files/hashes.ts';
import { assessOrder, ORDER_EVENT } from './record/assess.ts';
import { yieldToDelivery } from './record/cancel.ts';
import { openLateOrder } from './record/open.ts';
import { type Day, recountDay } from './record/roll-ups.ts';
import { stateOf, updateState } from './record/state.ts';

/** Feeds the order's one case, which whichever event comes first opens. */
export async function recordOrderEvent(context: CommandContext, staff: Staff, event: OrderEvent): Promise<string> {
  const tenant = await loadTenant(context.db, staff.tenant_id);
  const order = await findOrFetchOrder(context.db, tenant, event.order_id);
  if (!order)
    throw refuseField('order_id', 'there is no such order; store it first, then send this event again', 'not_found');
  requireMayWork(staff, 'late_order', [order.location_id]);

  if (event.rider_note && (await wasErased(context.db, tenant.id, order.id))) event = { ...event, rider_note: null };
  const { recorded, reopened } = await context.db.transaction(async (trx) => {
    const opened = await openLateOrder(trx, tenant, order);
    return enterCase(trx, opened.case.id, async (scope) => {
      const key = `${ORDER_EVENT}:${hashOf(event.event_id)}`;
      const notice = await recordEvent(scope, { key, type: ORDER_EVENT, actor: staffActor(staff), body: event });
      return { recorded: { case: scope.case, notice }, reopened: notice ? await takeEffect(scope, event) : [] };
    });
  });
  for (const other of reopened) context.signal(other);
  return context.signal(recorded);
}

/** A straggler that changes the finding reopens the case, so the result does not depend on which event came first. */
async function takeEffect(scope: CaseScope, event: OrderEvent): Promise<Recorded[]> {
  const finding = () => {
    const { order_status, at_risk, stage, minutes_late } = stateOf(scope);
    return [order_status, at_risk, stage, minutes_late].join();
  };
  const [earlier, ran_its_course] = [finding(), stateOf(scope).ran_its_course];
  const reopened = await yieldToDelivery(scope, event);
  await assessOrder(scope);
  if (ran_its_course && finding() !== earlier) {
    updateState(scope, { ran_its_course: false });
    reopenCase(scope);
  }
  return reopened;
}

export async function countLateOrdersNow(
  { db }: CommandContext,
  staff: Staff,
  { location_id, date }: RollUpRequest,
): Promise<Day> {
  requireMayWork(staff, 'late_order', [location_id]);
  const { id: tenant_id, policy } = await loadTenant(db, staff.tenant_id);
  const zone = (await requireLocation(db, tenant_id, location_id)).time_zone ?? policy.time_zone;
  const day = { tenant_id, location_id, date: date ?? localDate(new Date(), zone) };
  await recountDay(db, day, zone);
  return day;
}
