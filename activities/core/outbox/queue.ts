import { KINDS } from '../../../policy/case-kinds.ts';
import { referenceOf } from '../../../policy/case-protocol.ts';
import type { Contact } from '../../../policy/contracts/cases.ts';
import { wordingsOf } from '../../../policy/messages/one-way.ts';
import { withoutOptOutRequest } from '../../../policy/messages/opt-out.ts';
import { type Phrase, phrase, render } from '../../../policy/messages/render.ts';
import { translationTarget } from '../../../policy/messages/translation.ts';
import { after } from '../../../policy/time.ts';
import type { Addressed, MessageChanges, MessageRow, StaffRecipient } from '../../connectors/capabilities/message.ts';
import { writeBehind } from '../../db/database.ts';
import { derivedId, hashOf } from '../../files/hashes.ts';
import { type CaseScope, nextId, type TenantScope } from '../cases/scope.ts';
import { type ChatOptions, IN_CHAT, termsOfCopy } from './chat.ts';
import { contactOf, normalised } from './contact.ts';
import { IS_RECEIPT } from './rows.ts';

// Queuing is part of the transaction that has something to say, so a message is neither lost nor said in vain.

export interface Options extends Pick<
  MessageChanges,
  | 'topic'
  | 'approval_id'
  | 'file_ids'
  | 'expires_at'
  | 'told_in_person_at'
  | 'urgent'
  | 'choices'
  | 'subject'
  | 'by_person'
> {
  /** Tried first. For a customer it defaults to the channel that they last wrote on. */
  channel?: MessageRow['preferred_channel'];
}

/** For a message that belongs to no case, such as a daily report. It is queued once per `key`. */
export interface WithoutCase extends TenantScope {
  key: string;
}

export const messageIdFor = (tenant_id: string, key: string): string =>
  `${tenant_id}-message-${derivedId(tenant_id, key)}`;

/** Lasts until the case next waits, and no longer than someone would stand at a counter through an outage. */
export function markCustomerPresent(scope: CaseScope): void {
  scope.case.present_until = after(scope.now, '15m');
}

export const customerIsPresent = ({ case: { present_until }, now }: CaseScope): boolean =>
  present_until !== null && now <= present_until;

/**
 * The message replaces any unsent one but a receipt on its topic, by default `status`. `to` is for a case that
 * serves many customers; each of them then needs a topic of their own. A case with a parent leaves the telling to it,
 * unless the answer must come to this case: a choice, or something that `needs_page`.
 */
export async function tellCustomer(
  scope: CaseScope,
  news: Phrase,
  {
    to,
    chat = {},
    needs_page = false,
    ...options
  }: Options & { to?: Contact; chat?: ChatOptions; needs_page?: boolean } = {},
): Promise<string> {
  const { topic = 'status' } = options;
  if (topic !== null) {
    const unsent = scope.trx('messages').where({ case_id: scope.case.id, topic, status: 'queued' });
    await writeBehind(unsent.whereRaw(`not (${IS_RECEIPT})`).update({ status: 'dropped' }));
  }
  const [recipient, channel] = await Promise.all([
    to ? normalised(to, scope) : contactOf(scope),
    options.channel ?? (to ? null : channelWrittenOn(scope)),
  ]);
  const customer = { audience: 'customer', recipient } as const;
  const told_in_person_at = customerIsPresent(scope) ? scope.now : null;
  const terms = { ...options, topic, own_recipient: to !== undefined, told_in_person_at };
  if (scope.case.parent_id !== null && !needs_page && !options.choices?.length) {
    const id = await queue(scope, customer, news, { ...terms, channel: 'api' });
    await writeBehind(
      scope
        .trx('messages')
        .where({ id })
        .update({ ...IN_CHAT, sent_at: scope.now }),
    );
    return id;
  }
  if (channel !== 'api' || topic === null) return queue(scope, customer, news, { ...terms, channel });

  const id = await queue(scope, customer, news, { ...terms, channel, topic: null });
  const copy = await termsOfCopy(scope, chat);
  if (copy)
    await queue(scope, customer, chat.copy ?? news, {
      ...terms,
      ...copy,
      ...(chat.copy && { choices: [] }),
      channel: null,
      copy_of: id,
    });
  return id;
}

