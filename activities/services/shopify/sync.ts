import { setTimeout } from 'node:timers/promises';
import { conflict } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { type Batch, everyOne } from '../../connectors/capabilities/pages.ts';
import type { Run } from '../../connectors/shopify/client.ts';
import { isPassing } from '../../connectors/shopify/errors.ts';
import type { ShopifyCustomer, ShopifyLocation, ShopifyVariant } from '../../connectors/shopify/graphql/catalogue.ts';
import type { ShopifyOrder } from '../../connectors/shopify/graphql/orders.ts';
import { COUNTS, SHOP } from '../../connectors/shopify/graphql/shop.ts';
import { isOnSale, skuOf, toCustomer, toProduct } from '../../connectors/shopify/mapping/catalogue.ts';
import { isReshipment, toOrder } from '../../connectors/shopify/mapping/order.ts';
import { refundsOf } from '../../connectors/shopify/mapping/refunds.ts';
import {
  customerPages,
  orderPages,
  type Pages,
  readLocations,
  variantPages,
} from '../../connectors/shopify/reading.ts';
import { seesOldOrders, asking, SHOPIFY, type Store } from '../../connectors/shopify/store.ts';
import { bindStore } from '../../connectors/stored/stores.ts';
import { copyLevels } from '../../core/shop/stock.ts';
import * as catalogue from '../mirror/catalogue.ts';
import * as orders from '../mirror/orders.ts';
import type { Feed, Mirror, Platform, TheirLocation } from '../mirror/platform.ts';
import { skusOfStyle } from '../mirror/queries.ts';
import type { Stored } from '../mirror/record.ts';

export const mirrorOf = ({ db, tenant_id, settings, run }: Store): Mirror => ({
  name: SHOPIFY,
  db,
  tenant_id,
  domain: settings.domain,
  locations: settings.locations,
  online_location: settings.online_location,
  keeps_stock: settings.keeps_stock,
  readLocations: async () => (await readLocations(run)).map(toLocation),
});

export const toLocation = ({ id, name, fulfillsOnlineOrders }: ShopifyLocation): TheirLocation => ({
  id,
  name,
  sends_orders: fulfillsOnlineOrders,
});

export function toVariant(variant: ShopifyVariant): catalogue.ReadVariant {
  const { tracked, inventoryLevels, duplicateSkuCount } = variant.inventoryItem;
  return {
    id: variant.id,
    sku: skuOf(variant.sku, variant.id),
    productIn: (currency) => toProduct(variant, currency),
    is_spare: duplicateSkuCount > 0 && !isOnSale(variant),
    levels: tracked && isOnSale(variant) ? inventoryLevels.nodes : [],
  };
}

const readCustomer = (customer: ShopifyCustomer): catalogue.ReadCustomer => ({
  id: customer.id,
  fields: toCustomer(customer),
});

export const storeVariants = (store: Store, tenant: Tenant, { nodes, read_at }: Batch<ShopifyVariant>) =>
  catalogue.storeVariants(mirrorOf(store), tenant, { nodes: nodes.map(toVariant), read_at });

export const storeCustomers = (store: Store, tenant: Tenant, { nodes, read_at }: Batch<ShopifyCustomer>) =>
  catalogue.storeCustomers(mirrorOf(store), tenant, { nodes: nodes.map(readCustomer), read_at });

export const storeOrders = (store: Store, tenant: Tenant, { nodes, read_at }: Batch<ShopifyOrder>) =>
  orders.storeOrders(mirrorOf(store), tenant, {
    read_at,
    nodes: nodes
      .filter((order) => !isReshipment(order))
      .map((order) => ({
        id: order.id,
        name: order.name,
        store_id: order.retailLocation?.id,
        customer: order.customer && readCustomer(order.customer),
        contact: order,
        saleAt: (location_id) => toOrder(order, location_id),
        refundsOf: async (_trx, ours) => refundsOf(order, ours),
      })),
  });

/** A variant that is gone keeps its product, which old orders name, and loses its stock. */
export async function refreshProduct(store: Store, tenant: Tenant, product_id: string): Promise<void> {
  const read_at = new Date();
  const nodes = await everyOne(variantPages(store.run, { terms: [`product_id:${product_id}`] }));
  await storeVariants(store, tenant, { nodes, read_at });
  const current = new Set(nodes.map((variant) => skuOf(variant.sku, variant.id)));
  const gone = (await skusOfStyle(store.db, tenant.id, product_id)).filter((sku) => !current.has(sku));
  if (store.settings.keeps_stock) await copyLevels(store.db, tenant.id, gone, []);
}

const PAUSES_MS = [250, 1000, 4000];

/** An import only reads, and may run for hours, so it outlasts a short outage. */
const persistent =
  (run: Run): Run =>
  async (operation, variables) => {
    for (const pause_ms of PAUSES_MS) {
      try {
        return await run(operation, variables);
      } catch (error) {
        if (!isPassing(error)) throw error;
        await setTimeout(pause_ms);
      }
    }
    return run(operation, variables);
  };

export function feedsOf(given: Store): Platform['feeds'] {
  const store = asking(given, persistent(given.runPatiently));
  const feed = <Node extends { id: string }>(
    pages: Pages<Node>,
    keep: (store: Store, tenant: Tenant, batch: Batch<Node>) => Promise<(Stored | undefined)[]>,
  ): Feed =>
    async function* (tenant, { after, since }) {
      for await (const batch of pages(store.run, { after, terms: since && [`updated_at:>='${since.toISOString()}'`] }))
        yield {
          after: batch.nodes.at(-1)?.id ?? '',
          read: batch.nodes.length,
          results: await keep(store, tenant, batch),
        };
    };
  return {
    products: feed(variantPages, storeVariants),
    customers: feed(customerPages, storeCustomers),
    orders: feed(orderPages, storeOrders),
  };
}

/** Before anything is stored or subscribed to: the store must sell in the tenant's currency, and be no other's. */
export async function admitStore({ db, run, settings }: Store, { id, policy }: Tenant) {
  const { currencyCode, scopes } = await run(SHOP);
  if (currencyCode !== policy.currency)
    throw conflict(`${settings.domain} sells in ${currencyCode}, and ${id} in ${policy.currency}`);
  await bindStore(db, id, settings.domain);
  return { sees_old_orders: seesOldOrders({ scopes }), counts: await run(COUNTS) };
}
