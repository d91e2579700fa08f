import { id } from '../../../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../../../policy/contracts/parse.ts';
import { customerInput, productInput } from '../../../../policy/contracts/retail.ts';
import type { StockLevel } from '../../../../policy/stock/sources.ts';
import type { Tenant } from '../../../../policy/tenant.ts';
import type { ShopifyCustomer, ShopifyVariant } from '../../../connectors/shopify/graphql/catalogue.ts';
import { isOnSale, skuOf, toCustomer, toProduct } from '../../../connectors/shopify/mapping/catalogue.ts';
import { type Batch, everyOne, variantPages } from '../../../connectors/shopify/reading.ts';
import type { Store } from '../../../connectors/shopify/store.ts';
import { lockCustomer, saveCustomer } from '../../../core/retail/customers.ts';
import { lockProduct, saveProduct } from '../../../core/retail/products.ts';
import { erasedOf } from '../../../core/retail/tombstones.ts';
import { copyLevels } from '../../../core/shop/stock.ts';
import { skusOfStyle } from '../mirror.ts';
import { type Places, placesOf } from './locations.ts';
import { type Stored, storeReading } from './record.ts';

/** What Shopify does not know of a customer or a product, such as allergens, stays as it is here. */
export async function storeCustomers({ db }: Store, tenant: Tenant, { nodes, read_at }: Batch<ShopifyCustomer>) {
  const results: (Stored | undefined)[] = [];
  for (const customer of nodes) {
    if ((await erasedOf(db, tenant.id, customer.id)).stand_in) continue;
    const key = { tenant_id: tenant.id, kind: 'customer' as const, shopify_id: customer.id };
    const stored = await storeReading(db, key, { read_at, label: `Customer ${customer.id}` }, async (trx) => {
      const { never_substitute } = (await lockCustomer(trx, tenant.id, customer.id)) ?? {};
      const fields = parseOrRefuse(customerInput, { ...toCustomer(customer), never_substitute });
      return { our_id: customer.id, saved: await saveCustomer(trx, tenant, customer.id, fields) };
    });
    results.push(stored);
  }
  return results;
}

/** None for a product that is not on sale, or whose stock Shopify does not count. */
export function levelsOf(variant: ShopifyVariant, { ours }: Places): StockLevel[] {
  const { tracked, inventoryLevels } = variant.inventoryItem;
  const sku = skuOf(variant.sku, variant.id);
  return (tracked && isOnSale(variant) ? inventoryLevels.nodes : []).flatMap((level) => {
    const location_id = ours.get(level.location_id);
    return location_id ? { sku, location_id, available: level.available } : [];
  });
}

export const placesFor = (store: Store, variants: ShopifyVariant[]): Promise<Places> =>
  placesOf(
    store,
    variants.flatMap(({ inventoryItem }) => inventoryItem.inventoryLevels.nodes.map(({ location_id }) => location_id)),
  );

export async function storeVariants(store: Store, tenant: Tenant, { nodes, read_at }: Batch<ShopifyVariant>) {
  const places = await placesFor(store, nodes);
  const results: (Stored | undefined)[] = [];
  for (const variant of nodes) {
    const key = { tenant_id: tenant.id, kind: 'variant' as const, shopify_id: variant.id };
    const stored = await storeReading(store.db, key, { read_at, label: `Variant ${variant.id}` }, async (trx) => {
      const sku = parseOrRefuse(id, skuOf(variant.sku, variant.id));
      const known = await lockProduct(trx, tenant.id, sku);
      // Duplicating a product in the admin copies its SKUs, and the copy must not replace the one that sells.
      const is_copy = known && variant.inventoryItem.duplicateSkuCount > 0 && !isOnSale(variant);
      if (is_copy && known.style_id !== variant.product.id) return { our_id: null, saved: 'unchanged' };

      const product = parseOrRefuse(productInput, { ...known, ...toProduct(variant, tenant.policy.currency) });
      const saved = await saveProduct(trx, tenant.id, sku, product);
      if (store.settings.keeps_stock) await copyLevels(trx, tenant.id, [sku], levelsOf(variant, places));
      return { our_id: sku, saved };
    });
    results.push(stored);
  }
  return results;
}

/** A variant that is gone keeps its product, which old orders name, and loses its stock. */
export async function refreshProduct(store: Store, tenant: Tenant, product_id: string): Promise<void> {
  const read_at = new Date();
  const nodes = await everyOne(variantPages(store.run, { terms: [`product_id:${product_id}`] }));
  await storeVariants(store, tenant, { nodes, read_at });
  const current = new Set(nodes.map((variant) => skuOf(variant.sku, variant.id)));
  const gone = (await skusOfStyle(store.db, tenant.id, product_id)).filter((sku) => !current.has(sku));
  if (store.settings.keeps_stock) await copyLevels(store.db, tenant.id, gone, []);
}
