import type { Staff } from '../../../policy/contracts/staff.ts';
import type { OrderEvent, RollUpRequest } from '../../../policy/late-orders/contracts.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { requireMayWork } from '../../../policy/staff/permissions.ts';
import { localDate } from '../../../policy/time.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { setAlarm } from '../../core/cases/dormant.ts';
import { caseIdFor } from '../../core/cases/open.ts';
import { type CaseScope, lockCase, workOnCase } from '../../core/cases/scope.ts';
import { requireLocation } from '../../core/retail/locations.ts';
import { wasErased } from '../../core/retail/orders.ts';
import { findOrFetchOrder } from '../../core/shop/sales.ts';
import { staffActor } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';
import { withLateOrder } from './record/open.ts';
import { recordProgress } from './record/progress.ts';
import { type Day, recountDay } from './record/roll-ups.ts';

/** Feeds the order's one case, which whichever event comes first opens. */
export async function recordOrderEvent(context: CommandContext, staff: Staff, event: OrderEvent): Promise<string> {
  const { db } = context;
  const case_id = caseIdFor(staff.tenant_id, 'late_order', event.order_id);
  const record = async (scope: CaseScope) => {
    requireMayWork(staff, 'late_order', [scope.case.location_id]);
    if (event.rider_note && (await wasErased(scope.trx, staff.tenant_id, event.order_id)))
      event = { ...event, rider_note: null };
    return recordProgress(scope, event, staffActor(staff));
  };

  const { recorded, alarm_at } =
    (await db.transaction(async (trx) => {
      const locked = await lockCase(trx, case_id);
      return locked.rows.length > 0 ? workOnCase(trx, locked, record) : null;
    })) ?? (await onFirstEvent(db, staff, event, record));

  for (const each of recorded) context.signal(each);
  if (alarm_at && (await setAlarm(db, alarm_at.place, alarm_at.due_at))) context.signalAlarm(alarm_at.place);
  return case_id;
}

async function onFirstEvent<Result>(
  db: Db,
  staff: Staff,
  event: OrderEvent,
  work: (scope: CaseScope) => Promise<Result>,
) {
  const tenant = await loadTenant(db, staff.tenant_id);
  const order = await findOrFetchOrder(db, tenant, event.order_id);
  if (!order)
    throw refuseField('order_id', 'there is no such order; store it first, then send this event again', 'not_found');
  return db.transaction((trx) => withLateOrder(trx, tenant, order, work));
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
