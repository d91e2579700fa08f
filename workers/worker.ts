import { defaultPayloadConverter } from '@temporalio/common';
import {
  type ActivityInterceptorsFactory,
  DefaultLogger,
  NativeConnection,
  Runtime,
  Worker,
  type WorkerOptions,
} from '@temporalio/worker';
import type { Logger } from 'pino';
import type { Dependencies } from '../activities/core/cases/dependencies.ts';
import { withStory } from '../activities/core/cases/story.ts';
import { inLane } from '../activities/db/lanes.ts';
import { createActivities } from '../activities/index.ts';
import { LANE_HEADER, type WorkLane } from '../policy/lanes.ts';
import type { TaskQueues } from '../workflows/signals.ts';
import { errorsAsReferences } from './activity-errors.ts';
import { BUNDLE_PATH } from './bundle.ts';
import type { TemporalAccess } from './deployment-settings.ts';
import { activitySpans } from './tracing.ts';

export interface WorkerPlace {
  address: string;
  access?: TemporalAccess;
  namespace: string;
  task_queue: TaskQueues[keyof TaskQueues];
  traced?: boolean;
}

export interface RunningWorker {
  /** Rejects if the worker ends by itself. */
  finished: Promise<void>;
  stop(): Promise<void>;
}

/** The benchmark's baselines run with these too. */
export const WORKER_OPTIONS = {
  // Most cases wait for hours. Those that fall out of the cache are replayed when they wake.
  maxCachedWorkflows: 600,
  // Lanes and guards bound each tenant, so these need only be more than one tenant can fill.
  tuner: {
    // On a full machine, more tasks only wait here until they time out, and their work is then done again.
    workflowTaskSlotSupplier: {
      type: 'resource-based',
      tunerOptions: { targetCpuUsage: 0.9, targetMemoryUsage: 0.95 },
      minimumSlots: 16,
      maximumSlots: 300,
    },
    localActivityTaskSlotSupplier: { type: 'fixed-size', numSlots: 600 },
    activityTaskSlotSupplier: { type: 'fixed-size', numSlots: 1000 },
    nexusTaskSlotSupplier: { type: 'fixed-size', numSlots: 1 },
  },
  // After a crash, this is how long a case's next task waits for the worker that died.
  stickyQueueScheduleToStartTimeout: '2s',
  shutdownGraceTime: '5s',
} satisfies Partial<WorkerOptions>;

/** Once per process, before any worker. The application, not the SDK, decides the order of a shutdown. */
export function installRuntime(log: Logger, metrics_address?: string): void {
  const logger = new DefaultLogger('WARN', ({ level, message, meta }) =>
    log[level === 'ERROR' ? 'error' : 'warn']({ ...meta }, message),
  );
  Runtime.install({
    logger,
    shutdownSignals: [],
    telemetryOptions: {
      logging: { filter: { core: 'ERROR', other: 'ERROR' }, forward: {} },
      ...(metrics_address && {
        metrics: {
          prometheus: {
            bindAddress: metrics_address,
            useSecondsForDurations: true,
            countersTotalSuffix: true,
            unitSuffix: true,
          },
        },
      }),
    },
  });
}

const resultsWithStory: ActivityInterceptorsFactory = () => ({
  inbound: { execute: (input, next) => withStory(() => next(input)) },
});

const inWorkflowsLane: ActivityInterceptorsFactory = () => ({
  inbound: {
    execute(input, next) {
      const header = input.headers[LANE_HEADER];
      if (!header) return next(input);
      return inLane(...defaultPayloadConverter.fromPayload<[string, WorkLane]>(header), () => next(input));
    },
  },
});

export async function startWorker(
  { address, access, namespace, task_queue, traced }: WorkerPlace,
  dependencies: Dependencies,
): Promise<RunningWorker> {
  const connection = await NativeConnection.connect({ address, ...access });
  const worker = await Worker.create({
    ...WORKER_OPTIONS,
    connection,
    namespace,
    taskQueue: task_queue,
    workflowBundle: { codePath: BUNDLE_PATH },
    activities: createActivities(dependencies),
    interceptors: {
      activity: [
        ...(traced ? [activitySpans] : []),
        errorsAsReferences(dependencies.log),
        resultsWithStory,
        inWorkflowsLane,
      ],
    },
  });
  const finished = worker.run().finally(() => connection.close());
  return {
    finished,
    async stop() {
      if (worker.getState() === 'RUNNING') worker.shutdown();
      await finished;
    },
  };
}
