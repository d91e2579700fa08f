import type { UnpromptedHandling } from '../../../policy/contracts/messages.ts';
import { consentIn } from '../../../policy/messages/opt-out.ts';
import { phrase } from '../../../policy/messages/render.ts';
import { shorten } from '../../../policy/messages/shorten.ts';
import { before } from '../../../policy/time.ts';
import type { InboxRow } from '../../connectors/capabilities/message.ts';
import type { CaseRow } from '../../core/cases/scope.ts';
import { countShownSince, updateInbound } from '../../core/inbox/rows.ts';
import type { SenderScope } from '../../core/inbox/sender-scope.ts';
import { tellStaff } from '../../core/outbox/queue.ts';
import { takeIntoConversation } from '../../kinds/conversations/record/by-message.ts';
import { takeAsIssue } from '../../kinds/issues/record/by-message.ts';
import { accountOfText, screenForHarm } from '../../kinds/safety/commands.ts';
import { contextOf } from './awaited.ts';

/**
 * Takes a message that answers no question, inside the sender's transaction, and lists there what is to be signalled.
 * Returns the case that now holds the message, if one does, or null to leave the message to staff. `follows` is an ended
 * case whose secret the message carries.
 */
export type UnpromptedHandler = (
  scope: SenderScope,
  message: InboxRow,
  follows?: CaseRow,
) => Promise<{ case_id: string | null } | null>;

/** By the policy's `messages.unprompted`. Without a handler here, the message goes to staff. */
const HANDLERS: Partial<Record<UnpromptedHandling, UnpromptedHandler>> = {
  conversation: takeIntoConversation,
  issue: takeAsIssue,
};

export async function takeUnprompted(scope: SenderScope, message: InboxRow, follows?: CaseRow): Promise<void> {
  const handler = HANDLERS[scope.tenant.policy.messages.unprompted];
  // Whoever has just opted out cannot be answered, so nothing is started for them.
  const taken =
    message.channel !== 'email' && consentIn(message.text)?.opted_out ? null : await handler?.(scope, message, follows);
  if (taken) return updateInbound(scope.trx, message, { status: 'routed', case_id: taken.case_id });
  return showToStaff(scope, message);
}

/** So that one sender cannot flood the staff's channel. Every message is still listed. */
const ALERTS_PER_HOUR = 5;

/** The alert goes to the location that last wrote to this number. */
export async function showToStaff(scope: SenderScope, message: InboxRow): Promise<void> {
  const { trx, now } = scope;
  const { id, channel, sender: address, text, english, file_ids, media_urls } = message;
  const shown = await countShownSince(trx, message, before(now, '1h'));
  await updateInbound(trx, message, { status: 'for_staff' });
  await screenForHarm(scope, await accountOfText(trx, scope.tenant, message));
  if (shown >= ALERTS_PER_HOUR) return;

  const said = `${shorten(english ?? text, 500)} ${'📎'.repeat(media_urls.length || file_ids.length)}`.trim();
  const alert = phrase('message_for_staff', {
    id,
    channel,
    last_digits: channel === 'email' ? address.replace(/.*@/, '@') : address.slice(-4),
    said,
  });
  const location_id = (await contextOf(trx, message))?.location_id ?? null;
  scope.queued.push(await tellStaff({ ...scope, key: `${id} alert` }, alert, { role: 'supervisor', location_id }));
}
