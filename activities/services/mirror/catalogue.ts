import { id } from '../../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import {
  type CustomerInput,
  customerInput,
  type ProductInput,
  productInput,
} from '../../../policy/contracts/retail.ts';
import type { StockLevel } from '../../../policy/stock/sources.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { Batch } from '../../connectors/capabilities/pages.ts';
import { lockCustomer, saveCustomer } from '../../core/retail/customers.ts';
import { lockProduct, saveProduct } from '../../core/retail/products.ts';
import { erasedOf } from '../../core/retail/tombstones.ts';
import { copyLevels } from '../../core/shop/stock.ts';
import { type Places, placesOf } from './locations.ts';
import type { Mirror } from './platform.ts';
import { type Stored, storeReading } from './record.ts';

export interface ReadCustomer {
  id: string;
  fields: Omit<CustomerInput, 'never_substitute'>;
}

export interface ReadVariant {
  id: string;
  sku: string;
  /** Throws a Refusal if it cannot be sold here. */
  productIn(currency: string): Partial<ProductInput>;
  /** It is off sale, and another variant has its SKU. */
  is_spare: boolean;
  /** By their location. None for a product that is not on sale, or whose stock is not counted. */
  levels: { location_id: string; available: number }[];
}

/** What the platform does not know of a customer or a product, such as allergens, stays as it is here. */
export async function storeCustomers({ db }: Mirror, tenant: Tenant, { nodes, read_at }: Batch<ReadCustomer>) {
  const results: (Stored | undefined)[] = [];
  for (const { id: their_id, fields } of nodes) {
    if ((await erasedOf(db, tenant.id, their_id)).stand_in) continue;
    const key = { tenant_id: tenant.id, kind: 'customer' as const, their_id };
    const stored = await storeReading(db, key, { read_at, label: `Customer ${their_id}` }, async (trx) => {
      const { never_substitute } = (await lockCustomer(trx, tenant.id, their_id)) ?? {};
      const customer = parseOrRefuse(customerInput, { ...fields, never_substitute });
      return { our_id: their_id, saved: await saveCustomer(trx, tenant, their_id, customer) };
    });
    results.push(stored);
  }
  return results;
}

const levelsOf = ({ sku, levels }: ReadVariant, { ours }: Places): StockLevel[] =>
  levels.flatMap(({ location_id: theirs, available }) => {
    const location_id = ours.get(theirs);
    return location_id ? { sku, location_id, available } : [];
  });

export const placesFor = (mirror: Mirror, variants: ReadVariant[]): Promise<Places> =>
  placesOf(
    mirror,
    variants.flatMap(({ levels }) => levels.map(({ location_id }) => location_id)),
  );

export async function availableOf(mirror: Mirror, variants: ReadVariant[]): Promise<StockLevel[]> {
  const places = await placesFor(mirror, variants);
  return variants.flatMap((variant) => levelsOf(variant, places)).filter(({ available }) => available > 0);
}

export async function storeVariants(mirror: Mirror, tenant: Tenant, { nodes, read_at }: Batch<ReadVariant>) {
  const places = await placesFor(mirror, nodes);
  const results: (Stored | undefined)[] = [];
  for (const variant of nodes) {
    const key = { tenant_id: tenant.id, kind: 'variant' as const, their_id: variant.id };
    const stored = await storeReading(mirror.db, key, { read_at, label: `Variant ${variant.id}` }, async (trx) => {
      const sku = parseOrRefuse(id, variant.sku);
      const known = await lockProduct(trx, tenant.id, sku);
      const read = variant.productIn(tenant.policy.currency);
      // Duplicating a product in the admin copies its SKUs, and the copy must not replace the one that sells.
      if (known && variant.is_spare && known.style_id !== read.style_id) return { our_id: null, saved: 'unchanged' };
      const saved = await saveProduct(trx, tenant.id, sku, parseOrRefuse(productInput, { ...known, ...read }));
      if (mirror.keeps_stock) await copyLevels(trx, tenant.id, [sku], levelsOf(variant, places));
      return { our_id: sku, saved };
    });
    results.push(stored);
  }
  return results;
}
