import { phrase } from '../../../policy/messages/render.ts';
import type { DeliveryOutcome, MessageAttemptRow, MessageRow } from '../../connectors/capabilities/message.ts';
import type { Db } from '../../db/database.ts';
import { IN_CHAT } from './chat.ts';
import { setOptedOut } from './opt-outs.ts';
import { tellStaff } from './queue.ts';
import { attemptsOfMessage, isBeyondReach, isSuperseded, saveMessageAttempt, updateMessage } from './rows.ts';
import type { MessageScope } from './scope.ts';
import { assignTask, endTasks, listAsTask } from './tasks.ts';
import { IN_PERSON } from './telling.ts';

/** An attempt only moves along this list, so the order in which answers and receipts arrive makes no difference. */
const CERTAINTY: MessageAttemptRow['status'][] = ['sending', 'unknown', 'busy', 'sent', 'failed', 'delivered'];

const mayHaveArrived = ({ status }: MessageAttemptRow): boolean => status === 'unknown' || status === 'sending';

export async function recordOutcome(
  scope: MessageScope,
  message: MessageRow,
  number: number,
  { status, provider_ref, code, opted_out }: DeliveryOutcome,
): Promise<void> {
  const attempts = await attemptsOfMessage(scope.trx, message.id);
  const attempt = attempts.find((candidate) => candidate.number === number);
  if (!attempt || CERTAINTY.indexOf(status) <= CERTAINTY.indexOf(attempt.status)) return;

  Object.assign(attempt, { status, code: code ?? null, provider_ref: provider_ref ?? attempt.provider_ref });
  await saveMessageAttempt(scope.trx, attempt);
  if (opted_out) await setOptedOut(scope.trx, message.tenant_id, attempt.address_key, true);
  await followAttempts(scope, message, attempts);
}

async function followAttempts(scope: MessageScope, message: MessageRow, attempts: MessageAttemptRow[]): Promise<void> {
  const { trx, now } = scope;
  for (const status of ['delivered', 'sent'] as const) {
    const { channel, transport } = attempts.findLast((attempt) => attempt.status === status) ?? {};
    if (!channel) continue;
    const sent_at = message.sent_at ?? now;
    return updateMessage(trx, message, { status, channel, transport, sent_at, attempted: true, held_for: null });
  }
  if (message.status === 'unknown' && !attempts.some(mayHaveArrived)) {
    return updateMessage(trx, message, { status: 'failed' });
  }
  if (message.status !== 'sent' || message.transport === null) return;

  // We took it for sent, and it never arrived.
  const unsent = { channel: null, transport: null, sent_at: null };
  if (await isSuperseded(trx, message)) return updateMessage(trx, message, { ...unsent, status: 'failed' });
  const must_be_heard = message.topic !== null && message.told_in_person_at === null;
  await updateMessage(trx, message, { ...unsent, status: 'queued', due_at: now, attempted: !must_be_heard });
}

/** Ends a message that no channel has carried. A customer's then keeps its case open, and the case asks staff. */
export async function giveUp(scope: MessageScope, message: MessageRow): Promise<void> {
  const attempts = await attemptsOfMessage(scope.trx, message.id);
  if (message.shown_at && attempts.length === 0)
    return updateMessage(scope.trx, message, { ...IN_CHAT, sent_at: message.shown_at });
  const status = attempts.some(mayHaveArrived) ? 'unknown' : 'failed';
  const ending = message.told_in_person_at ? IN_PERSON : ({ status } as const);
  await updateMessage(scope.trx, message, { ...ending, attempted: true, held_for: null });
  if (message.audience === 'supplier' && 'case' in scope) {
    await assignTask(scope, phrase('supplier_unreached', {}), { role: 'purchasing', file_ids: message.file_ids });
  }
  if (isBeyondReach(message) && 'case' in scope) {
    await endTasks(scope, 'answer_unseen');
    await assignTask(scope, phrase('answer_unseen', {}), { role: 'specialist' });
  }
  if (message.audience === 'staff') await passToAdmins(scope, message);
}

/** Their channel may be broken too, so an open case also goes on the "needs attention" list, which needs none. */
async function passToAdmins(scope: MessageScope, message: MessageRow & { audience: 'staff' }): Promise<void> {
  const { id, template, text, file_ids, approval_id, recipient } = message;
  if (template === 'approval_updated') return;
  const { role, location_id } = recipient;
  if ('case' in scope && scope.case.status !== 'closed') {
    scope.case.attention = [...new Set([...scope.case.attention, 'staff_untold' as const])];
  }
  // The flag ends with the case, and those on the floor do not watch that list.
  const needs_task = 'case' in scope && (scope.case.outcome !== null || role === 'floor');
  if (needs_task && approval_id === null && template !== 'staff_unreached') await listAsTask(scope, message);
  // One that may have arrived is not repeated, or its work could be done twice.
  if (role === 'admin' || message.status === 'unknown') return;
  const alert = phrase('staff_unreached', { who: location_id ? `${role} at ${location_id}` : role, text });
  const about = 'case' in scope ? scope : { ...scope, key: `${id} untold` };
  await tellStaff(about, alert, { role: 'admin', location_id, file_ids, approval_id });
}

/** By the provider's id, or else by ours: a receipt can overtake the answer that would have told us theirs. */
export function findAttempt(
  db: Db,
  tenant_id: string,
  provider_ref: string,
  ours?: Pick<MessageAttemptRow, 'message_id' | 'number'>,
): Promise<(Pick<MessageRow, 'id' | 'case_id' | 'recipient_key'> & { number: number }) | undefined> {
  return db('message_attempts')
    .join('messages', 'messages.id', 'message_id')
    .where({ tenant_id })
    .where((either) => {
      void either.where({ provider_ref });
      if (ours) void either.orWhere((ourWay) => void ourWay.where({ ...ours, provider_ref: null }));
    })
    .first('id', 'case_id', 'recipient_key', 'number');
}
