import type { Pass } from '../../policy/batches/protocol.ts';
import { answering } from '../batches/answering.ts';
import { RunningCase } from '../cases/running-case.ts';
import { askingShop } from '../cases/shop-confirmation.ts';
import { startPaying } from '../credit/index.ts';
import { activitiesOf } from '../shared/activities.ts';

const { database } = activitiesOf<'issue_batch'>();

/** Replays what a run of format 1 did with an approval: a step for each payment, then each replacement to its end. */
export async function payAndReplaceAsFormat1(aCase: RunningCase, pay: Pass, replace: Pass): Promise<void> {
  await answering(aCase, pay, async (page) => {
    for (const remedy_id of await database.remediesToPay(page)) await startPaying(aCase, remedy_id);
    await database.finishPage(page);
  });
  await answering(aCase, { ...replace, page_size: 1 }, (page) =>
    askingShop(aCase, () => database.shipReplacement(page)),
  );
}
