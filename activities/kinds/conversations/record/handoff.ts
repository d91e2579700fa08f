import type { Order } from '../../../../policy/contracts/retail.ts';
import type { HandoffPacket, HandoffReason } from '../../../../policy/conversations/contracts.ts';
import { passagesOf, rankPassages } from '../../../../policy/conversations/passages.ts';
import { INTENT_WORDS } from '../../../../policy/conversations/wording.ts';
import { balanceOf } from '../../../../policy/ledger/accounts.ts';
import { goodsInWords } from '../../../../policy/messages/goods.ts';
import { phrase, render } from '../../../../policy/messages/render.ts';
import { formatMoney } from '../../../../policy/money.ts';
import { paidLines } from '../../../../policy/orders/paid-lines.ts';
import { daysBetween, localDate } from '../../../../policy/time.ts';
import { returnsPolicyText } from '../../../../policy/versions/prose.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { readLedger } from '../../../core/ledger/accounts.ts';
import { getRemedy } from '../../../core/ledger/remedies.ts';
import { readerOf } from '../../../core/outbox/contact.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { findOrder, searchOrders } from '../../../core/retail/orders.ts';
import { announce, isOnlyInChat } from './answers.ts';
import { type ConversationScope, type HandoffCause, saidSince, stateOf, updateState } from './state.ts';
import { withdrawProposal, writesOf } from './writes.ts';

const ORDERS_IN_PACKET = 3;
const LINES_IN_ALERT = 8;

const RECOMMENDATIONS: Record<HandoffReason, string> = {
  outside_policy: 'Decide whether to make an exception, and tell the customer either way.',
  asked_for_person: 'Pick up from the last message; the customer asked for a person.',
  angry: 'Acknowledge the complaint, then settle what the transcript leaves open.',
  cannot_help: 'Answer the last message; the agent has no tool for it.',
  repeated_failure: 'Answer the last message; the agent failed at it several times.',
  model_outage: 'Answer the last message; no model could.',
  policy_unavailable: 'Check the request against the policy yourself; the agent could not retrieve it.',
  not_verified: 'Establish who this is before you share or change anything.',
  turn_limit: 'Answer the last message; the agent ran out of steps or budget on it.',
  label_needed: 'Send the customer what they need to post their return; no label could be made.',
  safety: 'The customer may have been harmed. Take the safety report, and give no medical advice.',
  taken_over: 'Carry on from the last message.',
};

/** The agent never got to answer the message that it was on, and may do better after a hand-back. */
const CUT_SHORT: HandoffReason[] = ['model_outage', 'taken_over'];

export type AgentsPart = Pick<HandoffPacket, 'summary' | 'agent_facts' | 'policy_citations' | 'recommendation'>;

const transcriptOf = async (scope: CaseScope): Promise<HandoffPacket['transcript']> =>
  (await saidSince(scope, 0)).map(({ direction, text, created_at }) => ({
    from: direction === 'in' ? 'customer' : 'shop',
    text,
    at: created_at.toISOString(),
  }));

async function orderFact({ trx, tenant, time_zone, now }: CaseScope, order: Order): Promise<string> {
  const money = (minor: number) => formatMoney(minor, order.currency, tenant.policy.locale);
  const { paid_minor, refunded_minor, reserved_minor } = balanceOf(await readLedger(trx, tenant.id, order));
  const on = localDate(new Date(order.delivered_at ?? order.placed_at), time_zone);
  const age = `${order.delivered_at ? 'delivered' : 'placed'} ${on}, ${daysBetween(on, localDate(now, time_zone))} days ago`;
  const shipments = order.shipments.map((sent) => ` ${sent.carrier} ${sent.tracking_number}: ${sent.status}.`);
  const balance = `Paid ${money(paid_minor)}, refunded ${money(refunded_minor)}, reserved ${money(reserved_minor)}.`;
  return `Order ${order.id} is ${order.status} (${age}): ${goodsInWords(paidLines(order))}. ${balance}${shipments.join('')}`;
}

