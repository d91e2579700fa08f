import { tenantsToScreen } from '../../activities/kinds/safety/commands.ts';
import type { Services } from '../services.ts';
import { briefly } from './client.ts';
import { startOptions } from './start-options.ts';

/** One run for each tenant at a time, which reads all that waits. */
export async function startScreenings(services: Services): Promise<void> {
  for (const tenant_id of await tenantsToScreen(services.db)) {
    await briefly(services, () =>
      services.temporal.workflow.start('harmScreening', {
        workflowId: `${tenant_id}-harm-screening`,
        workflowIdConflictPolicy: 'USE_EXISTING',
        ...startOptions(services, 'live', { tenant_id }),
        args: [tenant_id],
        staticSummary: 'Read new complaints for harm',
      }),
    );
  }
}
