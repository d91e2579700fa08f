import { awaitApproval } from '../cases/approval.ts';
import { awaitAnswer } from '../cases/question.ts';
import type { RunningCase } from '../cases/running-case.ts';
import { askingShop } from '../cases/shop-confirmation.ts';
import { activitiesOf, orElse } from '../shared/activities.ts';

const { database, outside, lookup } = activitiesOf<'return'>();

/**
 * Gets the new goods to the customer, or else lets them choose again. The value of what they brought back stays
 * reserved throughout. Returns the authorised remedy that is left to pay, if any.
 */
export async function exchangeGoods(aCase: RunningCase, remedy_id: string): Promise<string | null> {
  await database.beginExchange(aCase.id, remedy_id);
  for (let round = 1; ; round++) {
    const held = await holdGoods(aCase, round);
    if (held) {
      const arrived = await aCase.until(
        () => database.checkTransfer(aCase.id, round),
        (alarm) => database.escalateLateTransfer(aCase.id, alarm.at_ms),
      );
      if (!arrived) continue;

      const collection = await aCase.until(
        () => database.checkCollection(aCase.id, round),
        (alarm) => database.remindOrExpireHold(aCase.id, alarm.at_ms),
      );
      if (collection.ended === 'in doubt') await awaitApproval(aCase, collection.approval_id);
      if (collection.ended === 'not found' || collection.ended === 'in doubt') continue;
      if (collection.ended === 'collected') return authorised(aCase, collection.difference_remedy_id);
    }

    const question_id = await outside.offerAlternatives(aCase.id, round, held ? 'hold_expired' : 'no_stock');
    const money_instead = await database.takeAlternative(aCase.id, round, await awaitAnswer(aCase, question_id));
    if (money_instead !== null) return authorised(aCase, money_instead);
  }
}

async function holdGoods(aCase: RunningCase, round: number): Promise<boolean> {
  const levels = await orElse(lookup.lookUpStock(aCase.id), null);
  const held = await askingShop(aCase, () => database.holdGoods(aCase.id, round, levels));
  if (typeof held === 'boolean') return held;

  const { status } = await awaitApproval(aCase, held.approval_id);
  return status === 'approved' && askingShop(aCase, () => database.holdAtNamedSource(aCase.id, held.approval_id));
}

/** This money is owed, so above the cap a supervisor can delay it but not refuse it. */
export async function authorised(aCase: RunningCase, remedy_id: string | null): Promise<string | null> {
  const approval_id = remedy_id === null ? null : await database.applyMoneyLimits(aCase.id, remedy_id);
  if (approval_id !== null) await awaitApproval(aCase, approval_id);
  return remedy_id;
}
