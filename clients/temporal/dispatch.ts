import type { Recorded } from '../../activities/core/cases/open.ts';
import type { CaseRow } from '../../activities/core/cases/scope.ts';
import type { EventNotice } from '../../policy/case-protocol.ts';
import { CASE_WORKFLOWS, caseStartOptions, eventRecorded, FOLLOW_UP_WORKFLOW } from '../../workflows/signals.ts';
import type { Services } from '../services.ts';
import { briefly } from './client.ts';

/** Tells the case's workflow of a recorded event, and starts one if none runs. It is safe to repeat. */
export async function dispatch(services: Services, aCase: CaseRow, notice: EventNotice): Promise<void> {
  const { id: case_id, tenant_id, kind, location_id, outcome } = aCase;
  const workflow = CASE_WORKFLOWS[kind];
  if (!workflow) throw new Error(`No workflow runs a ${kind} case`);

  const type = outcome === null ? workflow.type : FOLLOW_UP_WORKFLOW;
  const options = {
    ...caseStartOptions({ case_id, tenant_id, kind, location_id, seq: notice.seq }),
    taskQueue: services.task_queues[workflow.queue],
    workflowIdConflictPolicy: 'USE_EXISTING' as const,
  };
  const { workflow: client } = services.temporal;
  await briefly<unknown>(services, () =>
    notice.seq === 1
      ? client.start(type, options)
      : client.signalWithStart(type, { ...options, signal: eventRecorded, signalArgs: [notice] }),
  );
}

/** The second half of "record, then signal". The caller need not wait for it: if it fails, the relay sends it later. */
export function signalRecorded(services: Services, { case: aCase, notice }: Recorded): string {
  if (notice) {
    dispatch(services, aCase, notice).catch((err: unknown) =>
      services.log.warn({ err, case_id: aCase.id }, 'Left an event to the relay'),
    );
  }
  return aCase.id;
}
