import { whyOverLimit } from '../../../../policy/approvals/who-decides.ts';
import type { Staff } from '../../../../policy/contracts/staff.ts';
import type { SpecialistAction } from '../../../../policy/conversations/contracts.ts';
import { readRating } from '../../../../policy/conversations/digits.ts';
import { everyItem, namedLines, plannedTenderPhrase } from '../../../../policy/conversations/wording.ts';
import { lowered } from '../../../../policy/ledger/claims.ts';
import { plannedTenders } from '../../../../policy/ledger/tenders.ts';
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
import { lockOrder } from '../../../core/retail/orders.ts';
import { staffActor } from '../../../core/tenants/audit.ts';
import { rowsOf } from '../../../db/database.ts';
import { announce, askRating, noteHandled, sendAnswer } from './answers.ts';
import { handOff } from './handoff.ts';
import { awaitsParcel } from './parcels.ts';
import { updateState, saidSince, stateOf, type Talk, withSpecialist } from './state.ts';
import { markVerified } from './verification.ts';
import { auditWrite, insertWrite, noteProgress, withdrawProposal, writesOf } from './writes.ts';

type Action<Type> = Extract<SpecialistAction, { type: Type }>;

/** Applies a specialist's action, or refuses it. Returns what to note about it. */
export async function actAsSpecialist(talk: Talk, staff: Staff, action: SpecialistAction): Promise<string> {
  if (action.type === 'reopen') return reopen(talk, staff);
  if (talk.case.outcome !== null) throw conflict(`This conversation has already ended as ${talk.case.outcome}`);
  if (action.type === 'decide_return') return decideReturn(talk, staff, action);
  if (action.type === 'hand_back' && !withSpecialist(talk)) throw conflict('The agent already has this conversation');
  await claim(talk, staff, action.type === 'claim' && action.take_over);

  switch (action.type) {
    case 'claim':
      return 'Claimed the conversation';
    case 'reply':
      return reply(talk, action);
    case 'verify':
      if (talk.case.customer_id !== null) throw conflict('The customer is already verified');
      if (!(await findCustomer(talk.trx, talk.tenant.id, action.customer_id)))
        throw refuseField('customer_id', 'there is no such customer');
      await markVerified(talk, action.customer_id, 'a specialist');
      return 'Verified the customer';
    case 'exception':
      return makeException(talk, staff, action);
    case 'hand_back':
      await handBack(talk);
      return 'Handed the conversation back to the agent';
    case 'close':
      await withdrawProposal(talk);
      endHandoff(talk);
      noteHandled(talk);
      Object.assign(talk.memory, { over: true, helped: true });
      talk.memory.unsent.text = null;
      askRating(talk);
      if (talk.memory.unsent.asks_rating || talk.memory.unsent.news.length > 0)
        await sendAnswer(talk, { by_staff: true });
      updateState(talk, { draft: null });
      return 'Closed the conversation';
  }
}

async function claim(talk: Talk, staff: Staff, take_over: boolean): Promise<void> {
  const { claimed_by, mode } = stateOf(talk);
  if (claimed_by !== null && claimed_by !== staff.id && !take_over)
    throw conflict(`${claimed_by} has claimed this conversation`);
  if (mode === 'agent' && !withSpecialist(talk)) await handOff(talk, { reason: 'taken_over' });

  const { handoff, specialist_wait_seconds } = stateOf(talk);
  const waited =
    handoff && handoff.reason !== 'taken_over' ? talk.now.getTime() - Date.parse(handoff.handed_off_at) : null;
  updateState(talk, {
    claimed_by: staff.id,
    specialist_wait_seconds: specialist_wait_seconds ?? (waited === null ? null : waited / 1000),
  });
}

