import type { Contact } from '../../../policy/contracts/cases.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import type { InboxFilter, InboxStatus } from '../../../policy/contracts/messages.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import type { InboxRow } from '../../connectors/capabilities/message.ts';
import { type Db, readPage, rowsOf } from '../../db/database.ts';
import { casesSeenBy } from '../cases/visibility.ts';

/** Undefined if the message is already there. */
export async function insertInbound(db: Db, message: Partial<InboxRow>): Promise<InboxRow | undefined> {
  const [row] = await db('inbox').insert(message).onConflict('id').ignore().returning('*');
  return row;
}

export async function findInbound(db: Db, tenant_id: string, id: string): Promise<InboxRow | undefined> {
  return db('inbox').where({ tenant_id, id }).first();
}

/** Changes `message` too, so that the caller's copy stays true. */
export async function updateInbound(db: Db, message: InboxRow, changes: Partial<InboxRow>): Promise<void> {
  await db('inbox').where({ id: message.id }).update(changes);
  Object.assign(message, changes);
}

/** A message that has gone to a case is for those who may see that case. */
export function inboxSeenBy(db: Db, staff: Staff) {
  const inbox = db('inbox').where({ tenant_id: staff.tenant_id });
  if (!staff.location_ids) return inbox;
  return inbox.where(
    (seen) => void seen.whereNull('case_id').orWhereIn('case_id', casesSeenBy(db, staff).select('id')),
  );
}

export function listInbox(db: Db, staff: Staff, filter: InboxFilter & { id?: string }): Promise<Page<InboxRow>> {
  const { limit, cursor, ...columns } = filter;
  return readPage(inboxSeenBy(db, staff).where(columns), { limit, cursor }, 'desc');
}

export async function lastWroteAt(
  db: Db,
  sender: Pick<InboxRow, 'tenant_id' | 'sender_key'> & Partial<Pick<InboxRow, 'channel'>>,
): Promise<Date | undefined> {
  return (await db('inbox').where(sender).orderBy('position', 'desc').first('received_at'))?.received_at;
}

type Sender = Pick<InboxRow, 'tenant_id' | 'sender_key'>;

export async function inboxOfSender(
  db: Db,
  { tenant_id, sender_key }: Sender,
  status: InboxStatus,
): Promise<InboxRow[]> {
  return db('inbox').where({ tenant_id, sender_key, status }).orderBy('position');
}

/** Whether whoever got this message wrote something by `by` that is still being translated or routed. */
export async function hasUnroutedReply(db: Db, message_id: string, by: Date): Promise<boolean> {
  const unrouted = db('inbox')
    .join('messages', { 'messages.tenant_id': 'inbox.tenant_id', recipient_key: 'sender_key' })
    .where({ 'messages.id': message_id, 'inbox.status': 'new' })
    .where('received_at', '<=', by);
  return (await unrouted.first<object | undefined>('inbox.id')) !== undefined;
}

export async function countShownSince(db: Db, { tenant_id, sender_key }: Sender, since: Date): Promise<number> {
  const shown = db('inbox').where({ tenant_id, sender_key, status: 'for_staff' }).where('received_at', '>', since);
  return (await shown.count<{ count: number }[]>())[0]?.count ?? 0;
}

const IS_DUE = "status in ('new', 'asked_which') and due_at <= now()";

export const tenantsWithDueInbound = (db: Db): Promise<string[]> =>
  db('inbox').whereRaw(IS_DUE).distinct().pluck('tenant_id');

/** Takes messages that are due, with any attachments that their senders have sent since. Oldest first. */
export const leaseDueInbound = (db: Db, tenant_id: string, limit: number): Promise<InboxRow[]> =>
  rowsOf(
    db,
    `with due as (
       select id, tenant_id, sender_key from inbox where tenant_id = :tenant_id and ${IS_DUE}
        order by due_at limit :limit for no key update skip locked),
     claimed as (
       update inbox set tries = tries + 1, due_at = now() + interval '15s'
        where id in (select id from due)
           or id in (select id from inbox where status = 'new' and tries = 0 and media_urls <> '{}'
                        and (tenant_id, sender_key) in (select tenant_id, sender_key from due)
                        for no key update skip locked)
       returning *)
     select * from claimed order by position`,
    { tenant_id, limit },
  );

export async function lastMailOn(db: Db, case_id: string | null, sender_key: string) {
  if (case_id === null) return undefined;
  const mails = db('inbox').where({ case_id, sender_key }).whereLike('mail_id', '<%').orderBy('position', 'desc');
  return mails.first<{ mail_id: string; subject: string | null } | undefined>('mail_id', 'subject');
}

export const senderOf = ({ channel, sender }: InboxRow): Pick<Contact, 'email' | 'phone'> =>
  channel === 'email' ? { email: sender } : { phone: sender };
