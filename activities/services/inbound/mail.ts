import { LIMITS } from '../../../policy/limits.ts';
import { shorten } from '../../../policy/messages/shorten.ts';
import { Refusal } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { after } from '../../../policy/time.ts';
import type { MessageRow } from '../../connectors/capabilities/message.ts';
import type { Mail } from '../../connectors/imap/mail.ts';
import { readMailId } from '../../connectors/smtp/message-id.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { uploadFile } from '../../core/cases/files.ts';
import { findInbound, insertInbound } from '../../core/inbox/rows.ts';
import { findMessage } from '../../core/outbox/rows.ts';
import type { Db } from '../../db/database.ts';
import { derivedId, hashOf } from '../../files/hashes.ts';
import { receiveReceipt } from './receipts.ts';
import { dealWith, RELAY_AFTER } from './receive.ts';

// A sender's address proves nothing. A mail joins a case only by the secret of a mail that went to that address.

/** Stores the mail once, however often it is read, and routes it. */
export async function receiveMail(context: CommandContext, tenant: Tenant, mail: Mail): Promise<void> {
  const { db } = context;
  if ('bounced' in mail) {
    for (const provider_ref of mail.bounced)
      await receiveReceipt(context, tenant, { provider_ref, outcome: { status: 'failed', code: 'bounced' } });
    return;
  }
  const { id: mail_id, from, subject, attachments, follows } = mail.written;
  const id = `inbound-${derivedId(tenant.id, from, mail_id)}`;
  if (await findInbound(db, tenant.id, id)) return;

  const [file_ids, media_problems] = [[] as string[], [...mail.written.problems]];
  for (const { name, bytes } of attachments) {
    try {
      file_ids.push(await uploadFile(db, tenant.id, name, bytes, 'image'));
    } catch (error) {
      // Without room for a photo now, the mail is read again.
      if (!(error instanceof Refusal) || error.kind === 'unavailable') throw error;
      media_problems.push(`${name}: ${error.message}`);
    }
  }
  const answered = await messageFollowed(db, tenant, from, follows);
  // In a first mail, the subject is often half of what is said.
  const text = shorten(
    [follows.length === 0 ? subject : '', mail.written.text].filter(Boolean).join('\n'),
    LIMITS.text_length,
  );
  const now = new Date();
  const message = await insertInbound(db, {
    id,
    tenant_id: tenant.id,
    channel: 'email',
    sender: from,
    sender_key: hashOf(from),
    mail_id,
    subject,
    text,
    file_ids,
    media_urls: [],
    media_problems,
    replies_to: answered?.id ?? null,
    status: 'new',
    received_at: now,
    due_at: after(now, RELAY_AFTER),
  });
  if (message) await dealWith(context, tenant, [message]);
}

/** A customer may have forwarded our mail, so theirs must come from the address that it went to. A supplier's colleague may answer. */
async function messageFollowed(
  db: Db,
  tenant: Tenant,
  from: string,
  follows: string[],
): Promise<MessageRow | undefined> {
  for (const { id, secret } of follows.flatMap((mail_id) => readMailId(mail_id) ?? [])) {
    const message = await findMessage(db, id);
    if (message?.tenant_id !== tenant.id || message.secret !== secret) continue;
    if (message.audience !== 'customer' || message.recipient.email === from) return message;
  }
  return undefined;
}
