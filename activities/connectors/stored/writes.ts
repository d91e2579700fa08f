import type { Db } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';

export interface WriteKey {
  tenant_id: string;
  key: string;
}

declare module '../../db/rows.ts' {
  interface Holds {
    platform_writes: WriteKey;
  }
}

export type WriteRow = Row<'platform_writes'>;

const writes = (db: Db) => db('platform_writes');

export const findWrite = async (db: Db, { tenant_id, key }: WriteKey): Promise<WriteRow | undefined> =>
  writes(db).where({ tenant_id, key }).first();

/** Undefined if another caller was first. */
export async function insertWrite(db: Db, write: WriteKey & Partial<WriteRow>): Promise<WriteRow | undefined> {
  const [row] = await writes(db)
    .insert({ input: {}, sent_at: new Date(), ...write })
    .onConflict(['tenant_id', 'key'])
    .ignore()
    .returning('*');
  return row;
}

export async function updateWrite(db: Db, { tenant_id, key }: WriteKey, changes: Partial<WriteRow>): Promise<void> {
  await writes(db).where({ tenant_id, key }).update(changes);
}

/** For one that has certainly changed nothing. The next try plans afresh, under a new key. */
export async function dropWrite(db: Db, { tenant_id, key, idempotency_key }: WriteRow): Promise<void> {
  await writes(db).where({ tenant_id, key, idempotency_key }).delete();
}

export async function noteApplied(db: Db, write: WriteKey, ref: string | null = null): Promise<void> {
  await writes(db)
    .insert({ ...write, input: {}, sent_at: new Date(), applied: true, ref })
    .onConflict(['tenant_id', 'key'])
    .merge(['applied', 'ref']);
}
