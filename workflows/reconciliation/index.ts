import { workflowInfo } from '@temporalio/workflow';
import type { ScheduledRun } from '../../policy/batches/protocol.ts';
import { onceADay } from '../batches/daily.ts';
import { deliver } from '../delivery/index.ts';
import { orElse, serviceProxies } from '../shared/activities.ts';

const { database, survey } = serviceProxies;

/** Compares the ledger with each of a tenant's payment providers, and tells staff while any difference is open. */
export async function reconciliation({ tenant_id }: { tenant_id: string }): Promise<void> {
  const providers = await database.providersToReconcile(tenant_id);
  const comparisons = await Promise.all(
    providers.map(async (provider) => ({
      provider,
      refunds: await orElse(survey.showing(provider).compareWithProvider(tenant_id, provider), null),
    })),
  );
  const message_id = await database.finishReconciliation(tenant_id, workflowInfo().runId, comparisons);
  if (message_id) await deliver({ case_id: null, message_id });
}

export const scheduledReconciliation = (run: ScheduledRun): Promise<void> => onceADay(run, () => reconciliation(run));
