import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { CARRY_OVER_EARLY, type PageRef } from '../../../../policy/batches/protocol.ts';
import type { IssueEntry } from '../../../../policy/issues/contracts.ts';
import { OUT_OF_STOCK } from '../../../../policy/issues/terms.ts';
import { type Entry, readEntries, selectEntries } from '../../../core/batches/entries.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { DueWork } from '../../../core/cases/kind.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { unexplainedRefunds, withDoubts } from '../../../core/ledger/doubts.ts';
import { getRemedy, releaseRemedy, reserveRemedy } from '../../../core/ledger/remedies.ts';
import { announceApproval } from '../../../core/outbox/approval-cards.ts';
import { isInDoubt, withdrawAuthorityIfInDoubt } from '../../../core/payments/held-payments.ts';
import { answerTo, askShop, awaitsAnswer } from '../../../core/shop/queue.ts';
import { holdToShip, reship, reshipment, sameGoodsAgain } from '../../../core/shop/reship.ts';
import { endHolds, liveHolds } from '../../../core/shop/stock-holds.ts';
import { takerOf } from '../../../core/shop/systems.ts';
import { wasActedOn } from '../../../core/steps/batch-approvals.ts';
import { askingPageStep, workPage } from '../../../core/steps/pages.ts';
import { whileUnderway } from '../../../core/steps/step.ts';
import { type IssueRow, updateIssue } from '../record/rows.ts';
import { askOneByOne } from './asking.ts';
import { type Change, oneByOne } from './deciding.ts';

// Replacements go out one at a time, between a batch's other work, so one that waits for a connected system holds up
// no refund and no deadline.

const UNSENT_AND_REFUNDED =
  'The goods were not sent, and the order was refunded elsewhere. The next batch will price it again.';

const replacing = ({ trx, case: { id } }: CaseScope) =>
  selectEntries(trx, id, { statuses: ['replacing'] })
    // One that the system was asked about has the case's holds, so it goes first.
    .orderByRaw(
      "exists (select from shop_operations o where o.case_id = case_entries.case_id and request = fields ->> 'remedy_id') desc, position",
    );

export async function dueReplacement(scope: CaseScope): Promise<DueWork> {
  const next = await replacing(scope).first<Entry | undefined>();
  if (!next) return null;
  if (!(await awaitsAnswer(scope))) return { approval_id: next.approval_id ?? '' };
  // The system may be away for days, and the next batch needs the complaints that this one will not decide.
  const pending = await scope.trx('approvals').where({ case_id: scope.case.id, status: 'pending' }).first('id');
  return pending || (await wasActedOn(scope, CARRY_OVER_EARLY)) ? 'shop' : { name: CARRY_OVER_EARLY };
}

export const replacingActivities = (dependencies: Dependencies) => ({
  /** Sends the next replacement, or asks a connected system to. It locks stock, so it takes one order only. */
  shipNextReplacement: (case_id: string): Promise<void> =>
    whileUnderway(dependencies.db, case_id, async (scope) => {
      const next = await replacing(scope).first<Entry | undefined>();
      if (!next?.approval_id) return;
      const { position, approval_id } = next;
      const page: PageRef = { case_id, pass: { name: 'replace', page_size: 1 }, range: [position, position, 1] };
      if (await askToReplace(scope, page)) return;
      await workPage(dependencies, scope, page, oneByOne(replace));
      await askOneByOne(scope);
      if (!(await replacing(scope).where({ approval_id }).first('position')))
        await announceApproval(scope, approval_id);
    }),

  /** Only histories of format 1 call this. */
  shipReplacement: (page: PageRef) =>
    askingPageStep(dependencies, page, (scope) => askToReplace(scope, page), oneByOne(replace)),
});

/** Returns whether a connected system has yet to answer. */
async function askToReplace(scope: CaseScope, { case_id, pass, range }: PageRef): Promise<boolean> {
  const { trx, tenant } = scope;
  if (!takerOf(scope, 'place_hold') && !takerOf(scope, 'reship')) return false;
  const [entry] = await readEntries<IssueEntry>(trx, case_id, pass, range);
  const remedy_id = entry?.fields.remedy_id;
  if (!remedy_id) return false;
  const answer = await answerTo(scope, remedy_id);
  if (answer) return answer === 'pending';

  const remedy = await getRemedy(trx, remedy_id);
  const { order } = await lockLedger(trx, tenant.id, remedy.order_id);
  if (await isInDoubt(trx, remedy)) return false;
  const held = await holdToShip(scope, sameGoodsAgain(order, remedy.claim), scope.case.location_id, remedy_id);
  if ('holds' in held) await askShop(scope, remedy_id, reshipment(order, held.holds));
  return 'holds' in held;
}

/** If the stock has gone since the proposal, a refund takes its place, and needs an approval of its own. */
async function replace(scope: CaseScope, { fields }: Entry<IssueEntry>, issue: IssueRow): Promise<Change> {
  const { trx, tenant } = scope;
  const ledger = await lockLedger(trx, tenant.id, issue.order_id);
  const remedy = await getRemedy(trx, fields.remedy_id ?? '');
  const goods = sameGoodsAgain(ledger.order, remedy.claim);
  const answer = await answerTo(scope, remedy.id);
  if (!answer && (await withdrawAuthorityIfInDoubt(trx, remedy))) {
    await updateIssue(trx, issue, { status: 'open' });
    return { status: 'queued', fields: { review: await withDoubts(trx, remedy, fields.review), granted: null } };
  }
  const held = answer
    ? { holds: await liveHolds(trx, scope.case.id) }
    : await holdToShip(scope, goods, scope.case.location_id);
  // Goods that a connected system has been asked to send cannot be stopped. Those that it only holds can.
  const stopped = answer === 'confirmed' && !takerOf(scope, 'reship') && (await isInDoubt(trx, remedy));
  if ('holds' in held && (answer === 'declined' || stopped)) await endHolds(scope, held.holds, 'released');
  else if ('holds' in held) {
    await reship(scope, remedy, { goods, holds: held.holds });
    await endHolds(scope, held.holds, 'taken');
    return {};
  }
  const in_doubt = (await unexplainedRefunds(trx, remedy)) > 0;
  await releaseRemedy(scope, remedy);
  // An outside refund takes what the release has freed, so the next batch must price this afresh.
  if (in_doubt)
    return { status: 'deferred', fields: { reason: `${fields.reason} ${UNSENT_AND_REFUNDED}`, granted: null } };
  const { id: remedy_id, amount_minor } = await reserveRemedy(scope, ledger, { kind: 'refund', claim: remedy.claim });
  await updateIssue(trx, issue, { status: 'open', resolution: 'REFUND_ITEM', remedy_id });
  const review: Reason[] = [{ code: 'out_of_stock', policy_line: OUT_OF_STOCK }];
  return {
    status: 'queued',
    fields: {
      proposed_resolution: 'REFUND_ITEM',
      proposed_amount_minor: amount_minor,
      remedy_id,
      review,
      granted: null,
    },
  };
}
