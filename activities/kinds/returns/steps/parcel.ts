import { z } from 'zod';
import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { type Alarm, type PollResult, soonest } from '../../../../policy/case-protocol.ts';
import { remedyKind } from '../../../../policy/contracts/cases.ts';
import { phrase, type Phrase } from '../../../../policy/messages/render.ts';
import { sortOut } from '../../../../policy/returns/arrival.ts';
import { splitOff, splitsOf } from '../../../../policy/returns/division.ts';
import { itemsOf, leadResolution } from '../../../../policy/returns/items.ts';
import { after, before, durationMs } from '../../../../policy/time.ts';
import { waitForApproval } from '../../../core/approvals/chase.ts';
import { explainDecision, explanationOf } from '../../../core/approvals/explain.ts';
import { getApproval } from '../../../core/cases/approval-rows.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { getRemedy, lowerRemedy, splitRemedy, updateRemedy } from '../../../core/ledger/remedies.ts';
import { flag } from '../../../core/outbox/attention.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { releaseHolds } from '../../../core/shop/release-holds.ts';
import { check } from '../../../core/steps/check.ts';
import { step } from '../../../core/steps/step.ts';
import { endTheWait } from '../record/arrival.ts';
import { noteTried, stateOf, updateState } from '../record/state.ts';
import { announcedAt, liveItems, onlyExchanges, swapsWanted, wishOf } from '../record/wish.ts';
import { escalate } from './escalate.ts';
import { holdForShipping } from './shipping.ts';

/** `instructions`: the customer has changed how the goods come back. */
type ParcelNews = 'ready' | 'instructions' | 'never sent';

const alarmAt = (at: Date, summary: string): Alarm => ({ at_ms: at.getTime(), summary, number: 0 });

/** A supervisor's word on a parcel that was sent and has not come. Undefined while there is nothing to wait or go by. */
async function hearApprover(scope: CaseScope, remedy: RemedyRow): Promise<PollResult<ParcelNews> | undefined> {
  const { parcel_approval_id } = stateOf(scope);
  if (parcel_approval_id === null) return undefined;
  const approval = await getApproval(scope.trx, parcel_approval_id);
  if (approval.status === 'pending') return waitForApproval(scope, approval);
  updateState(scope, { parcel_approval_id: null });
  if (approval.approved_amount_minor !== null) {
    await lowerRemedy(scope, remedy, approval.approved_amount_minor);
    await explainDecision(scope, approval);
    updateState(scope, { awaits_goods: false });
    return { result: 'ready' };
  }
  if (approval.status !== 'rejected' || approval.reasons.includes('other_goods')) return undefined;
  updateState(scope, { sent: null });
  await tellCustomer(scope, {
    ...phrase('return_sending_unproven', {}),
    more: await explanationOf(scope, approval.id),
  });
  return undefined;
}

async function askApprover(scope: CaseScope, remedy: RemedyRow, reason: Reason, news: Phrase | null) {
  const parcel_approval_id = await escalate(
    scope,
    { subject: 'parcel', remedy, reasons: [reason], brief: { resolutions: [] } },
    news,
  );
  updateState(scope, { parcel_approval_id });
  return waitForApproval(scope, await getApproval(scope.trx, parcel_approval_id));
}

