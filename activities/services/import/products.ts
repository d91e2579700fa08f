import { id } from '../../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { productInput } from '../../../policy/contracts/retail.ts';
import { Refusal } from '../../../policy/refusal.ts';
import { lockProduct, saveProduct } from '../../core/retail/products.ts';
import type { Columns } from '../../files/table/index.ts';
import {
  countSaved,
  type ImportContext,
  type Importer,
  mergeRepeats,
  orUnusable,
  stated,
  without,
} from './importer.ts';
import { identityColumns, packSizeOf, skuOf, TAX_RATE } from './skus.ts';

const columnsFor = (derive_skus?: boolean) =>
  ({
    ...identityColumns(derive_skus),
    price: {
      type: 'money',
      aliases: ['unit price', 'selling price', 'current price', 'retail price'],
      // A file that defines its products is a catalogue. One with SKUs may update just a field or two.
      required: derive_skus ? 'header' : undefined,
    },
    cost: { type: 'money', aliases: ['cost price', 'unit cost', 'cost per item', 'purchase price'] },
    tax_rate_pct: TAX_RATE,
    category: { type: 'text', aliases: ['product category'] },
    sold_by: { type: 'text' },
    barcode: { type: 'id', aliases: ['ean', 'gtin', 'upc'] },
    style_id: { type: 'id', aliases: ['style'] },
    supplier_id: { type: 'id', aliases: ['supplier'] },
    allergens: { type: 'text' },
    diet: { type: 'text' },
  }) as const satisfies Columns;

const productRow = productInput.extend({ sku: id });

const listOf = (text?: string): string[] | undefined =>
  text
    ?.split(/[,;|]/)
    .map((item) => item.trim())
    .filter(Boolean);

export function productImporter({ tenant, options }: ImportContext): Importer<ReturnType<typeof columnsFor>> {
  return {
    columns: columnsFor(options.derive_skus),
    keyOf: (values) => skuOf(values, options.derive_skus),
    async save(trx, { key: sku, rows, assumed }, outcomes) {
      // Shops list one product under several categories. Names under one derived SKU differ only in case or spacing.
      const merged = mergeRepeats(rows, outcomes, options.derive_skus ? ['category', 'name'] : ['category']);
      if (!merged) return;
      await orUnusable(merged.rows, outcomes, async () => {
        const stored = await lockProduct(trx, tenant.id, sku);
        const values = without(merged.values, stored ? assumed : []);
        const lacking = (['name', 'price'] as const).filter((name) => values[name] === undefined);
        if (!stored && lacking.length > 0)
          throw new Refusal('invalid', `a new product needs a ${lacking.join(' and a ')}`);
        const fromFile = stated({
          ...values,
          sku,
          price_minor: values.price,
          cost_minor: values.cost,
          pack_size: packSizeOf(values),
          sold_by: values.sold_by?.toLowerCase(),
          allergens: listOf(values.allergens),
          diet: listOf(values.diet),
        });
        const { sku: _, ...product } = parseOrRefuse(productRow, { ...stored, ...fromFile });
        countSaved('products', await saveProduct(trx, tenant.id, sku, product), merged.rows, outcomes);
      });
    },
  };
}
