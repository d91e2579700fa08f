import type { Alarm, Waiting } from '../../../../policy/case-protocol.ts';
import { everyItem, namedLines } from '../../../../policy/conversations/wording.ts';
import { claimMoney } from '../../../../policy/ledger/claims.ts';
import { type Phrase, phrase } from '../../../../policy/messages/render.ts';
import { tenderPhrase } from '../../../../policy/messages/tenders.ts';
import { formatMoney } from '../../../../policy/money.ts';
import { durationMs } from '../../../../policy/time.ts';
import { waitForApproval } from '../../../core/approvals/chase.ts';
import { whyRefused } from '../../../core/approvals/explain.ts';
import { requestApproval } from '../../../core/approvals/requests.ts';
import { approvalsOfCase, getApproval } from '../../../core/cases/approval-rows.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { getRemedy, releaseRemedy, reserveRemedy, updateRemedy } from '../../../core/ledger/remedies.ts';
import { whyNotStop } from '../../../core/ledger/stop-order.ts';
import { flag } from '../../../core/outbox/attention.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { currentAttempts, tendersOf } from '../../../core/payments/attempts.ts';
import { withdrawAuthorityIfInDoubt } from '../../../core/payments/held-payments.ts';
import { type Answer, answerTo, isSending } from '../../../core/shop/queue.ts';
import { reship } from '../../../core/shop/reship.ts';
import { endHolds, liveHolds } from '../../../core/shop/stock-holds.ts';
import { announce } from '../record/answers.ts';
import { handOff } from '../record/handoff.ts';
import { awaitsDifference, awaitsParcel, restockReturned } from '../record/parcels.ts';
import { remember, type Talk } from '../record/state.ts';
import { auditWrite, noteProgress, type Plan, updateWrite, type WriteRow, writesOf } from '../record/writes.ts';
import { carryOut, oweRefund } from './gate.ts';
import { answerToSupply, supplyRequest, takeBack } from './in-shop.ts';
import { writeToolNamed } from './tools/index.ts';

/** What only the workflow can do for a write. */
export type Errand =
  | { step: 'call_out'; write_id: string }
  | { step: 'chase_approval'; approval_id: string; number: number }
  | { step: 'apply_approval'; approval_id: string }
  | { step: 'pay'; write_id: string; remedy_id: string };

/** Takes a confirmed write as far as it can go: approval, parcel, price difference, goods, money. Null once it has ended. */
export async function followThrough(talk: Talk, write: WriteRow): Promise<Errand | Waiting | null> {
  const { id: write_id, plan, progress } = write;
  if (writeToolNamed(write.tool)?.callOut && !progress.called_out) return callOutWhenApproved(talk, write);
  if (progress.asked_shop) {
    const answer = await answerTo(talk, write_id);
    if (answer !== 'confirmed') return withoutShop(talk, write, answer);
    await noteProgress(talk, write, { asked_shop: false });
    await carryOut(talk, write);
  }
  if (write.remedy_id === null) return end(talk, write, 'done');

  const remedy = await getRemedy(talk.trx, write.remedy_id);
  const about = { order: remedy.order_id, amount: { minor: remedy.amount_minor } };
  if (remedy.status === 'released') {
    const news = { ...phrase('write_declined', { order: remedy.order_id }), more: await whyRefused(talk, remedy.id) };
    return decline(talk, write, remedy.owed ? null : news);
  }
  if (remedy.authorised_at === null) {
    const due = await approvalOf(talk, remedy);
    return 'step' in due ? due : wait(talk, write, due, phrase('write_awaits_approval', about));
  }
  if (awaitsParcel(write)) {
    const waiting = { waiting_for: 'delivery' as const, alarm: await chaseParcel(talk, write) };
    return wait(talk, write, waiting, phrase('write_awaits_delivery', about));
  }
  if (progress.arrived) await restockReturned(talk, write, remedy);
  if (plan.supplies && remedy.kind === 'exchange') {
    if (await dropIfMadeGood(talk, write, remedy)) return followThrough(talk, write);
    if (await isTooLateToChange(talk, write, remedy)) {
      await releaseRemedy(talk, remedy);
      return decline(talk, write, phrase('write_too_late', { order: remedy.order_id }));
    }
    if (await askAgainIfRefunded(talk, write, remedy)) return followThrough(talk, write);
    if (awaitsDifference(write)) return awaitDifference(talk, write, remedy, plan.supplies.difference_minor);
    const answer = await answerToSupply(talk, write, remedy, await holdsOf(talk, write));
    if (answer !== 'confirmed') return withoutShop(talk, write, answer);
    return (await supply(talk, write, remedy, plan.supplies)) ? followThrough(talk, write) : end(talk, write, 'done');
  }
  if (!progress.payment_started) return { step: 'pay', write_id, remedy_id: remedy.id };
  if (remedy.status !== 'settled') return wait(talk, write, { waiting_for: 'settlement' });

  const tenders = tendersOf(remedy, await currentAttempts(talk.trx, { remedy_id: remedy.id }));
  const paid = phrase('write_refunded', { tenders: tenders.map(tenderPhrase), order: remedy.order_id });
  announce(talk, tenders.length > 0 ? paid : phrase('return_accepted_unpaid', {}));
  const refunded_minor = [remedy, ...tenders].map(({ amount_minor }) => amount_minor);
  if (tenders.length > 0) remember(talk, { actions: ['refund'], refunded_minor });
  return end(talk, write, 'done');
}

