import type { Db } from '../../db/database.ts';
import { findRecord } from '../stored/records.ts';
import type { Run, ShopifyClient } from './client.ts';
import type { ShopifyOrder } from './graphql/orders.ts';
import { readOrder } from './reading.ts';
import type { ShopifySettings } from './settings.ts';

export const SHOPIFY = 'shopify';

/** One tenant's store, which every part of the connector works on. */
export interface Store extends ShopifyClient {
  db: Db;
  tenant_id: string;
  settings: ShopifySettings;
}

/** The same store, for work that should ask Shopify in another manner. */
export const asking = (store: Store, run: Run): Store => ({ ...store, run });

/** Without `read_all_orders`, Shopify acts as if an older order did not exist. */
export const VISIBLE_FOR = '60d';
export const seesOldOrders = ({ scopes }: { scopes: string[] }): boolean => scopes.includes('read_all_orders');

/** Undefined if the order did not come from Shopify, and null if Shopify no longer shows it. */
export async function readOurOrder(
  { db, tenant_id, run }: Store,
  our_id: string,
): Promise<ShopifyOrder | null | undefined> {
  const record = await findRecord(db, { tenant_id, kind: 'order', our_id });
  return record && readOrder(run, record.their_id);
}