/** For what turns up after the end, such as a message or a second parcel. The specialist then has it, as in a hand-off. */
async function reopen(talk: Talk, staff: Staff): Promise<string> {
  if (talk.case.outcome === null) throw conflict('This conversation has not ended');
  if (await talk.trx('cases').where({ id: talk.case.id }).whereNotNull('erased_at').first<object | undefined>('id'))
    throw conflict('This conversation has been erased');
  reopenCase(talk);
  const { memory } = talk;
  const since = await saidSince(talk, memory.heard_position);
  const written = since.filter(({ direction, text }) => direction === 'in' && readRating(text) === null);
  const open = await talk.trx('tasks').where({ case_id: talk.case.id, subject: 'customer_wrote', done_at: null });
  const [unanswered] = open.length > 0 ? written.slice(-open.length) : [];
  await handOff(talk, { reason: 'taken_over' });
  updateState(talk, { claimed_by: staff.id });
  memory.over = false;
  memory.heard_position = since.at(-1)?.position ?? memory.heard_position;
  memory.unanswered_from = unanswered?.position ?? null;
  await endTasks(talk, 'customer_wrote', { done_by: staff.id });
  return 'Reopened the conversation';
}

/** The agent takes up what nobody has answered. A customer who was promised a person, and met none, is told so. */
async function handBack(talk: Talk): Promise<void> {
  const { memory } = talk;
  const { unanswered_from } = memory;
  if (unanswered_from) {
    memory.heard_position = unanswered_from - 1;
    memory.briefed_position = Math.min(memory.briefed_position, memory.heard_position);
  } else if (stateOf(talk).handoff?.reason !== 'taken_over' && !memory.staff_answered) {
    announce(talk, phrase('handed_back', {}));
  }
  endHandoff(talk);
}

/** The specialist has answered all that was said so far, so the agent must not after a hand-back. */
async function noteAnswered(talk: Talk): Promise<void> {
  const { memory } = talk;
  memory.heard_position = (await saidSince(talk, memory.heard_position)).at(-1)?.position ?? memory.heard_position;
  memory.unanswered_from = null;
  memory.staff_answered = true;
}

function endHandoff(talk: Talk): void {
  const { handoff } = stateOf(talk);
  const ended_at = talk.now.toISOString();
  updateState(talk, {
    claimed_by: null,
    handoff: handoff && { ...handoff, ended_at: handoff.ended_at ?? ended_at },
  });
  Object.assign(talk.memory, { last_activity_at: ended_at, unanswered_from: null, staff_answered: false });
}

/** A person's words replace the agent's. What code has to say, such as a confirmation question, still follows them. */
async function reply(talk: Talk, { text, draft_id }: Action<'reply'>): Promise<string> {
  const { draft } = stateOf(talk);
  if (draft_id !== undefined && draft_id !== draft?.id) throw conflict('The draft has changed since you read it');
  if (text === undefined && !draft) throw refuseField('text', 'there is no draft to send');
  if (talk.memory.turn && !withSpecialist(talk)) throw conflict('The agent is still drafting an answer');
  if (text !== undefined) Object.assign(talk.memory.unsent, { text, apology: false, citations: [] });
  if (withSpecialist(talk)) await noteAnswered(talk);
  talk.memory.helped = true;
  await sendAnswer(talk, { by_staff: true });
  noteHandled(talk);
  return text === undefined ? "Sent the agent's draft" : 'Wrote to the customer';
}

/**
 * The limit covers all that this person has approved or waived on the order, so that it cannot be met in parts.
 * `remedy_id` is the remedy that the amount is for, if it exists already.
 */
async function requireWithinLimit(
  { trx, tenant }: Talk,
  staff: Staff,
  { order_id, amount_minor, remedy_id = '' }: { order_id: string; amount_minor: number; remedy_id?: string },
) {
  const [earlier] = await rowsOf<{ total: number }>(
    trx,
    `select coalesce(sum(coalesce((w.progress ->> 'waived_minor')::bigint, r.amount_minor)), 0) as total
       from remedies r
       left join approvals a on a.id = r.approval_id and a.decided_by = :staff_id
       left join writes w on w.case_id = r.case_id and w.remedy_id = r.id and w.progress ->> 'waived_by' = :staff_id
      where r.tenant_id = :tenant_id and r.order_id = :order_id and r.status <> 'released' and r.id <> :remedy_id
        and (a.id is not null or w.id is not null)`,
    { tenant_id: tenant.id, order_id, staff_id: staff.id, remedy_id },
  );
  const over_limit = whyOverLimit(staff, amount_minor + (earlier?.total ?? 0), tenant.policy.currency);
  if (over_limit) throw forbidden(over_limit);
}