/** A label costs money and asks the customer to send their goods, so it waits for the remedies for those goods. */
async function callOutWhenApproved(talk: Talk, write: WriteRow): Promise<Errand | Waiting | null> {
  const skus = write.plan.claim?.lines.map(({ sku }) => sku) ?? [];
  const remedies: RemedyRow[] = [];
  for (const { remedy_id, order_id, plan, status, confirmed_turn } of await writesOf(talk)) {
    const counts = status === 'underway' || status === 'done' || confirmed_turn === write.confirmed_turn;
    const same_goods = order_id === write.order_id && plan.claim?.lines.some(({ sku }) => skus.includes(sku));
    if (remedy_id !== null && counts && same_goods) remedies.push(await getRemedy(talk.trx, remedy_id));
  }
  const standing = remedies.filter(({ status }) => status !== 'released');
  if (standing.some(({ authorised_at }) => authorised_at === null))
    return wait(talk, write, { waiting_for: 'approval' });
  if (remedies.length > 0 && standing.length === 0) return end(talk, write, 'declined');
  if (talk.case.opened_by_agent && !standing.some(({ approval_id }) => approval_id !== null))
    await noteProgress(talk, write, { unvouched: true });
  return { step: 'call_out', write_id: write.id };
}

async function end(talk: Talk, write: WriteRow, status: 'done' | 'declined'): Promise<null> {
  await updateWrite(talk, write, { status, waiting_for: null });
  return null;
}

/** Ends a write whose remedy is released. A price difference was taken by a person, so a person gives it back. */
async function decline(talk: Talk, write: WriteRow, news: Phrase | null): Promise<null> {
  await endHolds(talk, await holdsOf(talk, write), 'released');
  if (news) announce(talk, news);
  await end(talk, write, 'declined');
  if (!write.progress.difference_paid) return null;
  const paid = formatMoney(write.plan.supplies?.difference_minor ?? 0, talk.tenant.policy.currency);
  const line = `Give back the ${paid} that the customer paid on top, because the other goods are not sent.`;
  await handOff(talk, { reason: 'cannot_help', lines: [line] });
  return null;
}

/** A connected system has said no, or nothing yet. The customer hears of the wait only if the first call fails. */
async function withoutShop(talk: Talk, write: WriteRow, answer: Answer | undefined): Promise<Waiting | null> {
  if (answer === 'pending') {
    const waiting = { waiting_for: 'shop' as const };
    const news = phrase('write_awaits_shop', { order: write.order_id ?? '' });
    return (await isSending(talk)) ? waiting : wait(talk, write, waiting, news);
  }
  await takeBack(talk, write, await holdsOf(talk, write));
  return end(talk, write, 'declined');
}

/** The customer hears of each wait once, as it begins. */
async function wait(talk: Talk, write: WriteRow, waiting: Waiting, news?: Phrase): Promise<Waiting> {
  if (write.waiting_for === waiting.waiting_for) return waiting;
  await updateWrite(talk, write, { waiting_for: waiting.waiting_for });
  if (news) announce(talk, news);
  return waiting;
}

const holdsOf = async ({ trx, case: { id } }: Talk, { progress }: WriteRow) =>
  (await liveHolds(trx, id)).filter((hold) => progress.hold_ids?.includes(hold.id));

async function approvalOf(talk: Talk, remedy: RemedyRow): Promise<Errand | Waiting> {
  const approval = (await approvalsOfCase(talk.trx, talk.case.id)).findLast(({ remedy_id }) => remedy_id === remedy.id);
  if (!approval) throw new Error(`Remedy ${remedy.id} has neither authority nor an approval`);
  const { id: approval_id, chases: number } = approval;
  if (approval.status !== 'pending') return { step: 'apply_approval', approval_id };

  const waiting = waitForApproval(talk, approval);
  return waiting.alarm.at_ms <= talk.now.getTime() ? { step: 'chase_approval', approval_id, number } : waiting;
}

