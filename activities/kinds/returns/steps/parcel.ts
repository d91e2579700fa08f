import { z } from 'zod';
import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { type Alarm, type PollResult, soonest } from '../../../../policy/case-protocol.ts';
import { remedyKind } from '../../../../policy/contracts/cases.ts';
import { claimItems, lowered } from '../../../../policy/ledger/claims.ts';
import { lessFee, narrowedTo } from '../../../../policy/ledger/parts.ts';
import { everyItem } from '../../../../policy/messages/goods.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { countInWords, sortOut } from '../../../../policy/returns/arrival.ts';
import type { Received } from '../../../../policy/returns/contracts.ts';
import { whyNotAsNew } from '../../../../policy/returns/decide.ts';
import { splitOff, splitsOf } from '../../../../policy/returns/division.ts';
import { isWorse, itemsOf, leadResolution } from '../../../../policy/returns/items.ts';
import { returnsPolicyFor } from '../../../../policy/returns/overrides.ts';
import { after, before, durationMs } from '../../../../policy/time.ts';
import { waitForApproval } from '../../../core/approvals/chase.ts';
import { explainDecision, explanationOf } from '../../../core/approvals/explain.ts';
import { getApproval } from '../../../core/cases/approval-rows.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import {
  getRemedy,
  lowerRemedy,
  narrowRemedy,
  reserveRemedy,
  splitRemedy,
  updateRemedy,
} from '../../../core/ledger/remedies.ts';
import { flag } from '../../../core/outbox/attention.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import { releaseHolds } from '../../../core/shop/release-holds.ts';
import { check } from '../../../core/steps/check.ts';
import { idOrNull, step } from '../../../core/steps/step.ts';
import { bookReceived, declaredCondition } from '../record/goods.ts';
import { namedItems } from '../record/named-items.ts';
import { noteTried, requestOf, stateOf, updateState } from '../record/state.ts';
import { refuseSomeGoods } from '../record/store-tasks.ts';
import { announcedAt, faultyItems, liveItems, swapsWanted, wishOf } from '../record/wish.ts';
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
  if (approval.status !== 'rejected') return undefined;
  updateState(scope, { sent: null });
  await tellCustomer(scope, {
    ...phrase('return_sending_unproven', {}),
    more: await explanationOf(scope, approval.id),
  });
  return undefined;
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

  const { sent, received } = stateOf(scope);
  const overdue_at = after(announcedAt(scope), policy.conversations.parcel_overdue_after);
  let next: Alarm | undefined;
  if (sent) {
    // An approval takes up to its deadline, and a withdrawal must be paid by its own.
    const ask_at = withdrawal ? before(new Date(withdrawal.refund_due_at), policy.approvals.deadline) : overdue_at;
    if (ask_at <= now) {
      if (sent.tracking_number) noteTried(scope, `Its tracking number is ${sent.tracking_number}`);
      const policy_line =
        'The parcel was reported as sent and has not come. Approve to go ahead without it, or reject if it was not sent.';
      const request = {
        subject: 'parcel' as const,
        remedy,
        reasons: [{ code: 'parcel_missing' as const, policy_line }],
        brief: { resolutions: [] },
      };
      const parcel_approval_id = await escalate(scope, request, null);
      updateState(scope, { parcel_approval_id });
      return waitForApproval(scope, await getApproval(scope.trx, parcel_approval_id));
    }
    next = alarmAt(ask_at, 'Ask whether to pay without the parcel');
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

/** What has come in a worse state than was accepted, with why that needs a person. */
async function foundWorse(scope: CaseScope, { order_id }: RemedyRow): Promise<{ goods: Received; reason: Reason }[]> {
  const { trx, tenant } = scope;
  const faulty = faultyItems(scope);
  const worse = stateOf(scope).received.filter(
    ({ sku, condition }) =>
      condition && isWorse(condition, declaredCondition(scope, sku)) && !faulty.some((item) => item.sku === sku),
  );
  const { order } = await lockLedger(trx, tenant.id, order_id);
  const products = await productsBySku(
    trx,
    tenant.id,
    worse.map(({ sku }) => sku),
  );
  return worse.flatMap((goods) => {
    const rules = returnsPolicyFor(tenant.policy, order.channel, products.get(goods.sku)?.category ?? null);
    const why = whyNotAsNew(goods.condition ?? 'unworn', rules);
    return why
      ? [
          {
            goods,
            reason: { ...why, policy_line: `${countInWords([goods])} arrived ${goods.condition}. ${why.policy_line}` },
          },
        ]
      : [];
  });
}

async function inspect(scope: CaseScope, remedy_id: string): Promise<string | null> {
  const { counted, received, awaits_goods } = stateOf(scope);
  let remedy = await getRemedy(scope.trx, remedy_id);
  await bookReceived(scope);
  if (!counted || !awaits_goods) return null;

  const claim = narrowedTo(remedy.claim, received);
  if (claim !== remedy.claim) {
    remedy = await narrowRemedy(scope, remedy, claim);
    await tellCustomer(scope, phrase('parcel_short', { goods: everyItem(await namedItems(scope, claim.lines)) }), {
      topic: 'short parcel',
    });
  }
  const worse = await foundWorse(scope, remedy);
  if (worse.length === 0) {
    // We have the goods now, so nothing may release their price.
    await updateRemedy(scope.trx, remedy, { owed: true });
    return null;
  }
  remedy = await updateRemedy(scope.trx, remedy, {
    decision_position: null,
    approval_id: null,
    authorised_at: null,
    owed: stateOf(scope).withdrawal !== null,
  });
  updateState(scope, { cap_authorization: null });
  const brief = { inspected: true, items: await namedItems(scope, claim.lines) };
  return escalate(
    scope,
    { subject: 'remedy', remedy, reasons: worse.map(({ reason }) => reason), brief },
    phrase('return_inspected', {}),
  );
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

    /** Returns the approval to wait for, if the goods are worn or damaged. */
    inspectParcel: (case_id: string, remedy_id: string): Promise<string | null> =>
      step(db, case_id, 'inspect parcel', idOrNull, (scope) => inspect(scope, remedy_id)),

    /** After worn goods were refused, the others in their parcel are still owed. Returns their remedy, if there are any. */
    oweSoundGoods: (case_id: string, remedy_id: string) =>
      step(db, case_id, 'owe sound goods', idOrNull, async (scope) => {
        const refused = await getRemedy(scope.trx, remedy_id);
        const worse = (await foundWorse(scope, refused)).map(({ goods }) => goods);
        const ledger = await lockLedger(scope.trx, scope.tenant.id, refused.order_id);
        const sound = sortOut(refused.claim.lines, worse).over;
        const priced = claimItems(ledger, sound, scope.tenant.policy);
        if (sound.length === 0 || 'problem' in priced) return null;
        await releaseHolds(scope, 'released');
        await refuseSomeGoods(scope, worse);
        const kind = refused.kind === 'store_credit' || requestOf(scope).gift ? 'store_credit' : 'refund';
        const claim = lowered(priced.claim, Math.min(priced.claim.amount_minor, refused.amount_minor));
        return (
          await reserveRemedy(scope, ledger, { kind, claim: lessFee(claim, refused.claim.fee_minor ?? 0), owed: true })
        ).id;
      }),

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
