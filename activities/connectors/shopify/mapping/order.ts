import type { LineKind, OrderInput, OrderLine } from '../../../../policy/contracts/retail.ts';
import { fromThousandths, sum, toThousandths } from '../../../../policy/money.ts';
import { UNTRACKED_ARRIVES_AFTER } from '../../../../policy/orders/delivery.ts';
import { orderTotal } from '../../../../policy/orders/paid-lines.ts';
import { after } from '../../../../policy/time.ts';
import type { Fulfilment } from '../../capabilities/sales.ts';
import type { ShopifyFulfillment, ShopifyLine, ShopifyOrder, TaxLines } from '../graphql/orders.ts';
import { skuOf, toAddress } from './catalogue.ts';
import { minorUnitsOf } from './money.ts';
import { isRemoval } from './refunds.ts';
import { isCollected, tendersOf, toPayments } from './tenders.ts';

export const skuOfLine = ({ id, sku, variant }: ShopifyLine): string =>
  variant || sku?.trim() ? skuOf(sku, variant?.id ?? '') : `custom-${id}`;

export const isCustom = (sku: string): boolean => /^custom-\d+$/.test(sku);

const amountsOf = (taxes: TaxLines) => taxes.map(({ priceSet }) => priceSet);

/** A state's and a county's rate add up. A shop that has set up no tax may still have it in its prices. */
function rateOf({ taxesIncluded }: ShopifyOrder, taxes: TaxLines): number | undefined {
  if ((taxesIncluded && taxes.length === 0) || taxes.some(({ ratePercentage }) => ratePercentage === null))
    return undefined;
  return fromThousandths(toThousandths(sum(taxes.map(({ ratePercentage }) => ratePercentage ?? 0))));
}

/** Shopify has tips and payment fees as lines that have no product, and that nobody sends. */
function kindOf({ isGiftCard, variant, sku, name, requiresShipping }: ShopifyLine): LineKind | undefined {
  if (isGiftCard) return 'gift_card';
  if (variant || sku || requiresShipping) return undefined;
  if (/^(tip|gratuity|fooi|trinkgeld|pourboire)$/i.test(name.trim())) return 'tip';
  if (/\b(deposit|statiegeld|pfand)\b/i.test(name)) return 'deposit';
  return /\b(fee|surcharge)\b|toeslag|gebühr/i.test(name) ? 'fee' : undefined;
}

/** "Buy X, get Y" also names the lines that earned it, with nothing off. */
function offerOf({ lineItems }: ShopifyOrder, line: ShopifyLine): string | undefined {
  if (line.lineItemGroup) return `bundle-${line.lineItemGroup.id}`;
  const offer = line.discountAllocations.find(
    ({ discountApplication: { index, targetSelection } }) =>
      targetSelection === 'ENTITLED' &&
      lineItems.nodes.some((other) =>
        other.discountAllocations.some(
          (one) => one.discountApplication.index === index && Number(one.allocatedAmountSet) === 0,
        ),
      ),
  );
  return offer && `discount-${offer.discountApplication.index}`;
}

/**
 * Shopify has already spread the order's discounts over its lines, and keeps on a line the units that an edit took off.
 * Those were never sold, so they go here. A cancellation takes units off in the same way, and those stay.
 */
function toLines(order: ShopifyOrder): OrderLine[] {
  const minor = minorUnitsOf(order.presentmentCurrencyCode);
  const removals = order.refunds
    .filter((refund) => isRemoval(order, refund))
    .flatMap((one) => one.refundLineItems.nodes);
  return order.lineItems.nodes.flatMap((line) => {
    const removed = removals.filter(({ lineItem }) => lineItem.id === line.id);
    const qty = line.quantity - sum(removed.map(({ quantity }) => quantity));
    if (qty <= 0) return [];

    const unit_price_minor = minor(line.originalUnitPriceSet);
    const removed_minor = minor(...removed.map(({ subtotalSet }) => subtotalSet));
    const net_minor =
      unit_price_minor * line.quantity -
      minor(...line.discountAllocations.map((one) => one.allocatedAmountSet)) -
      removed_minor;
    const tax_minor = minor(...amountsOf(line.taxLines)) - minor(...removed.map(({ totalTaxSet }) => totalTaxSet));
    return {
      line_id: line.id,
      sku: skuOfLine(line),
      name: line.name,
      qty,
      unit_price_minor,
      discount_minor: Math.max(0, unit_price_minor * qty - net_minor),
      tax_minor: order.taxesIncluded ? 0 : Math.max(0, tax_minor),
      tax_rate_pct: rateOf(order, line.taxLines),
      kind: kindOf(line),
      offer_id: offerOf(order, line),
    };
  });
}

