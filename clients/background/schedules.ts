import { isDeepStrictEqual } from 'node:util';
import { ScheduleAlreadyRunning, ScheduleNotFoundError, type ScheduleOptions } from '@temporalio/client';
import { allKinds } from '../../activities/core/cases/kind.ts';
import { allLocations } from '../../activities/core/retail/locations.ts';
import { loadTenant, tenantIds } from '../../activities/core/tenants/policies.ts';
import { firingTimes } from '../../policy/batches/daily.ts';
import type { ScheduledRun } from '../../policy/batches/protocol.ts';
import { policyAt } from '../../policy/versions/at-location.ts';
import type { Services } from '../services.ts';
import { briefly } from '../temporal/client.ts';
import { startOptions } from '../temporal/start-options.ts';

/** Stands in for the location of a run that covers a whole tenant. */
export const EVERYWHERE = 'all';

/** After an outage a run is made up this late and no later, so that stale days never pile up. */
const CATCH_UP = '12h';
/** How soon a Schedule that was deleted by hand comes back. */
const RECHECK_MS = 600_000;

export const scheduleId = (
  { task_queues }: Services,
  { kind, tenant_id, location_id }: Pick<ScheduledRun, 'kind' | 'tenant_id' | 'location_id'>,
): string => `${task_queues.batch}/${kind}/${tenant_id}/${location_id}`;

/** Returns the job that keeps the Schedules in line with the policy. Repeats cost little. */
export function scheduleKeeper(): (services: Services) => Promise<void> {
  /** What Temporal is known to hold; null for a Schedule that is there but was not compared yet. */
  let known = new Map<string, ScheduleOptions | null>();
  let listed_at_ms = 0;

  return async function keepSchedules(services) {
    if (Date.now() - listed_at_ms > RECHECK_MS) {
      known = new Map([...known.keys(), ...(await ourScheduleIds(services))].map((id) => [id, null]));
      listed_at_ms = Date.now();
    }
    const wanted = new Map((await wantedSchedules(services)).map((options) => [options.scheduleId, options]));
    for (const id of new Set([...wanted.keys(), ...known.keys()])) {
      const options = wanted.get(id);
      if (options && isDeepStrictEqual(known.get(id), options)) continue;
      await briefly(services, () => (options ? putSchedule(services, options) : deleteSchedule(services, id))).catch(
        (err: unknown) => {
          // Temporal finds this one invalid, which must not keep the others from being set.
          if (!(err instanceof TypeError)) throw err;
          services.log.error({ err, schedule_id: id }, 'Temporal refused a Schedule');
        },
      );
      if (options) known.set(id, options);
      else known.delete(id);
    }
  };
}

const ourScheduleIds = (services: Services): Promise<string[]> =>
  briefly(services, async () => {
    const ids = [];
    for await (const schedule of services.temporal.schedule.list()) ids.push(schedule.scheduleId);
    return ids.filter((id) => id.startsWith(`${services.task_queues.batch}/`));
  });

async function wantedSchedules(services: Services): Promise<ScheduleOptions[]> {
  const wanted = [];
  for (const tenant_id of await tenantIds(services.db)) {
    const tenant = await loadTenant(services.db, tenant_id);
    const { policy } = tenant;
    const everywhere = { tenant_id, location_id: EVERYWHERE, time_zone: policy.time_zone };
    if (policy.retention.at !== 'off')
      wanted.push(scheduleOf(services, 'retention', { ...everywhere, kind: 'retention', at: policy.retention.at }));
    if (policy.payments.reconcile_at !== 'off' && services.connectors.payments(tenant).length > 0) {
      const run = { ...everywhere, kind: 'reconciliation', at: policy.payments.reconcile_at };
      wanted.push(scheduleOf(services, 'scheduledReconciliation', run));
    }

    for (const { id: location_id, time_zone } of await allLocations(services.db, tenant_id)) {
      for (const scheduled of allKinds().flatMap(({ daily }) => daily ?? [])) {
        const at = scheduled.at(policyAt(policy, location_id));
        const run = { kind: scheduled.name, tenant_id, location_id, at, time_zone: time_zone ?? policy.time_zone };
        if (at !== 'off') wanted.push(scheduleOf(services, scheduled.workflow, run));
      }
    }
  }
  return wanted;
}

/** We take "asia/kolkata" too, and Temporal does not. */
const exactZone = (timeZone: string): string =>
  /^([A-Z][a-z]\w*\/)+[A-Z][a-z]/.test(timeZone)
    ? timeZone
    : new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;

const scheduleOf = (services: Services, workflowType: string, run: ScheduledRun): ScheduleOptions => ({
  scheduleId: scheduleId(services, run),
  spec: { calendars: firingTimes(run.at), timezone: exactZone(run.time_zone) },
  policies: { overlap: 'SKIP', catchupWindow: CATCH_UP },
  action: {
    type: 'startWorkflow',
    workflowType,
    ...startOptions(services, 'batch', run),
    args: [run],
    // A run that no worker took must not stand in the way of the next day's.
    workflowExecutionTimeout: CATCH_UP,
  },
});

/** One that is already right is left alone, with the runs that it has to make up. An operator's pause is kept. */
async function putSchedule({ temporal }: Services, options: ScheduleOptions): Promise<void> {
  try {
    await temporal.schedule.create(options);
  } catch (error) {
    if (!(error instanceof ScheduleAlreadyRunning)) throw error;
    const { spec, policies, action } = options;
    const handle = temporal.schedule.getHandle(options.scheduleId);
    const { action: stored } = await handle.describe();
    const same = stored.workflowType === action.workflowType && isDeepStrictEqual(stored.args, action.args);
    if (same && stored.priority?.fairnessKey) return;
    await handle.update(({ state }) => ({ spec, policies, action, state }));
  }
}

async function deleteSchedule({ temporal }: Services, id: string): Promise<void> {
  try {
    await temporal.schedule.getHandle(id).delete();
  } catch (error) {
    if (!(error instanceof ScheduleNotFoundError)) throw error;
  }
}
