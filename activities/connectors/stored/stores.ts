import { conflict } from '../../../policy/refusal.ts';
import type { Db } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';

export interface ImportProgress {
  started_at: string;
  /** By kind of record: the last id that was stored, and how many were read up to it. */
  kinds: Record<string, { after: string; read: number }>;
}

declare module '../../db/rows.ts' {
  interface Holds {
    platform_stores: { import_progress: ImportProgress };
  }
}

export type StoreRow = Row<'platform_stores'>;

/** The tenant's row, if it has one. Refuses a second store, and one that is another tenant's in whole or in part.
 * What follows a `#` names a part. */
export async function ownStore(db: Db, tenant_id: string, domain: string): Promise<StoreRow | undefined> {
  const rows = await db('platform_stores')
    .where({ tenant_id })
    .orWhereIn('domain', [domain, domain.replace(/#.*/, '')])
    .orWhereRaw('starts_with(domain, ?)', [`${domain}#`]);
  for (const row of rows) {
    if (row.tenant_id !== tenant_id) throw conflict(`${domain} belongs to another tenant`);
    if (row.domain !== domain) throw conflict(`This tenant's orders came from ${row.domain}, not from ${domain}`);
  }
  return rows[0];
}

export async function bindStore(db: Db, tenant_id: string, domain: string): Promise<StoreRow> {
  await db('platform_stores').insert({ tenant_id, domain }).onConflict().ignore();
  const store = await ownStore(db, tenant_id, domain);
  if (!store) throw new Error('The store was not stored');
  return store;
}

export async function updateStore(db: Db, tenant_id: string, changes: Partial<StoreRow>): Promise<void> {
  await db('platform_stores').where({ tenant_id }).update(changes);
}

export const hasImported = async (db: Db, tenant_id: string): Promise<boolean> =>
  (await db('platform_stores').where({ tenant_id }).whereNotNull('synced_to').first('domain')) !== undefined;
