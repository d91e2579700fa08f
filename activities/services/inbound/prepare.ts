import { figuresIn, indianLanguageOf, keepsFigures } from '../../../policy/messages/translation.ts';
import { Refusal } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { InboxRow } from '../../connectors/capabilities/message.ts';
import { fetchMedia } from '../../connectors/twilio/media.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { uploadFile } from '../../core/cases/files.ts';
import { senderOf, updateInbound } from '../../core/inbox/rows.ts';
import { customerIdsByContact, findCustomer } from '../../core/retail/customers.ts';
import type { Db } from '../../db/database.ts';

// The calls to other systems that a message needs before it can be routed.

const TRIES_FOR_MEDIA = 3;

/** False if its attachments are worth another try later. */
export async function prepare(context: CommandContext, tenant: Tenant, message: InboxRow): Promise<boolean> {
  const [fetched] = await Promise.all([
    fetchAttachments(context, tenant, message),
    translate(context, tenant, message),
  ]);
  return fetched;
}

async function fetchAttachments(
  { db, connectors, log }: CommandContext,
  tenant: Tenant,
  message: InboxRow,
): Promise<boolean> {
  if (message.media_urls.length === 0) return true;
  const account = connectors.twilio(tenant);
  const file_ids: string[] = [];
  const media_problems: string[] = [];
  for (const [index, url] of message.media_urls.entries()) {
    try {
      if (!account) throw new Error('Twilio is no longer set up');
      const bytes = await fetchMedia(account, url);
      file_ids.push(await uploadFile(db, tenant.id, `${message.channel}-attachment-${index + 1}`, bytes, 'image'));
    } catch (err) {
      const refused = err instanceof Refusal;
      if (refused && err.kind === 'unavailable') {
        // We had no room for it, which is no try.
        await updateInbound(db, message, { tries: message.tries - 1 });
        return false;
      }
      if (!refused) log.warn({ err, message_id: message.id }, 'Could not fetch an attachment');
      if (!refused && message.tries < TRIES_FOR_MEDIA) return false;
      media_problems.push(`Attachment ${index + 1}: ${refused ? err.message : 'Twilio did not hand it over'}`);
    }
  }
  await updateInbound(db, message, { file_ids, media_problems });
  return true;
}

/** English and Hindi are read as they are. */
async function translate({ db, connectors, log }: CommandContext, tenant: Tenant, message: InboxRow): Promise<void> {
  const { text } = message;
  if (message.language !== null || message.button !== null) return;
  const language = indianLanguageOf(text, await languageOnFile(db, tenant, message));
  if (language === null) return;

  const translator = language === 'hi' ? undefined : connectors.translator(tenant);
  const english = await translator?.(text, language, 'en').catch((err: unknown) => {
    log.warn({ err, message_id: message.id }, 'Reading a message untranslated');
  });
  // A number that was written as a word may come back as a figure.
  const faithful = english && (figuresIn(text).length === 0 || keepsFigures(text, english));
  await updateInbound(db, message, { language, english: faithful ? english : null });
}

export async function languageOnFile(db: Db, tenant: Tenant, message: InboxRow): Promise<string | null> {
  const [customer_id] = await customerIdsByContact(db, tenant, senderOf(message));
  return (customer_id && (await findCustomer(db, tenant.id, customer_id))?.language) || null;
}
