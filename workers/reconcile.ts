import { randomUUID } from 'node:crypto';
import type { Dependencies } from '../activities/core/cases/dependencies.ts';
import { reconciliationSteps } from '../activities/services/reconciliation/steps.ts';
import type { Comparison } from '../policy/contracts/reconciliation.ts';

/** The daily reconciliation's steps in this process, without Temporal. What they have to tell is left to the relay. */
export async function reconcileHere(dependencies: Dependencies, tenant_id: string): Promise<Comparison[]> {
  const { providersToReconcile, compareWithProvider, finishReconciliation } = reconciliationSteps(dependencies);
  const comparisons = [];
  for (const provider of await providersToReconcile(tenant_id)) {
    const refunds = await compareWithProvider(tenant_id, provider).catch((err: unknown) => {
      dependencies.log.warn({ err, tenant_id, provider }, 'Could not read the payment provider');
      return null;
    });
    comparisons.push({ provider, refunds });
  }
  await finishReconciliation(tenant_id, randomUUID(), comparisons);
  return comparisons;
}
