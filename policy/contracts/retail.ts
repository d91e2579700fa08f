import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { fromThousandths, toThousandths } from '../money.ts';
import * as common from './common.ts';
import { address, id, instant, minor, name, qty, text } from './common.ts';
import { role } from './staff.ts';

export const customerInput = z.object({
  name: text(500).nullish(),
  email: common.email.nullish(),
  phone: common.phone.nullish(),
  language: common.language.nullish(),
  address: address.nullish().describe('Kept if absent, because the customer may have changed it in a conversation'),
  never_substitute: z.boolean().default(false),
});
export type CustomerInput = z.infer<typeof customerInput>;

const tags = z.array(text(100)).max(50);

const taxRate = z
  .number()
  .min(0)
  .max(100)
  .refine((rate) => fromThousandths(toThousandths(rate)) === rate, 'may have at most three decimals');

export const dateKind = z.enum(['use_by', 'best_before']);

export const productInput = z.object({
  name,
  price_minor: minor,
  cost_minor: minor.nullish().describe('What one unit cost the shop, without tax; kept if absent'),
  tax_rate_pct: taxRate.nullish().describe('For lines that give no rate; kept if absent'),
  category: text(200).nullish(),
  pack_size: text(100).nullish(),
  sold_by: z
    .enum(['unit', 'weight'])
    .nullish()
    .describe('Whether a fraction may come back. If absent, only of a line that was sold in a fraction'),
  date_kind: dateKind.optional().describe('Food past a `use_by` date, the default, is never donated; kept if absent'),
  barcode: text(100).nullish(),
  style_id: id.nullish(),
  size: z.union([text(50), z.number().transform(String)]).nullish(),
  options: z
    .record(text(100), text(200))
    .refine((options) => Object.keys(options).length <= 20, 'may have at most 20 entries')
    .optional()
    .describe('What sets it apart within its style, such as its colour; kept if absent'),
  supplier_id: id.nullish(),
  allergens: tags.default([]),
  diet: z.union([tags, text(100).transform((one) => [one])]).default([]),
});
export type ProductInput = z.infer<typeof productInput>;

export const productView = productInput.extend({ sku: z.string(), size: z.string().nullish(), diet: tags });

export const stockInput = z.object({ on_hand: common.stockLevel });

export const stockView = z.object({
  sku: z.string(),
  locations: z.array(
    z.object({
      location_id: z.string(),
      on_hand: z.number(),
      held: z.number(),
      available: z.number(),
      quarantined: z.number(),
    }),
  ),
});
export type StockView = z.infer<typeof stockView>;

export const staffAudience = z.enum([...role.options, 'floor']);
export type StaffAudience = z.infer<typeof staffAudience>;

export const staffChannels = z.partialRecord(
  staffAudience,
  z.strictObject({ slack: id.optional(), telegram: id.optional(), email: common.email.optional() }),
);
export type StaffChannels = z.infer<typeof staffChannels>;

export const locationInput = z.object({
  name: name.nullish(),
  kind: z.enum(['store', 'warehouse', 'online']).default('store'),
  time_zone: common.timeZone.nullish().describe("The tenant's zone if absent"),
  address: address.nullish(),
  transfer_days: z.int().min(0).max(60).default(2).describe('Days for goods sent from here to reach another location'),
  transfer_days_to: z.record(id, z.int().min(0).max(60)).default({}).describe('Exceptions, by destination'),
  staff_channels: staffChannels.default({}),
});
export type LocationInput = z.infer<typeof locationInput>;

export const supplierInput = z.object({
  name: name.nullish(),
  email: common.email.nullish(),
  language: common.language.nullish(),
  claim_terms: z
    .object({
      respond_within: common.duration.optional().describe("The policy's chase interval if absent"),
      credit_pct: z.number().min(0).max(100).default(100).describe("The share of the goods' cost that we claim"),
    })
    .prefault({}),
});
export type SupplierInput = z.infer<typeof supplierInput>;

export const paymentMethod = z.enum([
  'card',
  'upi',
  'ideal',
  'paypal',
  'bank_transfer',
  'pay_later',
  'cash',
  'cash_on_delivery',
  'gift_card',
  'store_credit',
  'other',
]);
export type PaymentMethod = z.infer<typeof paymentMethod>;

const lineKind = z.enum(['goods', 'fee', 'deposit', 'tip', 'gift_card']);
export type LineKind = z.infer<typeof lineKind>;

const signedMinor = z.int().min(-LIMITS.amount_minor).max(LIMITS.amount_minor);

