import { CancellationScope, condition, continueAsNew, setHandler, workflowInfo } from '@temporalio/workflow';
import { pausesBetweenCalls } from '../../policy/back-off.ts';
import type { RunningCase } from '../cases/running-case.ts';
import { coreProxies, orElse } from '../shared/activities.ts';
import { signalCase, startIndependent } from '../shared/children.ts';
import { paymentChanged } from '../signals.ts';

const { database, outside, once } = coreProxies;

// The only code that moves money.

interface Payment {
  case_id: string;
  remedy_id: string;
  /** The provider was away a moment ago. */
  after_ms?: number;
}

const WAITING = { summary: 'Wait before asking the provider again' };
const freshPauses = () => pausesBetweenCalls(1000, 3_600_000);

/** Pays a reserved and authorised remedy, and returns once all of it has settled. */
export async function pay(aCase: RunningCase, remedy_id: string): Promise<void> {
  const left = await database.payLocally(aCase.id, remedy_id, { waits: true });
  if (left === 'nobody') return;
  if (typeof left === 'object') {
    // Nearly every refund settles at its first call, and then needs no workflow of its own.
    const report = await orElse(once.sendPayment(aCase.id, left.first_call, { by_case: true }), null);
    if (report?.status === 'settled') return;
    if (report?.status !== 'failed' && report?.status !== 'held')
      await payThroughProvider(aCase, remedy_id, report?.retry_after_ms);
  } else if (left === 'a provider') await payThroughProvider(aCase, remedy_id);
  await aCase.until(() => database.checkSettlement(aCase.id, remedy_id));
}

/** For a case that has other things to do until the money has settled. */
export async function startPaying(aCase: RunningCase, remedy_id: string): Promise<void> {
  if ((await database.payLocally(aCase.id, remedy_id)) === 'a provider') await payThroughProvider(aCase, remedy_id);
}

export const payThroughProvider = ({ id: case_id }: RunningCase, remedy_id: string, after_ms?: number) =>
  startIndependent(credit, remedy_id, 'Pay a remedy', { case_id, remedy_id, after_ms });

/** Stays with a remedy's providers until each has settled or refused, whatever becomes of the case's own workflow. */
export function credit(payment: Payment): Promise<void> {
  const { case_id, remedy_id, after_ms } = payment;
  let changed = false;
  setHandler(paymentChanged, () => void (changed = true));

  return CancellationScope.nonCancellable(async () => {
    if (after_ms) await condition(() => changed, after_ms, WAITING);
    for (let nextPause = freshPauses(); ;) {
      changed = false;
      const { local, remote } = await database.beginPayment(case_id, remedy_id);
      const reports = await Promise.all(
        [...local, ...remote].map(async (attempt_id) => {
          const report = await outside.sendPayment(case_id, attempt_id);
          await signalCase(report.notice);
          return report;
        }),
      );
      if (!changed && !reports.some(({ status }) => status === 'pending' || status === 'unknown')) return;
      const pause_ms = nextPause(Math.max(0, ...reports.map(({ retry_after_ms = 0 }) => retry_after_ms)));
      if (await condition(() => changed, pause_ms, WAITING)) nextPause = freshPauses();
      if (workflowInfo().continueAsNewSuggested) await continueAsNew<typeof credit>({ case_id, remedy_id });
    }
  });
}
