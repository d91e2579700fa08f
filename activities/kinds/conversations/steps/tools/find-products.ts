import { z } from 'zod';
import { id, text } from '../../../../../policy/contracts/common.ts';
import { variantsOf } from '../../../../core/retail/products.ts';
import { productsLike } from '../../record/catalogue.ts';
import { showMoney } from '../own-orders.ts';
import { readTool, ToolError } from '../tool.ts';

export interface ProductShown {
  sku: string;
  name: string;
  price: string;
  style_id: string | null;
  size: string | null;
  options: Record<string, string>;
}

export const findProducts = readTool({
  name: 'find_products',
  description: 'Searches the catalogue by name or SKU, or lists every variant of one SKU with its options and price.',
  input: z.object({ query: text().nullish(), variants_of: id.nullish().describe('A SKU') }),
  async read(reading, { query, variants_of }): Promise<{ products: ProductShown[] }> {
    const { db, tenant } = reading;
    if (!query && !variants_of) throw new ToolError('invalid_input', 'Give query or variants_of.');
    const found = await (variants_of
      ? variantsOf(db, tenant.id, [variants_of])
      : productsLike(db, tenant.id, query ?? ''));
    return {
      products: found.map(({ sku, name, price_minor, style_id = null, size = null, options = {} }) => ({
        sku,
        name,
        price: showMoney(reading, price_minor),
        style_id,
        size,
        options,
      })),
    };
  },
});
