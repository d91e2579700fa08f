import type { MessageRow } from '../../../connectors/capabilities/message.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { IN_CHAT } from '../../../core/outbox/chat.ts';
import { attemptsOfMessage, messagesInPlay, updateMessage } from '../../../core/outbox/rows.ts';
import { endTasks } from '../../../core/outbox/tasks.ts';
import { refreshTelling } from '../../../core/outbox/telling.ts';

/**
 * The customer has had the chat before them, as far as the messages of the time `until`. That does for an answer. For
 * something to keep, it does only where there was no other way to try. Returns whether anyone now counts as told.
 */
export async function markShown(scope: CaseScope, until = scope.now): Promise<boolean> {
  const { trx, now } = scope;
  const copies = await trx('messages')
    .where({ case_id: scope.case.id, shown_at: null })
    .whereNotNull('copy_of')
    .where('created_at', '<=', until)
    .update({ shown_at: now })
    .returning<MessageRow[]>('*');
  let told = false;
  for (const copy of copies) {
    const { id, status, unless_shown } = copy;
    const enough = unless_shown
      ? ['queued', 'failed', 'unknown'].includes(status)
      : status === 'failed' && (await attemptsOfMessage(trx, id)).length === 0;
    if (enough) await updateMessage(trx, copy, { ...IN_CHAT, sent_at: now });
    told ||= enough;
  }
  if (!told) return false;
  await endTasks(scope, 'answer_unseen');
  await refreshTelling(scope, await messagesInPlay(trx, scope.case.id));
  return true;
}
