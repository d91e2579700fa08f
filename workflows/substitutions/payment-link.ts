import { continueAsNew, sleep, workflowInfo } from '@temporalio/workflow';
import { backOffMs } from '../../policy/back-off.ts';
import type { RunningCase } from '../cases/running-case.ts';
import { activitiesOf } from '../shared/activities.ts';
import { signalCase, startIndependent } from '../shared/children.ts';

const { outside } = activitiesOf<'substitution'>();

const LONGEST_PAUSE_MS = 900_000;

/** The case makes the first try itself, so that the customer has the link by the time it closes. */
export async function chargeByLink(aCase: RunningCase, link_id: string): Promise<void> {
  const { open_until_ms, notice } = await outside.followPaymentLink(link_id);
  aCase.hear(notice);
  if (open_until_ms !== null) await startIndependent(paymentLink, link_id, 'Collect an extra charge', { link_id });
}

/** Stays with a link until it is paid or closed. A payment's webhook is the quick way, and this is the net. */
export async function paymentLink(link: { link_id: string }): Promise<void> {
  for (let tries = 1, pause_ms = 1000; ;) {
    await sleep(pause_ms, { summary: 'Wait before asking about the link again' });
    const { open_until_ms, notice } = await outside.followPaymentLink(link.link_id);
    await signalCase(notice);
    if (open_until_ms === null) return;
    const left_ms = open_until_ms - Date.now();
    pause_ms = Math.min(backOffMs(++tries, 1000, LONGEST_PAUSE_MS), left_ms > 0 ? Math.max(left_ms, 1000) : Infinity);
    if (workflowInfo().continueAsNewSuggested) await continueAsNew<typeof paymentLink>(link);
  }
}
