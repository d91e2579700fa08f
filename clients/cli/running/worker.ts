import { constants, getPriority, setPriority } from 'node:os';
import fastify from 'fastify';
import { workerMetrics } from '../../../workers/worker-metrics.ts';
import { installRuntime, type RunningWorker, startWorker } from '../../../workers/worker.ts';
import type { TaskQueues } from '../../../workflows/signals.ts';
import { serveWorkerMonitoring } from '../../http/monitoring.ts';
import { connect, type Connections, openSharedDatabase } from './connections.ts';
import { type Lifecycle, runUntilStopped } from './lifecycle.ts';
import { listen } from './listen.ts';

type Queue = keyof TaskQueues;

export async function runWorkers(
  { settings, log, onStop, fail }: Lifecycle,
  { temporal_server: { address, access }, dependencies, services }: Connections,
  queues: Queue[],
): Promise<void> {
  const metrics = await workerMetrics();
  installRuntime(log, metrics.address);
  services.workerMetrics = metrics.read;

  const traced = settings.OTEL_EXPORTER_OTLP_ENDPOINT !== undefined;
  const place = { address, access, traced, namespace: settings.TEMPORAL_NAMESPACE };
  const running: RunningWorker[] = [];
  onStop(() => Promise.all(running.map((each) => each.stop())));
  await Promise.all(
    queues.map(async (queue) => {
      const started = await startWorker({ ...place, task_queue: services.task_queues[queue] }, dependencies);
      started.finished.catch(fail);
      running.push(started);
    }),
  );
}

export const worker = (queues: Queue[]): Promise<void> =>
  runUntilStopped(async (lifecycle) => {
    const connections = await connect(lifecycle, await openSharedDatabase(lifecycle), { outage: 'refuse' });
    await runWorkers(lifecycle, connections, queues);
    // On a machine that they share, live work goes first.
    if (!queues.includes('live')) setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

    let health = '';
    if (lifecycle.settings.WORKER_PORT !== undefined) {
      const app = fastify();
      serveWorkerMonitoring(app, connections.services, lifecycle.settings);
      health = `, with its health and metrics at ${await listen(lifecycle, app, 'WORKER_PORT')}`;
    }
    const names = queues.map((queue) => connections.services.task_queues[queue]);
    console.log(`The worker is running ${names.join(' and ')}${health}`);
  });
