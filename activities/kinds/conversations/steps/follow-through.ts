import type { Waiting } from '../../../../policy/case-protocol.ts';
import { namedLines } from '../../../../policy/conversations/wording.ts';
import { claimDifference } from '../../../../policy/ledger/claims.ts';
import { everyItem } from '../../../../policy/messages/goods.ts';
import { type Phrase, phrase } from '../../../../policy/messages/render.ts';
import { tenderPhrase } from '../../../../policy/messages/tenders.ts';
import { formatMoney } from '../../../../policy/money.ts';
import { sortOut } from '../../../../policy/returns/arrival.ts';
import { waitForApproval } from '../../../core/approvals/chase.ts';
import { whyRefused } from '../../../core/approvals/explain.ts';
import { requestApproval } from '../../../core/approvals/requests.ts';
import { type ApprovalRow, getApproval } from '../../../core/cases/approval-rows.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { getRemedy, releaseRemedy, reserveRemedy, updateRemedy } from '../../../core/ledger/remedies.ts';
import { whyNotStop } from '../../../core/ledger/stop-order.ts';
import { flag } from '../../../core/outbox/attention.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { readTenders } from '../../../core/payments/attempts.ts';
import { withdrawAuthorityIfInDoubt } from '../../../core/payments/held-payments.ts';
import { type Answer, answerTo, isSending } from '../../../core/shop/queue.ts';
import { reship } from '../../../core/shop/reship.ts';
import { endHolds, liveHolds } from '../../../core/shop/stock-holds.ts';
import { announce } from '../record/answers.ts';
import { handOff } from '../record/handoff.ts';
import { awaitsDifference } from '../record/parcels.ts';
import {
  followingReturn,
  isReturn,
  latestApprovalOf,
  openReturnFor,
  opensReturn,
  reportOnReturn,
  type WakeReturn,
} from '../record/returns.ts';
import { type ConversationScope, remember } from '../record/state.ts';
import { auditWrite, noteProgress, type Plan, updateWrite, type WriteRow, writesOf } from '../record/writes.ts';
import { carryOut, oweRefund } from './gate.ts';
import { answerToSupply, supplyRequest, takeBack } from './in-shop.ts';
import { writeToolNamed } from './tools/index.ts';

/** What only the workflow can do for a write. */
export type WorkflowAction =
  | WakeReturn
  | { step: 'call_out'; write_id: string }
  | { step: 'chase_approval'; approval_id: string; number: number }
  | { step: 'apply_approval'; approval_id: string }
  | { step: 'pay'; write_id: string; remedy_id: string };

/** Takes a confirmed write as far as it can go: to its return, or through approval, price difference, goods and money. Null once it has ended. */
export async function followThrough(
  scope: ConversationScope,
  write: WriteRow,
): Promise<WorkflowAction | Waiting | null> {
  const { id: write_id, plan, progress } = write;
  if (progress.return_case_id) return reportOnReturn(scope, write, progress.return_case_id);
  if (writeToolNamed(write.tool)?.callOut && !progress.called_out) return callOutWhenApproved(scope, write);
  if (progress.asked_shop) {
    const answer = await answerTo(scope, write_id);
    if (answer !== 'confirmed') return withoutShop(scope, write, answer);
    await noteProgress(scope, write, { asked_shop: false });
    await carryOut(scope, write);
  }
  if (write.remedy_id === null) return end(scope, write, 'done');

  const remedy = await getRemedy(scope.trx, write.remedy_id);
  const about = { order: remedy.order_id, amount: { minor: remedy.amount_minor } };
  if (remedy.status === 'released') {
    const news = { ...phrase('write_declined', { order: remedy.order_id }), more: await whyRefused(scope, remedy.id) };
    return decline(scope, write, remedy.owed ? null : news);
  }
  const approval = remedy.authorised_at === null ? await latestApprovalOf(scope, remedy) : undefined;
  if (approval) {
    const due = dueFor(scope, approval);
    return 'step' in due ? due : wait(scope, write, due, phrase('write_awaits_approval', about));
  }
  if (opensReturn(write, remedy)) return reportOnReturn(scope, write, await openReturnFor(scope, write, remedy));
  if (remedy.authorised_at === null) throw new Error(`Remedy ${remedy.id} has neither authority nor an approval`);
  if (plan.supplies && remedy.kind === 'exchange') {
    if (await dropIfMadeGood(scope, write, remedy)) return followThrough(scope, write);
    if (await isTooLateToChange(scope, write, remedy)) {
      await releaseRemedy(scope, remedy);
      return decline(scope, write, phrase('write_too_late', { order: remedy.order_id }));
    }
    // A recall may have ended the holds.
    if (
      (await holdsOf(scope, write)).length < (progress.hold_ids?.length ?? 0) &&
      !(await answerTo(scope, supplyRequest(write)))
    ) {
      await releaseRemedy(scope, remedy);
      return decline(scope, write, phrase('write_refused_by_shop', { order: remedy.order_id }));
    }
    if (await askAgainIfRefunded(scope, write, remedy)) return followThrough(scope, write);
    if (awaitsDifference(write)) return awaitDifference(scope, write, remedy, plan.supplies.difference_minor);
    const answer = await answerToSupply(scope, write, remedy, await holdsOf(scope, write));
    if (answer !== 'confirmed') return withoutShop(scope, write, answer);
    return (await supply(scope, write, remedy, plan.supplies))
      ? followThrough(scope, write)
      : end(scope, write, 'done');
  }
  if (!progress.payment_started) return { step: 'pay', write_id, remedy_id: remedy.id };
  if (remedy.status !== 'settled') return wait(scope, write, { waiting_for: 'settlement' });

  const tenders = await readTenders(scope.trx, remedy);
  const paid = phrase('write_refunded', { tenders: tenders.map(tenderPhrase), order: remedy.order_id });
  announce(scope, tenders.length > 0 ? paid : phrase('return_accepted_unpaid', {}));
  const refunded_minor = [remedy, ...tenders].map(({ amount_minor }) => amount_minor);
  if (tenders.length > 0) remember(scope, { actions: ['refund'], refunded_minor });
  return end(scope, write, 'done');
}

