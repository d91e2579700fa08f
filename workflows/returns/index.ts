import type { Verdict } from '../../activities/core/approvals/apply.ts';
import type { PurchaseFinding, Purchase } from '../../activities/kinds/returns/steps/purchase.ts';
import type { CaseResult, CaseStart } from '../../policy/case-protocol.ts';
import { awaitApproval } from '../cases/approval.ts';
import { runCase } from '../cases/run-case.ts';
import type { RunningCase } from '../cases/running-case.ts';
import { pay } from '../credit/index.ts';
import { activitiesOf, orElse } from '../shared/activities.ts';
import { exchangeGoods } from './exchange.ts';
import { judgeGoods } from './judgement.ts';

const { database, lookup, model } = activitiesOf<'return'>();

/** A customer has brought goods back. */
export function returnCase(start: CaseStart): Promise<CaseResult> {
  return runCase(start, async (aCase) => {
    const decline = (status: Verdict['status']) =>
      database.declineReturn(aCase.id, status === 'expired' ? 'expired' : 'rejected');

    const purchase = await findPurchase(aCase);
    if ('status' in purchase) return decline(purchase.status);
    if (purchase.found === 'taken') return database.declineReturn(aCase.id, 'refused');

    const { status, kind } = await judgeGoods(aCase, purchase);
    if (status !== 'approved') return decline(status);

    const to_pay = kind === 'exchange' ? await exchangeGoods(aCase, purchase.remedy_id) : purchase.remedy_id;
    if (to_pay !== null) await pay(aCase, to_pay);
    await database.completeReturn(aCase.id, to_pay);
  });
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
