import type { MessageRow } from '../../connectors/capabilities/message.ts';
import type { Db } from '../../db/database.ts';
import { creditNotePdf } from '../../files/credit-notes/pdf.ts';
import type { FileRow } from '../../files/stored.ts';
import { kindOf } from '../cases/kind.ts';
import { commonStateOf } from '../cases/record.ts';
import { type CaseRow, type CaseScope, familyOf } from '../cases/scope.ts';
import { issuedNotes, type NoteRow, readNote } from './notes.ts';

/** The notes of a case and of those that it reports on. A gift's recipient gets none, since a note shows the price. */
export const notesOfCase = (db: Db, aCase: CaseRow) =>
  issuedNotes(db, aCase.tenant_id)
    .whereIn('case_id', commonStateOf({ case: aCase }).gift ? [] : familyOf(aCase))
    .orderBy('position');

/** A note is drawn when it is asked for, and is the same each time. */
export async function noteAsFile(db: Db, row: NoteRow): Promise<FileRow> {
  const note = await readNote(db, row);
  const { tenant_id, case_id } = row;
  const bytes = await creditNotePdf(note);
  return {
    tenant_id,
    case_id,
    id: note.number,
    name: `${note.number}.pdf`,
    kind: 'pdf',
    content_type: 'application/pdf',
    bytes,
  };
}

const MOST_ATTACHED = 5;

/** Each note goes with the first email that follows it. In a batch, a message's topic says whose it is. */
export async function notesToAttach(scope: CaseScope, message: MessageRow): Promise<FileRow[]> {
  const { trx } = scope;
  if (message.audience !== 'customer' || message.template === 'verification_code') return [];
  const notes = notesOfCase(trx, scope.case).where('issued_at', '<=', message.created_at).limit(MOST_ATTACHED);
  if (message.own_recipient) {
    void notes.where({ remedy_id: (await kindOf(scope.case).remedyToldBy?.(scope, message)) ?? '' });
  } else {
    void notes.whereRaw(
      `not exists (select from messages m where m.case_id = ? and m.audience = 'customer' and m.channel = 'email'
                      and m.sent_at is not null and m.created_at >= issued_at and m.recipient_key = ?)`,
      [scope.case.id, message.recipient_key],
    );
  }
  return Promise.all((await notes).map((row) => noteAsFile(trx, row)));
}