/** A parcel that does not come is put before staff again and again. Only a person ends the wait. */
async function chaseParcel(talk: Talk, write: WriteRow): Promise<Alarm> {
  const { conversations, overdue } = talk.tenant.policy;
  const first_ms = write.proposed_at.getTime() + durationMs(conversations.parcel_overdue_after);
  const every_ms = durationMs(overdue.repeat_every);
  const number = Math.max(0, Math.floor((talk.now.getTime() - first_ms) / every_ms) + 1);
  if (number > (write.progress.parcel_chases ?? 0)) {
    await noteProgress(talk, write, { parcel_chases: number });
    await flag(talk, 'overdue', { again: true });
  }
  return { at_ms: first_ms + number * every_ms, number, summary: 'Tell staff that the parcel is overdue' };
}

/** An owed exchange that was rejected has been made good otherwise, so it ends as a return that pays nothing. */
async function dropIfMadeGood(talk: Talk, write: WriteRow, remedy: RemedyRow): Promise<boolean> {
  if (remedy.approval_id === null || (await getApproval(talk.trx, remedy.approval_id)).status !== 'rejected')
    return false;
  await endHolds(talk, await holdsOf(talk, write), 'released');
  await updateRemedy(talk.trx, remedy, { kind: 'refund' });
  return true;
}

/** The order may have gone while the change waited. One that shipped after a connected system took the change has it. */
async function isTooLateToChange(talk: Talk, write: WriteRow, { order_id }: RemedyRow): Promise<boolean> {
  if (!write.plan.only_unshipped) return false;
  const why = await whyNotStop(talk, (await lockLedger(talk.trx, talk.tenant.id, order_id)).order);
  if (why === null) return false;
  const answer = await answerTo(talk, supplyRequest(write));
  return why === 'cancelled' ? answer !== 'pending' : !answer;
}

/** Goods that a connected system has already been asked for cannot be stopped. */
async function askAgainIfRefunded(talk: Talk, write: WriteRow, remedy: RemedyRow): Promise<boolean> {
  const { trx, tenant } = talk;
  if ((await answerTo(talk, supplyRequest(write))) || !(await withdrawAuthorityIfInDoubt(trx, remedy))) return false;
  const { order } = await lockLedger(trx, tenant.id, remedy.order_id);
  await requestApproval(talk, {
    subject: 'remedy',
    reasons: [],
    remedy: await updateRemedy(trx, remedy, { owed: remedy.owed || Boolean(write.progress.difference_paid) }),
    brief: { items: namedLines(order, remedy.claim) },
  });
  return true;
}

/** We cannot charge a customer, so a person does, and the goods stay held until then. */
async function awaitDifference(talk: Talk, write: WriteRow, { order_id }: RemedyRow, minor: number): Promise<Waiting> {
  const about = { order: order_id, amount: { minor } };
  if (write.waiting_for !== 'collection')
    await tellStaff(talk, phrase('collect_difference', about), { role: 'specialist' });
  return wait(talk, write, { waiting_for: 'collection' }, phrase('write_awaits_collection', about));
}

/** Returns whether a price difference is now owed to the customer. */
async function supply(talk: Talk, write: WriteRow, remedy: RemedyRow, supplies: NonNullable<Plan['supplies']>) {
  const { trx, tenant } = talk;
  const { goods, difference_minor } = supplies;
  const { difference_paid } = write.progress;
  const { order } = await lockLedger(trx, tenant.id, remedy.order_id);
  const payment = difference_paid && { ...difference_paid, amount_minor: difference_minor };
  const holds = await holdsOf(talk, write);
  await reship(talk, remedy, { goods, holds, payment });
  await auditWrite(talk, write, 'supplied');
  announce(talk, phrase('write_supplied', { goods: everyItem(goods), order: order.id }));
  remember(talk, { actions: ['replacement'] });
  if (write.plan.only_unshipped) {
    await noteProgress(talk, write, { sent_from: holds.map(({ location_id }) => location_id) });
    const instead = phrase('dispatch_instead', { goods: everyItem(namedLines(order, remedy.claim)), order: order.id });
    await tellStaff(talk, instead, { role: 'floor', location_id: order.location_id });
  }
  if (difference_minor >= 0) return false;

  const ledger = await lockLedger(trx, tenant.id, order.id);
  const priced = claimMoney(ledger, -difference_minor, tenant.policy);
  if ('problem' in priced) {
    // An approver lowered the exchange, and another case has since taken the money that this freed.
    await flag(talk, 'payment_failed');
    return false;
  }
  await oweRefund(talk, write, await reserveRemedy(talk, ledger, { kind: 'refund', claim: priced.claim, owed: true }));
  return true;
}
