import { consentIn } from '../../../policy/messages/opt-out.ts';
import { forbidden } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { after } from '../../../policy/time.ts';
import type { InboxRow } from '../../connectors/capabilities/message.ts';
import type { Inbound } from '../../connectors/twilio/webhooks.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { inboxOfSender, insertInbound, leaseDueInbound } from '../../core/inbox/rows.ts';
import { withSender } from '../../core/inbox/sender-scope.ts';
import { claimantOf } from '../../core/outbox/bound-addresses.ts';
import { setOptedOut } from '../../core/outbox/opt-outs.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { derivedId, hashOf } from '../../files/hashes.ts';
import { prepare } from './prepare.ts';
import { routeMail } from './route-mail.ts';
import { route } from './route.ts';
import { showToStaff } from './unprompted.ts';

/** WhatsApp delivers an album as one message a photo. They are given this long to gather, and are judged as a set. */
const ALBUM_GATHERS = '2s';
/** The webhook routes plain text itself, and the relay steps in only if that has not happened by then. */
export const RELAY_AFTER = '10s';
/** A message that cannot be routed in so many tries goes to a person. */
const MOST_TRIES = 5;
const SENDERS_AT_ONCE = 10;

/** Stores the message once, however often it is delivered, and then routes it. An opt-out takes effect as it is stored. */
export async function receiveMessage(context: CommandContext, tenant: Tenant, inbound: Inbound): Promise<void> {
  const { provider_ref, to, consent: keyword, ...content } = inbound;
  const claimant = await claimantOf(context.db, to);
  if (claimant && claimant !== tenant.id) throw forbidden('The number that was written to serves another tenant');

  const has_media = content.media_urls.length > 0;
  const consent = consentIn(content.text) ?? keyword;
  const only_consent = consent && !consent.may_say_more && !has_media;
  const now = new Date();
  const message = await context.db.transaction(async (trx) => {
    const stored = await insertInbound(trx, {
      ...content,
      id: `inbound-${derivedId(tenant.id, provider_ref)}`,
      tenant_id: tenant.id,
      sender_key: hashOf(content.sender),
      status: only_consent ? (consent.opted_out ? 'opted_out' : 'opted_in') : 'new',
      received_at: now,
      due_at: after(now, has_media ? ALBUM_GATHERS : RELAY_AFTER),
    });
    if (stored && consent) await setOptedOut(trx, tenant.id, stored.sender_key, consent.opted_out);
    return stored;
  });
  if (message?.status === 'new' && !has_media) await dealWith(context, tenant, [message]);
}

/** Routes messages with attachments and those that a crash left behind, and ends the wait for an answer to "which?". */
export async function relayInbox(context: CommandContext, tenant_id: string): Promise<void> {
  const tenant = await loadTenant(context.db, tenant_id);
  const due = await leaseDueInbound(context.db, tenant_id, SENDERS_AT_ONCE);
  await Promise.all(
    [...new Set(due.map(({ sender_key }) => sender_key))].map(async (sender) => {
      const messages = due.filter(({ sender_key }) => sender_key === sender);
      const album = messages.filter((message) => isToRoute(message) && message.media_urls.length > 0);
      if (album.length > 0) await dealWith(context, tenant, album);
      for (const message of messages.filter((other) => !album.includes(other)))
        await dealWith(context, tenant, [message]);
    }),
  );
}

const isToRoute = ({ status, tries }: InboxRow) => status === 'new' && tries <= MOST_TRIES;

/** Never throws: the messages are stored, and stay due. */
export async function dealWith(context: CommandContext, tenant: Tenant, messages: InboxRow[]): Promise<void> {
  const [first] = messages;
  if (!first) return;
  try {
    for (const message of messages.filter(isToRoute)) if (!(await prepare(context, tenant, message))) return;
    await withSender(context, tenant, first, async (scope) => {
      // Another process may have got there first.
      const unchanged = await inboxOfSender(scope.trx, first, first.status);
      const [message, ...more] = unchanged.filter(({ id }) => messages.some((ours) => ours.id === id));
      if (!message) return;
      if (!isToRoute(first)) return showToStaff(scope, message);
      await (message.channel === 'email' ? routeMail(scope, message) : route(scope, [message, ...more]));
    });
  } catch (err) {
    context.log.error({ err, message_id: first.id }, 'Could not route an incoming message');
  }
}
