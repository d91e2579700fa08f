import { patched } from '@temporalio/workflow';
import type { ToPay } from '../../activities/kinds/late-orders/steps/review.ts';
import type { CaseResult, CaseStart, Checked } from '../../policy/case-protocol.ts';
import { runCase } from '../cases/run-case.ts';
import { RunningCase } from '../cases/running-case.ts';
import { startPaying } from '../credit/index.ts';
import { activitiesOf, orElse } from '../shared/activities.ts';
import { replayFormat1 } from './format-1.ts';

const { database, hurriedModel } = activitiesOf<'late_order'>();
/** Watches one order to the door. Goodwill is decided and paid along the way, whenever a person gets to it. */
export function lateOrder(start: CaseStart): Promise<CaseResult> {
  return runCase(start, async (aCase) => {
    if (!patched('late-order-reads-downward')) return replayFormat1(aCase);
    const waitFor = payingMeanwhile(aCase);
    do {
      await tellOfEachDelay(aCase, waitFor);
      // A resync can put an order that had ended under way again.
    } while (!(await waitFor(database.checkLateOrderMoney)).concluded);
  });
}

/** Until the order arrives or is stopped. A model words the notice if it is quick enough. */
async function tellOfEachDelay(aCase: RunningCase, waitFor: ReturnType<typeof payingMeanwhile>): Promise<void> {
  for (;;) {
    const { delay } = await waitFor(database.checkDelay);
    if (delay === null) return;
    await orElse(hurriedModel.showing(`Delay: ${delay}`).draftLateNotice(aCase.id, delay), null);
    await database.sendStandardLateNotice(aCase.id, delay);
  }
}

/** As `aCase.until`, but money that is approved during the wait is sent on its way. */
function payingMeanwhile(aCase: RunningCase) {
  const paying: string[] = [];
  return async <Result extends object>(
    check: (case_id: string, paying: string[]) => Promise<Checked<Result | ToPay>>,
  ) => {
    for (;;) {
      const found = await aCase.until(() => check(aCase.id, paying));
      if (!('to_pay' in found)) return found as Exclude<Result, ToPay>;
      await startPaying(aCase, found.to_pay);
      paying.push(found.to_pay);
    }
  };
}
