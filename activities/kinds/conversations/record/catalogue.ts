import MiniSearch from 'minisearch';
import type { ProductRow } from '../../../core/retail/products.ts';
import { type Db, rowsOf } from '../../../db/database.ts';

const MOST_PRODUCTS = 40;
const MOST_CANDIDATES = 500;
/** A word that more products have says next to nothing. */
const MOST_PER_KEY = 5000;
const MOST_WORDS = 40;
const FILLER = new Set(
  'the and for you your have has any are there this that with stock store stores online available many how what'.split(
    ' ',
  ),
);

/** Best first. Postgres narrows by how words begin and end, which one typo leaves intact, and a fuzzy index ranks. */
export async function productsLike(db: Db, tenant_id: string, query: string): Promise<ProductRow[]> {
  const tokens = query.toLowerCase().split(/[\s,;?!"()]+/, 10 * MOST_WORDS);
  const skus = tokens.map((token) => token.replace(/[.:]$/, ''));
  const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu))]
    .filter((word) => !FILLER.has(word))
    .slice(0, MOST_WORDS);
  const rows = await rowsOf<ProductRow>(
    db,
    `with hits as (
       select sku, 1000 as weight from products where tenant_id = :tenant_id and lower(sku) = any(:skus)
       union all
       select sku, case when key like '%-' or key like '% -%' then 1 else 2 end
         from unnest(product_keys(:tenant_id, :words)) as key,
              lateral (select sku from products where product_keys(tenant_id, name) @> array[key] limit :per_key) found
     ), best as (select sku, sum(weight) as weight from hits group by sku order by 2 desc, sku limit :limit)
     select products.* from best join products using (sku) where tenant_id = :tenant_id order by weight desc, sku`,
    { tenant_id, skus, words: words.join(' '), per_key: MOST_PER_KEY, limit: MOST_CANDIDATES },
  );

  const index = new MiniSearch({ fields: ['name', 'details'] });
  index.addAll(
    rows.map(({ name, size, options }, id) => ({
      id,
      name,
      details: [size, ...Object.values(options ?? {})].join(' '),
    })),
  );
  const ranked = index
    .search(words.join(' '), { boost: { name: 2 }, fuzzy: (word) => word.length > 3 && 0.3 })
    .flatMap(({ id }) => rows[id as number] ?? []);
  return [...new Set([...rows.filter(({ sku }) => skus.includes(sku.toLowerCase())), ...ranked])].slice(
    0,
    MOST_PRODUCTS,
  );
}
