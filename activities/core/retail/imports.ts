import type { Db } from '../../db/database.ts';
import type { CustomerRow } from './customers.ts';
import type { LocationRow } from './locations.ts';
import type { ProductRow } from './products.ts';

// An import writes back the fields that its file lacks, so nobody may change them in between.

export async function lockCustomer(trx: Db, tenant_id: string, id: string): Promise<CustomerRow | undefined> {
  return trx<CustomerRow>('customers').where({ tenant_id, id }).forNoKeyUpdate().first();
}

export async function lockProduct(trx: Db, tenant_id: string, sku: string): Promise<ProductRow | undefined> {
  return trx<ProductRow>('products').where({ tenant_id, sku }).forNoKeyUpdate().first();
}

export async function allLocations(db: Db, tenant_id: string): Promise<LocationRow[]> {
  return db<LocationRow>('locations').where({ tenant_id }).orderBy('id');
}
