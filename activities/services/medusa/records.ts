import { z } from 'zod';
import type { Listing } from './client.ts';

// What we read of Medusa's records. Amounts are decimals in major units, and are not rounded.

function listing<Node>(path: string, name: string, node: z.ZodType<Node>, fields: string): Listing<Node> {
  const answer = z
    .looseObject({})
    .transform((body) => body[name])
    .pipe(z.array(node));
  return { path, fields: fields.trim().split(/\s+/).join(), answer };
}

const words = z.string().nullish();
/** A link to a record that was deleted comes as null. */
const many = <Node>(node: z.ZodType<Node>) =>
  z
    .array(node.nullable())
    .nullish()
    .transform((nodes) => (nodes ?? []).filter((one) => one !== null));

const address = z.object({
  first_name: words,
  last_name: words,
  company: words,
  phone: words,
  address_1: words,
  address_2: words,
  city: words,
  province: words,
  postal_code: words,
  country_code: words,
  is_default_shipping: z.boolean().optional(),
});
export type MedusaAddress = z.infer<typeof address>;

const customer = z.object({
  id: z.string(),
  first_name: words,
  last_name: words,
  email: words,
  phone: words,
  addresses: many(address),
});
export type MedusaCustomer = z.infer<typeof customer>;
export const CUSTOMERS = listing('customers', 'customers', customer, 'id first_name last_name email phone *addresses');

const taxed = z.object({
  is_tax_inclusive: z.boolean(),
  tax_lines: many(z.object({ rate: z.number() })),
  adjustments: many(z.object({ amount: z.number(), is_tax_inclusive: z.boolean().nullish() })),
});
export type Taxed = z.infer<typeof taxed>;

const item = taxed.extend({
  id: z.string(),
  title: z.string(),
  variant_id: words,
  variant_sku: words,
  variant_title: words,
  is_giftcard: z.boolean().nullish(),
  requires_shipping: z.boolean(),
  unit_price: z.number(),
  quantity: z.number(),
  detail: z.object({ shipped_quantity: z.number(), delivered_quantity: z.number(), fulfilled_quantity: z.number() }),
});
export type MedusaItem = z.infer<typeof item>;

const payment = z.object({
  id: z.string(),
  provider_id: z.string(),
  amount: z.number(),
  canceled_at: words,
  data: z.unknown(),
  captures: many(z.object({ amount: z.number() })),
  refunds: many(z.object({ id: z.string(), amount: z.number(), note: words, created_at: z.string() })),
});
export type MedusaPayment = z.infer<typeof payment>;

const order = z.object({
  id: z.string(),
  display_id: z.number(),
  custom_display_id: words,
  sales_channel_id: words,
  status: z.string(),
  email: words,
  currency_code: z.string(),
  created_at: z.string(),
  canceled_at: words,
  summary: z.object({ pending_difference: z.number() }),
  customer: customer.nullish(),
  shipping_address: address.nullish(),
  items: many(item),
  shipping_methods: many(taxed.extend({ amount: z.number(), detail: z.object({ return_id: words }).nullish() })),
  fulfillments: many(
    z.object({
      provider_id: words,
      created_at: z.string(),
      shipped_at: words,
      delivered_at: words,
      canceled_at: words,
      labels: many(z.object({ tracking_number: words })),
    }),
  ),
  payment_collections: many(z.object({ refunded_amount: z.number().nullish(), payments: many(payment) })),
  returns: many(
    z.object({
      id: z.string(),
      display_id: z.number(),
      status: z.string(),
      created_at: z.string(),
      exchange_id: words,
      claim_id: words,
      metadata: z.record(z.string(), z.unknown()).nullish(),
      items: many(z.object({ item_id: z.string(), quantity: z.number(), received_quantity: z.number().nullish() })),
    }),
  ),
  credit_lines: many(z.object({ reference_id: words })),
});
export type MedusaOrder = z.infer<typeof order>;
export const ORDERS = listing(
  'orders',
  'orders',
  order,
  `
  id display_id custom_display_id sales_channel_id status email currency_code created_at canceled_at summary
  *customer *customer.addresses *shipping_address *items *items.tax_lines *items.adjustments *items.detail
  *shipping_methods *shipping_methods.tax_lines *shipping_methods.adjustments *fulfillments *fulfillments.labels
  *payment_collections *payment_collections.payments *payment_collections.payments.captures *payment_collections.payments.refunds
  *returns *returns.items credit_lines.reference_id`,
);

export const ORDER_NAMES = listing(
  'orders',
  'orders',
  order.pick({ id: true, display_id: true, custom_display_id: true }),
  'id display_id custom_display_id',
);

const moved = z.object({
  payment_collection: z.object({ updated_at: z.string(), order: z.object({ id: z.string() }).nullish() }),
});
export const PAYMENTS = listing(
  'payments',
  'payments',
  moved,
  'id payment_collection.updated_at payment_collection.order.id',
);

const level = z.object({ location_id: z.string(), stocked_quantity: z.number(), available_quantity: z.number() });
const variant = z.object({
  id: z.string(),
  sku: words,
  title: z.string(),
  barcode: words,
  ean: words,
  upc: words,
  manage_inventory: z.boolean(),
  prices: many(
    z.object({
      amount: z.number(),
      currency_code: z.string(),
      min_quantity: z.number().nullish(),
      rules: z.looseObject({}).nullish(),
    }),
  ),
  options: many(z.object({ value: z.string(), option: z.object({ title: z.string() }).nullish() })),
  product: z.object({
    id: z.string(),
    title: z.string(),
    status: z.string(),
    is_giftcard: z.boolean(),
    type: z.object({ value: z.string() }).nullish(),
    categories: many(z.object({ name: z.string() })),
  }),
  inventory_items: many(
    z.object({
      inventory_item_id: z.string(),
      required_quantity: z.number(),
      inventory: z.object({ location_levels: many(level) }).nullish(),
    }),
  ),
});
export type MedusaVariant = z.infer<typeof variant>;
export const VARIANTS = listing(
  'product-variants',
  'variants',
  variant,
  `
  id sku title barcode ean upc manage_inventory *prices *options *options.option *product *product.type *product.categories
  *inventory_items *inventory_items.inventory.location_levels`,
);

const location = z.object({ id: z.string(), name: z.string(), fulfillment_sets: many(z.object({ type: z.string() })) });
export const LOCATIONS = listing('stock-locations', 'stock_locations', location, 'id name fulfillment_sets.type');

export const RESERVATIONS = listing('reservations', 'reservations', z.object({ id: z.string() }), 'id');

const store = z.object({ name: z.string(), supported_currencies: many(z.object({ currency_code: z.string() })) });
export const STORES = listing('stores', 'stores', store, 'id name *supported_currencies');
export const CHANNELS = listing('sales-channels', 'sales_channels', z.object({ name: z.string() }), 'id name');

export const levelsOfItem = z
  .object({ inventory_levels: z.array(level) })
  .transform(({ inventory_levels }) => inventory_levels);

export const changesOfOrder = z
  .object({
    order_changes: z.array(
      z.object({ return_id: words, change_type: words, status: z.string(), actions: many(z.object({})) }),
    ),
  })
  .transform(({ order_changes }) => order_changes);
