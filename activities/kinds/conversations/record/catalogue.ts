import MiniSearch from 'minisearch';
import type { ProductRow } from '../../../core/retail/products.ts';
import { type Db, rowsOf } from '../../../db/database.ts';

const MOST_PRODUCTS = 40;
const MOST_CANDIDATES = 500;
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
  const long = words.filter((word) => word.length > 2).map((word) => word.replace(/(?<=...)s$/, ''));
  const patterns = long.flatMap((word) => [word, word, word.slice(0, 3), word.slice(-3)]).map((part) => `%${part}%`);
  const rows = await rowsOf<ProductRow>(
    db,
    `select * from products
      where tenant_id = :tenant_id and (lower(sku) = any(:skus) or lower(name) like any(:patterns))
      order by lower(sku) = any(:skus) desc,
               (select count(*) from unnest(cast(:patterns as text[])) part where lower(name) like part) desc, sku
      limit :limit`,
    { tenant_id, skus, patterns, limit: MOST_CANDIDATES },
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

/** The product and every other of its style. */
export const variantsOf = (db: Db, tenant_id: string, sku: string): Promise<ProductRow[]> =>
  rowsOf(
    db,
    `select other.* from products one join products other using (tenant_id)
      where tenant_id = :tenant_id and one.sku = :sku and (other.sku = one.sku or other.style_id = one.style_id)
      order by other.sku limit :limit`,
    { tenant_id, sku, limit: MOST_CANDIDATES },
  );
