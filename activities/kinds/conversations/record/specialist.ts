import { whyOverLimit } from '../../../../policy/approvals/who-decides.ts';
import type { Staff } from '../../../../policy/contracts/staff.ts';
import type { SpecialistAction } from '../../../../policy/conversations/contracts.ts';
import { readRating } from '../../../../policy/conversations/digits.ts';
import { namedLines, plannedTenderPhrase } from '../../../../policy/conversations/wording.ts';
import { lowered } from '../../../../policy/ledger/claims.ts';
import { plannedTenders } from '../../../../policy/ledger/tenders.ts';
import { everyItem } from '../../../../policy/messages/goods.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { formatMoney } from '../../../../policy/money.ts';
import { conflict, forbidden, refuseField, refuseFields } from '../../../../policy/refusal.ts';
import { requestApproval } from '../../../core/approvals/requests.ts';
import { updatePendingApproval } from '../../../core/cases/approval-rows.ts';
import { audit } from '../../../core/cases/scope.ts';
import { lockLedger, readLedger } from '../../../core/ledger/accounts.ts';
import { priceItems } from '../../../core/ledger/pricing.ts';
import { getRemedy, releaseRemedy, reserveRemedy } from '../../../core/ledger/remedies.ts';
import { reopenCase } from '../../../core/outbox/conclude.ts';
import { endTasks } from '../../../core/outbox/tasks.ts';
import { findCustomer } from '../../../core/retail/customers.ts';
import { lockOrder, onlyOrderCalled } from '../../../core/retail/orders.ts';
import { staffActor } from '../../../core/tenants/audit.ts';
import { rowsOf } from '../../../db/database.ts';
import { callOff, waiveParcel } from '../../returns/commands.ts';
import { announce, askRating, noteHandled, sendAnswer } from './answers.ts';
import { handOff } from './handoff.ts';
import { openHeldReturns, tellReturn } from './returns.ts';
import { type ConversationScope, saidSince, stateOf, updateState, withSpecialist } from './state.ts';
import { markVerified, sendCode } from './verification.ts';
import { auditWrite, insertWrite, noteProgress, withdrawProposal, writesOf } from './writes.ts';

type Action<Type> = Extract<SpecialistAction, { type: Type }>;

/** Applies a specialist's action, or refuses it. Returns what to note about it. */
export async function actAsSpecialist(
  scope: ConversationScope,
  staff: Staff,
  action: SpecialistAction,
): Promise<string> {
  if (action.type === 'reopen') return reopen(scope, staff);
  if (scope.case.outcome !== null) throw conflict(`This conversation has already ended as ${scope.case.outcome}`);
  if (action.type === 'decide_return') return decideReturn(scope, staff, action);
  if (action.type === 'hand_back' && !withSpecialist(scope)) throw conflict('The agent already has this conversation');
  await claim(scope, staff, action.type === 'claim' && action.take_over);

  switch (action.type) {
    case 'claim':
      return 'Claimed the conversation';
    case 'reply':
      return reply(scope, action);
    case 'send_code':
      await requireUnverified(scope, action.customer_id);
      await sendCode(scope, action.customer_id);
      scope.memory.wrong_codes = 0;
      announce(scope, phrase('code_sent', {}));
      await sendAnswer(scope, { by_staff: true });
      return 'Sent a code';
    case 'verify':
      await requireUnverified(scope, action.customer_id);
      await markVerified(scope, action.customer_id, 'a specialist');
      return 'Verified the customer';
    case 'exception':
      return makeException(scope, staff, action);
    case 'hand_back':
      await handBack(scope);
      return 'Handed the conversation back to the agent';
    case 'close':
      await withdrawProposal(scope);
      endHandoff(scope);
      noteHandled(scope);
      Object.assign(scope.memory, { over: true, helped: true });
      scope.memory.unsent.text = null;
      askRating(scope);
      if (scope.memory.unsent.asks_rating || scope.memory.unsent.news.length > 0)
        await sendAnswer(scope, { by_staff: true });
      updateState(scope, { draft: null });
      return 'Closed the conversation';
  }
}

async function requireUnverified({ trx, tenant, case: chat }: ConversationScope, customer_id: string): Promise<void> {
  if (chat.customer_id !== null) throw conflict('The customer is already verified');
  if (!(await findCustomer(trx, tenant.id, customer_id))) throw refuseField('customer_id', 'there is no such customer');
}

async function claim(scope: ConversationScope, staff: Staff, take_over: boolean): Promise<void> {
  const { claimed_by, mode } = stateOf(scope);
  if (claimed_by !== null && claimed_by !== staff.id && !take_over)
    throw conflict(`${claimed_by} has claimed this conversation`);
  if (mode === 'agent' && !withSpecialist(scope)) await handOff(scope, { reason: 'taken_over' });

  const { handoff, specialist_wait_seconds } = stateOf(scope);
  const waited =
    handoff && handoff.reason !== 'taken_over' ? scope.now.getTime() - Date.parse(handoff.handed_off_at) : null;
  updateState(scope, {
    claimed_by: staff.id,
    specialist_wait_seconds: specialist_wait_seconds ?? (waited === null ? null : waited / 1000),
  });
}

