import { chunksOf } from '../../../policy/chunks.ts';
import { everyOne } from '../capabilities/pages.ts';
import type { ShopifyVariant } from './graphql/catalogue.ts';
import { isOnSale, skuOf, variantIdIn } from './mapping/catalogue.ts';
import { quoted, variantPages } from './reading.ts';
import type { Store } from './store.ts';

const SKUS_PER_SEARCH = 50;

const termFor = (sku: string) => {
  const variant_id = variantIdIn(sku);
  return variant_id ? `id:${variant_id}` : `sku:${quoted(sku)}`;
};

/**
 * Each SKU's variant as it is now. Shopify's search also matches parts of a SKU, and lets variants share one: a SKU is
 * left out unless it names one variant, or one of those that are on sale.
 */
export async function variantsBySku({ run }: Store, skus: string[]): Promise<Map<string, ShopifyVariant>> {
  const variants = new Map<string, ShopifyVariant>();
  for (const some of chunksOf(skus, SKUS_PER_SEARCH)) {
    const search = { terms: [`(${some.map(termFor).join(' OR ')})`], page_size: some.length + 10 };
    const found = await everyOne(variantPages(run, search));
    for (const sku of some) {
      const exact = found.filter((variant) => skuOf(variant.sku, variant.id) === sku);
      const [only, another] = exact.length > 1 ? exact.filter(isOnSale) : exact;
      if (only && !another) variants.set(sku, only);
    }
  }
  return variants;
}

export const noSuchSku = (sku: string) => `No single variant in Shopify has the SKU ${sku}`;
