import { setTimeout } from 'node:timers/promises';
import { derivedId } from '../../activities/files/hashes.ts';
import { countLateOrdersNow } from '../../activities/kinds/late-orders/commands.ts';
import { readRollUp } from '../../activities/kinds/late-orders/queries.ts';
import type { Staff } from '../../policy/contracts/staff.ts';
import type { RollUpRequest, RollUpView } from '../../policy/late-orders/contracts.ts';
import type { Services } from '../services.ts';
import { briefly } from './client.ts';
import { startOptions } from './start-options.ts';

const POLL_MS = 100;

/** The counts are there at once. The summary follows, and is waited for up to `wait_seconds`. */
export async function rollUpNow(
  services: Services,
  staff: Staff,
  request: RollUpRequest,
  wait_seconds = 0,
): Promise<RollUpView> {
  const { temporal } = services;
  const day = await countLateOrdersNow(services, staff, request);
  const { tenant_id, location_id } = day;

  await briefly(services, () =>
    temporal.workflow.start('lateRollUp', {
      workflowId: `${tenant_id}-late-roll-up-${derivedId(tenant_id, location_id, day.date)}`,
      // A run that is under way may have counted too early. Every step is safe to cut short and to repeat.
      workflowIdConflictPolicy: 'TERMINATE_EXISTING',
      ...startOptions(services, 'batch', day),
      args: [day],
      staticSummary: `Late orders on ${day.date}`,
    }),
  );
  for (const deadline_ms = Date.now() + wait_seconds * 1000; ; await setTimeout(POLL_MS)) {
    const rollUp = await readRollUp(services, staff, day);
    if (rollUp.summary !== null || Date.now() >= deadline_ms) return rollUp;
  }
}