/** For what turns up after the end, such as a message or a second parcel. The specialist then has it, as in a hand-off. */
async function reopen(scope: ConversationScope, staff: Staff): Promise<string> {
  if (scope.case.outcome === null) throw conflict('This conversation has not ended');
  if (await scope.trx('cases').where({ id: scope.case.id }).whereNotNull('erased_at').first<object | undefined>('id'))
    throw conflict('This conversation has been erased');
  reopenCase(scope);
  const { memory } = scope;
  const since = await saidSince(scope, memory.heard_position);
  const written = since.filter(({ direction, text }) => direction === 'in' && readRating(text) === null);
  const open = await scope.trx('tasks').where({ case_id: scope.case.id, subject: 'customer_wrote', done_at: null });
  const [unanswered] = open.length > 0 ? written.slice(-open.length) : [];
  await handOff(scope, { reason: 'taken_over' });
  updateState(scope, { claimed_by: staff.id });
  memory.over = false;
  memory.heard_position = since.at(-1)?.position ?? memory.heard_position;
  memory.unanswered_from = unanswered?.position ?? null;
  await endTasks(scope, 'customer_wrote', { done_by: staff.id });
  return 'Reopened the conversation';
}

/** The agent takes up what nobody has answered. A customer who was promised a person, and met none, is told so. */
async function handBack(scope: ConversationScope): Promise<void> {
  const { memory } = scope;
  const { unanswered_from } = memory;
  if (unanswered_from) {
    memory.heard_position = unanswered_from - 1;
    memory.briefed_position = Math.min(memory.briefed_position, memory.heard_position);
  } else if (stateOf(scope).handoff?.reason !== 'taken_over' && !memory.staff_answered) {
    announce(scope, phrase('handed_back', {}));
  }
  endHandoff(scope);
}

/** The specialist has answered all that was said so far, so the agent must not after a hand-back. */
async function noteAnswered(scope: ConversationScope): Promise<void> {
  const { memory } = scope;
  memory.heard_position = (await saidSince(scope, memory.heard_position)).at(-1)?.position ?? memory.heard_position;
  memory.unanswered_from = null;
  memory.staff_answered = true;
}

function endHandoff(scope: ConversationScope): void {
  const { handoff } = stateOf(scope);
  const ended_at = scope.now.toISOString();
  updateState(scope, {
    claimed_by: null,
    handoff: handoff && { ...handoff, ended_at: handoff.ended_at ?? ended_at },
  });
  Object.assign(scope.memory, { last_activity_at: ended_at, unanswered_from: null, staff_answered: false });
}

/** A person's words replace the agent's. What code has to say, such as a confirmation question, still follows them. */
async function reply(scope: ConversationScope, { text, draft_id }: Action<'reply'>): Promise<string> {
  const { draft } = stateOf(scope);
  if (draft_id !== undefined && draft_id !== draft?.id) throw conflict('The draft has changed since you read it');
  if (text === undefined && !draft) throw refuseField('text', 'there is no draft to send');
  if (scope.memory.turn && !withSpecialist(scope)) throw conflict('The agent is still drafting an answer');
  if (text !== undefined)
    Object.assign(scope.memory.unsent, { text, apology: false, citations: [], choices: undefined });
  if (withSpecialist(scope)) await noteAnswered(scope);
  scope.memory.helped = true;
  await sendAnswer(scope, { by_staff: true });
  noteHandled(scope);
  return text === undefined ? "Sent the agent's draft" : 'Wrote to the customer';
}

/**
 * The limit covers all that this person has approved or waived on the order, so that it cannot be met in parts.
 * `remedy_id` is the remedy that the amount is for, if it exists already.
 */
async function requireWithinLimit(
  { trx, tenant }: ConversationScope,
  staff: Staff,
  { order_id, amount_minor, remedy_id = '' }: { order_id: string; amount_minor: number; remedy_id?: string },
) {
  const [earlier] = await rowsOf<{ total: number }>(
    trx,
    `select coalesce(sum(coalesce((w.progress ->> 'waived_minor')::bigint, r.amount_minor)), 0) as total
       from remedies r
       left join approvals a on a.id = r.approval_id and a.decided_by = :staff_id
       join cases c on c.id = r.case_id
       left join writes w on w.case_id in (c.id, c.state ->> 'opened_from_id') and w.remedy_id = r.id and w.progress ->> 'waived_by' = :staff_id
      where r.tenant_id = :tenant_id and r.order_id = :order_id and r.status <> 'released' and r.id <> :remedy_id
        and (a.id is not null or w.id is not null)`,
    { tenant_id: tenant.id, order_id, staff_id: staff.id, remedy_id },
  );
  const over_limit = whyOverLimit(staff, amount_minor + (earlier?.total ?? 0), tenant.policy.currency);
  if (over_limit) throw forbidden(over_limit);
}

