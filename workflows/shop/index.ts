import {
  condition,
  continueAsNew,
  defineSignal,
  getExternalWorkflowHandle,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { coreProxies } from '../shared/activities.ts';
import { signalCase, startIndependent } from '../shared/children.ts';

const { lengthy } = coreProxies;

const operationsChanged = defineSignal('operationsChanged');

/** Carries a case's operations to the retailer's connected systems, until none is left to send. */
export async function shopOperations(case_id: string): Promise<void> {
  let changed = false;
  setHandler(operationsChanged, () => void (changed = true));

  for (;;) {
    changed = false;
    const { next_try_ms, notice } = await lengthy.sendOperations(case_id);
    await signalCase(notice);
    if (next_try_ms === null && !changed) return;

    const wait_ms = (next_try_ms ?? 0) - Date.now();
    if (wait_ms > 0) await condition(() => changed, wait_ms, { summary: 'Wait before asking the system again' });
    if (workflowInfo().continueAsNewSuggested) await continueAsNew<typeof shopOperations>(case_id);
  }
}

/** Starts that workflow, or has the one that runs look again. One that ends in between is started anew. */
export async function sendOperations(case_id: string): Promise<void> {
  const id = `${case_id}-operations`;
  while (!(await startIndependent(shopOperations, id, "Update the retailer's systems", case_id))) {
    const signalled = getExternalWorkflowHandle(id).signal(operationsChanged);
    if (await signalled.then(() => true).catch(() => false)) return;
  }
}
