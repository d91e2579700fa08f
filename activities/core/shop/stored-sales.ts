import type { Sale, SaleQuery } from '../../connectors/capabilities/sales.ts';
import type { Db } from '../../db/database.ts';
import { customerIdsByContact } from '../retail/customers.ts';
import { searchOrders } from '../retail/orders.ts';
import { loadTenant } from '../tenants/policies.ts';
import { saleOf } from './sales.ts';

export async function searchStoredSales(db: Db, tenant_id: string, query: SaleQuery): Promise<Sale[]> {
  const { reference, card_last_four, skus, from, to, limit } = query;
  const search = {
    reference,
    card_last_four,
    skus,
    customer_ids: await customersWhoFit(db, tenant_id, query),
    from: from ? new Date(from) : undefined,
    to: to ? new Date(to) : undefined,
  };
  const orders = await searchOrders(db, tenant_id, search, limit);
  return Promise.all(orders.map((order) => saleOf(db, tenant_id, order)));
}

async function customersWhoFit(db: Db, tenant_id: string, { customer_id, email, phone }: SaleQuery) {
  const tenant = await loadTenant(db, tenant_id);
  const fits = [
    customer_id && [customer_id],
    email && (await customerIdsByContact(db, tenant, { email })),
    phone && (await customerIdsByContact(db, tenant, { phone })),
  ].filter((ids) => Array.isArray(ids));
  return fits[0]?.filter((id) => fits.every((ids) => ids.includes(id)));
}
