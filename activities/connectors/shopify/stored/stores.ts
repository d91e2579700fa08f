import { conflict } from '../../../../policy/refusal.ts';
import { type Db, rowsOf } from '../../../db/database.ts';
import type { Row } from '../../../db/rows.ts';

export interface ImportProgress {
  started_at: string;
  /** By kind of record: the last id that was stored, and how many were read up to it. */
  kinds: Record<string, { after: string; read: number }>;
}

declare module '../../../db/rows.ts' {
  interface Holds {
    shopify_stores: { import_progress: ImportProgress };
  }
}

export type StoreRow = Row<'shopify_stores'>;

/** The tenant's row, if it has one. Refuses a store that is another tenant's, and a second store. */
export async function ownStore(db: Db, tenant_id: string, domain: string): Promise<StoreRow | undefined> {
  const rows = await db('shopify_stores').where({ tenant_id }).orWhere({ domain });
  for (const row of rows) {
    if (row.tenant_id !== tenant_id) throw conflict(`${domain} belongs to another tenant`);
    if (row.domain !== domain) throw conflict(`This tenant's orders came from ${row.domain}, not from ${domain}`);
  }
  return rows[0];
}

export async function bindStore(db: Db, tenant_id: string, domain: string): Promise<StoreRow> {
  await db('shopify_stores').insert({ tenant_id, domain }).onConflict().ignore();
  const store = await ownStore(db, tenant_id, domain);
  if (!store) throw new Error('The store was not stored');
  return store;
}

export async function updateStore(db: Db, tenant_id: string, changes: Partial<StoreRow>): Promise<void> {
  await db('shopify_stores').where({ tenant_id }).update(changes);
}

/** One process gets each store's turn. */
export const leaseStoresToCatchUp = (db: Db, every_ms: number): Promise<StoreRow[]> =>
  rowsOf(
    db,
    `update shopify_stores set catch_up_at = now() + :every_ms * interval '1ms'
      where catch_up_at <= now() returning *`,
    { every_ms },
  );
