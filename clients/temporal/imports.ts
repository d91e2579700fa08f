import type { ImportRun } from '../../activities/services/import/uploaded.ts';
import type { Services } from '../services.ts';
import { briefly } from './client.ts';
import { startOptions } from './start-options.ts';

/** A run that has been started before is left alone. */
export async function startImport(services: Services, { tenant_id, id, run }: ImportRun): Promise<void> {
  await briefly(services, () =>
    services.temporal.workflow.start('fileImport', {
      workflowId: `${tenant_id}-${id}-${run}`,
      workflowIdConflictPolicy: 'USE_EXISTING',
      ...startOptions(services, 'batch', { tenant_id }),
      args: [{ tenant_id, id, run }],
      staticSummary: 'Import a file',
    }),
  ).catch((err: unknown) => services.log.warn({ err, import_id: id }, 'Left an import to the relay'));
}