/** An exception is an approval that is asked and given at once, so its payment has the same authority as any other. */
async function makeException(scope: ConversationScope, staff: Staff, exception: Action<'exception'>): Promise<string> {
  const { trx, tenant, now } = scope;
  const { items, resolution, refund_on, note } = exception;
  const order_id = (await onlyOrderCalled(trx, tenant.id, exception.order_id))?.id ?? exception.order_id;
  if (scope.case.customer_id === null) throw conflict('Verify the customer first');
  if (staff.id === scope.case.opened_by)
    throw forbidden('Nobody makes an exception in a conversation that they opened');
  const order = await lockOrder(trx, tenant.id, order_id);
  if (order?.customer_id !== scope.case.customer_id) throw refuseField('order_id', 'this customer has no such order');

  await withdrawProposal(scope);
  const ledger = await readLedger(trx, tenant.id, order);
  const priced = await priceItems(trx, tenant, ledger, items);
  if ('problem' in priced) throw refuseFields([priced.problem]);
  const { amount_minor = priced.claim.amount_minor } = exception;
  if (amount_minor > priced.claim.amount_minor)
    throw refuseField(
      'amount_minor',
      `can only be lowered from ${formatMoney(priced.claim.amount_minor, order.currency)}`,
    );
  await requireWithinLimit(scope, staff, { order_id, amount_minor });

  const claim = lowered(priced.claim, amount_minor);
  const goods = namedLines(order, claim);
  const reserved = await reserveRemedy(scope, ledger, { kind: resolution, claim });
  const approval_id = await requestApproval(scope, {
    subject: 'remedy',
    reasons: [{ code: 'exception', policy_line: 'A specialist may make exceptions up to their limit.' }],
    roles: ['specialist', 'supervisor'],
    remedy: reserved,
    brief: { items: goods },
  });
  await updatePendingApproval(trx, approval_id, {
    status: 'approved',
    decision: { decision: 'approve', note },
    approved_amount_minor: amount_minor,
    decided_by: staff.id,
    ended_at: now,
  });
  await trx('remedies').where({ id: reserved.id }).update({ approval_id, authorised_at: now });
  const amount = formatMoney(amount_minor, order.currency);
  await audit(scope, {
    action: 'approval.approved',
    actor: staffActor(staff),
    summary: `Approved ${amount}`,
    facts: { approval_id, reasons: ['exception'], remedy_id: reserved.id, amount_minor },
    result: { status: 'approved', approved_amount_minor: amount_minor },
  });

  const awaits_parcel = refund_on === 'arrival';
  const question = phrase(awaits_parcel ? 'propose_refund_on_arrival' : 'propose_refund_now', {
    tenders: plannedTenders(resolution, claim).map(plannedTenderPhrase),
    goods: everyItem(goods),
    order: order_id,
  });
  const write = await insertWrite(scope, {
    tool: 'exception',
    input: { order_id, items },
    plan: { order_id, question, claim, reserves: resolution, awaits_parcel },
    remedy_id: reserved.id,
    status: 'underway',
    excepted_by: staff.id,
  });
  await auditWrite(scope, write, 'executed', { approval_id });
  if (withSpecialist(scope)) await noteAnswered(scope);
  return `Made an exception of ${amount}`;
}

async function decideReturn(scope: ConversationScope, staff: Staff, { write_id, decision }: Action<'decide_return'>) {
  await openHeldReturns(scope);
  const write = (await writesOf(scope, 'underway')).find(({ id }) => id === write_id);
  if (!write?.remedy_id || (write.waiting_for !== 'delivery' && write.waiting_for !== 'collection'))
    throw conflict('This write waits for neither a parcel nor a price difference');
  const { order_id } = await getRemedy(scope.trx, write.remedy_id);
  await lockLedger(scope.trx, scope.tenant.id, order_id);
  const remedy = await getRemedy(scope.trx, write.remedy_id);
  if (remedy.status !== 'reserved') throw conflict(`This return is already ${remedy.status}`);
  const { return_case_id, difference_paid } = write.progress;
  const actor = staffActor(staff);

  if (decision === 'go_ahead') {
    if (!return_case_id || write.waiting_for !== 'delivery') throw conflict('This write does not wait for a parcel');
    if (staff.id === scope.case.opened_by) throw forbidden('Nobody waives a parcel in a conversation that they opened');
    const { id: remedy_id, amount_minor } = remedy;
    await requireWithinLimit(scope, staff, { order_id, amount_minor, remedy_id });
    await noteProgress(scope, write, { waived_by: staff.id, waived_minor: amount_minor });
    await tellReturn(scope, return_case_id, 'go_ahead', actor, waiveParcel);
    return 'Let the return go ahead without its parcel';
  }
  if (return_case_id) {
    await tellReturn(scope, return_case_id, 'release', actor, (own) => callOff(own, actor));
    return 'Released the return';
  }
  if (difference_paid || (remedy.owed && remedy.kind !== 'exchange'))
    throw conflict('This is owed to the customer, so it cannot be released');
  await releaseRemedy(scope, remedy);
  if (!remedy.owed) return 'Released the change';
  await handOff(scope, { reason: 'cannot_help', lines: ['An exchange was released after its goods came back.'] });
  return 'Released the exchange; the goods that came back are still to be made good';
}