/** A label costs money and asks the customer to send their goods, so it waits for the remedies for those goods. */
async function callOutWhenApproved(
  scope: ConversationScope,
  write: WriteRow,
): Promise<WorkflowAction | Waiting | null> {
  const skus = write.plan.claim?.lines.map(({ sku }) => sku) ?? [];
  const remedies: RemedyRow[] = [];
  const writes = await writesOf(scope);
  // A return gives the customer its own label.
  const returns = writes.filter(
    ({ tool, plan, order_id, status }) =>
      isReturn(tool, plan) &&
      order_id === write.order_id &&
      (status === 'underway' || status === 'done') &&
      !plan.terms?.keep_item &&
      (plan.awaits_parcel || tool !== 'exception'),
  );
  if (
    sortOut(
      write.plan.claim?.lines ?? [],
      returns.flatMap(({ plan }) => plan.claim?.lines ?? []),
    ).over.length === 0
  ) {
    const undecided = returns.find(
      ({ status, waiting_for }) => status === 'underway' && ['approval', 'photos', null].includes(waiting_for),
    );
    return undecided
      ? followingReturn(scope, undecided.waiting_for === 'photos' ? 'photos' : 'approval')
      : end(scope, write, 'done');
  }
  for (const { remedy_id, order_id, plan, status, confirmed_turn } of writes) {
    const counts = status === 'underway' || status === 'done' || confirmed_turn === write.confirmed_turn;
    const same_goods = order_id === write.order_id && plan.claim?.lines.some(({ sku }) => skus.includes(sku));
    if (remedy_id !== null && counts && same_goods) remedies.push(await getRemedy(scope.trx, remedy_id));
  }
  const standing = remedies.filter(({ status }) => status !== 'released');
  if (standing.some(({ authorised_at }) => authorised_at === null))
    return wait(scope, write, { waiting_for: 'approval' });
  if (remedies.length > 0 && standing.length === 0) return end(scope, write, 'declined');
  if (scope.case.opened_by_agent && !standing.some(({ approval_id }) => approval_id !== null))
    await noteProgress(scope, write, { unvouched: true });
  return { step: 'call_out', write_id: write.id };
}

async function end(scope: ConversationScope, write: WriteRow, status: 'done' | 'declined'): Promise<null> {
  await updateWrite(scope, write, { status, waiting_for: null });
  return null;
}

/** Ends a write whose remedy is released. A price difference was taken by a person, so a person gives it back. */
async function decline(scope: ConversationScope, write: WriteRow, news: Phrase | null): Promise<null> {
  await endHolds(scope, await holdsOf(scope, write), 'released');
  if (news) announce(scope, news);
  await end(scope, write, 'declined');
  if (!write.progress.difference_paid) return null;
  const paid = formatMoney(write.plan.supplies?.difference_minor ?? 0, scope.tenant.policy.currency);
  const line = `Give back the ${paid} that the customer paid on top, because the other goods are not sent.`;
  await handOff(scope, { reason: 'cannot_help', lines: [line] });
  return null;
}

/** A connected system has said no, or nothing yet. The customer hears of the wait only if the first call fails. */
async function withoutShop(
  scope: ConversationScope,
  write: WriteRow,
  answer: Answer | undefined,
): Promise<Waiting | null> {
  if (answer === 'pending') {
    const waiting = { waiting_for: 'shop' as const };
    const news = phrase('write_awaits_shop', { order: write.order_id ?? '' });
    return (await isSending(scope)) ? waiting : wait(scope, write, waiting, news);
  }
  await takeBack(scope, write, await holdsOf(scope, write));
  return end(scope, write, 'declined');
}

