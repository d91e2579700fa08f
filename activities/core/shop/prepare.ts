import type { Tenant } from '../../../policy/tenant.ts';
import type { Db } from '../../db/database.ts';
import { findOrder } from '../retail/orders.ts';
import { catchUpOnOrder } from './sales.ts';
import { refreshStock } from './stock.ts';
import { connected } from './systems.ts';

/** Before a transaction that may offer to send an order's goods, or `other_skus`: it can ask no connected system itself. */
export async function prepareForOrder(db: Db, tenant: Tenant, order_id: string, other_skus: string[] = []) {
  await catchUpOnOrder(db, tenant, order_id);
  if (!connected({ trx: db, tenant }, 'stock')) return;
  const lines = (await findOrder(db, tenant.id, order_id))?.lines ?? [];
  await refreshStock(db, tenant, [...new Set([...lines.map(({ sku }) => sku), ...other_skus])]);
}
