import { z } from 'zod';
import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { goodsInWords } from '../../../../policy/messages/goods.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { tenderPhrase } from '../../../../policy/messages/tenders.ts';
import { fromThousandths, sum, toThousandths } from '../../../../policy/money.ts';
import { amountDue } from '../../../../policy/orders/paid-lines.ts';
import { approvalWaits } from '../../../core/approvals/chase.ts';
import { explainDecision } from '../../../core/approvals/explain.ts';
import { requestApproval } from '../../../core/approvals/requests.ts';
import { type ApprovalRow, approvalsOfCase, getApproval } from '../../../core/cases/approval-rows.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { getRemedy, releaseRemedy, updateRemedy } from '../../../core/ledger/remedies.ts';
import { concludeCase } from '../../../core/outbox/conclude.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { readTenders } from '../../../core/payments/attempts.ts';
import { hasUnconfirmed } from '../../../core/shop/queue.ts';
import { endHolds, liveHolds } from '../../../core/shop/stock-holds.ts';
import { approvalActivities, takeApplyStep } from '../../../core/steps/approvals.ts';
import { check } from '../../../core/steps/check.ts';
import { idOrNull, step, storedResult } from '../../../core/steps/step.ts';
import { claimReleasedGoods } from '../record/goods.ts';
import { UNITS_RESERVED } from '../record/reserved-elsewhere.ts';
import { lockItsLedger, stateOf, wordsFor } from '../record/state.ts';
import { bookSurcharge } from '../record/surcharge.ts';

const finishing = (approval_id: string) => `finish ${approval_id}`;

/** The remedy that this approval authorised, if it did. */
async function authorisedBy({ trx }: CaseScope, { id, remedy_id }: ApprovalRow): Promise<RemedyRow | null> {
  const remedy = remedy_id === null ? null : await getRemedy(trx, remedy_id);
  return remedy?.approval_id === id ? remedy : null;
}

async function conclude(scope: CaseScope): Promise<void> {
  const holds = await liveHolds(scope.trx, scope.case.id);
  const stopped = holds.length > 0 && (await lockItsLedger(scope)).order.status === 'cancelled';
  await endHolds(scope, holds, stopped ? 'released' : 'taken');
  await concludeCase(scope, stateOf(scope).resolution ?? 'skipped', null);
}

async function tellPaid(scope: CaseScope, remedy: RemedyRow): Promise<void> {
  const { order } = await lockItsLedger(scope);
  const qty = fromThousandths(sum(remedy.claim.lines.map((line) => toThousandths(line.qty))));
  const tenders = await readTenders(scope.trx, remedy);
  const due_minor = amountDue(order);
  const at_door = due_minor > 0 || (tenders.some(({ paid_by }) => paid_by === 'door') && order.status !== 'cancelled');
  const template = at_door ? 'substitution_paid_with_due' : 'substitution_paid';
  const news = phrase(tenders.length === 0 ? 'substitution_made_good' : template, {
    goods: qty > 0 ? goodsInWords([{ name: stateOf(scope).name, qty }]) : wordsFor(scope).goods,
    tenders: tenders.map(tenderPhrase),
    due: { minor: due_minor },
  });
  await tellCustomer(scope, news, { topic: remedy.id, urgent: at_door });
}

/**
 * A later report's refund is not owed, so a rejection releases it. Silence does not, and nor does a rejection once the
 * order has been stopped, whose own refund left this money out. Returns whether the approval was such a one.
 */
async function endUnprovenRefund(scope: CaseScope, approval: ApprovalRow): Promise<boolean> {
  const { status, remedy_id, owed, brief } = approval;
  if (remedy_id === null || owed || (status !== 'expired' && status !== 'rejected')) return false;
  const stopped = (await lockItsLedger(scope)).order.status === 'cancelled';
  const proposed = await getRemedy(scope.trx, remedy_id);
  if (status === 'rejected' && !stopped) {
    await releaseRemedy(scope, proposed);
    await explainDecision(scope, approval, { goes_on: true });
    return true;
  }
  const remedy = await updateRemedy(scope.trx, proposed, { owed: true });
  const why = stopped ? 'The order has been stopped' : "Nobody disputed the picker's report in time";
  const reasons: Reason[] = [{ code: 'owed', policy_line: `${why}, so this money is owed.` }];
  await requestApproval(scope, { subject: 'remedy', remedy, brief, reasons });
  return true;
}

export function moneyActivities(dependencies: Dependencies) {
  const { db, connectors } = dependencies;

  return {
    /**
     * An approval that has ended and is not among `carried_out`, or one that is and whose money has gone out. A later
     * report can put a second beside the first, and neither holds up the other. Null once the case has its outcome.
     */
    checkDecisions: (case_id: string, carried_out: string[]) =>
      check<string | null>(dependencies, case_id, async (scope) => {
        const approvals = await approvalsOfCase(scope.trx, case_id);
        // The order changes in a connected system before any money moves for it.
        const unconfirmed = await hasUnconfirmed(scope);
        let paying = false;
        for (const approval of unconfirmed ? [] : approvals) {
          if (approval.status === 'pending' || (await storedResult(scope, finishing(approval.id)))) continue;
          const remedy = await authorisedBy(scope, approval);
          if (!carried_out.includes(approval.id) || !remedy || remedy.status === 'settled')
            return { result: approval.id };
          paying = true;
        }
        const [next] = await approvalWaits(scope);
        if (next) return next.wait;
        if (unconfirmed) return { waiting_for: 'shop' };
        if (paying) return { waiting_for: 'settlement' };
        await conclude(scope);
        return { result: null };
      }),

    /** Core's, under the name that open cases have in their histories. */
    chaseDecisions: approvalActivities(dependencies).chaseApprovals,

    /** Carries an ended approval into the ledger. Returns the remedy to pay, if it authorised one. */
    async carryOutDecision(case_id: string, approval_id: string): Promise<string | null> {
      const ended = await step(db, case_id, `report ${approval_id}`, z.boolean(), async (scope) => {
        const approval = await getApproval(scope.trx, approval_id);
        if (approval.reasons.includes(UNITS_RESERVED)) await claimReleasedGoods(scope);
        return endUnprovenRefund(scope, approval);
      });
      if (ended) return null;
      const verdict = await takeApplyStep(db, case_id, approval_id);
      return 'status' in verdict && verdict.status === 'approved'
        ? (await getApproval(db, approval_id)).remedy_id
        : null;
    },

    /** Any money has gone out, so the customer may now hear that it is done. Returns the payment link to make, if any. */
    finishDecision: (case_id: string, approval_id: string): Promise<string | null> =>
      step(db, case_id, finishing(approval_id), idOrNull, async (scope) => {
        const approval = await getApproval(scope.trx, approval_id);
        const paid = await authorisedBy(scope, approval);
        if (paid) await tellPaid(scope, paid);
        return approval.subject === 'surcharge'
          ? bookSurcharge(scope, approval, connectors.payments(scope.tenant))
          : null;
      }),
  };
}
