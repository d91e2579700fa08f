import type { Order, ProductInput } from '../contracts/retail.ts';
import type { Claim } from '../ledger/claims.ts';
import { extendedPrice, fromThousandths, prorate, shareOf, sum, toThousandths } from '../money.ts';
import { paidLines } from '../orders/paid-lines.ts';
import type { ReturnItem, WantedGoods } from './contracts.ts';

type Product = Pick<ProductInput, 'name' | 'price_minor' | 'style_id'>;

/** An item with no `exchange_sku` is simply returned, unless none has one: then each is replaced by the same again. */
export function swapsOf(items: readonly ReturnItem[]): ReturnItem[] {
  return items.some((item) => item.exchange_sku)
    ? [...items]
    : items.map((item) => ({ ...item, exchange_sku: item.sku }));
}

/**
 * What the new goods cost the customer. Another size of the same style keeps the discount that they had, and the same
 * item again costs nothing more. Anything else is at today's price, with tax at the rate of the line that it replaces.
 */
export function priceWanted(
  order: Order,
  claim: Claim,
  swaps: readonly ReturnItem[],
  products: ReadonlyMap<string, Product>,
): WantedGoods[] {
  const wanted = new Map<string, WantedGoods>();
  const soldLines = paidLines(order);

  for (const sku of new Set(swaps.map((swap) => swap.sku))) {
    const claimed = claim.lines.filter((line) => line.sku === sku);
    const sold = soldLines.find((line) => line.line_id === claimed[0]?.line_id);
    const ofSku = swaps.filter((swap) => swap.sku === sku);
    const values = prorate(
      sum(claimed.map((line) => line.amount_minor)),
      ofSku.map((swap) => toThousandths(swap.qty)),
    );

    for (const [index, { exchange_sku, qty }] of ofSku.entries()) {
      if (!exchange_sku || !sold) continue;
      const product = exchange_sku === sku ? undefined : products.get(exchange_sku);
      const unit_price_minor = product?.price_minor ?? sold.unit_price_minor;
      const withTax = (price: number) => {
        const net = extendedPrice(price, qty);
        return sold.paid_minor > sold.tax_minor ? shareOf(net, sold.paid_minor, sold.paid_minor - sold.tax_minor) : net;
      };
      const same_style = !product || (product.style_id != null && product.style_id === products.get(sku)?.style_id);
      const paid_minor = same_style
        ? Math.max(0, (values[index] ?? 0) + withTax(unit_price_minor) - withTax(sold.unit_price_minor))
        : withTax(unit_price_minor);

      const earlier = wanted.get(exchange_sku);
      wanted.set(exchange_sku, {
        sku: exchange_sku,
        name: product?.name ?? (sold.name || exchange_sku),
        qty: fromThousandths(toThousandths(qty) + toThousandths(earlier?.qty ?? 0)),
        unit_price_minor,
        paid_minor: paid_minor + (earlier?.paid_minor ?? 0),
        tax_minor:
          (sold.paid_minor > 0 ? shareOf(paid_minor, sold.tax_minor, sold.paid_minor) : 0) + (earlier?.tax_minor ?? 0),
      });
    }
  }
  return [...wanted.values()];
}

/** Above zero the customer pays it at the till; below zero we refund it. */
export const priceDifference = (wanted: readonly WantedGoods[], claim: Claim): number =>
  sum(wanted.map((goods) => goods.paid_minor)) - claim.amount_minor + (claim.rounding_minor ?? 0);