export const orderLine = z.object({
  line_id: id,
  sku: id,
  name: text(500).default(''),
  kind: lineKind.nullish().describe('`goods` if absent'),
  qty,
  unit_price_minor: signedMinor.describe(
    'Below zero only for a `fee`, which is then a discount, or a `deposit` that is given back',
  ),
  offer_id: id.nullish().describe('Lines that were sold together share their price by list value'),
  list_price_minor: minor
    .nullish()
    .describe("Of a unit in an offer. If absent, its price, or its product's where that is 0"),
  batch_id: id.nullish().describe('The lot that was supplied'),
  tax_rate_pct: taxRate
    .nullish()
    .describe("With `tax_minor` 0, the price includes tax at this rate. The product's if absent"),
  discount_minor: minor.default(0),
  tax_minor: minor.default(0).describe('Tax added on top after all discounts; 0 where prices include it'),
  refunded_qty: common.stockLevel.nullish().describe('Units that were paid back outside Makegood; kept if absent'),
});
export type OrderLine = z.infer<typeof orderLine>;

export const payment = z.object({
  method: paymentMethod,
  amount_minor: minor,
  card_last_four: common.cardLastFour.nullish(),
  provider_ref: id.nullish(),
});
export type Payment = z.infer<typeof payment>;

const shipment = z.object({
  carrier: name,
  tracking_number: id,
  status: text(100),
  eta: z.union([instant, common.date]).nullish(),
});

export const orderInput = z.object({
  customer_id: id.nullish(),
  location_id: id,
  channel: z.enum(['store', 'online']),
  currency: common.currency,
  status: z.enum(['placed', 'shipped', 'delivered', 'cancelled']),
  placed_at: instant,
  delivered_at: instant.nullish(),
  receipt_number: id.nullish(),
  lines: z.array(orderLine).min(1).max(LIMITS.lines_per_order),
  discount_minor: minor.default(0),
  shipping_minor: minor.default(0).describe('With its tax'),
  shipping_discount_minor: minor.nullish(),
  shipping_tax_rate_pct: taxRate.nullish(),
  rounding_minor: signedMinor.nullish().describe('Cash rounding. The payments add up to the total plus this'),
  payments: z.array(payment).max(LIMITS.payments_per_order),
  refunded_minor: minor
    .nullish()
    .describe(
      'All that your records show as paid back. What Makegood does not know of is an outside refund; kept if absent',
    ),
  shipping_address: address.nullish(),
  shipments: z.array(shipment).max(50).default([]),
});
export type OrderInput = z.infer<typeof orderInput>;

/** A line with what the customer really paid for it: after every discount, with its tax. */
export const suppliedLine = z.object({
  line_id: z.string(),
  sku: z.string(),
  name: z.string(),
  qty: z.number(),
  unit_price_minor: z.int(),
  paid_minor: z.int(),
  tax_minor: z.int().describe('The part of `paid_minor` that is added tax'),
  tax_rate_pct: z.number().nullish(),
});
export type SuppliedLine = z.infer<typeof suppliedLine>;

/** What was given back of one line's price, in money or in other goods. */
export const creditedPart = z.object({
  line_id: z.string().nullable(),
  gross_minor: z.int(),
  tax_minor: z.int(),
  rate_pct: z.number().nullable().describe('Null if it is unknown'),
});
export type CreditedPart = z.infer<typeof creditedPart>;

/** Goods that replaced others after the sale. They carry the paid value forward, so they can be returned in turn. */
const amendment = z.object({
  case_id: z.string(),
  at: z.string(),
  lines: z.array(suppliedLine),
  replaces: z.array(creditedPart).optional().describe('The value that went towards `lines`'),
  payment: payment.nullable().describe('What the customer paid on top, or is to pay at the door'),
  repriced: z.array(suppliedLine).optional().describe('Lines of an earlier amendment, with that payment added'),
  absorbed_minor: z.int().optional().describe('A price difference that the store bore'),
  waived_minor: z.int().optional().describe('Taken off the cash that was due at the door'),
  approval_id: z.string().optional().describe('The authority for a charge or an absorbed difference'),
});
export type Amendment = z.infer<typeof amendment>;

export const order = orderInput.extend({ id: z.string(), amendments: z.array(amendment) });
export type Order = z.infer<typeof order>;

const balance = z.object({
  paid_minor: z.int(),
  refunded_minor: z.int(),
  reserved_minor: z.int(),
  refundable_minor: z.int(),
});
export type Balance = z.infer<typeof balance>;

export const orderView = order.extend({ balance, amount_due_minor: z.int().describe('Still to collect at the door') });
export type OrderView = z.infer<typeof orderView>;

/** A refund that the shop made outside Makegood. It need not name its sale. */
export const creditNoteLine = z.object({
  credit_note_id: id,
  line_id: id,
  customer_id: id.nullish(),
  order_id: id.nullish(),
  sku: id,
  qty,
  amount_minor: minor,
  issued_at: instant,
});
export type CreditNoteLine = z.infer<typeof creditNoteLine>;

export const customerSearch = z.object({
  search: text(300).trim().min(1).describe("An email, a phone, an order or receipt number, or a customer's id"),
});
export const foundCustomer = z.object({
  id: z.string(),
  name: z.string().nullish(),
  email: z.string().nullish(),
  phone: z.string().nullish(),
});
export type FoundCustomer = z.infer<typeof foundCustomer>;
