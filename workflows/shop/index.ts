import { defineSignal, getExternalWorkflowHandle } from '@temporalio/workflow';
import { coreProxies } from '../shared/activities.ts';
import { signalCase, startIndependent } from '../shared/children.ts';
import { keepTrying } from '../shared/keep-trying.ts';

const { lengthy } = coreProxies;

const operationsChanged = defineSignal('operationsChanged');

/** Carries a case's operations to the retailer's connected systems, until none is left to send. */
export const shopOperations = (case_id: string): Promise<void> =>
  keepTrying(case_id, operationsChanged, 'Wait before asking the system again', async () => {
    const { next_try_ms, notice } = await lengthy.sendOperations(case_id);
    await signalCase(notice);
    return next_try_ms;
  });

/** Starts that workflow, or has the one that runs look again. One that ends in between is started anew. */
export async function sendOperations(case_id: string): Promise<void> {
  const id = `${case_id}-operations`;
  while (!(await startIndependent(shopOperations, id, "Update the retailer's systems", case_id))) {
    const signalled = getExternalWorkflowHandle(id).signal(operationsChanged);
    if (await signalled.then(() => true).catch(() => false)) return;
  }
}
