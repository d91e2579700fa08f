import type { MessageRow } from '../../activities/connectors/capabilities/message.ts';
import { alarmClockId, type Place } from '../../activities/core/cases/dormant.ts';
import { caseStartOf } from '../../activities/core/cases/open.ts';
import type { CaseRow } from '../../activities/core/cases/scope.ts';
import { createLanes } from '../../activities/db/lanes.ts';
import { KINDS, laneOf } from '../../policy/case-kinds.ts';
import type { EventNotice } from '../../policy/case-protocol.ts';
import {
  ALARM_CLOCK_WORKFLOW,
  alarmSet,
  caseStartOptions,
  DELIVERY_WORKFLOW,
  FOLLOW_UP_WORKFLOW,
  messageChanged,
  signalFor,
} from '../../workflows/signals.ts';
import type { Services } from '../services.ts';
import { briefly } from './client.ts';
import { startOptions } from './start-options.ts';

// Temporal takes calls in the order that they come, so one tenant's burst waits here, and not before everyone's.
const enter = createLanes();
const on_their_way = new Set<string>();

/**
 * Tells the case's workflow of a recorded event, and starts one if none runs. It is safe to repeat.
 * False if an earlier call is still at it.
 */
export async function dispatch(services: Services, aCase: CaseRow, notice: EventNotice): Promise<boolean> {
  const { workflow } = KINDS[aCase.kind];
  const type = aCase.outcome === null ? workflow : FOLLOW_UP_WORKFLOW;
  const options = {
    ...startOptions(services, laneOf(aCase.kind), aCase),
    ...caseStartOptions({ ...caseStartOf(aCase), seq: notice.seq }),
    workflowIdConflictPolicy: 'USE_EXISTING' as const,
  };
  const { workflow: client } = services.temporal;
  const key = `${aCase.id} ${notice.seq}`;
  if (on_their_way.has(key)) return false;
  on_their_way.add(key);
  const leave = await enter(aCase.tenant_id, laneOf(aCase.kind));
  await briefly<unknown>(services, () =>
    notice.seq === 1
      ? client.start(type, options)
      : client.signalWithStart(type, { ...options, signal: signalFor(notice), signalArgs: [notice] }),
  ).finally(() => {
    leave();
    on_their_way.delete(key);
  });
  return true;
}

type Queued = Pick<MessageRow, 'id' | 'case_id' | 'tenant_id'>;

/** Starts a queued message's delivery, or has the one that runs look again. It is safe to repeat. */
export async function dispatchMessage(
  services: Services,
  { id: message_id, case_id, tenant_id }: Queued,
): Promise<void> {
  await briefly(services, () =>
    services.temporal.workflow.signalWithStart(DELIVERY_WORKFLOW, {
      workflowId: message_id,
      ...startOptions(services, 'live', { tenant_id }),
      args: [{ case_id, message_id }],
      signal: messageChanged,
      staticSummary: 'Send a message',
    }),
  );
}

/** Starts the location's alarm clock, or has the one that runs look again. */
export async function dispatchAlarm(services: Services, place: Place): Promise<void> {
  await briefly(services, () =>
    services.temporal.workflow.signalWithStart(ALARM_CLOCK_WORKFLOW, {
      ...startOptions(services, 'live', place),
      workflowId: alarmClockId(place),
      args: [place],
      signal: alarmSet,
      staticSummary: 'Watch punctual orders for silence',
    }),
  );
}