async function recordedFacts(scope: ConversationScope, { lines = [] }: HandoffCause): Promise<string[]> {
  const { trx, tenant } = scope;
  const { customer_id, order_id } = scope.case;
  if (customer_id === null) return ['The customer is not verified, and has been shown no order or profile.', ...lines];

  const discussed = order_id === null ? undefined : await findOrder(trx, tenant.id, order_id);
  const recent = await searchOrders(trx, tenant.id, { customer_ids: [customer_id] }, ORDERS_IN_PACKET);
  const facts = [`Verified as customer ${customer_id}.`, ...lines];
  for (const order of discussed ? [discussed] : recent) facts.push(await orderFact(scope, order));
  const reader = { ...(await readerOf(scope)), language: 'en' };
  for (const { status, plan, remedy_id } of await writesOf(scope)) {
    const remedy = remedy_id === null ? null : await getRemedy(trx, remedy_id);
    const amount = remedy && formatMoney(remedy.amount_minor, remedy.currency, tenant.policy.locale);
    const result = remedy ? `${status}, with ${amount} ${remedy.status}` : status;
    facts.push(`Proposed: ${render(plan.question, reader).text} Now ${result}.`);
  }
  return facts;
}

/** Puts the conversation in the specialists' queue. Code supplies whatever part of the packet the agent has not. */
export async function handOff(scope: ConversationScope, cause: HandoffCause, agents?: AgentsPart): Promise<void> {
  const { tenant, memory, now } = scope;
  const { reason } = cause;
  await withdrawProposal(scope);
  const transcript = await transcriptOf(scope);
  const last_words = transcript.findLast(({ from }) => from === 'customer')?.text ?? '';
  const passages =
    memory.shown.passages.length > 0
      ? memory.shown.passages
      : rankPassages(passagesOf(returnsPolicyText(tenant.policy), tenant.policy_version), `${last_words} specialist`);
  const packet: HandoffPacket = {
    reason,
    summary: `The customer ${INTENT_WORDS[stateOf(scope).intent ?? 'other']}.`,
    transcript,
    facts: await recordedFacts(scope, cause),
    agent_facts: [],
    policy_citations: [...new Set(passages.map(({ citation }) => citation))],
    recommendation: RECOMMENDATIONS[reason],
    ...agents,
    handed_off_at: now.toISOString(),
    ended_at: null,
  };
  updateState(scope, { handoff: packet, claimed_by: null });
  memory.handoff_lines = cause.lines ?? [];
  if (CUT_SHORT.includes(reason) && memory.turn && !memory.turn.answered && memory.turn.consent !== 'yes')
    memory.unanswered_from ??= memory.heard_position;
  memory.failures = 0;
  memory.unsent.asks_rating = false;
  await audit(scope, {
    action: 'conversation.handed_off',
    summary: `Handed off: ${reason.replaceAll('_', ' ')}`,
    result: { reason, policy_citations: packet.policy_citations },
  });
  if (reason === 'taken_over') return;

  announce(scope, phrase(reason === 'safety' ? 'safety_received' : 'handed_off', {}));
  if (await isOnlyInChat(scope)) announce(scope, phrase('chat_keep_open', {}));
  const alert = phrase('handoff_packet', {
    reason: reason.replaceAll('_', ' '),
    summary: packet.summary,
    recommendation: packet.recommendation,
    facts: packet.facts.map((fact) => `- ${fact}`).join('\n'),
    citations: packet.policy_citations.join('; ') || 'none retrieved',
    transcript: transcript
      .slice(-LINES_IN_ALERT)
      .map(({ from, text }) => `${from}: ${text}`)
      .join('\n'),
  });
  await tellStaff(scope, alert, { role: 'specialist' });
}

/** Keeps an open packet's transcript whole and its facts true. One that was stored without its lines keeps its facts. */
export async function refreshPacket(scope: ConversationScope): Promise<void> {
  const { handoff } = stateOf(scope);
  if (handoff?.ended_at !== null) return;
  const lines = scope.memory.handoff_lines;
  const facts = lines ? await recordedFacts(scope, { reason: handoff.reason, lines }) : handoff.facts;
  updateState(scope, { handoff: { ...handoff, facts, transcript: await transcriptOf(scope) } });
}
