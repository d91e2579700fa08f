import type { OrderInput, OrderLine, ProductInput } from '../contracts/retail.ts';

type Product = Pick<ProductInput, 'price_minor' | 'tax_rate_pct'>;

/** Fills in what a sale leaves to its products. The first answer stays, because rates and prices change after a sale. */
export function withProductFacts(
  sent: OrderInput,
  stored: OrderInput | undefined,
  products: ReadonlyMap<string, Product>,
): OrderInput {
  const earlier = new Map(stored?.lines.map((line) => [`${line.line_id} ${line.sku}`, line]));
  const lines = sent.lines.map((line): OrderLine => {
    const [was, product] = [earlier.get(`${line.line_id} ${line.sku}`), products.get(line.sku)];
    const tax_rate_pct = line.tax_rate_pct ?? was?.tax_rate_pct ?? product?.tax_rate_pct;
    const is_free = line.offer_id && line.unit_price_minor === 0;
    const list_price_minor =
      line.list_price_minor ?? (is_free ? (was?.offer_id ? was.list_price_minor : product?.price_minor) : null);
    return {
      ...line,
      ...(tax_rate_pct != null && { tax_rate_pct }),
      ...(list_price_minor != null && { list_price_minor }),
    };
  });
  const shipping_tax_rate_pct = sent.shipping_tax_rate_pct ?? stored?.shipping_tax_rate_pct;
  return { ...sent, lines, ...(shipping_tax_rate_pct != null && { shipping_tax_rate_pct }) };
}
