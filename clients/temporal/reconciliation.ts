import type { Staff } from '../../policy/contracts/staff.ts';
import type { Services } from '../services.ts';
import { briefly } from './client.ts';
import { startOptions } from './start-options.ts';

/** One that is already under way is just as good. */
export async function reconcileNow(services: Services, { tenant_id }: Staff): Promise<void> {
  await briefly(services, () =>
    services.temporal.workflow.start('reconciliation', {
      workflowId: `${tenant_id}-reconciliation`,
      workflowIdConflictPolicy: 'USE_EXISTING',
      ...startOptions(services, 'batch', { tenant_id }),
      args: [{ tenant_id }],
      staticSummary: 'Compare the ledger with the payment providers',
    }),
  );
}