/** An exception is an approval that is asked and given at once, so its payment has the same authority as any other. */
async function makeException(talk: Talk, staff: Staff, exception: Action<'exception'>): Promise<string> {
  const { trx, tenant, now } = talk;
  const { order_id, items, resolution, refund_on, note } = exception;
  if (talk.case.customer_id === null) throw conflict('Verify the customer first');
  if (staff.id === talk.case.opened_by) throw forbidden('Nobody makes an exception in a conversation that they opened');
  const order = await lockOrder(trx, tenant.id, order_id);
  if (order?.customer_id !== talk.case.customer_id) throw refuseField('order_id', 'this customer has no such order');

  await withdrawProposal(talk);
  const ledger = await readLedger(trx, tenant.id, order);
  const priced = await priceItems(trx, tenant, ledger, items);
  if ('problem' in priced) throw refuseFields([priced.problem]);
  const { amount_minor = priced.claim.amount_minor } = exception;
  if (amount_minor > priced.claim.amount_minor)
    throw refuseField('amount_minor', `can only be lowered from ${priced.claim.amount_minor}`);
  await requireWithinLimit(talk, staff, { order_id, amount_minor });

  const claim = lowered(priced.claim, amount_minor);
  const goods = namedLines(order, claim);
  const reserved = await reserveRemedy(talk, ledger, { kind: resolution, claim });
  const approval_id = await requestApproval(talk, {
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
  await audit(talk, {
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
  const write = await insertWrite(talk, {
    tool: 'exception',
    input: { order_id, items },
    plan: { order_id, question, claim, reserves: resolution, awaits_parcel },
    remedy_id: reserved.id,
    status: 'underway',
    excepted_by: staff.id,
  });
  await auditWrite(talk, write, 'executed', { approval_id });
  if (withSpecialist(talk)) await noteAnswered(talk);
  return `Made an exception of ${amount}`;
}

async function decideReturn(talk: Talk, staff: Staff, { write_id, decision }: Action<'decide_return'>) {
  const write = (await writesOf(talk, 'underway')).find(({ id }) => id === write_id);
  if (!write?.remedy_id || (write.waiting_for !== 'delivery' && write.waiting_for !== 'collection'))
    throw conflict('This write waits for neither a parcel nor a price difference');
  const { order_id } = await getRemedy(talk.trx, write.remedy_id);
  await lockLedger(talk.trx, talk.tenant.id, order_id);
  const remedy = await getRemedy(talk.trx, write.remedy_id);
  if (remedy.status !== 'reserved') throw conflict(`This return is already ${remedy.status}`);

  if (decision === 'go_ahead') {
    if (!awaitsParcel(write)) throw conflict('This write does not wait for a parcel');
    if (staff.id === talk.case.opened_by) throw forbidden('Nobody waives a parcel in a conversation that they opened');
    const { id: remedy_id, amount_minor } = remedy;
    await requireWithinLimit(talk, staff, { order_id, amount_minor, remedy_id });
    await noteProgress(talk, write, { waived_by: staff.id, waived_minor: amount_minor });
    return 'Let the return go ahead without its parcel';
  }
  if (write.progress.difference_paid || (remedy.owed && remedy.kind !== 'exchange'))
    throw conflict('This is owed to the customer, so it cannot be released');
  await releaseRemedy(talk, remedy);
  if (!remedy.owed) return 'Released the return';
  await handOff(talk, { reason: 'cannot_help', lines: ['An exchange was released after its goods came back.'] });
  return 'Released the exchange; the goods that came back are still to be made good';
}
