import { afterAll, inject } from 'vitest';
import { startBackground } from '../../clients/background/index.ts';
import { createServer } from '../../clients/http/server.ts';
import { connectTemporal, registerSearchAttributes } from '../../clients/temporal/client.ts';
import { SIGNALLING } from '../../clients/temporal/signalling.ts';
import { checkTenant } from '../../workers/checks.ts';
import { createLog } from '../../workers/log.ts';
import { readSettings } from '../../workers/settings.ts';
import { wire } from '../../workers/wiring.ts';
import { installRuntime, startWorker } from '../../workers/worker.ts';
import { taskQueues } from '../../workflows/signals.ts';
import { unique, useDatabase } from './database.ts';
import { openShop } from './shop.ts';

/** What this process has logged since the present test file began. */
const logged = [];
const log = createLog('debug', {
  write(line) {
    logged.push(line);
    if (JSON.parse(line).level >= 50 || process.env.TEST_LOG) process.stderr.write(line);
  },
});
installRuntime(log);

/**
 * The whole product in this process, on the run's real Postgres and Temporal, with a database and task queues of its
 * own. Call it at the top level of a test file. `env` holds settings; `adjust` may replace the activities' dependencies.
 * `batches` adds a worker on the batch task queue, and `schedules` keeps real Schedules for every shop.
 * Outside a test, pass the `address`, a `database` and `atEnd`, which is given the function that stops it all.
 */
export async function useStack({
  env = {},
  batches = false,
  schedules = false,
  adjust = (dependencies) => dependencies,
  address = inject('temporal_address'),
  database = null,
  task_queues = taskQueues(unique('test')),
  atEnd = afterAll,
} = {}) {
  const { db, url: database_url } = database ?? (await useDatabase());
  const settings = readSettings(env);
  const temporal = await connectTemporal(address, 'default');
  await registerSearchAttributes(temporal);
  const dependencies = adjust(wire(settings, db, log));
  const services = {
    ...SIGNALLING,
    db,
    log,
    temporal,
    task_queues,
    temporal_ui: 'http://temporal.test',
    connectors: dependencies.connectors,
    checkTenant: (tenant) => checkTenant(db, settings, tenant),
  };

  let workers = [];
  let api, background;
  const stack = {
    db,
    database_url,
    address,
    services,
    dependencies,
    logged,
    url: '',
    async startWorker() {
      const traced = settings.OTEL_EXPORTER_OTLP_ENDPOINT !== undefined;
      const queues = batches ? [task_queues.live, task_queues.batch] : [task_queues.live];
      workers = await Promise.all(
        queues.map((task_queue) => startWorker({ address, namespace: 'default', task_queue, traced }, dependencies)),
      );
    },
    async stopWorker() {
      await Promise.all(workers.splice(0).map((worker) => worker.stop()));
    },
    async startApi() {
      api = await createServer(services, settings);
      stack.url = await api.listen({ host: '127.0.0.1', port: Number(stack.url.split(':')[2] ?? 0) });
      background = startBackground(services, { schedules });
    },
    async stopApi() {
      await background.stop();
      await api.close();
    },
    /** A new tenant like one of the demo's. `policy` is a merge patch. */
    shop: (like = 'sallie', options = {}) => openShop(stack, like, options),
    history: (workflow_id) => temporal.workflow.getHandle(workflow_id).fetchHistory(),
  };
  await Promise.all([stack.startWorker(), stack.startApi()]);
  atEnd(async () => {
    await stack.stopApi();
    await stack.stopWorker();
    await temporal.connection.close();
    logged.length = 0;
  });
  return stack;
}
