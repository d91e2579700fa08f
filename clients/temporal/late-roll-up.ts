import { setTimeout } from 'node:timers/promises';
import { requireLocation } from '../../activities/core/retail/locations.ts';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { derivedId } from '../../activities/files/hashes.ts';
import { findRollUp, recountDay } from '../../activities/kinds/late-orders/record/roll-ups.ts';
import type { Staff } from '../../policy/contracts/staff.ts';
import type { RollUpRequest, RollUpView } from '../../policy/late-orders/contracts.ts';
import { notFound } from '../../policy/refusal.ts';
import { requireMayWork, worksAt } from '../../policy/staff/permissions.ts';
import { localDate } from '../../policy/time.ts';
import { SEARCH_ATTRIBUTES } from '../../workflows/signals.ts';
import type { Services } from '../services.ts';
import { briefly } from './client.ts';

const POLL_MS = 100;

export async function readRollUp({ db }: Services, staff: Staff, which: Required<RollUpRequest>): Promise<RollUpView> {
  const found = await findRollUp(db, { tenant_id: staff.tenant_id, ...which });
  if (!found || !worksAt(staff, which.location_id)) throw notFound('roll-up');
  return found;
}

/** The counts are there at once. The summary follows, and is waited for up to `wait_seconds`. */
export async function rollUpNow(
  services: Services,
  staff: Staff,
  { location_id, date }: RollUpRequest,
  wait_seconds = 0,
): Promise<RollUpView> {
  const { db, temporal, task_queues } = services;
  requireMayWork(staff, 'late_order', [location_id]);
  const { id: tenant_id, policy } = await loadTenant(db, staff.tenant_id);
  const zone = (await requireLocation(db, tenant_id, location_id)).time_zone ?? policy.time_zone;
  const day = { tenant_id, location_id, date: date ?? localDate(new Date(), zone) };
  await recountDay(db, day, zone);

  await briefly(services, () =>
    temporal.workflow.start('lateRollUp', {
      workflowId: `${tenant_id}-late-roll-up-${derivedId(tenant_id, location_id, day.date)}`,
      // A run that is under way may have counted too early. Every step is safe to cut short and to repeat.
      workflowIdConflictPolicy: 'TERMINATE_EXISTING',
      taskQueue: task_queues.batch,
      args: [day],
      staticSummary: `Late orders on ${day.date}`,
      typedSearchAttributes: [
        { key: SEARCH_ATTRIBUTES.tenant, value: tenant_id },
        { key: SEARCH_ATTRIBUTES.location, value: location_id },
      ],
    }),
  );
  for (const deadline_ms = Date.now() + wait_seconds * 1000; ; await setTimeout(POLL_MS)) {
    const rollUp = await readRollUp(services, staff, day);
    if (rollUp.summary !== null || Date.now() >= deadline_ms) return rollUp;
  }
}
