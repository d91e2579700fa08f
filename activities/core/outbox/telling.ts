import type { Contact } from '../../../policy/contracts/cases.ts';
import { conflict } from '../../../policy/refusal.ts';
import { after } from '../../../policy/time.ts';
import type { MessageRow } from '../../connectors/capabilities/message.ts';
import { updateCommonState } from '../cases/record.ts';
import type { CaseScope } from '../cases/scope.ts';
import { flag, unflag } from './attention.ts';
import { contactOf } from './contact.ts';
import { recipientKey } from './queue.ts';
import { isBeyondReach, isReceipt, messagesInPlay, updateMessage } from './rows.ts';
import { endTasks } from './tasks.ts';

const wasSent = ({ status }: MessageRow) => status === 'sent' || status === 'delivered';
export const wasHeard = (message: MessageRow): boolean => wasSent(message) || message.told_in_person_at !== null;

/** The latest message on each topic, and every receipt, oldest first. */
function mustHear(messages: MessageRow[]): MessageRow[] {
  const news = messages.filter(({ audience, topic }) => audience === 'customer' && topic !== null);
  const latest = new Map(news.map((message) => [message.topic, message]));
  return news.filter((message) => message === latest.get(message.topic) || isReceipt(message));
}

const unheard = (messages: MessageRow[]) => mustHear(messages).filter((message) => !wasHeard(message));

/** What the customer must hear before the case can close, and has not. */
export const untold = (messages: MessageRow[]): MessageRow[] =>
  unheard(messages).filter((message) => !isBeyondReach(message));

/** Brings the case's state and flags in line with its messages. Returns whether that queued an alert to staff. */
export async function refreshTelling(scope: CaseScope, messages: MessageRow[]): Promise<boolean> {
  const latest = unheard(messages).length === 0 ? mustHear(messages).at(-1) : undefined;
  updateCommonState(scope, {
    customer_notified: latest !== undefined,
    notification_channel: latest ? (wasSent(latest) ? latest.channel : 'in_person') : null,
    notified_at: (latest?.told_in_person_at ?? latest?.sent_at)?.toISOString() ?? null,
  });
  if (untold(messages).some(({ status, held_for }) => status !== 'queued' || held_for === 'outage'))
    return flag(scope, 'customer_untold');
  unflag(scope, 'customer_untold');
  return false;
}

export const IN_PERSON = { status: 'sent', channel: 'in_person', transport: null } as const;

/** `topic` picks out one customer of a case that serves many. */
const untoldOn = async ({ trx, case: { id } }: CaseScope, topic?: string): Promise<MessageRow[]> =>
  unheard(await messagesInPlay(trx, id)).filter((message) => topic === undefined || message.topic === topic);

/** Covers what the case has said so far, and nothing that it says later. */
export async function markToldInPerson(scope: CaseScope, topic?: string): Promise<void> {
  for (const message of await untoldOn(scope, topic)) {
    if (isBeyondReach(message)) await endTasks(scope, 'answer_unseen');
    await updateMessage(scope.trx, message, {
      told_in_person_at: scope.now,
      ...(message.status === 'failed' && IN_PERSON),
    });
  }
}

/** Queues again, to the case's present contact, whatever could not be told. */
export async function retell(scope: CaseScope, only?: { topic: string; recipient: Contact }): Promise<void> {
  const recipient = only?.recipient ?? (await contactOf(scope));
  if (!recipient.email && !recipient.phone) throw conflict('This gives no usable email address or phone number');
  for (const message of await untoldOn(scope, only?.topic)) {
    if ((message.own_recipient && !only) || message.audience !== 'customer') continue;
    if (isBeyondReach(message)) await endTasks(scope, 'answer_unseen');
    // The same addresses again can only mean "try once more", say because a password has been put right.
    if (message.recipient.email === recipient.email && message.recipient.phone === recipient.phone) {
      await scope
        .trx('message_attempts')
        .where({ message_id: message.id, status: 'failed' })
        .update({ forgiven: true });
    }
    await updateMessage(scope.trx, message, {
      recipient,
      recipient_key: recipientKey({ audience: 'customer', recipient }),
      status: 'queued',
      attempted: false,
      held_for: null,
      due_at: scope.now,
      expires_at: after(scope.now, scope.tenant.policy.messages.expire_after),
    });
  }
}

export async function toldInPerson(scope: CaseScope): Promise<string> {
  await markToldInPerson(scope);
  return 'Told the customer in person';
}
