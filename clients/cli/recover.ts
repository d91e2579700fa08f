import { duePayouts } from '../../activities/services/cases/watch.ts';
import { refuseField } from '../../policy/refusal.ts';
import { temporalAccess } from '../../workers/deployment-settings.ts';
import { taskQueues } from '../../workflows/signals.ts';
import { recover } from '../background/recovery.ts';
import { connectTemporal, registerSearchAttributes } from '../temporal/client.ts';
import { withDatabase } from './context.ts';

export const recoverCases = (): Promise<void> =>
  withDatabase(async (db, settings) => {
    const { TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: namespace } = settings;
    if (!address) throw refuseField('TEMPORAL_ADDRESS', 'must be set');
    const temporal = await connectTemporal(address, namespace, temporalAccess(settings));
    try {
      await registerSearchAttributes(temporal);
      const { ended, restarted } = await recover(db, temporal, taskQueues(settings.TEMPORAL_TASK_QUEUE));
      console.log(`Workflows ended: ${ended}. Open cases that restart once an API and a worker run: ${restarted}.`);
    } finally {
      await temporal.connection.close();
    }

    const payouts = await duePayouts(db);
    if (payouts.length > 0) console.log('\nStaff may have paid these out since the backup. Ask before they pay:');
    for (const { case_id, method, amount_minor } of payouts)
      console.log(`  ${case_id}  ${method}  ${amount_minor} in minor units`);
  });
