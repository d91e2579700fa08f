import type { OrderInput, OrderLine, ProductInput } from '../contracts/retail.ts';

type Product = Pick<ProductInput, 'price_minor' | 'tax_rate_pct'>;

/** Fills in what a sale leaves to its products. The first answer stays, because rates and prices change after a sale. */
export function withProductFacts(
  sent: OrderInput,
  stored: OrderInput | undefined,
  products: ReadonlyMap<string, Product>,
  usual_shipping_rate?: number,
): OrderInput {
  const earlier = new Map(stored?.lines.map((line) => [`${line.line_id} ${line.sku}`, line]));
  const lines = sent.lines.map((line): OrderLine => {
    const [was, product] = [earlier.get(`${line.line_id} ${line.sku}`), products.get(line.sku)];
    const tax_rate_pct = line.tax_rate_pct ?? was?.tax_rate_pct ?? product?.tax_rate_pct;
    const is_free = line.offer_id && line.unit_price_minor === 0;
    const twin = is_free
      ? sent.lines.find(({ sku, unit_price_minor }) => sku === line.sku && unit_price_minor > 0)
      : undefined;
    const list_price_minor =
      line.list_price_minor ??
      (is_free ? (was?.offer_id ? was.list_price_minor : (twin?.unit_price_minor ?? product?.price_minor)) : null);
    return {
      ...line,
      ...(tax_rate_pct != null && { tax_rate_pct }),
      ...(list_price_minor != null && { list_price_minor }),
    };
  });
  const shipping_tax_rate_pct =
    sent.shipping_tax_rate_pct ??
    stored?.shipping_tax_rate_pct ??
    (sent.shipping_minor > 0 ? usual_shipping_rate : null);
  return { ...sent, lines, ...(shipping_tax_rate_pct != null && { shipping_tax_rate_pct }) };
}

const SIZE = /^(shoe ?)?(size|maat|größe|taille|talla|taglia)$/i;

/** A variant's size is one of its options, and the others set it apart within its style. */
export function sizeAndOptions(given: { name: string; value: string }[]): {
  size: string | null;
  options: Record<string, string>;
} {
  const size = given.find(({ name }) => SIZE.test(name.trim()));
  const others = given.filter((one) => one !== size).map(({ name, value }) => [name.toLowerCase(), value] as const);
  return { size: size?.value ?? null, options: Object.fromEntries(others) };
}
