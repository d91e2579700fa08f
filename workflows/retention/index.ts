import { continueAsNew, proxyActivities, workflowInfo } from '@temporalio/workflow';
import type { ServiceActivities } from '../../activities/index.ts';
import type { ScheduledRun } from '../../policy/batches/protocol.ts';

const { deleteExpired } = proxyActivities<ServiceActivities['remote']>({
  // A page reads through all that a tenant holds, in statements that report no progress.
  startToCloseTimeout: '10m',
  retry: { initialInterval: '5s', maximumInterval: '10m' },
});

/** Deletes the transcripts and photos that have had their time. A second run in a day finds nothing, so it may run. */
export async function retention(run: ScheduledRun): Promise<void> {
  for (const kind of ['transcripts', 'photos'] as const) {
    while ((await deleteExpired(run.tenant_id, kind)) > 0) {
      if (workflowInfo().continueAsNewSuggested) await continueAsNew<typeof retention>(run);
    }
  }
}
