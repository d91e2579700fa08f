import { expect } from 'vitest';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { importStore } from '../../activities/services/mirror/import.ts';
import { platformOf } from '../../activities/services/setup/platforms.ts';
import { unique } from './database.ts';
import { eventually } from './eventually.ts';
import { numberOf, useShopify } from './shopify-server.ts';
import { useStack } from './stack.ts';

const STORES = {
  sallie: { currency: 'EUR', locations: ['Amsterdam', 'Warehouse'] },
  harborline: { currency: 'USD', locations: ['Boston', 'Warehouse'] },
  zipcart: { currency: 'INR', locations: ['Bengaluru 01'] },
};

const envOf = ({ id, store }, more = {}) => store.env(`${id.toUpperCase().replace('-', '_')}_`, more);

/**
 * A stack whose tenants each have a Shopify store. Settings are read once, so `counts` says beforehand how many are
 * like each of the demo's.
 */
export async function useShopifyShops(counts: Record<string, number>, env = {}) {
  const shopify = await useShopify();
  const unused = Object.entries(counts).flatMap(([like, length]) =>
    Array.from({ length }, () => unique('shop')).map((id) => ({ id, like, store: shopify.open(id, STORES[like]) })),
  );
  const stack = await useStack({ env: Object.assign({}, env, ...unused.map((one) => envOf(one))) });

  async function connected(like = 'sallie') {
    const index = unused.findIndex((one) => one.like === like);
    if (index < 0) throw new Error(`Every store like ${like} is taken`);
    const [{ id, store }] = unused.splice(index, 1);
    const shop = await stack.shop(like, { id });
    const tenant = await loadTenant(stack.db, id);
    const platform = platformOf(stack.db, id, stack.services.connectors.settingsOf(id));
    const { connection } = platform;
    const hear = (topic, payload, options = {}) =>
      store.deliver(`${stack.url}/webhooks/shopify/${id}`, topic, payload, options);
    const isWaiting = async () =>
      (await stack.db('provider_events').where({ tenant_id: id, handled_at: null })).length > 0;
    async function handled(topic, payload, options = {}) {
      expect(await hear(topic, payload, options)).toBe(200);
      await eventually(isWaiting, (waiting) => !waiting);
    }
    const ours = (order) => shop.get(`/v1/orders/${order.name.slice(1)}`);

    /** Sells in Shopify, and returns the order there and here. Goods that it does not have yet get a variant. */
    async function sell(fields = {}) {
      const order = store.addOrder(fields);
      for (const line of order.lines) if (line.sku) line.variant ??= store.addVariant({ sku: line.sku });
      await handled('orders/create', { id: numberOf(order.id) });
      return [order, await ours(order)];
    }
    return {
      shop,
      store,
      tenant,
      connection,
      hear,
      handled,
      isWaiting,
      ours,
      sell,
      env: (more = {}) => envOf({ id, store }, more),
      importAll: () => importStore(platform, tenant, { progress() {}, problem() {} }),
    };
  }
  return { stack, connected };
}