/** The customer hears of each wait once, as it begins. */
async function wait(scope: ConversationScope, write: WriteRow, waiting: Waiting, news?: Phrase): Promise<Waiting> {
  if (write.waiting_for === waiting.waiting_for) return waiting;
  await updateWrite(scope, write, { waiting_for: waiting.waiting_for });
  if (news) announce(scope, news);
  return waiting;
}

const holdsOf = async ({ trx, case: { id } }: ConversationScope, { progress }: WriteRow) =>
  (await liveHolds(trx, id)).filter((hold) => progress.hold_ids?.includes(hold.id));

function dueFor(scope: ConversationScope, approval: ApprovalRow): WorkflowAction | Waiting {
  const { id: approval_id, chases: number } = approval;
  if (approval.status !== 'pending') return { step: 'apply_approval', approval_id };

  const waiting = waitForApproval(scope, approval);
  return waiting.alarm.at_ms <= scope.now.getTime() ? { step: 'chase_approval', approval_id, number } : waiting;
}

/** An owed exchange that was rejected has been made good otherwise, so it ends as a return that pays nothing. */
async function dropIfMadeGood(scope: ConversationScope, write: WriteRow, remedy: RemedyRow): Promise<boolean> {
  if (remedy.approval_id === null || (await getApproval(scope.trx, remedy.approval_id)).status !== 'rejected')
    return false;
  await endHolds(scope, await holdsOf(scope, write), 'released');
  await updateRemedy(scope.trx, remedy, { kind: 'refund' });
  return true;
}

/** The order may have gone while the change waited. One that shipped after a connected system took the change has it. */
async function isTooLateToChange(scope: ConversationScope, write: WriteRow, { order_id }: RemedyRow): Promise<boolean> {
  if (!write.plan.only_unshipped) return false;
  const why = await whyNotStop(scope, (await lockLedger(scope.trx, scope.tenant.id, order_id)).order);
  if (why === null) return false;
  const answer = await answerTo(scope, supplyRequest(write));
  return why === 'cancelled' ? answer !== 'pending' : !answer;
}

/** Goods that a connected system has already been asked for cannot be stopped. */
async function askAgainIfRefunded(scope: ConversationScope, write: WriteRow, remedy: RemedyRow): Promise<boolean> {
  const { trx, tenant } = scope;
  if ((await answerTo(scope, supplyRequest(write))) || !(await withdrawAuthorityIfInDoubt(trx, remedy))) return false;
  const { order } = await lockLedger(trx, tenant.id, remedy.order_id);
  await requestApproval(scope, {
    subject: 'remedy',
    reasons: [],
    remedy: await updateRemedy(trx, remedy, { owed: remedy.owed || Boolean(write.progress.difference_paid) }),
    brief: { items: namedLines(order, remedy.claim) },
  });
  return true;
}

/** We cannot charge a customer, so a person does, and the goods stay held until then. */
async function awaitDifference(
  scope: ConversationScope,
  write: WriteRow,
  { order_id }: RemedyRow,
  minor: number,
): Promise<Waiting> {
  const about = { order: order_id, amount: { minor } };
  if (write.waiting_for !== 'collection')
    await tellStaff(scope, phrase('collect_difference', about), { role: 'specialist' });
  return wait(scope, write, { waiting_for: 'collection' }, phrase('write_awaits_collection', about));
}

/** Returns whether a price difference is now owed to the customer. */
async function supply(
  scope: ConversationScope,
  write: WriteRow,
  remedy: RemedyRow,
  supplies: NonNullable<Plan['supplies']>,
) {
  const { trx, tenant } = scope;
  const { goods, difference_minor } = supplies;
  const { difference_paid } = write.progress;
  const { order } = await lockLedger(trx, tenant.id, remedy.order_id);
  const payment = difference_paid && { ...difference_paid, amount_minor: difference_minor };
  const holds = await holdsOf(scope, write);
  await reship(scope, remedy, { goods, holds, payment });
  await auditWrite(scope, write, 'supplied');
  announce(scope, phrase('write_supplied', { goods: everyItem(goods), order: order.id }));
  remember(scope, { actions: ['replacement'] });
  if (write.plan.only_unshipped) {
    await noteProgress(scope, write, { sent_from: holds.map(({ location_id }) => location_id) });
    const instead = phrase('dispatch_instead', { goods: everyItem(namedLines(order, remedy.claim)), order: order.id });
    await tellStaff(scope, instead, { role: 'floor', location_id: order.location_id });
  }
  if (difference_minor >= 0) return false;

  const ledger = await lockLedger(trx, tenant.id, order.id);
  const priced = claimDifference(ledger, -difference_minor, remedy.claim, tenant.policy);
  if ('problem' in priced) {
    // An approver lowered the exchange, and another case has since taken the money that this freed.
    await flag(scope, 'payment_failed');
    return false;
  }
  await oweRefund(
    scope,
    write,
    await reserveRemedy(scope, ledger, { kind: 'refund', claim: priced.claim, owed: true }),
  );
  return true;
}
