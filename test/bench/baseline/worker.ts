// A process like `makegood worker`, with the same worker options and the same kind of pool.
import { fileURLToPath } from 'node:url';
import { NativeConnection, Worker } from '@temporalio/worker';
import { openDatabase, writeBehind } from '../../../activities/db/database.ts';
import { keepHeapSmall } from '../../../workers/heap.ts';
import { createLog } from '../../../workers/log.ts';
import { readSettings } from '../../../workers/settings.ts';
import { installRuntime, WORKER_OPTIONS } from '../../../workers/worker.ts';

const settings = readSettings(process.env);
const db = openDatabase(settings.DATABASE_URL, { pool_size: settings.DATABASE_POOL_SIZE });
keepHeapSmall();
installRuntime(createLog(settings.LOG_LEVEL));

const workflowsPath = fileURLToPath(new URL('workflows.ts', import.meta.url));
const worker = await Worker.create({
  ...WORKER_OPTIONS,
  connection: await NativeConnection.connect({ address: settings.TEMPORAL_ADDRESS }),
  taskQueue: settings.TEMPORAL_TASK_QUEUE,
  workflowsPath,
  bundlerOptions: { preloadModules: [workflowsPath] },
  activities: {
    commit: (workflow_id, number, body) =>
      db.transaction((trx) => writeBehind(trx('baseline_rows').insert({ workflow_id, number, body }))),
  },
});
console.log('The worker is running');
await worker.run();
