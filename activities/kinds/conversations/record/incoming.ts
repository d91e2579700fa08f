import type { Contact } from '../../../../policy/contracts/cases.ts';
import { spelledOut } from '../../../../policy/conversations/choices.ts';
import type { ConversationRequest } from '../../../../policy/conversations/contracts.ts';
import { readRating } from '../../../../policy/conversations/digits.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import type { Tenant } from '../../../../policy/tenant.ts';
import type { InboxRow, MessageRow } from '../../../connectors/capabilities/message.ts';
import type { Recorded } from '../../../core/cases/events.ts';
import { openCase } from '../../../core/cases/open.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { askStaffToAnswer } from '../../../core/outbox/tasks.ts';
import { type Reply, storeInbound } from '../../../core/questions/replies.ts';
import { requireLocation } from '../../../core/retail/locations.ts';
import type { Db } from '../../../db/database.ts';
import { accountOfCase, reportIfHarm, screenForHarm } from '../../safety/commands.ts';
import { markShown } from './shown.ts';
import { insertConversation, openingState, stateOf, updateState } from './state.ts';

interface Origin extends Omit<Reply, 'text'> {
  opened_by: string | null;
  opened_by_agent?: boolean;
  /** Where answers go. It proves nothing about who is writing. */
  from?: Pick<Contact, 'email' | 'phone'>;
}

export function insertConversationCase(
  trx: Db,
  tenant: Tenant,
  request: ConversationRequest,
  { opened_by, opened_by_agent, from, ...origin }: Origin,
): Promise<Recorded> {
  const { conversation_id: caller_id, text, language, customer_id = null, location_id = null } = request;
  const state = { ...openingState(request.mode ?? tenant.policy.conversations.mode, customer_id !== null) };
  const opening = { caller_id, location_id, opened_by, opened_by_agent, request, state, summary: 'A customer wrote' };
  return openCase(trx, tenant, { ...opening, kind: 'conversation' }, async (scope) => {
    if (location_id !== null) await requireLocation(trx, tenant.id, location_id);
    Object.assign(scope.case, { customer_id, contact: { ...from, language } });
    await insertConversation(scope);
    await storeInbound(scope, { ...origin, text });
  });
}

/** Returns whether the message was the conversation's rating. */
export async function takeRating(scope: CaseScope, text: string): Promise<boolean> {
  const { reply, rating: earlier } = stateOf(scope);
  const rating = earlier === null && (reply?.asks_rating || scope.case.outcome !== null) ? readRating(text) : null;
  if (rating === null) return false;
  updateState(scope, { rating });
  await audit(scope, { action: 'conversation.rated', summary: `Rated ${rating} of 5`, result: { rating } });
  return true;
}

const lastAnswer = (db: Db, case_id: string): Promise<Pick<MessageRow, 'position' | 'choices'> | undefined> =>
  db('messages')
    .where({ case_id, audience: 'customer', direction: 'out', copy_of: null })
    .orderBy('position', 'desc')
    .first('position', 'choices');

/** The message waits its turn. After the end there are no more turns, so it is a rating or goes to staff. */
export async function receiveInConversation(scope: CaseScope, reply: Reply): Promise<string> {
  const asked = await lastAnswer(scope.trx, scope.case.id);
  // A number that answers an earlier list would mean something else in this one.
  const choices = (reply.answers_position ?? Infinity) >= (asked?.position ?? 0) ? stateOf(scope).reply?.choices : [];
  const message_id = await storeInbound(scope, {
    ...reply,
    text: choices?.length ? spelledOut(reply.text, choices) : reply.text,
  });
  if (reply.channel === 'api') await markShown(scope);
  if (scope.case.outcome === null) return 'The customer wrote';

  const rated = await takeRating(scope, reply.text);
  if (!rated) await askStaffToAnswer(scope, 'specialist');
  await (rated ? reportIfHarm : screenForHarm)(scope, { ...accountOfCase(scope.case, reply.text), message_id });
  if (stateOf(scope).mode === 'agent')
    await tellCustomer(scope, phrase(rated ? 'rating_thanks' : 'conversation_over', {}), { topic: null });
  return 'The customer wrote after the end';
}

/** The last conversation that this number has itself written in. */
export async function latestConversationFrom(db: Db, { tenant_id, sender_key }: InboxRow): Promise<string | undefined> {
  const row = await db('inbox')
    .join('cases', 'cases.id', 'inbox.case_id')
    .where('inbox.tenant_id', tenant_id)
    .where('sender_key', sender_key)
    .where('cases.kind', 'conversation')
    .orderBy('inbox.position', 'desc')
    .first<{ id: string } | undefined>('cases.id');
  return row?.id;
}
