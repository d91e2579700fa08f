import type { Claim } from '../../../../policy/ledger/claims.ts';
import { toDecimal } from '../../../../policy/money.ts';
import { gid } from '../graphql/operation.ts';
import type { ShopifyOrder } from '../graphql/orders.ts';
import { minorUnitsOf } from './money.ts';
import { hasFailed, type Tender } from './tenders.ts';

const LONGEST_LIST = 250;

/** Makegood tells the customer itself. */
export const refundInput = (order: ShopifyOrder, note: string, parts: object) => ({
  input: { orderId: gid('Order', order.id), currency: order.presentmentCurrencyCode, note, notify: false, ...parts },
});

/** Spreads the amount over the tender's charges. Undefined if too little is left of them. */
export function moneyInput(order: ShopifyOrder, { charges, refunds }: Tender, amount_minor: number) {
  const currency = order.presentmentCurrencyCode;
  const minor = minorUnitsOf(currency);
  let wanted = amount_minor;
  const transactions = charges.flatMap(({ id, gateway, amountSet }) => {
    const earlier = refunds.filter((refund) => refund.parentTransaction?.id === id && !hasFailed(refund));
    const taken = Math.min(wanted, minor(amountSet) - minor(...earlier.map((refund) => refund.amountSet)));
    if (taken <= 0) return [];
    wanted -= taken;
    const [orderId, parentId] = [gid('Order', order.id), gid('OrderTransaction', id)];
    return { orderId, parentId, gateway, kind: 'REFUND', amount: toDecimal(taken, currency) };
  });
  return wanted === 0 ? transactions : undefined;
}

/**
 * The goods, as far as Shopify still has them to give up: it does not know our replacement lines, and has none left
 * after a cancellation. Restocking is an operation of its own, because goods and money move at different times.
 */
export function goodsInput(order: ShopifyOrder, { lines, shipping_minor }: Pick<Claim, 'lines' | 'shipping_minor'>) {
  const currency = order.presentmentCurrencyCode;
  const refundLineItems = lines.flatMap(({ line_id, qty }) => {
    const left = order.lineItems.nodes.find(({ id }) => id === line_id)?.refundableQuantity ?? 0;
    const quantity = Math.min(Math.floor(qty), left);
    return quantity > 0 ? { lineItemId: gid('LineItem', line_id), quantity, restockType: 'NO_RESTOCK' } : [];
  });
  const shipping_left = minorUnitsOf(currency)(
    ...order.shippingLines.nodes.map((line) => line.currentDiscountedPriceSet),
  );
  const shipping = Math.min(shipping_minor, shipping_left);
  return {
    refundLineItems: refundLineItems.slice(0, LONGEST_LIST),
    ...(shipping > 0 && { shipping: { amount: toDecimal(shipping, currency) } }),
  };
}
