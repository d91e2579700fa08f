import type { Services } from '../../../clients/services.ts';
import { signalRecorded } from '../../../clients/temporal/dispatch.ts';
import type { ChatOpening, CustomerEvent } from '../../../policy/contracts/customer-page.ts';
import { conflict, notFound, Refusal, refuseField } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { recordEvent } from '../../core/cases/events.ts';
import { audit, type CaseScope, withCase } from '../../core/cases/scope.ts';
import { questionsOfCase } from '../../core/questions/questions.ts';
import { receiveReply } from '../../core/questions/replies.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';
import { insertConversationCase } from '../../kinds/conversations/record/incoming.ts';
import { markShown } from '../../kinds/conversations/record/shown.ts';
import { wantsPhotos } from './customer-view.ts';
import { takeEffect } from './event-effects.ts';

const actor = 'customer';

export async function sendCustomerEvent(services: Services, case_id: string, event: CustomerEvent): Promise<void> {
  const recorded = await withCase(services.db, case_id, async (scope) => {
    const type = event.type === 'choice' ? 'reply' : event.type;
    // A key of its own kind, so that a customer cannot use up an id that staff will send.
    const key = `customer:${hashOf(event.event_id)}`;
    const notice = await recordEvent(scope, { key, type, actor, body: event }, async () => {
      if (event.type === 'photos' && !wantsPhotos(scope.case)) throw conflict('This case takes no photos now');
      const summary = await (event.type === 'choice' ? choose(scope, event) : takeEffect(scope, event, actor));
      await audit(scope, { action: `event.${type}`, actor, summary });
    });
    return { case: scope.case, notice };
  });
  signalRecorded(services, recorded);
}

/** An open conversation needs no waking for this. One that has ended may be waiting for nothing else. */
export async function noteShown(services: Services, case_id: string, until: Date): Promise<void> {
  const recorded = await withCase(services.db, case_id, async (scope) => {
    const wakes = (await markShown(scope, until)) && scope.case.outcome !== null;
    const event = { key: `shown:${scope.case.last_seq}`, type: 'shown', actor };
    return { case: scope.case, notice: wakes ? await recordEvent(scope, event) : null };
  });
  signalRecorded(services, recorded);
}

/** A tap names its question, so a page that is out of date cannot answer a newer one. */
async function choose(scope: CaseScope, { question_id, value }: Extract<CustomerEvent, { type: 'choice' }>) {
  const question = (await questionsOfCase(scope.trx, scope.case.id)).at(-1);
  if (question?.id !== question_id || question.status !== 'open') throw conflict('This question is no longer open');
  const option = question.options.find((candidate) => candidate.value === value);
  if (!option) throw refuseField('value', 'is not one of the options');
  return receiveReply(scope, {
    text: option.label,
    read_as: `${question.options.indexOf(option) + 1}`,
    channel: 'api',
  });
}

/** A tenant that lists no site looks like one that does not exist. */
export async function requireEmbeddingTenant(db: Db, tenant_id: string): Promise<Tenant> {
  const tenant = await loadTenant(db, tenant_id).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
  });
  if (!tenant?.policy.customer_page.embed_origins.length) throw notFound('chat');
  return tenant;
}

/** Starts a conversation with a stranger, and returns its link's token. */
export async function openVisitorChat(services: Services, tenant_id: string, { chat_id, text, language }: ChatOpening) {
  const tenant = await requireEmbeddingTenant(services.db, tenant_id);
  // Hashed, so it can never be the id of a conversation that the shop opened for a customer it knows.
  const request = { conversation_id: `visitor:${hashOf(chat_id)}`, text, language };
  const recorded = await services.db.transaction((trx) =>
    insertConversationCase(trx, tenant, request, { opened_by: null, channel: 'api' }),
  );
  signalRecorded(services, recorded);
  return recorded.case.link_token;
}
