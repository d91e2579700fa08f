import type { Contact } from '../../../policy/contracts/cases.ts';
import type { CustomerChannel } from '../../../policy/contracts/messages.ts';
import type { StaffAudience } from '../../../policy/contracts/retail.ts';
import type { Wordings } from '../../../policy/messages/one-way.ts';
import type { TemplateName } from '../../../policy/messages/templates/index.ts';
import { type Db, rowsOf, writeBehind } from '../../db/database.ts';

export interface StaffRecipient {
  role: StaffAudience;
  location_id: string | null;
  /** People to reach besides the role's channel, such as a deputy. */
  staff_ids: string[];
}

export type Addressed =
  | { audience: 'customer' | 'supplier'; recipient: Contact }
  | { audience: 'staff'; recipient: StaffRecipient };

/** `unknown`: the last channel timed out. `dropped`: no longer worth saying by the time it could be sent. */
export type MessageStatus = 'queued' | 'sent' | 'delivered' | 'unknown' | 'failed' | 'dropped' | 'received';

export type Channel = CustomerChannel | 'slack' | 'telegram';

/**
 * Why a queued message waits. `chat`: the chat may yet show it. `outage`: every channel has been tried several times,
 * and staff have been asked.
 */
export type Hold = 'chat' | 'quiet_hours' | 'rate' | 'earlier_message' | 'provider' | 'outage';

interface MessageFields {
  id: string;
  position: number;
  tenant_id: string;
  case_id: string | null;
  direction: 'in' | 'out';
  /** A hash of the recipient, for the per-recipient rate. */
  recipient_key: string;
  template: TemplateName;
  /** Each placeholder as it appears in the text. */
  params: Record<string, string>;
  language: string;
  subject: string;
  text: string;
  /** Set if the message asks for something. `text` becomes the one that suits the channel. */
  wordings: Wordings | null;
  /** Set while a translation is still to be tried. */
  translate_to: string | null;
  /** What `text` was translated from. */
  original: { language: string; text: string } | null;
  /** The labels of the options that the text numbers from 1, for a channel that has buttons. */
  choices: string[];
  file_ids: string[];
  urgent: boolean;
  /** Tried before the policy's channels. `api` means that the customer reads the message on the case itself. */
  preferred_channel: Channel | 'api' | null;
  /** The recipient was named with the message, and is not the case's contact. */
  own_recipient: boolean;
  held_for: Hold | null;
  /** The customer must hear the latest message on each topic before the case closes. Null for a mere courtesy. */
  topic: string | null;
  /** The approval that it is about. A request or a reminder is worth sending only while that is pending. */
  approval_id: string | null;
  status: MessageStatus;
  channel: string | null;
  transport: string | null;
  created_at: Date;
  due_at: Date;
  expires_at: Date;
  /** True once it has been tried, or has been put off on purpose. */
  attempted: boolean;
  sent_at: Date | null;
  told_in_person_at: Date | null;
  /** The chat message that this one carries to the customer's contact. */
  copy_of: string | null;
  /** Of a copy: it holds nothing to keep, so it is not sent once the chat has shown it. */
  unless_shown: boolean;
  shown_at: Date | null;
}

export type MessageRow = MessageFields & Addressed;
export type MessageChanges = Partial<MessageFields> & { recipient?: Contact };

export interface MessageAttemptRow {
  message_id: string;
  number: number;
  channel: string;
  /** A hash, by which a corrected address is told from one that has failed. */
  address_key: string;
  transport: string;
  /** `sending` is stored before the call; `busy` means that the provider asked us to come back later. */
  status: 'sending' | 'sent' | 'delivered' | 'busy' | 'unknown' | 'failed';
  provider_ref: string | null;
  code: string | null;
  /** Staff have asked for another try at this address. */
  forgiven: boolean;
}

export async function findMessage(db: Db, id: string): Promise<MessageRow | undefined> {
  return db('messages').where({ id }).first<MessageRow | undefined>();
}

export async function getMessage(db: Db, id: string): Promise<MessageRow> {
  const message = await findMessage(db, id);
  if (!message) throw new Error(`Message ${id} is missing`);
  return message;
}

/** A chat message is listed once, with the fate of its copy. */
export async function messagesOfCase(db: Db, case_id: string, latest: number | null = null): Promise<MessageRow[]> {
  const rows = await rowsOf<MessageRow>(
    db,
    `select * from (select * from messages where case_id = :case_id order by position desc limit :latest) said
      order by position`,
    { case_id, latest },
  );
  const fates = new Map(
    rows
      .filter(({ copy_of, status }) => copy_of !== null && status !== 'dropped')
      .map(({ copy_of, status, channel, transport }) => [copy_of, { status, channel, transport }]),
  );
  return rows.filter(({ copy_of }) => copy_of === null).map((row) => ({ ...row, ...fates.get(row.id) }));
}

