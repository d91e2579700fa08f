import type { PaymentProvider } from '../../connectors/capabilities/payments.ts';
import type { SalesSystem } from '../../connectors/capabilities/sales.ts';
import type { StockSystem } from '../../connectors/capabilities/stock.ts';
import { shopifyClient } from '../../connectors/shopify/client.ts';
import { shopifySettings, type ShopifyVariables } from '../../connectors/shopify/settings.ts';
import type { Store } from '../../connectors/shopify/store.ts';
import type { Db } from '../../db/database.ts';
import { shopifyPayments } from './payments.ts';
import { shopifySales } from './sales.ts';
import { shopifyStock } from './stock.ts';

export interface Shopify {
  connection: Store;
  payments: PaymentProvider;
  sales: SalesSystem;
  stock: StockSystem;
}

/** By a tenant's settings, so that all its capabilities share one token and one view of the rate limit. */
const connected = new WeakMap<ShopifyVariables, Shopify>();

/** Undefined unless the tenant's settings name a store. It makes no call yet. */
export function connectShopify(db: Db, tenant_id: string, given: ShopifyVariables): Shopify | undefined {
  const known = connected.get(given);
  if (known?.connection.db === db && known.connection.tenant_id === tenant_id) return known;
  const settings = shopifySettings(given);
  if (!settings) return undefined;
  const store = { db, tenant_id, settings, ...shopifyClient(settings) };
  const shopify = {
    connection: store,
    payments: shopifyPayments(store),
    sales: shopifySales(store),
    stock: shopifyStock(store),
  };
  connected.set(given, shopify);
  return shopify;
}
