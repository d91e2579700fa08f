import { type Alarm, type PollResult, soonest, type Waiting } from '../../../../policy/case-protocol.ts';
import { type Cause, inWords } from '../../../../policy/late-orders/stages.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { tenderPhrase } from '../../../../policy/messages/tenders.ts';
import type { MessageRow } from '../../../connectors/capabilities/message.ts';
import { applyApproval, applying } from '../../../core/approvals/apply.ts';
import { approvalWaits, chaseDue } from '../../../core/approvals/chase.ts';
import { approvalsOfCase } from '../../../core/cases/approval-rows.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { remediesOfCase } from '../../../core/ledger/remedies.ts';
import { concludeCase } from '../../../core/outbox/conclude.ts';
import { tellCustomer, tellStaff } from '../../../core/outbox/queue.ts';
import { messagesOfCase } from '../../../core/outbox/rows.ts';
import { readTenders } from '../../../core/payments/attempts.ts';
import { awaitsAnswer } from '../../../core/shop/queue.ts';
import { storedResult, storeResult } from '../../../core/steps/step.ts';
import { assessOrder } from '../record/assess.ts';
import { keepDelay } from '../record/decision.ts';
import { weighGoodwill } from '../record/goodwill.ts';
import { ORDER_TOPIC, stateOf, updateState } from '../record/state.ts';
import { noticeStep, retireStaleNotice } from './notices.ts';

/** A remedy that has been approved, and that this run has yet to send on its way. */
export interface ToPay {
  to_pay: string;
}

/** Brings the case up to date with its approvals and its order. `paying` lists the remedies that this run has sent on their way. */
async function catchUp(scope: CaseScope, paying: string[]) {
  const { trx, now, case: aCase } = scope;
  await chaseDue(scope);
  for (const { id, status } of await approvalsOfCase(trx, aCase.id)) {
    const ended = status === 'approved' || status === 'rejected' || status === 'expired';
    if (ended && !(await storedResult(scope, applying(id))))
      await storeResult(scope, applying(id), await applyApproval(scope, id));
  }
  const { recheck_at } = stateOf(scope);
  if (recheck_at !== null && new Date(recheck_at) <= now) await assessOrder(scope);
  await weighGoodwill(scope);
  await keepDelay(scope);
  await alertFloor(scope);

  const messages = await messagesOfCase(trx, aCase.id);
  const remedies = await remediesOfCase(trx, aCase.id);
  await retireStaleNotice(scope, messages);
  await announcePayments(scope, remedies, messages);
  const unsettled = remedies.filter(
    ({ authorised_at, status }) => authorised_at && status !== 'settled' && status !== 'released',
  );
  return {
    messages,
    remedies,
    settling: unsettled.length > 0,
    to_pay: unsettled.find(({ id }) => !paying.includes(id))?.id,
  };
}

/** Null if there is nothing to wait for. */
async function waitOf(scope: CaseScope, settling: boolean): Promise<Waiting | null> {
  const [approval] = await approvalWaits(scope);
  const alarm = soonest(approval?.wait.alarm, silenceAlarm(scope));
  if (approval) return { ...approval.wait, alarm };
  if (settling) return { waiting_for: 'settlement', alarm };
  if (await awaitsAnswer(scope)) return { waiting_for: 'shop', alarm };
  return alarm ? { waiting_for: 'delivery', alarm } : null;
}

/** Finds a cause of delay that the customer has not been told. It is null once the order has arrived or been stopped. */
export async function checkDelay(
  scope: CaseScope,
  paying: string[],
): Promise<PollResult<ToPay | { delay: Cause | null }>> {
  if (stateOf(scope).order_status !== 'underway') return { result: { delay: null } };
  const { messages, settling, to_pay } = await catchUp(scope, paying);
  if (to_pay) return { result: { to_pay } };
  const delay = await untoldStage(scope, messages);
  return (delay === null && (await waitOf(scope, settling))) || { result: { delay } };
}

