import type { Alarm, Look } from '../../../../policy/case-protocol.ts';
import { type Cause, inWords } from '../../../../policy/late-orders/stages.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { tenderPhrase } from '../../../../policy/messages/tenders.ts';
import { type ApprovalRow, approvalsOfCase } from '../../../core/approvals/rows.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { remediesOfCase, type RemedyRow } from '../../../core/ledger/remedies.ts';
import { concludeCase } from '../../../core/outbox/conclude.ts';
import { tellCustomer, tellStaff } from '../../../core/outbox/queue.ts';
import { type MessageRow, messagesOfCase } from '../../../core/outbox/rows.ts';
import { currentAttempts, tendersOf } from '../../../core/payments/attempts.ts';
import { awaitsAnswer } from '../../../core/shop/queue.ts';
import { chaseAlarm } from '../../../core/steps/approvals.ts';
import { storedResult } from '../../../core/steps/step.ts';
import { assessOrder } from '../record/assess.ts';
import { keepDelay } from '../record/decision.ts';
import { weighGoodwill } from '../record/goodwill.ts';
import { note, ORDER_TOPIC, stateOf } from '../record/state.ts';
import { noticeStep, retireStaleNotice } from './notices.ts';

export type Due =
  | { task: 'apply_decision'; approval_id: string }
  | { task: 'chase_approver'; approval_id: string; number: number }
  | { task: 'tell_customer'; stage: Cause }
  | { task: 'pay'; remedy_id: string }
  | { task: 'none' };

/**
 * Brings the case up to date with its order, and names the most pressing thing that the workflow must do, or what it
 * waits for. `paying` lists the remedies that this run has already sent on their way.
 */
export async function review(scope: CaseScope, paying: string[]): Promise<Look<Due>> {
  const { trx, now, case: aCase } = scope;
  const decided = await firstUnapplied(scope);
  if (decided) return { result: { task: 'apply_decision', approval_id: decided.id } };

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
  const unpaid = unsettled.find(({ id }) => !paying.includes(id));
  if (unpaid) return { result: { task: 'pay', remedy_id: unpaid.id } };

  const stage = await untoldStage(scope, messages);
  if (stage) return { result: { task: 'tell_customer', stage } };

  const chases = (await approvalsOfCase(trx, aCase.id))
    .filter(({ status }) => status === 'pending')
    .map((approval) => ({ approval_id: approval.id, alarm: chaseAlarm(scope, approval) }));
  const chase = chases.find(({ alarm }) => alarm.at_ms <= now.getTime());
  if (chase) return { result: { task: 'chase_approver', approval_id: chase.approval_id, number: chase.alarm.number } };

  const [alarm] = [...chases.map((each) => each.alarm), ...silenceAlarm(scope)].toSorted((a, b) => a.at_ms - b.at_ms);
  if (chases.length > 0) return { waiting_for: 'approval', alarm };
  if (unsettled.length > 0) return { waiting_for: 'settlement', alarm };
  if (await awaitsAnswer(scope)) return { waiting_for: 'shop', alarm };
  if (alarm) return { waiting_for: 'delivery', alarm };

  // In this transaction, or an event could slip in between finding nothing to do and the outcome.
  await conclude(scope, remedies);
  return { result: { task: 'none' } };
}

async function firstUnapplied(scope: CaseScope): Promise<ApprovalRow | undefined> {
  for (const approval of await approvalsOfCase(scope.trx, scope.case.id)) {
    const ended = ['approved', 'rejected', 'expired'].includes(approval.status);
    if (ended && !(await storedResult(scope, `apply ${approval.id}`))) return approval;
  }
  return undefined;
}

function silenceAlarm(scope: CaseScope): Alarm[] {
  const { recheck_at, at_risk } = stateOf(scope);
  const summary = at_risk ? 'Weigh the delay again' : 'The order is at risk if nothing is heard';
  return recheck_at === null ? [] : [{ at_ms: Date.parse(recheck_at), summary, number: 0 }];
}

async function alertFloor(scope: CaseScope): Promise<void> {
  const { at_risk, stage, reported_stages, order_status, promised_by } = stateOf(scope);
  if (!at_risk || !stage || !promised_by || order_status === 'cancelled' || reported_stages.includes(stage)) return;
  note(scope, { reported_stages: [...reported_stages, stage] });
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
    const tenders = tendersOf(remedy, await currentAttempts(scope.trx, { remedy_id: remedy.id })).map(tenderPhrase);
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
  note(scope, { ran_its_course: true });
  await concludeCase(scope, outcome, apologise ? phrase('late_delivered', {}) : null);
}
