import type { Staff } from '../../policy/contracts/staff.ts';
import { SEARCH_ATTRIBUTES } from '../../workflows/signals.ts';
import type { Services } from '../services.ts';
import { briefly } from './client.ts';

/** One that is already under way is just as good. */
export async function reconcileNow(services: Services, { tenant_id }: Staff): Promise<void> {
  await briefly(services, () =>
    services.temporal.workflow.start('reconciliation', {
      workflowId: `${tenant_id}-reconciliation`,
      workflowIdConflictPolicy: 'USE_EXISTING',
      taskQueue: services.task_queues.batch,
      args: [{ tenant_id }],
      staticSummary: 'Compare the ledger with the payment providers',
      typedSearchAttributes: [{ key: SEARCH_ATTRIBUTES.tenant, value: tenant_id }],
    }),
  );
}