/** Concludes the case once nothing is left to decide or to settle, unless the order turns out to be late again. */
export async function checkMoney(
  scope: CaseScope,
  paying: string[],
): Promise<PollResult<ToPay | { concluded: boolean }>> {
  const { messages, remedies, settling, to_pay } = await catchUp(scope, paying);
  if (to_pay) return { result: { to_pay } };
  if (await untoldStage(scope, messages)) return { result: { concluded: false } };
  const waiting = await waitOf(scope, settling);
  if (waiting) return waiting;
  // In this transaction, or an event could slip in between finding nothing to do and the outcome.
  await conclude(scope, remedies);
  return { result: { concluded: true } };
}

function silenceAlarm(scope: CaseScope): Alarm | undefined {
  const { recheck_at, at_risk } = stateOf(scope);
  const summary = at_risk ? 'Weigh the delay again' : 'The order is at risk if nothing is heard';
  return recheck_at === null ? undefined : { at_ms: Date.parse(recheck_at), summary, number: 0 };
}

async function alertFloor(scope: CaseScope): Promise<void> {
  const { at_risk, stage, reported_stages, order_status, promised_by } = stateOf(scope);
  if (!at_risk || !stage || !promised_by || order_status === 'cancelled' || reported_stages.includes(stage)) return;
  updateState(scope, { reported_stages: [...reported_stages, stage] });
  const order_id = scope.case.order_id ?? '';
  const news = phrase('floor_order_late', { order_id, stage, why: inWords(stage), promised_by: { time: promised_by } });
  await tellStaff(scope, news, { role: 'floor' });
}

/** A customer who has been given a cause gains nothing from hearing that we have lost sight of it. */
async function untoldStage(scope: CaseScope, messages: MessageRow[]): Promise<Cause | null> {
  const { at_risk, stage, order_status } = stateOf(scope);
  if (!at_risk || stage === null || order_status !== 'underway') return null;
  if (stage === 'UNKNOWN' && messages.some(({ topic }) => topic === ORDER_TOPIC)) return null;
  return (await storedResult(scope, noticeStep(stage))) ? null : stage;
}

/** The customer hears of goodwill only once it is theirs, so a rejection leaves no promise to take back. */
async function announcePayments(scope: CaseScope, remedies: RemedyRow[], messages: MessageRow[]): Promise<void> {
  const first_refund = remedies.find(({ kind }) => kind !== 'goodwill');
  for (const remedy of remedies.filter(({ status }) => status === 'settled')) {
    const { kind, amount_minor } = remedy;
    if (kind === 'goodwill' && amount_minor === 0) continue;
    const of_refund = amount_minor > 0 ? 'order_stop_refunded' : 'order_stop_made_good';
    const template = kind === 'goodwill' ? 'late_goodwill_paid' : of_refund;
    // The first refund shares its topic with what the payment says along the way.
    const topic = remedy === first_refund ? 'status' : remedy.id;
    if (messages.some((message) => message.template === template && message.topic === topic)) continue;
    const tenders = (await readTenders(scope.trx, remedy)).map(tenderPhrase);
    await tellCustomer(scope, phrase(template, { tenders }), { topic, urgent: true });
  }
}

/** Where a credit was refused, lowered to nothing or left to expire, the last word is an apology that names no money. */
async function conclude(scope: CaseScope, remedies: RemedyRow[]): Promise<void> {
  const { order_status, at_risk } = stateOf(scope);
  const outcome = order_status === 'cancelled' ? 'cancelled' : at_risk ? 'delivered_late' : 'on_time';
  const credits = remedies.filter(({ kind }) => kind === 'goodwill');
  const declined =
    credits.length > 0 && credits.every(({ status, amount_minor }) => status === 'released' || amount_minor === 0);
  const apologise =
    outcome === 'delivered_late' &&
    declined &&
    !(await messagesOfCase(scope.trx, scope.case.id)).some(({ template }) => template === 'late_delivered');
  updateState(scope, { ran_its_course: true });
  await concludeCase(scope, outcome, apologise ? phrase('late_delivered', {}) : null);
}
