import type { Page } from '../../../policy/contracts/common.ts';
import type { InboxFilter, InboxHandling, InboxView } from '../../../policy/contracts/messages.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { freeText } from '../../../policy/messages/render.ts';
import { conflict, notFound } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { InboxRow } from '../../connectors/capabilities/message.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { findInbound, listInbox, senderOf, updateInbound } from '../../core/inbox/rows.ts';
import { withSender } from '../../core/inbox/sender-scope.ts';
import { messageIdFor, tellCustomerWithoutCase } from '../../core/outbox/queue.ts';
import { findMessage } from '../../core/outbox/rows.ts';
import { customerIdsByContact } from '../../core/retail/customers.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';
import { languageOnFile } from './prepare.ts';

const answerKey = ({ id }: InboxRow) => `${id} answer`;
const answerTo = (db: Db, message: InboxRow) => findMessage(db, messageIdFor(message.tenant_id, answerKey(message)));

async function requireInbound(db: Db, tenant: Tenant, id: string): Promise<InboxRow> {
  const message = await findInbound(db, tenant.id, id);
  if (!message) throw notFound('message');
  return message;
}

async function view(db: Db, tenant: Tenant, message: InboxRow): Promise<InboxView> {
  const { id, status, channel, sender, subject, text, english, file_ids, media_problems, case_id, handled_by } =
    message;
  const answer = status === 'handled' ? await answerTo(db, message) : undefined;
  return {
    id,
    status,
    channel,
    from: sender,
    subject,
    customer_ids: await customerIdsByContact(db, tenant, senderOf(message)),
    text,
    english,
    file_ids,
    media_problems,
    case_id,
    handled_by,
    received_at: message.received_at.toISOString(),
    answer: answer ? { text: answer.text, status: answer.status, channel: answer.channel } : null,
  };
}

export async function readInbox({ db }: CommandContext, staff: Staff, filter: InboxFilter): Promise<Page<InboxView>> {
  const tenant = await loadTenant(db, staff.tenant_id);
  const page = await listInbox(db, staff, filter);
  const items: InboxView[] = [];
  for (const message of page.items) items.push(await view(db, tenant, message));
  return { ...page, items };
}

export async function readInbound({ db }: CommandContext, staff: Staff, id: string): Promise<InboxView> {
  const [message] = (await listInbox(db, staff, { id, limit: 1 })).items;
  if (!message) throw notFound('message');
  return view(db, await loadTenant(db, staff.tenant_id), message);
}

/** Takes a message off the staff's list, and answers it on the channel that it came by. A repeat changes nothing. */
export async function handleInbound(
  context: CommandContext,
  staff: Staff,
  id: string,
  { text, language }: InboxHandling,
): Promise<InboxView> {
  const tenant = await loadTenant(context.db, staff.tenant_id);
  await withSender(context, tenant, await requireInbound(context.db, tenant, id), async (scope) => {
    const { trx } = scope;
    const message = await requireInbound(trx, tenant, id);
    const { status, handled_by, channel, subject } = message;
    if (handled_by === staff.id && (await answerTo(trx, message))?.params['text'] === text) return;
    if (handled_by !== null) throw conflict(`${handled_by} has already handled this message`);
    if (status !== 'for_staff') throw conflict(`This message does not wait for staff: it is ${status}`);

    await updateInbound(trx, message, { status: 'handled', handled_by: staff.id });
    if (text === undefined) return;
    const to = { ...senderOf(message), language: message.language ?? (await languageOnFile(trx, tenant, message)) };
    const answering = { ...scope, key: answerKey(message) };
    scope.queued.push(
      await tellCustomerWithoutCase(answering, to, freeText(text, language), {
        channel,
        ...(subject && { subject: `Re: ${subject}` }),
      }),
    );
  });
  return readInbound(context, staff, id);
}
