import type { AttemptRow } from '../../core/payments/attempts.ts';
import type { Db } from '../../db/database.ts';

export const openCaseIds = (db: Db): Promise<string[]> =>
  db<{ id: string; status: string }>('cases').whereNot({ status: 'closed' }).pluck('id');

/** Only a person knows whether these were paid out after the backup was made. */
export async function duePayouts(db: Db): Promise<AttemptRow[]> {
  return db<AttemptRow>('payment_attempts').where({ status: 'awaiting_person' }).orderBy('position');
}
