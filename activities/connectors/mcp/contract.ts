import { z } from 'zod';
import { address, id, instant, minor, qty, stockLevel } from '../../../policy/contracts/common.ts';
import { customerInput, orderInput, paymentMethod, suppliedLine } from '../../../policy/contracts/retail.ts';

// The tools that Makegood calls on a retailer's MCP server. docs/connectors/mcp-client.md explains each.

const tenant = z.object({ tenant_id: z.string() });
const keyed = tenant.extend({ idempotency_key: z.string().min(1) });
// Ids that Makegood derives are longer than those that it accepts.
const lineUnits = z.object({ line_id: z.string(), sku: id, qty });
const held = { hold_id: z.string(), sku: id, qty, location_id: id };

const applied = z.object({ status: z.literal('applied'), ref: z.string().max(200).nullish() });
const refused = z.object({
  status: z.literal('refused'),
  code: z.string().regex(/^[\w.-]{1,100}$/),
  message: z.string().nullish(),
});
const pending = z.object({ status: z.literal('pending'), ref: z.string().max(200).nullish() });

const outcome = z.discriminatedUnion('status', [applied, refused, pending]);
export type Outcome = z.infer<typeof outcome>;

const write = <Shape extends z.ZodRawShape>(description: string, shape: Shape) => ({
  description,
  input: keyed.extend(shape),
  output: outcome,
});

export const TOOLS = {
  search_sales: {
    description: 'Sales that fit everything given, newest first',
    input: tenant.extend({
      reference: z.string().optional(),
      customer_id: z.string().optional(),
      email: z.string().optional(),
      phone: z.string().optional(),
      card_last_four: z.string().optional(),
      skus: z.array(z.string()).optional(),
      from: instant.optional(),
      to: instant.optional(),
      limit: z.int().positive(),
      cursor: z.string().optional(),
    }),
    output: z.object({
      sales: z.array(z.object({ id, order: orderInput, customer: customerInput.nullish() })),
      next_cursor: z.string().nullish(),
    }),
  },
  read_stock: {
    description: 'What is neither held nor sold, in every location',
    input: tenant.extend({ skus: z.array(z.string()), cursor: z.string().optional() }),
    output: z.object({
      // An oversold location has less than nothing.
      levels: z.array(z.object({ sku: id, location_id: id, available: z.number().negative().or(stockLevel) })),
      next_cursor: z.string().nullish(),
    }),
  },
  find_operation: {
    description: 'What became of the call with this idempotency key',
    input: keyed,
    output: z.discriminatedUnion('status', [applied, refused, pending, z.object({ status: z.literal('not_found') })]),
  },

  cancel_order: write('Cancel an order that has not left', { order_id: id }),
  change_address: write('Readdress an order that has not left', { order_id: id, address }),
  amend_order: write('Take units out of an order that has not left, and add lines to it', {
    order_id: id,
    currency: z.string(),
    remove: z.array(lineUnits),
    add: z.array(suppliedLine),
  }),
  reship: write('Send held goods for an order, at no charge', {
    order_id: id,
    address: address.nullable(),
    goods: z.array(z.object({ sku: id, qty, location_id: id })),
  }),

  place_hold: write('Hold units for a customer', { ...held, seen: z.boolean() }),
  move_hold: write('Held units have reached another location', { ...held, to_location_id: id }),
  release_hold: write('Held units are available again, or are missing', { ...held, missing: z.boolean() }),
  take_hold: write('Held units leave the stock', { ...held, on_order: z.boolean() }),
  restock: write('Returned goods are fit to sell', { order_id: id, location_id: id, lines: z.array(lineUnits) }),
  write_off: write('A batch is taken off sale', { sku: id, qty, location_id: id, batch_id: z.string() }),

  instruct_picker: write('Have the picker bag a substitute, or leave the goods out', {
    order_id: id,
    location_id: id,
    sku: id,
    qty,
    substitute: z.object({ sku: id, name: z.string() }).nullable(),
  }),
  apply_markdown: write("Lower one batch's price until it expires", {
    location_id: id,
    sku: id,
    batch_id: z.string(),
    barcode: z.string(),
    expiry_date: z.string(),
    markdown_pct: z.number(),
    regular_price_minor: minor,
    price_minor: minor,
    currency: z.string(),
  }),
  flag_out_of_stock: write('A location has none left to sell', { location_id: id, sku: id }),

  post_refund: write('Pay money back to a payment, or add it to a credit balance', {
    order_id: id,
    method: paymentMethod,
    payment_ref: z.string().nullable(),
    amount_minor: minor,
    currency: z.string(),
    lines: z.array(lineUnits.extend({ amount_minor: minor })),
    shipping_minor: minor,
  }),
};

export type Tool = keyof typeof TOOLS;
export type Input<Name extends Tool> = z.input<(typeof TOOLS)[Name]['input']>;
export type Output<Name extends Tool> = z.output<(typeof TOOLS)[Name]['output']>;

export const TOOL_NAMES = Object.keys(TOOLS) as Tool[];

export const HOLD_TOOLS = ['place_hold', 'move_hold', 'release_hold', 'take_hold'] as const;
export const OPERATION_TOOLS = {
  sales: ['cancel_order', 'change_address', 'amend_order', 'reship'],
  stock: [...HOLD_TOOLS, 'restock', 'write_off'],
  store: ['instruct_picker', 'apply_markdown', 'flag_out_of_stock'],
} as const;
