import type { CaseKind } from '../../../policy/case-kinds.ts';
import type { Contact, WaitingFor } from '../../../policy/contracts/cases.ts';
import type { Awaited } from '../../../policy/messages/route-reply.ts';
import type { InboxRow, MessageRow } from '../../connectors/capabilities/message.ts';
import { type Db, rowsOf } from '../../db/database.ts';

// What the cases of a tenant have asked of whoever has a certain phone number.

type Sender = Pick<InboxRow, 'tenant_id' | 'sender_key'>;

export interface AwaitedRow extends Awaited {
  /** The message that asked. */
  text: string;
  recipient: Contact;
}

const TO_SENDER = `messages.tenant_id = :tenant_id and recipient_key = :sender_key and direction = 'out'`;

/** Nobody answers a message that is still held back for the night. */
const MAY_HAVE_SEEN = `(messages.status = 'sent' or told_in_person_at is not null or exists (
  select from message_attempts tried where tried.message_id = messages.id and tried.status not in ('busy', 'failed')))`;

/** Open questions and waits for photos, oldest first. */
export const awaitedFrom = (db: Db, { tenant_id, sender_key }: Sender): Promise<AwaitedRow[]> =>
  rowsOf(
    db,
    `select * from (
       select distinct on (cases.id) cases.id as case_id, order_id, options, text, recipient, messages.position
         from messages
         join cases on cases.id = messages.case_id
         left join questions on questions.message_id = messages.id and questions.status = 'open'
        where ${TO_SENDER} and ${MAY_HAVE_SEEN} and cases.status <> 'closed'
          and (questions.id is not null or waiting_for = 'photos' and outcome is null)
        order by cases.id, questions.id is null, messages.position desc) asked
      order by position`,
    { tenant_id, sender_key },
  );

export interface Context extends Pick<MessageRow, 'position' | 'choices'> {
  case_id: string;
  location_id: string | null;
  kind: CaseKind;
  waiting_for: WaitingFor | null;
  /** The case's latest question, open or not. */
  options: Awaited['options'];
  question_position: number | null;
  question_expires_at: Date | null;
}

/** A message to this sender and where its case stands: the latest one, unless `which` names another. */
export async function contextOf(
  db: Db,
  { tenant_id, sender_key }: Sender,
  which: { position?: number; id?: string } = {},
): Promise<Context | undefined> {
  const [row] = await rowsOf<Context>(
    db,
    `select messages.case_id, messages.position, choices, location_id, latest.*,
            kind, waiting_for
       from messages
       join cases on cases.id = messages.case_id
       left join lateral (
         select options, asking.position as question_position, questions.expires_at as question_expires_at
           from questions join messages asking on asking.id = questions.message_id
          where questions.case_id = cases.id order by questions.position desc limit 1) latest on true
      where ${TO_SENDER} and ${MAY_HAVE_SEEN}
        and messages.position = coalesce(:position, messages.position) and messages.id = coalesce(:id, messages.id)
      order by messages.position desc limit 1`,
    { tenant_id, sender_key, position: which.position ?? null, id: which.id ?? null },
  );
  return row;
}