/** Enough of a case's messages to say what is still to send or to tell, and what was told last. A batch has thousands. */
export const messagesInPlay = (db: Db, case_id: string): Promise<MessageRow[]> =>
  rowsOf(
    db,
    `with open as (
       select id, topic from messages where case_id = :case_id and status not in ('sent', 'delivered', 'received')
       union (select id, topic from messages where case_id = :case_id and audience = 'customer' and topic is not null
               order by position desc limit 1))
     select * from messages
      where id = any(array(select id from open)) or case_id = :case_id and topic = any(array(select topic from open))
      order by position`,
    { case_id },
  );

/** The case's other messages to the same person, or about the same approval, that have not left yet. */
export const unsentBeside = (db: Db, { id, case_id, recipient_key, approval_id }: MessageRow): Promise<MessageRow[]> =>
  rowsOf(
    db,
    `select * from messages
      where case_id = :case_id and id <> :id and (recipient_key = :recipient_key or approval_id = :approval_id)
        and (status = 'queued' or status = 'dropped' and exists (
              select from message_attempts
               where message_id = messages.id and status = 'sending' and at > now() - interval '30s'))
      order by position`,
    { id, case_id, recipient_key, approval_id },
  );

/** A receipt says what was paid, and may hold a credit code that no later message repeats. So nothing replaces it. */
export const isReceipt = ({ params }: MessageRow): boolean => 'tenders' in params;
export const IS_RECEIPT = "params -> 'tenders' is not null";

/** An answer that the chat has not shown, for someone who has no address. Nobody can pass it on. */
export const isBeyondReach = (message: MessageRow): boolean =>
  message.unless_shown &&
  message.status === 'failed' &&
  message.audience === 'customer' &&
  !message.recipient.email &&
  !message.recipient.phone;

/** Whether the case has since said something in the message's place. */
export async function isSuperseded(db: Db, message: MessageRow): Promise<boolean> {
  const { case_id, topic, position, audience } = message;
  if (case_id === null || topic === null || isReceipt(message)) return false;
  const later = db('messages').where({ case_id, topic, audience }).where('position', '>', position);
  return (await later.first<object | undefined>('id')) !== undefined;
}

/** The provider's ids of what the case has already sent to this address, oldest first. */
export const threadOf = (db: Db, { case_id }: MessageRow, { channel, address_key }: MessageAttemptRow) =>
  db('message_attempts')
    .join('messages', 'messages.id', 'message_id')
    .where({ address_key, 'message_attempts.channel': channel })
    .whereRaw('case_id = ? and provider_ref is not null', [case_id])
    .orderBy('position')
    .pluck<string[]>('provider_ref');

/** Changes `message` too, so that the caller's copy stays true. */
export async function updateMessage(trx: Db, message: MessageRow, changes: MessageChanges): Promise<void> {
  await writeBehind(trx('messages').where({ id: message.id }).update(changes));
  Object.assign(message, changes);
}

export async function attemptsOfMessage(db: Db, message_id: string): Promise<MessageAttemptRow[]> {
  return db<MessageAttemptRow>('message_attempts').where({ message_id }).orderBy('number');
}

export async function saveMessageAttempt(trx: Db, attempt: MessageAttemptRow): Promise<void> {
  await trx<MessageAttemptRow>('message_attempts').insert(attempt).onConflict(['message_id', 'number']).merge();
}

/** When the recipient's `count`th latest message left, if they have had that many. Local ones never left. */
export async function nthLatestSentAt(
  db: Db,
  { tenant_id, recipient_key }: MessageRow,
  count: number,
): Promise<Date | undefined> {
  const [row] = await rowsOf<{ sent_at: Date }>(
    db,
    `select sent_at from messages
      where tenant_id = :tenant_id and recipient_key = :recipient_key and sent_at is not null and transport <> 'local'
      order by sent_at desc offset :skip limit 1`,
    { tenant_id, recipient_key, skip: count - 1 },
  );
  return row?.sent_at;
}

/** Takes messages that were due before `due_before` and are still queued, so nothing may be sending them. Webhooks have their own relay. */
export const claimStrandedMessages = (db: Db, due_before: Date, limit: number): Promise<MessageRow[]> =>
  rowsOf(
    db,
    `update messages set due_at = now()
      where id in (select id from messages where status = 'queued' and due_at <= :due_before and audience <> 'webhook'
                    order by due_at limit :limit for no key update skip locked)
     returning *`,
    { due_before, limit },
  );
