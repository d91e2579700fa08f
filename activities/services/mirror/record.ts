import { Refusal } from '../../../policy/refusal.ts';
import { claimReading, type RecordKey, updateRecord } from '../../connectors/stored/records.ts';
import type { Db, Saved } from '../../db/database.ts';

export interface Stored {
  /** What it is called here, if it has ever been stored. */
  our_id: string | null;
  saved: Saved | 'left_out';
  /** Why it was left out, or only partly used. */
  problem?: string;
}

/**
 * Stores one reading of a record in one transaction, unless a later reading got there first. A record that we refuse
 * is noted with the reason, and does not stop the others.
 */
export function storeReading(
  db: Db,
  key: RecordKey,
  { read_at, label }: { read_at: Date; label: string },
  save: (trx: Db, our_id: string | null) => Promise<Stored>,
): Promise<Stored | undefined> {
  return db.transaction(async (trx) => {
    const record = await claimReading(trx, key, read_at);
    if (!record) return undefined;
    const stored = await trx
      .transaction((savepoint) => save(savepoint, record.our_id))
      .catch((error: unknown): Stored => {
        if (!(error instanceof Refusal)) throw error;
        return { our_id: record.our_id, saved: 'left_out', problem: error.message };
      });
    const problem = stored.problem && `${label}: ${stored.problem}`;
    await updateRecord(trx, key, { our_id: stored.our_id, problem: problem ?? null });
    return { ...stored, problem };
  });
}
