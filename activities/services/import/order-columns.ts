import type { ImportOptions } from '../../../policy/contracts/imports.ts';
import type { LineKind, OrderInput, PaymentMethod } from '../../../policy/contracts/retail.ts';
import type { UsableRow } from '../../files/table/columns.ts';
import type { Columns } from '../../files/table/index.ts';
import { addressColumns } from './addresses.ts';
import { CUSTOMER_ALIASES, EMAIL, PHONE } from './customers.ts';
import { LOCATION_ALIASES } from './named-records.ts';
import { NAME_ALIASES, SKU_ALIASES, TAX_RATE } from './skus.ts';
import { vocabulary } from './vocabulary.ts';

const numbered = (...things: string[]): string[] =>
  things.flatMap((thing) => [`${thing} id`, `${thing} number`, `${thing} no`, thing]);

export const orderColumns = ({ column_map, derive_skus }: ImportOptions, names_location: boolean) =>
  ({
    order_id: { type: 'id', required: true, aliases: numbered('order', 'invoice', 'transaction', 'receipt') },

    // Of the line.
    line_id: { type: 'id', aliases: ['line number', 'line no'] },
    sku: { type: 'id', required: derive_skus ? undefined : 'header', aliases: SKU_ALIASES },
    name: { type: 'text', aliases: NAME_ALIASES },
    qty: { type: 'number', required: 'header', aliases: ['quantity', 'aantal'] },
    // Only a person can say that a total is before the discount and the tax, so it stands in for the price only if mapped.
    unit_price: { type: 'money', required: column_map?.line_total ? undefined : 'header', aliases: ['price', 'prijs'] },
    line_total: { type: 'money' },
    line_discount: { type: 'money', aliases: ['item discount', 'discount minor'] },
    added_tax: { type: 'money', aliases: ['tax minor'] },
    included_tax: { type: 'money' },
    taxable: { type: 'boolean' },
    tax_rate_pct: TAX_RATE,
    line_kind: { type: 'text', aliases: ['kind'] },
    offer_id: { type: 'id', aliases: ['offer', 'bundle id', 'promotion id'] },
    list_price: { type: 'money' },
    batch_id: { type: 'id', aliases: ['batch', 'lot'] },
    refunded_qty: { type: 'number', aliases: ['refunded quantity', 'quantity refunded', 'qty refunded'] },
    // What is left after refunds. It may be the same column as `qty`.
    kept_qty: { type: 'number' },
    type: { type: 'text', aliases: ['document type', 'transaction type'] },

    // Of the order: given on one of its rows, or the same on each.
    placed_at: { type: 'timestamp', required: 'header', aliases: ['order date', 'invoice date', 'created at', 'date'] },
    location_id: { type: 'id', required: names_location ? 'header' : undefined, aliases: LOCATION_ALIASES },
    payment_method: {
      type: 'text',
      required: column_map?.paid_by_card || column_map?.paid_in_cash ? undefined : 'header',
      aliases: ['payment type', 'tender', 'payment', 'method'],
    },
    card_last_four: { type: 'id', aliases: ['card last 4', 'last 4', 'last four'] },
    provider_ref: { type: 'id', aliases: ['payment reference', 'payment id'] },
    payment_amount: { type: 'money', aliases: ['tender amount'] },
    paid_by_card: { type: 'money', aliases: ['card amount'] },
    paid_in_cash: { type: 'money', aliases: ['cash amount'] },
    paid_by_gift_card: { type: 'money', aliases: ['gift card amount'] },
    channel: { type: 'text', aliases: ['sales channel'] },
    status: { type: 'text', aliases: ['order status'] },
    payment_status: { type: 'text' },
    refunded: { type: 'money' },
    cancelled: { type: 'boolean', aliases: ['canceled'] },
    cancelled_at: { type: 'timestamp', aliases: ['canceled at'] },
    shipped_at: { type: 'timestamp' },
    delivered_at: { type: 'timestamp', aliases: ['delivery date'] },
    receipt_number: { type: 'id', aliases: numbered('receipt') },
    currency: { type: 'text' },
    order_discount: { type: 'money' },
    discounted_subtotal: { type: 'money' },
    order_tax: { type: 'money' },
    tax_name: { type: 'text' },
    shipping: { type: 'money', aliases: ['shipping cost', 'shipping amount', 'delivery fee'] },
    shipping_discount: { type: 'money' },
    shipping_tax_rate_pct: { type: 'percent', aliases: ['shipping tax rate', 'shipping vat rate'] },
    rounding: { type: 'money', aliases: ['cash rounding', 'round off', 'afronding'] },
    order_total: { type: 'money', aliases: ['invoice total', 'grand total'] },
    original_order_id: { type: 'id', aliases: numbered('original order', 'original invoice') },
    customer_id: { type: 'id', aliases: CUSTOMER_ALIASES },
    customer_name: { type: 'text' },
    email: EMAIL,
    phone: PHONE,
    ...addressColumns('shipping'),
  }) as const satisfies Columns;

