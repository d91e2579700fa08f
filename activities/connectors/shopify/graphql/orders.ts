import { z } from 'zod';
import { CUSTOMER, customer } from './catalogue.ts';
import {
  ADDRESS,
  connection,
  decimal,
  laterPages,
  listing,
  mailingAddress,
  numericId,
  PAGE,
  reference,
  single,
} from './operation.ts';

// Amounts are read in the currency that the customer paid in, because a refund must be made in that.
const MONEY = '{ presentmentMoney { amount } }';
const money = z
  .object({ presentmentMoney: z.object({ amount: decimal }) })
  .transform((bag) => bag.presentmentMoney.amount);

const TAX = `taxLines { ratePercentage priceSet ${MONEY} }`;
const taxLines = z.array(z.object({ ratePercentage: z.number().nullable(), priceSet: money }));
export type TaxLines = z.infer<typeof taxLines>;

const LINE = `id sku name quantity refundableQuantity isGiftCard requiresShipping variant { id } lineItemGroup { id }
  originalUnitPriceSet ${MONEY} discountAllocations { allocatedAmountSet ${MONEY} discountApplication { index targetSelection } } ${TAX}`;

const line = z.object({
  id: numericId,
  sku: z.string().nullable(),
  name: z.string(),
  /** With the units that were later refunded or removed. So are the discounts and the tax. */
  quantity: z.int(),
  refundableQuantity: z.int(),
  isGiftCard: z.boolean(),
  requiresShipping: z.boolean(),
  variant: reference.nullable(),
  /** The bundle that it is a part of. */
  lineItemGroup: reference.nullable(),
  originalUnitPriceSet: money,
  discountAllocations: z.array(
    z.object({
      allocatedAmountSet: money,
      discountApplication: z.object({ index: z.int(), targetSelection: z.string() }),
    }),
  ),
  taxLines,
});
export type ShopifyLine = z.infer<typeof line>;

const SHIPPING = `discountedPriceSet ${MONEY} currentDiscountedPriceSet ${MONEY} ${TAX}`;
const shippingLine = z.object({ discountedPriceSet: money, currentDiscountedPriceSet: money, taxLines });

const TRANSACTION = `id kind status gateway manualPaymentGateway errorCode amountSet ${MONEY} amountRoundingSet ${MONEY}
  parentTransaction { id } paymentDetails { __typename ... on CardPaymentDetails { number }
  ... on LocalPaymentMethodsPaymentDetails { paymentMethodName } }`;

const transaction = z.object({
  id: numericId,
  kind: z.string(),
  status: z.string(),
  gateway: z.string().nullable(),
  manualPaymentGateway: z.boolean(),
  errorCode: z.string().nullable(),
  amountSet: money,
  /** What cash rounding added to `amountSet` in the drawer. */
  amountRoundingSet: money.nullable(),
  parentTransaction: reference.nullable(),
  paymentDetails: z.object({ number: z.string().nullish(), paymentMethodName: z.string().nullish() }).nullable(),
});
export type ShopifyTransaction = z.infer<typeof transaction>;

const REFUNDED_LINE = `quantity lineItem { id } subtotalSet ${MONEY} totalTaxSet ${MONEY}`;
const refundedLine = z.object({ quantity: z.int(), lineItem: reference, subtotalSet: money, totalTaxSet: money });

const REFUNDED_SHIPPING = `subtotalAmountSet ${MONEY} taxAmountSet ${MONEY}`;
const refundedShipping = z.object({ subtotalAmountSet: money, taxAmountSet: money });

const REFUND = `id note processedAt
  refundLineItems(first: 10) { nodes { ${REFUNDED_LINE} } ${PAGE} }
  refundShippingLines(first: 2) { nodes { ${REFUNDED_SHIPPING} } ${PAGE} }
  transactions(first: 4) { nodes { id } ${PAGE} }`;

const refund = z.object({
  id: numericId,
  note: z.string().nullable(),
  processedAt: z.string(),
  refundLineItems: connection(refundedLine),
  refundShippingLines: connection(refundedShipping),
  transactions: connection(reference),
});
export type ShopifyRefund = z.infer<typeof refund>;

const FULFILLMENT = `status displayStatus requiresShipping createdAt deliveredAt estimatedDeliveryAt
  trackingInfo { company number }`;

const fulfillment = z.object({
  status: z.string(),
  displayStatus: z.string().nullable(),
  requiresShipping: z.boolean(),
  createdAt: z.string(),
  deliveredAt: z.string().nullable(),
  estimatedDeliveryAt: z.string().nullable(),
  trackingInfo: z.array(z.object({ company: z.string().nullable(), number: z.string().nullable() })),
});
export type ShopifyFulfillment = z.infer<typeof fulfillment>;

// Nested pages are small because their cost multiplies, and a query may cost at most 1,000 points.
const ORDER = `id name processedAt updatedAt cancelledAt sourceName sourceIdentifier presentmentCurrencyCode
  taxesIncluded dutiesIncluded displayFulfillmentStatus email phone retailLocation { id }
  originalTotalDutiesSet ${MONEY} originalTotalAdditionalFeesSet ${MONEY}
  customer { ${CUSTOMER} } shippingAddress { ${ADDRESS} firstName lastName company phone }
  lineItems(first: 20) { nodes { ${LINE} } ${PAGE} }
  shippingLines(first: 2) { nodes { ${SHIPPING} } ${PAGE} }
  transactions { ${TRANSACTION} } refunds { ${REFUND} } fulfillments { ${FULFILLMENT} }`;

const optionalText = z.string().nullable();

const order = z.object({
  id: numericId,
  name: z.string(),
  processedAt: z.string(),
  updatedAt: z.string(),
  cancelledAt: optionalText,
  sourceName: optionalText,
  sourceIdentifier: optionalText,
  presentmentCurrencyCode: z.string(),
  taxesIncluded: z.boolean(),
  dutiesIncluded: z.boolean(),
  displayFulfillmentStatus: z.string(),
  email: optionalText,
  phone: optionalText,
  retailLocation: reference.nullable(),
  originalTotalDutiesSet: money.nullable(),
  originalTotalAdditionalFeesSet: money.nullable(),
  customer: customer.nullable(),
  shippingAddress: mailingAddress
    .extend({ firstName: optionalText, lastName: optionalText, company: optionalText, phone: optionalText })
    .nullable(),
  lineItems: connection(line),
  shippingLines: connection(shippingLine),
  transactions: z.array(transaction),
  refunds: z.array(refund),
  fulfillments: z.array(fulfillment),
});
export type ShopifyOrder = z.infer<typeof order>;

export const ORDERS = listing('orders', ORDER, order);
export const ONE_ORDER = single('order', ORDER, order);
export const MORE_LINES = laterPages('Order', 'lineItems', LINE, line);
export const MORE_SHIPPING = laterPages('Order', 'shippingLines', SHIPPING, shippingLine);
export const MORE_REFUNDED_LINES = laterPages('Refund', 'refundLineItems', REFUNDED_LINE, refundedLine);
export const MORE_REFUNDED_SHIPPING = laterPages('Refund', 'refundShippingLines', REFUNDED_SHIPPING, refundedShipping);
export const MORE_REFUND_TRANSACTIONS = laterPages('Refund', 'transactions', 'id', reference);
