import { rowsOf } from '../../db/database.ts';
import { derivedId } from '../../files/hashes.ts';
import type { Columns, Values } from '../../files/table/index.ts';
import type { ImportContext } from './importer.ts';

export const SKU_ALIASES = [
  'stock code',
  'product code',
  'item code',
  'article number',
  'item number',
  'product id',
  'artikelnummer',
];
export const NAME_ALIASES = [
  'product name',
  'item name',
  'product',
  'title',
  'description',
  'omschrijving',
  'artikelnaam',
];

export const TAX_RATE = {
  type: 'percent',
  aliases: ['tax', 'vat', 'gst', 'btw'].flatMap((tax) => [
    `${tax} rate`,
    `${tax} %`,
    `${tax} rate %`,
    `${tax} percentage`,
  ]),
} as const;

const IDENTITY = {
  sku: { type: 'id', aliases: SKU_ALIASES },
  name: { type: 'text', aliases: NAME_ALIASES },
  pack_size: { type: 'text', aliases: ['pack', 'inhoud'] },
  weight_g: { type: 'number', aliases: ['g', 'gm', 'gms', 'grams'].flatMap((g) => [`weight ${g}`, `weight in ${g}`]) },
  size: { type: 'id', aliases: ['maat'] },
} as const satisfies Columns;

type Identity = Values<typeof IDENTITY>;

/** The columns that say which product a row is about. Product and stock files share them, and so their SKUs. */
export const identityColumns = (derive_skus = false) =>
  ({
    ...IDENTITY,
    sku: { ...IDENTITY.sku, required: derive_skus ? undefined : true },
    name: { ...IDENTITY.name, required: derive_skus ? true : undefined },
  }) as const;

/** Catalogues write a weight of 0 where they have none. */
export const packSizeOf = ({ pack_size, weight_g = 0 }: Identity): string | undefined =>
  pack_size ?? (weight_g > 0 ? `${weight_g} g` : undefined);

/** A derived SKU depends only on the product itself, never on its row, price or category, so it lasts. */
export function skuOf(identity: Identity, derive_skus = false): string | undefined {
  if (identity.sku !== undefined || !derive_skus || identity.name === undefined) return identity.sku;
  const parts = [identity.name, packSizeOf(identity) ?? '', identity.size ?? ''];
  const hash = derivedId(...parts.map((part) => part.toLowerCase().replaceAll(' ', ''))).slice(0, 10);
  const letters = identity.name.normalize('NFKD').replace(/[^a-z\d]/gi, '');
  return [letters.slice(0, 16), hash].filter(Boolean).join('-').toUpperCase();
}

/** For a sale's line without a SKU: that of the only product with its name, or the one that such a product would get. */
export async function skuFinder({ db, tenant, options }: ImportContext): Promise<(name: string) => string | undefined> {
  if (!options.derive_skus) return () => undefined;
  const products = await rowsOf<{ name: string; sku: string }>(
    db,
    `select lower(name) as name, min(sku) as sku from products where tenant_id = :tenant_id
      group by 1 having count(*) = 1`,
    { tenant_id: tenant.id },
  );
  const skus = new Map(products.map(({ name, sku }) => [name, sku]));
  return (name) => skus.get(name.toLowerCase()) ?? skuOf({ name }, true);
}