/** Nothing waits for the customer to hear this, and nobody is asked to step in if they do not. */
export const tellCustomerWithoutCase = (
  scope: WithoutCase,
  to: Contact,
  news: Phrase,
  options: Options = {},
): Promise<string> => queue(scope, { audience: 'customer', recipient: normalised(to, scope) }, news, options);

export function tellStaff(
  scope: CaseScope | WithoutCase,
  news: Phrase,
  {
    role,
    location_id = 'case' in scope ? scope.case.location_id : null,
    staff_ids = [],
    ...options
  }: Pick<StaffRecipient, 'role'> & Partial<StaffRecipient> & Options,
): Promise<string> {
  return queue(scope, { audience: 'staff', recipient: { role, location_id, staff_ids } }, news, options);
}

export const tellSupplier = (
  scope: CaseScope,
  recipient: Contact,
  news: Phrase,
  options: Options = {},
): Promise<string> => queue(scope, { audience: 'supplier', recipient }, news, options);

/** Only in a chat is the customer at the other end of the API. Elsewhere, staff have passed their words on. */
export async function channelWrittenOn({ trx, case: { id, kind } }: CaseScope): Promise<Options['channel']> {
  const written = trx('messages').where({ case_id: id, direction: 'in' });
  void written.whereIn('channel', ['whatsapp', 'sms', 'email', ...(KINDS[kind].has_chat ? ['api'] : [])]);
  return (await written.orderBy('position', 'desc').first<Pick<Options, 'channel'> | undefined>('channel'))?.channel;
}

export const recipientKey = (to: Addressed): string =>
  hashOf(to.audience === 'staff' ? to.recipient : (to.recipient.phone ?? to.recipient.email));

async function queue(
  scope: CaseScope | WithoutCase,
  to: Addressed,
  news: Phrase,
  { channel, ...options }: Options & Omit<MessageChanges, 'channel'>,
): Promise<string> {
  const { tenant, now, time_zone } = scope;
  const { policy } = tenant;
  const case_id = 'case' in scope ? scope.case.id : null;
  const id = 'case' in scope ? await nextId(scope, 'messages', 'message') : messageIdFor(tenant.id, scope.key);
  const language = (to.audience !== 'staff' && to.recipient.language) || policy.messages.default_language;
  const reader = { policy, language, time_zone, reference: referenceOf(case_id ?? id) };
  const body = render(news, reader);
  const subject = `${to.audience === 'staff' ? 'staff_' : ''}subject${case_id ? '' : '_without_case'}` as const;
  const to_customer = to.audience === 'customer';
  const whom = to.audience === 'staff' ? to.recipient.role : to.audience;
  if ('case' in scope && !options.copy_of) scope.story.push(`Message to the ${whom}: ${news.template}`);
  const text = to_customer ? withoutOptOutRequest(body.text) : body.text;
  await writeBehind(
    scope
      .trx('messages')
      .insert({
        id,
        tenant_id: tenant.id,
        case_id,
        ...to,
        recipient_key: recipientKey(to),
        template: news.template,
        params: body.values,
        language: body.language,
        text,
        wordings: to_customer ? wordingsOf(news, text, reader) : null,
        translate_to: to_customer ? translationTarget(body.language, language) : null,
        preferred_channel: channel,
        created_at: now,
        due_at: now,
        ...options,
        subject: options.subject ?? render(phrase(subject, {}), reader).text,
        file_ids: options.file_ids ?? [],
        expires_at: options.expires_at ?? after(now, policy.messages.expire_after),
      })
      .onConflict('id')
      .ignore(),
  );
  return id;
}