async function awaitParcel(scope: CaseScope, remedy_id: string): Promise<PollResult<ParcelNews>> {
  const {
    now,
    tenant: { policy },
  } = scope;
  const { counted, awaits_goods, instructed_for, method, withdrawal } = stateOf(scope);
  if (counted || !awaits_goods) return { result: 'ready' };
  if (instructed_for !== method) return { result: 'instructions' };
  const remedy = await getRemedy(scope.trx, remedy_id);
  const heard = await hearApprover(scope, remedy);
  if (heard) return heard;

  const { sent, received, came_instead } = stateOf(scope);
  if (came_instead) {
    updateState(scope, { came_instead: null });
    const policy_line = `The customer says that we sent the wrong item, and ${came_instead} has come back. Approve to take it for what was announced.`;
    return askApprover(scope, remedy, { code: 'other_goods', policy_line }, phrase('return_escalated', {}));
  }
  const overdue_at = after(announcedAt(scope), policy.conversations.parcel_overdue_after);
  // An approval takes up to its deadline, and a withdrawal must be paid by its own.
  const act_at = withdrawal ? before(new Date(withdrawal.refund_due_at), policy.approvals.deadline) : overdue_at;
  const only_exchanges = onlyExchanges(scope);
  let next: Alarm | undefined;
  if (
    received.length > 0 &&
    (!only_exchanges ||
      sortOut(
        swapsWanted(scope).filter(({ exchange_sku }) => exchange_sku),
        received,
      ).among.length > 0)
  ) {
    if (act_at <= now || !only_exchanges) {
      await endTheWait(scope);
      return { result: 'ready' };
    }
    next = alarmAt(act_at, 'Exchange what has come');
  } else if (sent) {
    if (act_at <= now) {
      if (sent.tracking_number) noteTried(scope, `Its tracking number is ${sent.tracking_number}`);
      const policy_line =
        'The parcel was reported as sent and has not come. Approve to go ahead without it, or reject if it was not sent.';
      return askApprover(scope, remedy, { code: 'parcel_missing', policy_line }, null);
    }
    next = alarmAt(act_at, 'Ask whether to pay without the parcel');
  } else if (withdrawal && received.length === 0) {
    const lapses_at = after(new Date(withdrawal.refund_due_at), policy.conversations.parcel_overdue_after);
    if (lapses_at <= now) return { result: 'never sent' };
    next = alarmAt(lapses_at, 'The withdrawal lapses if nothing was sent');
  }

  // A parcel that does not come is put before staff again and again.
  const every_ms = durationMs(policy.overdue.repeat_every);
  const number = Math.max(0, Math.floor((now.getTime() - overdue_at.getTime()) / every_ms) + 1);
  if (number > scope.case.chases && scope.case.waiting_for === 'delivery') {
    scope.case.chases = number;
    await flag(scope, 'overdue', { again: true });
  }
  const chase_ms = number > scope.case.chases ? now.getTime() : overdue_at.getTime() + number * every_ms;
  return {
    waiting_for: 'delivery',
    alarm: soonest(next, { at_ms: chase_ms, number, summary: 'Tell staff that the parcel is overdue' }),
  };
}

export function parcelActivities(dependencies: Dependencies) {
  const { db } = dependencies;
  return {
    /** The goods of an exchange are held from now on, so that they are still there when the parcel is. */
    acceptReturn: (case_id: string, remedy_id: string): Promise<void> =>
      step(db, case_id, 'accept', async (scope) => {
        updateState(scope, { accepted: true });
        const { kind } = await getRemedy(scope.trx, remedy_id);
        const swaps = itemsOf(wishOf(scope, kind)).some(({ resolution }) => resolution === 'exchange')
          ? swapsWanted(scope)
          : [];
        if (swaps.length === 0) await releaseHolds(scope, 'released');
        else if (stateOf(scope).ships)
          await holdForShipping(
            scope,
            swaps.flatMap(({ exchange_sku: sku, qty }) => (sku ? [{ sku, qty }] : [])),
          );
      }),

    checkParcel: (case_id: string, remedy_id: string) =>
      check(dependencies, case_id, (scope) => awaitParcel(scope, remedy_id)),

    /** Makes a remedy of each resolution that the customer chose. */
    divideReturn: (case_id: string, remedy_id: string) =>
      step(db, case_id, 'divide', z.array(z.object({ remedy_id: z.string(), kind: remedyKind })), async (scope) => {
        const items = liveItems(scope);
        let lead = await updateRemedy(scope.trx, await getRemedy(scope.trx, remedy_id), {
          kind: leadResolution(items),
        });
        const others: RemedyRow[] = [];
        for (const split of splitsOf(items)) {
          const claims = splitOff(lead.claim, split);
          if (claims.part.lines.length === 0) continue;
          // A short parcel may have held only these.
          if (claims.rest.lines.length === 0) lead = await updateRemedy(scope.trx, lead, { kind: split.kind });
          else {
            const { part, rest } = await splitRemedy(scope, lead, split.kind, claims);
            others.push(part);
            lead = rest;
          }
        }
        return [lead, ...others].map(({ id, kind }) => ({ remedy_id: id, kind }));
      }),
  };
}
