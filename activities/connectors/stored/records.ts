import { type Db, rowsOf } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';

export type RecordKind = 'order' | 'customer' | 'variant' | 'location';

export interface RecordKey {
  tenant_id: string;
  kind: RecordKind;
  their_id: string;
}

declare module '../../db/rows.ts' {
  interface Holds {
    platform_records: RecordKey;
  }
}

export type RecordRow = Row<'platform_records'>;

const records = (db: Db) => db('platform_records');

/** Locks the record until the transaction ends. Undefined if a later reading of it has been stored already. */
export async function claimReading(trx: Db, key: RecordKey, read_at: Date): Promise<RecordRow | undefined> {
  const [row] = await records(trx)
    .insert({ ...key, read_at })
    .onConflict(['tenant_id', 'kind', 'their_id'])
    .merge(['read_at'])
    .where('platform_records.read_at', '<=', read_at)
    .returning('*');
  return row;
}

export async function updateRecord(db: Db, key: RecordKey, changes: Partial<RecordRow>): Promise<void> {
  await records(db).where(key).update(changes);
}

export const findRecord = async (db: Db, fields: Partial<RecordRow>): Promise<RecordRow | undefined> =>
  records(db).where(fields).first();

export const recordsOfKind = async (db: Db, tenant_id: string, kind: RecordKind): Promise<RecordRow[]> =>
  records(db).where({ tenant_id, kind });

export const problemCounts = (
  db: Db,
  tenant_id: string,
): Promise<{ kind: RecordKind; count: number; example: string }[]> =>
  rowsOf(
    db,
    `select kind, count(*), max(problem) as example from platform_records
      where tenant_id = :tenant_id and problem is not null group by kind order by kind`,
    { tenant_id },
  );
