import {
  defaultPayloadConverter,
  type Headers,
  workflowInfo,
  type WorkflowInterceptorsFactory,
} from '@temporalio/workflow';
import { LANE_HEADER, PRIORITY_KEYS, type WorkLane } from '../../policy/lanes.ts';
import { SEARCH_ATTRIBUTES } from '../signals.ts';

/** A local activity has no priority of its own, and a run of format 1 has none at all. */
function laneHeader() {
  const { typedSearchAttributes, priority, taskQueue } = workflowInfo();
  const live: WorkLane = priority?.priorityKey === PRIORITY_KEYS.counter ? 'counter' : 'live';
  const tenant_id = typedSearchAttributes.get(SEARCH_ATTRIBUTES.tenant) ?? '';
  return defaultPayloadConverter.toPayload([tenant_id, taskQueue.endsWith('-batch') ? 'batch' : live]);
}

export const interceptors: WorkflowInterceptorsFactory = () => {
  let header: Headers[string] | undefined;
  const pass = <Input extends { headers: Headers }, Result>(input: Input, next: (input: Input) => Result): Result =>
    next({ ...input, headers: { ...input.headers, [LANE_HEADER]: (header ??= laneHeader()) } });
  return { outbound: [{ scheduleActivity: pass, scheduleLocalActivity: pass }] };
};
