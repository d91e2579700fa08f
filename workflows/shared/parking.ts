import {
  ActivityFailure,
  ApplicationFailure,
  condition,
  continueAsNew,
  proxyLocalActivities,
  TimeoutFailure,
  workflowInfo,
  type WorkflowInterceptorsFactory,
} from '@temporalio/workflow';
import type { CoreActivities } from '../../activities/index.ts';
import { backOffMs } from '../../policy/back-off.ts';
import { runState } from './run-state.ts';

/** Parking works alike in every workflow, so it finds the input and the signals by itself. */
export const interceptors: WorkflowInterceptorsFactory = () => ({
  inbound: [
    {
      execute(started, next) {
        runState().input = started.args;
        return next(started);
      },
      handleSignal(signal, next) {
        runState().signals++;
        return next(signal);
      },
    },
  ],
});

const { parkCase } = proxyLocalActivities<CoreActivities['local']>({
  startToCloseTimeout: '30s',
  retry: { maximumAttempts: 1 },
});

/** Whether an activity has only used up its attempts. */
export function mayPass(error: unknown): boolean {
  const cause = error instanceof ActivityFailure ? error.cause : error;
  return cause instanceof ApplicationFailure ? !cause.nonRetryable : cause instanceof TimeoutFailure;
}

/**
 * Flags the workflow's case, and waits for any signal or a slow timer. Every workflow can start again from the top, so
 * a long history ends here.
 */
export async function park(activity: string, failures: number): Promise<void> {
  const wait_ms = backOffMs(failures, 30_000, 3_600_000);
  const { signals: seen, input } = runState();
  const [first] = input as [string | { case_id?: string | null } | undefined];
  const case_id = typeof first === 'string' ? first : first?.case_id;
  // What keeps failing may be the database.
  if (case_id) await parkCase(case_id, activity, wait_ms).catch(() => {});
  await condition(() => runState().signals > seen, wait_ms, { summary: `Parked: ${activity} keeps failing` });
  if (workflowInfo().continueAsNewSuggested) await continueAsNew(...input);
}
