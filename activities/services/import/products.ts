import { id } from '../../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { dateKind, productInput } from '../../../policy/contracts/retail.ts';
import { sizeAndOptions } from '../../../policy/orders/product-facts.ts';
import { Refusal } from '../../../policy/refusal.ts';
import { readDateKind } from '../../../policy/sweeps/dates.ts';
import { lockProduct, saveProduct } from '../../core/retail/products.ts';
import type { Values } from '../../files/table/columns.ts';
import type { Columns } from '../../files/table/index.ts';
import { eachRecord, type ImportContext, type Importer, listOf, stated } from './importer.ts';
import { loadSuppliers } from './named-records.ts';
import { identityColumns, packSizeOf, skuOf, TAX_RATE } from './skus.ts';

export const productColumns = (derive_skus?: boolean) =>
  ({
    ...identityColumns(derive_skus),
    price: {
      type: 'money',
      aliases: ['unit price', 'selling price', 'current price', 'retail price', 'verkoopprijs', 'prijs'],
      // A file that defines its products is a catalogue. One with SKUs may update just a field or two.
      required: derive_skus ? 'header' : undefined,
    },
    cost: { type: 'money', aliases: ['cost price', 'unit cost', 'cost per item', 'purchase price', 'inkoopprijs'] },
    tax_rate_pct: TAX_RATE,
    category: { type: 'text', aliases: ['product category', 'categorie'] },
    sold_by: { type: 'text' },
    date_kind: { type: 'text', aliases: ['date type', 'expiry type'] },
    barcode: { type: 'id', aliases: ['ean', 'gtin', 'upc'] },
    style_id: { type: 'id', aliases: ['style'] },
    supplier_id: { type: 'id', aliases: ['supplier', 'vendor', 'leverancier'] },
    allergens: { type: 'text' },
    diet: { type: 'text' },
    option1_name: { type: 'text' },
    option1_value: { type: 'text' },
    option2_name: { type: 'text' },
    option2_value: { type: 'text' },
    option3_name: { type: 'text' },
    option3_value: { type: 'text' },
  }) as const satisfies Columns;

const productRow = productInput.extend({ sku: id });

type ProductColumns = ReturnType<typeof productColumns>;

const LOOKS_LIKE_A_SIZE = /^(x{0,3}[sl]|m|\dxl|small|medium|(x-?|extra )?large|\d{1,2}([.,]5)?)$/i;

function optionsIn(values: Partial<Values<ProductColumns>>) {
  const given = ([1, 2, 3] as const).flatMap((number) => {
    const [name, value] = [values[`option${number}_name`], values[`option${number}_value`]];
    return value === undefined ? [] : { name: name ?? (LOOKS_LIKE_A_SIZE.test(value) ? 'size' : 'variant'), value };
  });
  return given.length > 0 ? stated(sizeAndOptions(given)) : {};
}

export async function productImporter(context: ImportContext): Promise<Importer<ProductColumns>> {
  const { tenant, options } = context;
  const suppliers = await loadSuppliers(context);
  // Shops list one product under several categories. Names under one derived SKU differ only in case or spacing.
  const firstStands = (first?: { sku?: string }) =>
    first?.sku === undefined ? ['category', 'name', 'style_id'] : ['category'];

  return {
    columns: productColumns(options.derive_skus),
    choices: { sold_by: ['unit', 'weight'], date_kind: dateKind.options },
    keyOf: (values) => skuOf(values, options.derive_skus),
    save: eachRecord(
      'products',
      async (trx, sku, said, outcomes) => {
        const stored = await lockProduct(trx, tenant.id, sku);
        const values = said(stored);
        const lacking = (['name', 'price'] as const).filter((name) => values[name] === undefined);
        if (!stored && lacking.length > 0)
          throw new Refusal('invalid', `a new product needs a ${lacking.join(' and a ')}`);

        const fromFile = stated({
          ...optionsIn(values),
          ...values,
          sku,
          price_minor: values.price,
          cost_minor: values.cost,
          pack_size: packSizeOf(values),
          sold_by: values.sold_by?.toLowerCase(),
          date_kind: values.date_kind && (readDateKind(values.date_kind) ?? values.date_kind),
          allergens: listOf(values.allergens),
          diet: listOf(values.diet),
        });
        const { sku: _, ...product } = parseOrRefuse(productRow, { ...stored, ...fromFile });
        const supplier = values.supplier_id && (await suppliers.findOrAdd(trx, values.supplier_id, outcomes));
        if (supplier) product.supplier_id = supplier.id;
        const { name, size, category, barcode, price_minor: price, cost_minor: cost } = product;
        return [await saveProduct(trx, tenant.id, sku, product), { sku, name, size, category, barcode, price, cost }];
      },
      firstStands,
    ),
  };
}
