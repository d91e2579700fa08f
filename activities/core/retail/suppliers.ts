import type { SupplierInput } from '../../../policy/contracts/retail.ts';
import { type Db, type Saved, upsert } from '../../db/database.ts';

export interface SupplierRow extends SupplierInput {
  tenant_id: string;
  id: string;
}

export const saveSupplier = (db: Db, tenant_id: string, id: string, supplier: SupplierInput): Promise<Saved> =>
  upsert(db, 'suppliers', { tenant_id, id }, { name: null, email: null, language: null, ...supplier });

export async function findSupplier(db: Db, tenant_id: string, id: string): Promise<SupplierRow | undefined> {
  return db<SupplierRow>('suppliers').where({ tenant_id, id }).first();
}