/** With its tax, and with duties and fees: they too go back only with the whole order. */
function shippingOf(order: ShopifyOrder): number {
  const { shippingLines, taxesIncluded, dutiesIncluded } = order;
  return minorUnitsOf(order.presentmentCurrencyCode)(
    ...shippingLines.nodes.flatMap((line) => [
      line.discountedPriceSet,
      ...(taxesIncluded ? [] : amountsOf(line.taxLines)),
    ]),
    dutiesIncluded ? null : order.originalTotalDutiesSet,
    order.originalTotalAdditionalFeesSet,
  );
}

const isFromTill = ({ sourceName }: ShopifyOrder): boolean => sourceName === 'pos';

/** Without an integrated carrier, a parcel keeps one of these for good. */
const UNTRACKED = ['FULFILLED', 'MARKED_AS_FULFILLED'];

function handedOverAt(order: ShopifyOrder, parcel: ShopifyFulfillment): string | null {
  const { deliveredAt, createdAt, estimatedDeliveryAt, requiresShipping } = parcel;
  const status = parcel.displayStatus ?? 'FULFILLED';
  const in_person = isFromTill(order) && !order.shippingAddress;
  if (deliveredAt) return deliveredAt;
  if (in_person || !requiresShipping || ['DELIVERED', 'PICKED_UP'].includes(status)) return createdAt;
  if (!UNTRACKED.includes(status)) return null;

  // Delivery makes cash at the door count as collected, so there only the payment can show it.
  const at_door = tendersOf(order).filter(
    ({ method, amount_minor }) => method === 'cash_on_delivery' && amount_minor > 0,
  );
  if (!at_door.every(isCollected)) return null;
  const expected_at = estimatedDeliveryAt ?? after(new Date(createdAt), UNTRACKED_ARRIVES_AFTER).toISOString();
  if (Date.parse(expected_at) <= Date.now()) return expected_at;
  return at_door.length > 0 ? createdAt : null;
}

export function progressOf(order: ShopifyOrder): Fulfilment {
  const parcels = order.fulfillments.filter(({ status }) => status === 'SUCCESS');
  const arrivals = parcels.flatMap((parcel) => handedOverAt(order, parcel) ?? []);
  const all_sent = order.displayFulfillmentStatus === 'FULFILLED';
  const delivered_at = (all_sent && arrivals.length === parcels.length && arrivals.toSorted().at(-1)) || null;
  const under_way = parcels.length > 0 ? 'shipped' : 'placed';
  return {
    status: order.cancelledAt ? 'cancelled' : delivered_at ? 'delivered' : under_way,
    delivered_at,
    shipping_address: toAddress(order.shippingAddress),
    shipments: parcels
      .flatMap(({ trackingInfo, displayStatus, estimatedDeliveryAt: eta }) =>
        trackingInfo.flatMap(({ company, number }) => {
          const status = displayStatus?.toLowerCase() ?? 'unknown';
          return number ? { carrier: company || 'Unknown carrier', tracking_number: number, status, eta } : [];
        }),
      )
      .slice(-50),
  };
}

/** Its payments fall short of its total while some of it is unpaid. */
export function toOrder(order: ShopifyOrder, location_id: string): OrderInput {
  const priced = { lines: toLines(order), discount_minor: 0, shipping_minor: shippingOf(order) };
  const progress = progressOf(order);
  // Cash on delivery counts once the order is delivered. Where it was paid without that, it is plain cash.
  const tenders = tendersOf(order).map((tender) =>
    tender.method === 'cash_on_delivery' && isCollected(tender) && progress.status !== 'delivered'
      ? { ...tender, method: 'cash' as const }
      : tender,
  );
  const rounding_minor = sum(tenders.map((tender) => tender.rounding_minor));
  // Duties and fees count as shipping here, and have no rate.
  const has_more = Number(order.originalTotalDutiesSet) > 0 || Number(order.originalTotalAdditionalFeesSet) > 0;
  const rates = new Set(has_more ? [] : order.shippingLines.nodes.map(({ taxLines }) => rateOf(order, taxLines)));
  return {
    customer_id: order.customer?.id ?? null,
    location_id,
    channel: isFromTill(order) ? 'store' : 'online',
    currency: order.presentmentCurrencyCode,
    placed_at: order.processedAt,
    receipt_number: order.name,
    ...priced,
    ...(rates.size === 1 && { shipping_tax_rate_pct: [...rates][0] }),
    ...(rounding_minor !== 0 && { rounding_minor }),
    payments: toPayments(tenders, orderTotal(priced) + rounding_minor),
    ...progress,
  };
}

export const RESHIPMENT = 'makegood-reship';

/** Its goods are already on the order that it makes good, as an amendment. */
export const isReshipment = ({ sourceIdentifier }: ShopifyOrder): boolean =>
  sourceIdentifier?.startsWith(RESHIPMENT) === true;
