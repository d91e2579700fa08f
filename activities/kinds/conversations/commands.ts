import type { ChatOpening } from '../../../policy/contracts/customer-page.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import type { ConversationRequest, SpecialistAction } from '../../../policy/conversations/contracts.ts';
import { phrase } from '../../../policy/messages/render.ts';
import { notFound } from '../../../policy/refusal.ts';
import { requireMayWork } from '../../../policy/staff/permissions.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { commandCase, type CommandContext } from '../../core/cases/commands.ts';
import { applyEvent } from '../../core/cases/events.ts';
import { requireCase } from '../../core/cases/queries.ts';
import { tellStaff } from '../../core/outbox/queue.ts';
import { staffActor } from '../../core/tenants/audit.ts';
import { findTenant, loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';
import { insertConversationCase } from './record/incoming.ts';
import { markShown } from './record/shown.ts';
import { actAsSpecialist } from './record/specialist.ts';
import { stateOf, updateState, withConversation } from './record/state.ts';

export async function openConversation(context: CommandContext, staff: Staff, request: ConversationRequest) {
  requireMayWork(staff, 'conversation', [request.location_id ?? null]);
  const tenant = await loadTenant(context.db, staff.tenant_id);
  const recorded = await context.db.transaction((trx) =>
    insertConversationCase(trx, tenant, request, {
      opened_by: staff.id,
      opened_by_agent: staff.is_agent,
      channel: 'api',
    }),
  );
  return context.signal(recorded);
}

export async function actOnConversation(
  context: CommandContext,
  staff: Staff,
  case_id: string,
  action: SpecialistAction,
) {
  const { kind, location_id } = await requireCase(context.db, staff.tenant_id, case_id);
  if (kind !== 'conversation') throw notFound('conversation');
  requireMayWork(staff, kind, [location_id]);
  const actor = staffActor(staff);
  const type = `specialist.${action.type}`;
  const event = { key: `event:${hashOf(action.event_id)}`, type, action: type, actor, body: action };
  return commandCase(
    context,
    case_id,
    withConversation((scope) => applyEvent(scope, event, () => actAsSpecialist(scope, staff, action))),
  );
}

/** For someone who has left. Their conversations are unclaimed again, and the specialists are told. */
export async function freeClaimsOf(context: CommandContext, admin: Staff, staff_id: string): Promise<void> {
  const claimed = context.db('cases').where({ tenant_id: admin.tenant_id, kind: 'conversation', outcome: null });
  for (const case_id of await claimed.whereRaw("state ->> 'claimed_by' = ?", [staff_id]).pluck('id')) {
    await commandCase(context, case_id, (scope) => {
      const [type, actor] = ['specialist.unclaim', staffActor(admin)];
      return applyEvent(scope, { key: `unclaim:${scope.case.last_seq}`, type, action: type, actor }, async () => {
        if (stateOf(scope).claimed_by === staff_id) updateState(scope, { claimed_by: null });
        await tellStaff(scope, phrase('conversation_unclaimed', {}), { role: 'specialist' });
        return `Back in the queue, because ${staff_id} was removed`;
      });
    });
  }
}

/** An open conversation needs no waking for this. One that has ended may be waiting for nothing else. */
export async function noteShown(context: CommandContext, case_id: string, until: Date): Promise<void> {
  await commandCase(context, case_id, async (scope) => {
    const wakes = (await markShown(scope, until)) && scope.case.outcome !== null;
    return wakes
      ? applyEvent(scope, { key: `shown:${scope.case.last_seq}`, type: 'shown', actor: 'customer' })
      : { case: scope.case, notice: null };
  });
}

/** A real tenant that lists no site looks like one that does not exist. */
export async function requireEmbeddingTenant(db: Db, tenant_id: string): Promise<Tenant> {
  const tenant = await findTenant(db, tenant_id);
  if (!tenant || (!tenant.demo && tenant.policy.customer_page.embed_origins.length === 0)) throw notFound('chat');
  return tenant;
}

/** Starts a conversation with a stranger, and returns its link's token. */
export async function openVisitorChat(
  context: CommandContext,
  tenant_id: string,
  { chat_id, text, language }: ChatOpening,
) {
  const tenant = await requireEmbeddingTenant(context.db, tenant_id);
  // Hashed, so it can never be the id of a conversation that the shop opened for a customer it knows.
  const request = { conversation_id: `visitor:${hashOf(chat_id)}`, text, language };
  const recorded = await context.db.transaction((trx) =>
    insertConversationCase(trx, tenant, request, { opened_by: null, channel: 'api' }),
  );
  context.signal(recorded);
  return recorded.case.link_token;
}

export { receiveInConversation } from './record/incoming.ts';
export { tellSenders } from './record/changed-goods.ts';
