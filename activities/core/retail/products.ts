import type { ProductInput } from '../../../policy/contracts/retail.ts';
import { listedIn } from '../../../policy/names.ts';
import { type Db, rowsOf, type Saved, upsert } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    products: ProductInput;
  }
}

export type ProductRow = Row<'products'>;

const ABSENT = {
  category: null,
  pack_size: null,
  sold_by: null,
  barcode: null,
  style_id: null,
  size: null,
  supplier_id: null,
};

export const saveProduct = (db: Db, tenant_id: string, sku: string, product: ProductInput): Promise<Saved> =>
  upsert(db, 'products', { tenant_id, sku }, { ...ABSENT, ...product });

export async function productsBySku(db: Db, tenant_id: string, skus: string[]): Promise<Map<string, ProductRow>> {
  const rows = await db('products').where({ tenant_id }).whereIn('sku', skus);
  return new Map(rows.map((row) => [row.sku, row]));
}

export async function findProduct(db: Db, tenant_id: string, sku: string): Promise<ProductRow | undefined> {
  return db('products').where({ tenant_id, sku }).first();
}

/** Every way in which the tenant's products spell this category. It takes one step through the index for each category. */
export async function spellingsOfCategory(
  db: Db,
  tenant_id: string,
  wanted: ProductRow['category'],
): Promise<string[]> {
  if (!wanted) return [];
  const rows = await rowsOf<{ category: string }>(
    db,
    `with recursive used as (
       select min(category) as category from products where tenant_id = :tenant_id
       union all
       select (select min(category) from products where tenant_id = :tenant_id and category > used.category)
         from used where used.category is not null)
     select category from used where category is not null`,
    { tenant_id },
  );
  return rows.map(({ category }) => category).filter(listedIn([wanted]));
}

/** Other products of the same size in the same style or category: its own style first, then the nearest in price. */
export async function similarProducts(db: Db, tenant_id: string, sku: string): Promise<string[]> {
  const wanted = await findProduct(db, tenant_id, sku);
  const categories = await spellingsOfCategory(db, tenant_id, wanted?.category);
  const rows = await rowsOf<{ sku: string }>(
    db,
    `select other.sku from products wanted join products other using (tenant_id)
      where tenant_id = :tenant_id and wanted.sku = :sku and other.sku <> wanted.sku
        and (other.style_id = wanted.style_id or other.category = any(:categories))
        and other.size is not distinct from wanted.size
      order by (other.style_id = wanted.style_id) is true desc, abs(other.price_minor - wanted.price_minor), other.sku
      limit 200`,
    { tenant_id, sku, categories },
  );
  return rows.map((row) => row.sku);
}

export async function lockProduct(trx: Db, tenant_id: string, sku: string): Promise<ProductRow | undefined> {
  return trx('products').where({ tenant_id, sku }).forNoKeyUpdate().first();
}

const MOST_VARIANTS = 500;

/** These products, and every other of their styles. */
export const variantsOf = (db: Db, tenant_id: string, skus: string[]): Promise<ProductRow[]> =>
  rowsOf(
    db,
    `with own as (select * from products where tenant_id = :tenant_id and sku = any(:skus))
     select * from own
     union select * from products where tenant_id = :tenant_id and style_id in (select style_id from own)
     order by sku limit :limit`,
    { tenant_id, skus, limit: MOST_VARIANTS },
  );
