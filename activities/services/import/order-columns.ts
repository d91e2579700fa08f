import type { LineKind, OrderInput, PaymentMethod } from '../../../policy/contracts/retail.ts';
import { spellingOf } from '../../../policy/names.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { type Columns, quoted } from '../../files/table/index.ts';
import { CUSTOMER_ALIASES, EMAIL, PHONE } from './customers.ts';
import type { ImportOptions, UsableRow } from './importer.ts';
import { LOCATION_ALIASES } from './locations.ts';
import { NAME_ALIASES, SKU_ALIASES, TAX_RATE } from './skus.ts';

const numbered = (...things: string[]): string[] =>
  things.flatMap((thing) => [`${thing} id`, `${thing} number`, `${thing} no`, thing]);

export const orderColumns = ({ column_map }: ImportOptions) =>
  ({
    order_id: { type: 'id', required: true, aliases: numbered('order', 'invoice', 'transaction', 'receipt') },

    // Of the line.
    line_id: { type: 'id', aliases: ['line number', 'line no'] },
    sku: { type: 'id', required: true, aliases: SKU_ALIASES },
    name: { type: 'text', aliases: NAME_ALIASES },
    qty: { type: 'number', required: true, aliases: ['quantity'] },
    // Only a person can say that a total is before the discount and the tax, so it stands in for the price only if mapped.
    unit_price: { type: 'money', required: column_map?.line_total ? undefined : true, aliases: ['price'] },
    line_total: { type: 'money' },
    line_discount: { type: 'money', aliases: ['item discount', 'discount minor'] },
    added_tax: { type: 'money', aliases: ['tax minor'] },
    tax_rate_pct: TAX_RATE,
    line_kind: { type: 'text', aliases: ['kind'] },
    offer_id: { type: 'id', aliases: ['offer', 'bundle id', 'promotion id'] },
    batch_id: { type: 'id', aliases: ['batch', 'lot'] },
    refunded_qty: { type: 'number', aliases: ['refunded quantity', 'quantity refunded', 'qty refunded'] },
    type: { type: 'text', aliases: ['document type', 'transaction type'] },

    // Of the order: given on one of its rows, or the same on each.
    placed_at: { type: 'timestamp', required: 'header', aliases: ['order date', 'invoice date', 'created at', 'date'] },
    location_id: { type: 'id', required: 'header', aliases: LOCATION_ALIASES },
    payment_method: { type: 'text', required: 'header', aliases: ['payment type', 'tender', 'payment', 'method'] },
    card_last_four: { type: 'id', aliases: ['card last 4', 'last 4', 'last four'] },
    provider_ref: { type: 'id', aliases: ['payment reference', 'payment id'] },
    channel: { type: 'text', aliases: ['sales channel'] },
    status: { type: 'text', aliases: ['order status'] },
    payment_status: { type: 'text' },
    refunded: { type: 'money' },
    cancelled: { type: 'boolean', aliases: ['canceled'] },
    cancelled_at: { type: 'timestamp', aliases: ['canceled at'] },
    delivered_at: { type: 'timestamp', aliases: ['delivery date'] },
    receipt_number: { type: 'id', aliases: numbered('receipt') },
    currency: { type: 'text' },
    order_discount: { type: 'money' },
    order_tax: { type: 'money' },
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
  }) as const satisfies Columns;

export type OrderColumns = ReturnType<typeof orderColumns>;
export type OrderRow = UsableRow<OrderColumns>;

/** Returns the function that reads a column's everyday words as one of our values. */
function vocabulary<Value extends string>(field: string, words: Record<Value, string[]>) {
  const values = Object.keys(words) as Value[];
  const meanings = new Map(
    values.flatMap((value) => [value, ...words[value]].map((word) => [spellingOf(word), value])),
  );
  return (text: string | undefined): Value | undefined => {
    const value = text === undefined ? undefined : meanings.get(spellingOf(text));
    if (text !== undefined && !value) throw refuseField(field, `${quoted(text)} is not one of ${values.join(', ')}`);
    return value;
  };
}

export const WORDS = {
  payment_method: vocabulary<PaymentMethod>('payment_method', {
    card: ['credit card', 'debit card', 'visa', 'mastercard', 'maestro', 'amex', 'pin'],
    upi: [],
    cash: [],
    cash_on_delivery: ['cod', 'cash on delivery (cod)'],
    gift_card: ['gift voucher'],
    store_credit: [],
    ideal: [],
    paypal: ['paypal express checkout'],
    bank_transfer: ['bank deposit', 'sepa', 'wire transfer', 'overboeking'],
    pay_later: ['klarna', 'riverty', 'afterpay', 'in3', 'achteraf betalen'],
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
