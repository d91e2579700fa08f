import { patched } from '@temporalio/workflow';
import type { Verdict } from '../../activities/core/approvals/apply.ts';
import type { RunningCase } from '../cases/running-case.ts';
import { coreProxies } from '../shared/activities.ts';

const { database } = coreProxies;

/**
 * Waits on all of the case's approvals at once, and calls `act` for each as it ends. By then its entries are
 * `approved`, `rejected` or `expired`. `act` may ask for more approvals, and is repeated if it was cut short.
 * What it leaves for later, such as entries that are `scheduled` for a day, goes to `actWhenDue` then.
 */
export async function awaitApprovals(
  aCase: RunningCase,
  act?: (verdict: Verdict) => Promise<void>,
  actWhenDue?: (approval_id: string) => Promise<void>,
): Promise<void> {
  for (;;) {
    const ended = await aCase.until(
      () => database.checkApprovals(aCase.id),
      (alarm) => database.chaseApprovals(aCase.id, alarm.at_ms),
    );
    if ('fallen_due' in ended) {
      await actWhenDue?.(ended.fallen_due);
      if (patched('short-history-between-due-work')) await aCase.keepHistoryShort();
      continue;
    }
    if (ended.length === 0) return;
    for (const approval_id of ended) {
      const verdict = await database.settleApproval(aCase.id, approval_id);
      if (verdict) await act?.(verdict);
      await database.markActedOn(aCase.id, approval_id);
    }
    await aCase.keepHistoryShort();
  }
}
