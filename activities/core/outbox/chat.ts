import { LIMITS } from '../../../policy/limits.ts';
import type { Phrase } from '../../../policy/messages/render.ts';
import { after } from '../../../policy/time.ts';
import type { MessageChanges } from '../../connectors/capabilities/message.ts';
import { writeBehind } from '../../db/database.ts';
import type { CaseScope } from '../cases/scope.ts';

// A chat reaches nobody once its tab is closed. So a message in it that must be heard has a copy for the customer's
// contact, and it is the copy that counts as told or untold.

export interface ChatOptions {
  /** The copy's words, where those of the chat make no sense outside it. */
  copy?: Phrase;
  /** It holds nothing to keep, so the copy leaves only if the chat has not shown it in time. */
  unless_shown?: boolean;
  by_staff?: boolean;
}

/** An open page shows a message within seconds. This also covers a reload, or a look at another tab. */
const TIME_TO_SHOW = '2m';

/** When a program last passed on the customer's words. Null if they last wrote on their own page. */
async function passedOnAt({ trx, case: { id, opened_by, opened_at } }: CaseScope): Promise<Date | null> {
  const reply = await trx('case_events')
    .where({ case_id: id, type: 'reply' })
    .orderBy('seq', 'desc')
    .first('actor', 'recorded_at');
  if (reply) return reply.actor === 'customer' ? null : reply.recorded_at;
  return opened_by === null ? null : opened_at;
}

/** How the copy is queued, or null if none is needed. A program reads what is said while its request may still wait. */
export async function termsOfCopy(
  scope: CaseScope,
  { unless_shown = false, by_staff = false }: ChatOptions,
): Promise<MessageChanges | null> {
  const { now } = scope;
  const asked_at = await passedOnAt(scope);
  const shown = asked_at !== null && !by_staff && now < after(asked_at, `${LIMITS.wait_seconds}s`);
  if (!unless_shown) return { shown_at: shown ? now : null };
  if (shown) return null;
  if (asked_at !== null && scope.case.outcome !== null) return { unless_shown };
  // No workflow waits for it. The relay starts one if it is still queued when it is due.
  return { unless_shown, attempted: true, held_for: 'chat', due_at: after(now, TIME_TO_SHOW) };
}

/** For the end of a conversation, which a program stops reading. A page goes on showing it. */
export async function stopWaitingForProgram(scope: CaseScope): Promise<void> {
  if ((await passedOnAt(scope)) === null) return;
  const held = scope.trx('messages').where({ case_id: scope.case.id, status: 'queued', held_for: 'chat' });
  await writeBehind(held.update({ attempted: false, held_for: null, due_at: scope.now }));
}

export const IN_CHAT = { status: 'sent', channel: 'api', transport: null, held_for: null, attempted: true } as const;
