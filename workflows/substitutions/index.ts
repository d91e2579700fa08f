import type { CaseResult, CaseStart } from '../../policy/case-protocol.ts';
import { awaitAnswer } from '../cases/question.ts';
import { runCase } from '../cases/run-case.ts';
import type { RunningCase } from '../cases/running-case.ts';
import { askingShop } from '../cases/shop-confirmation.ts';
import { startPaying } from '../credit/index.ts';
import { activitiesOf, orElse } from '../shared/activities.ts';
import { signalCase } from '../shared/children.ts';
import { chargeByLink } from './payment-link.ts';

const { database, lookup, hurriedModel } = activitiesOf<'substitution'>();

/** A picker cannot find goods. The picker gets an answer first, and the money follows. */
export function substitution(start: CaseStart): Promise<CaseResult> {
  return runCase(start, async (aCase) => {
    let question_id = await offerSubstitutes(aCase);
    while (question_id !== null) question_id = await followChoice(aCase, question_id);
    await settleMoney(aCase);
  });
}

/** Returns the question that the customer was asked, or null if the goods were skipped without one. */
async function offerSubstitutes(aCase: RunningCase): Promise<string | null> {
  const { substitutable, notice } = await database.takeOverFromEarlierCase(aCase.id);
  await signalCase(notice);
  const worth_ranking = substitutable && (await orElse(lookup.findCandidates(aCase.id), null));
  if (worth_ranking) await orElse(hurriedModel.rankCandidates(aCase.id), undefined);
  return database.offerOrSkip(aCase.id, { stock_known: worth_ranking !== null });
}

/** Returns the next question, if the choice had gone and the customer was asked again. */
async function followChoice(aCase: RunningCase, question_id: string): Promise<string | null> {
  const answer = await awaitChoice(aCase, question_id);
  const in_stock = answer?.startsWith('sku:') ? await orElse(lookup.candidatesStillInStock(aCase.id), []) : [];
  const next = await askingShop(aCase, () => database.takeChoice(aCase.id, question_id, in_stock), { hurried: true });
  return next?.question_id ?? null;
}

async function awaitChoice(aCase: RunningCase, question_id: string): Promise<string | null> {
  await aCase.until(
    () => database.checkReminder(aCase.id, question_id),
    () => database.remindOfChoice(aCase.id, question_id),
  );
  return awaitAnswer(aCase, question_id);
}

/** A person decides every refund, extra charge and absorbed difference, in whatever order they get to them. */
async function settleMoney(aCase: RunningCase): Promise<void> {
  const carried_out: string[] = [];
  for (;;) {
    const approval_id = await aCase.until(
      () => database.checkDecisions(aCase.id, carried_out),
      (alarm) => database.chaseDecisions(aCase.id, alarm.at_ms),
    );
    if (approval_id === null) return;
    if (carried_out.includes(approval_id)) {
      const link_id = await database.finishDecision(aCase.id, approval_id);
      if (link_id) await chargeByLink(aCase, link_id);
      continue;
    }
    const remedy_id = await database.carryOutDecision(aCase.id, approval_id);
    if (remedy_id !== null) await startPaying(aCase, remedy_id);
    carried_out.push(approval_id);
  }
}
