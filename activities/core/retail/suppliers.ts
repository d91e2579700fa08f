import type { SupplierInput } from '../../../policy/contracts/retail.ts';
import { type Db, type Saved, upsert } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    suppliers: SupplierInput;
  }
}

export type SupplierRow = Row<'suppliers'>;

export const saveSupplier = (db: Db, tenant_id: string, id: string, supplier: SupplierInput): Promise<Saved> =>
  upsert(db, 'suppliers', { tenant_id, id }, { name: null, email: null, language: null, ...supplier });

export async function findSupplier(db: Db, tenant_id: string, id: string): Promise<SupplierRow | undefined> {
  return db('suppliers').where({ tenant_id, id }).first();
}

export async function allSuppliers(db: Db, tenant_id: string): Promise<SupplierRow[]> {
  return db('suppliers').where({ tenant_id }).orderBy(['name', 'id']);
}
