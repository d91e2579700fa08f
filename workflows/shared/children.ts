import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import {
  type ChildWorkflowOptions,
  getExternalWorkflowHandle,
  log,
  startChild,
  type Workflow,
  workflowInfo,
} from '@temporalio/workflow';
import type { CaseResult, CaseStart, EventNotice } from '../../policy/case-protocol.ts';
import { caseStartOptions, SEARCH_ATTRIBUTES, signalFor } from '../signals.ts';

/** Starts a child that outlives this workflow. One that already runs under its id is just as good, and gives false. */
async function startAbandoned(
  workflow: Workflow,
  options: Pick<ChildWorkflowOptions, 'workflowId' | 'staticSummary' | 'typedSearchAttributes'> & { args: unknown[] },
): Promise<boolean> {
  try {
    await startChild(workflow, { ...options, parentClosePolicy: 'ABANDON', cancellationType: 'ABANDON' });
    return true;
  } catch (error) {
    if (error instanceof WorkflowExecutionAlreadyStartedError) return false;
    throw error;
  }
}

export function startIndependent<Input>(
  workflow: (input: Input) => Promise<void>,
  workflowId: string,
  staticSummary: string,
  input: Input,
): Promise<boolean> {
  const key = SEARCH_ATTRIBUTES.tenant;
  const tenant = workflowInfo().typedSearchAttributes.get(key);
  const typedSearchAttributes = tenant ? [{ key, value: tenant }] : [];
  return startAbandoned(workflow, { workflowId, staticSummary, typedSearchAttributes, args: [input] });
}

/** Starts the workflow of a case that this one has opened. */
export const startCase = (workflow: (start: CaseStart) => Promise<CaseResult>, start: CaseStart): Promise<boolean> =>
  startAbandoned(workflow, caseStartOptions(start));

/** Only the quick way: the event is recorded, so the relay reaches a case that has no workflow to signal. */
export async function signalCase(notice: EventNotice | null): Promise<void> {
  if (!notice) return;
  await getExternalWorkflowHandle(notice.case_id)
    .signal(signalFor(notice), notice)
    .catch(() => log.debug('Left an event to the relay', { case_id: notice.case_id }));
}
