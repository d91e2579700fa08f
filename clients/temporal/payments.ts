import type { CaseRow } from '../../activities/core/cases/scope.ts';
import { isWithProvider, unsettledAttempts } from '../../activities/core/payments/attempts.ts';
import { CREDIT_WORKFLOW, paymentChanged } from '../../workflows/signals.ts';
import type { Services } from '../services.ts';
import { briefly } from './client.ts';
import { startOptions } from './start-options.ts';

/**
 * Nobody may pay by hand what a provider may yet pay, so each such payment must have a workflow. One that already runs
 * is told of an attempt that it has not tried, such as a person's choice to try again.
 */
export async function resumePayments(
  services: Services,
  { id: case_id, tenant_id }: CaseRow,
  { wake = false } = {},
): Promise<void> {
  const open = (await unsettledAttempts(services.db, case_id)).filter(isWithProvider);
  const { workflow } = services.temporal;
  for (const remedy_id of new Set(open.map((attempt) => attempt.remedy_id))) {
    const options = {
      workflowId: remedy_id,
      ...startOptions(services, 'live', { tenant_id }),
      args: [{ case_id, remedy_id }],
      workflowIdConflictPolicy: 'USE_EXISTING' as const,
      staticSummary: 'Pay a remedy',
    };
    const untried = open.some((attempt) => attempt.remedy_id === remedy_id && attempt.status === 'created');
    await briefly<unknown>(services, () =>
      untried || wake
        ? workflow.signalWithStart(CREDIT_WORKFLOW, { ...options, signal: paymentChanged, signalArgs: [] })
        : workflow.start(CREDIT_WORKFLOW, options),
    ).catch((err: unknown) => services.log.warn({ err, remedy_id }, 'Could not resume a payment'));
  }
}
