import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { wakeOverslept } from '../../activities/core/cases/dormant.ts';
import { watchIssues } from '../../activities/kinds/issues/commands.ts';
import { chaseRecallPulls, watchRecalls } from '../../activities/kinds/recalls/commands.ts';
import { chaseUntickedPulls } from '../../activities/kinds/sweeps/commands.ts';
import { tenantsWithDueWork } from '../../activities/core/cases/deferred.ts';
import { tenantsWithDueInbound } from '../../activities/core/inbox/rows.ts';
import { tenantsWithDueProviderEvents } from '../../activities/services/provider-webhooks/events.ts';
import { doDeferredWork } from '../../activities/services/cases/deferred-work.ts';
import { readMailbox } from '../../activities/services/inbound/mailboxes.ts';
import { relayInbox } from '../../activities/services/inbound/receive.ts';
import { completeErasures } from '../../activities/services/privacy/commands.ts';
import { relayProviderEvents } from '../../activities/services/provider-webhooks/receive.ts';
import { catchUpWithPlatform } from '../../activities/services/setup/catch-up.ts';
import type { Services } from '../services.ts';
import { startScreenings } from '../temporal/screening.ts';
import { forEachTenant } from './each-tenant.ts';
import { relayEvents, relayImports, relayMessages } from './relay.ts';
import { scheduleKeeper } from './schedules.ts';
import { watchCases } from './watchdog.ts';
import { endpointKeeper, relayWebhooks } from './webhook-relay.ts';

/** Runs the relay, the watchdog and the keeper of Schedules until stopped. Any number of processes may. */
export function startBackground(services: Services, { schedules = true } = {}): { stop(): Promise<void> } {
  const stopping = new AbortController();
  // Each job listens while it pauses, and Node takes more than ten listeners for a leak.
  setMaxListeners(0, stopping.signal);

  async function repeat(job: (services: Services) => Promise<void>, pause_ms: number): Promise<void> {
    while (!stopping.signal.aborted) {
      await job(services).catch((err: unknown) => services.log.warn({ err, job: job.name }, 'A background job failed'));
      await setTimeout(pause_ms, undefined, { signal: stopping.signal }).catch(() => {});
    }
  }

  const repeatVisits = ({ visitTenants, ended }: ReturnType<typeof forEachTenant>, pause_ms: number) =>
    repeat(visitTenants, pause_ms).then(ended);

  const jobs = [
    repeat(relayEvents, 500),
    repeatVisits(forEachTenant(relayInbox, tenantsWithDueInbound), 500),
    repeatVisits(forEachTenant(doDeferredWork, tenantsWithDueWork), 500),
    repeatVisits(forEachTenant(relayProviderEvents, tenantsWithDueProviderEvents), 2000),
    repeat(relayMessages, 2000),
    repeat(wakeOverslept, 2000),
    repeat(completeErasures, 2000),
    repeat(watchCases, 5000),
    repeat(relayImports, 5000),
    repeat(startScreenings, 2000),
    repeat(watchIssues, 60_000),
    repeat(chaseUntickedPulls, 30_000),
    repeat(chaseRecallPulls, 30_000),
    repeat(watchRecalls, 15_000),
    repeat(relayWebhooks, 500),
    repeat(endpointKeeper(), 2000),
    ...[readMailbox, catchUpWithPlatform].map((visit) =>
      repeatVisits(
        forEachTenant((context, tenant_id) => visit(context, tenant_id, stopping.signal)),
        1000,
      ),
    ),
  ];
  if (schedules) jobs.push(repeat(scheduleKeeper(), 5000));
  return {
    async stop() {
      stopping.abort();
      await Promise.all(jobs);
    },
  };
}
