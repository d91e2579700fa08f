import type { MessageAttemptRow, MessageChanges, MessageRow } from '../../connectors/capabilities/message.ts';
import { type Db, rowsOf, writeBehind } from '../../db/database.ts';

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
  return db('message_attempts').where({ message_id }).orderBy('number');
}

export async function saveMessageAttempt(trx: Db, attempt: MessageAttemptRow): Promise<void> {
  await trx('message_attempts').insert(attempt).onConflict(['message_id', 'number']).merge();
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
export const leaseStrandedMessages = (db: Db, due_before: Date, limit: number): Promise<MessageRow[]> =>
  rowsOf(
    db,
    `update messages set due_at = now()
      where id in (select id from messages where status = 'queued' and due_at <= :due_before and audience <> 'webhook'
                    order by due_at limit :limit for no key update skip locked)
     returning *`,
    { due_before, limit },
  );

export const isUntried = ({ status, attempted }: MessageRow): boolean => status === 'queued' && !attempted;
