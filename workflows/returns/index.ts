import type { Verdict } from '../../activities/core/approvals/apply.ts';
import type { Purchase, PurchaseFinding } from '../../activities/kinds/returns/steps/purchase.ts';
import type { CaseResult, CaseStart } from '../../policy/case-protocol.ts';
import type { RemedyKind } from '../../policy/contracts/cases.ts';
import { awaitApproval } from '../cases/approval.ts';
import { runCase } from '../cases/run-case.ts';
import { RunningCase } from '../cases/running-case.ts';
import { pay } from '../credit/index.ts';
import { activitiesOf, orElse } from '../shared/activities.ts';
import { authorised, exchangeGoods } from './exchange.ts';
import { judgeGoods } from './judgement.ts';
import { awaitGoods, inspectGoods } from './parcel.ts';

const { database, lookup, model, outside } = activitiesOf<'return'>();

interface Accepted {
  remedy_id: string;
  kind?: RemedyKind;
}

/** Goods come back: in hand, by post or dropped off, and whichever door the customer came by. */
export function returnCase(start: CaseStart): Promise<CaseResult> {
  return runCase(start, async (aCase) => {
    const decline = (status: Verdict['status']) =>
      database.declineReturn(aCase.id, status === 'expired' ? 'expired' : 'rejected');

    const purchase = await findPurchase(aCase);
    if ('status' in purchase) return decline(purchase.status);
    if (purchase.found === 'taken') return database.declineReturn(aCase.id, 'refused');
    const { remedy_id } = purchase;
    // Nobody can refuse a withdrawal, so its goods need not wait for the decision.
    if (purchase.announced && purchase.withdrawal) await outside.sendInstructions(aCase.id);

    const { status, kind } = await judgeGoods(aCase, purchase);
    if (status !== 'approved') return decline(status);

    let accepted: Accepted | null = { remedy_id, kind };
    if (purchase.announced) {
      if (!(await awaitGoods(aCase, remedy_id))) return database.declineReturn(aCase.id, 'never sent');
      const inspected = await inspectGoods(aCase, remedy_id);
      if (inspected !== 'approved') {
        accepted = await database.oweSoundGoods(aCase.id, remedy_id);
        if (accepted === null) return decline(inspected);
        await authorised(aCase, accepted.remedy_id);
      }
    }
    await makeGood(aCase, purchase.mixed ? await database.divideReturn(aCase.id, accepted.remedy_id) : [accepted]);
  });
}

/** The money goes first, because an exchange may wait for days. */
async function makeGood(aCase: RunningCase, remedies: Accepted[]): Promise<void> {
  const exchange = remedies.find(({ kind }) => kind === 'exchange');
  const money = remedies.filter((remedy) => remedy !== exchange).map(({ remedy_id }) => remedy_id);
  for (const remedy_id of money) await pay(aCase, remedy_id);
  if (!exchange) return database.completeReturn(aCase.id, ...money);

  if (money.length > 0) await database.completeMoneyPart(aCase.id, ...money);
  const to_pay = await exchangeGoods(aCase, exchange.remedy_id);
  if (to_pay !== null) await pay(aCase, to_pay);
  await database.completeReturn(aCase.id, to_pay);
}

/** Which sale was it? The receipt says, or the search, or else a supervisor. */
async function findPurchase(aCase: RunningCase): Promise<Purchase | Verdict> {
  const progress: PurchaseFinding = { receipt_read: false };
  let purchase = await database.verifyPurchase(aCase.id, progress);
  while (purchase.found === 'a receipt to read' || purchase.found === 'a system to search') {
    if (purchase.found === 'a receipt to read') {
      await orElse(model.readReceipt(aCase.id), undefined);
      progress.receipt_read = true;
    } else progress.searched = (await orElse(lookup.searchSalesSystem(aCase.id), false)) ? 'wholly' : 'partly';
    purchase = await database.verifyPurchase(aCase.id, progress);
  }
  if (purchase.found !== 'nothing certain') return purchase;

  const verdict = await awaitApproval(aCase, purchase.approval_id);
  return verdict.status === 'approved' ? database.acceptSale(aCase.id, verdict.approval_id) : verdict;
}