export type OrderColumns = ReturnType<typeof orderColumns>;
export type OrderRow = UsableRow<OrderColumns>;
/** A row that sells or credits something. Any other only describes its order, or a payment. */
export type LineRow = OrderRow & { values: { sku: string; qty: number } };

export const WORDS = {
  payment_method: vocabulary<PaymentMethod>('payment_method', {
    card: [
      'credit card',
      'debit card',
      'visa',
      'mastercard',
      'maestro',
      'amex',
      'american express',
      'pin',
      'creditcard',
      'eftpos',
      'bancontact',
      'shopify payments',
      'shop pay',
      'woopayments',
      'lightspeed payments',
      'apple pay',
      'google pay',
      'stripe',
    ],
    upi: [],
    cash: ['contant'],
    cash_on_delivery: ['cod', 'rembours'],
    gift_card: ['gift voucher', 'cadeaukaart'],
    store_credit: [],
    ideal: [],
    paypal: [],
    bank_transfer: ['bank deposit', 'sepa', 'wire transfer', 'overboeking'],
    pay_later: ['klarna', 'riverty', 'affirm', 'afterpay', 'in3', 'achteraf betalen'],
    other: ['invoice', 'cheque', 'check'],
  }),
  line_kind: vocabulary<LineKind>('line_kind', {
    goods: ['item', 'product'],
    fee: ['surcharge', 'service charge'],
    deposit: ['empties', 'statiegeld'],
    tip: ['gratuity', 'fooi'],
    gift_card: ['gift voucher', 'cadeaukaart'],
  }),
  channel: vocabulary<OrderInput['channel']>('channel', {
    store: ['in store', 'pos'],
    online: ['web', 'webshop', 'app'],
  }),
  status: vocabulary<OrderInput['status'] | 'pending' | 'refunded'>('status', {
    placed: ['open', 'processing', 'unfulfilled'],
    pending: [],
    shipped: ['dispatched', 'partial', 'partially fulfilled'],
    delivered: ['completed', 'complete', 'collected', 'fulfilled'],
    cancelled: ['canceled', 'void', 'voided', 'restocked'],
    refunded: [],
  }),
  payment_status: vocabulary('payment_status', {
    paid: ['captured', 'settled', 'completed', 'succeeded', 'yes', 'true'],
    partially_refunded: ['partly refunded', 'partial refund'],
    refunded: ['fully refunded', 'charged back', 'chargeback'],
    voided: ['void', 'expired', 'failed', 'cancelled', 'canceled'],
    unpaid: ['pending', 'authorized', 'authorised', 'partially paid', 'due', 'no', 'false'],
  }),
  type: vocabulary('type', {
    sale: ['order', 'invoice', 'payment'],
    credit_note: ['credit', 'refund', 'return'],
  }),
};
