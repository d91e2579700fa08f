import { type Address, address, email, phone } from '../../../policy/contracts/common.ts';
import type { OrderInput, OrderLine, Payment, PaymentMethod } from '../../../policy/contracts/retail.ts';
import { LIMITS } from '../../../policy/limits.ts';
import { extendedPrice, fromThousandths, sum, toThousandths } from '../../../policy/money.ts';
import { UNTRACKED_ARRIVES_AFTER } from '../../../policy/orders/delivery.ts';
import { sizeAndOptions } from '../../../policy/orders/product-facts.ts';
import { Refusal } from '../../../policy/refusal.ts';
import { after } from '../../../policy/time.ts';
import type { Fulfilment } from '../../connectors/capabilities/sales.ts';
import type { ReadCustomer, ReadVariant } from '../mirror/catalogue.ts';
import { charged, partsInMinor, rateOf, toMinor, totalOf } from './amounts.ts';
import { MEDUSA } from './client.ts';
import type {
  MedusaAddress,
  MedusaCustomer,
  MedusaItem,
  MedusaOrder,
  MedusaPayment,
  MedusaVariant,
  Taxed,
} from './records.ts';

/** Medusa does not ask for a SKU, so a variant without one goes by its id. */
const skuOf = (sku: string | null | undefined, variant_id: string): string => sku?.trim() || variant_id;
const skuOfItem = ({ id, variant_id, variant_sku }: MedusaItem): string =>
  skuOf(variant_sku, variant_id ?? `custom-${id}`);

export const numberOf = ({
  display_id,
  custom_display_id,
}: Pick<MedusaOrder, 'display_id' | 'custom_display_id'>): string => custom_display_id || `#${display_id}`;

const isPlain = (title: string | null | undefined) =>
  !title || /^default(?: variant| option(?: value)?)?$/i.test(title);
const nameOf = (product: string, variant: string | null | undefined) =>
  isPlain(variant) || variant === product ? product : `${product} - ${variant}`;

function toAddress(given: MedusaAddress | null | undefined): Address | null {
  const { address_1: line1, address_2, city, province, postal_code, country_code } = given ?? {};
  const fields = {
    line1,
    line2: address_2 || null,
    city,
    region: province || null,
    postal_code: postal_code ?? '',
    country: country_code?.toUpperCase(),
  };
  return address.safeParse(fields).data ?? null;
}

/** A guest's name and phone are only on their order. */
export function toMedusaCustomer(given: MedusaCustomer, ordered_to?: MedusaAddress | null): ReadCustomer {
  const home = given.addresses.find(({ is_default_shipping }) => is_default_shipping) ?? given.addresses[0];
  const [name = null] = [given, home, ordered_to].flatMap(
    (one) => [one?.first_name, one?.last_name].filter(Boolean).join(' ') || [],
  );
  const contact = {
    email: email.safeParse(given.email).data,
    phone: phone.safeParse(given.phone ?? home?.phone ?? ordered_to?.phone).data,
  };
  return { id: given.id, fields: { name, ...contact, address: toAddress(home) ?? undefined } };
}

/** Of a kit, as many as its scarcest part allows. */
export function toMedusaVariant(variant: MedusaVariant, is_ours: (location_id: string) => boolean): ReadVariant {
  const { id, sku, title, product, prices, options, inventory_items } = variant;
  const parts = inventory_items.filter(({ required_quantity }) => required_quantity > 0);
  const availableAt = (at: string) =>
    Math.min(
      // A shop may type a huge number for goods that never run out.
      LIMITS.qty * 1000,
      ...parts.map(({ inventory, required_quantity }) =>
        Math.floor(
          (inventory?.location_levels.find(({ location_id }) => location_id === at)?.available_quantity ?? 0) /
            required_quantity,
        ),
      ),
    );
  const counted =
    variant.manage_inventory && product.status === 'published' ? (parts[0]?.inventory?.location_levels ?? []) : [];
  return {
    id,
    sku: skuOf(sku, id),
    is_spare: false,
    levels: counted
      .filter(({ location_id }) => is_ours(location_id))
      .map(({ location_id }) => ({ location_id, available: availableAt(location_id) })),
    productIn(currency) {
      const own = prices.filter(
        (price) => price.currency_code === currency.toLowerCase() && (price.min_quantity ?? 1) <= 1,
      );
      const price = own.find(({ rules }) => Object.keys(rules ?? {}).length === 0) ?? own[0];
      if (!price) throw new Refusal('invalid', `it has no price in ${currency}`);
      return {
        name: nameOf(product.title, title),
        price_minor: toMinor(price.amount, currency),
        category: product.is_giftcard ? 'gift-cards' : (product.categories[0]?.name ?? product.type?.value ?? null),
        barcode: variant.barcode || variant.ean || variant.upc || null,
        style_id: product.id,
        ...sizeAndOptions(
          options.flatMap(({ option, value }) =>
            option && !isPlain(option.title) ? { name: option.title, value } : [],
          ),
        ),
      };
    },
  };
}

const ratePct = (taxed: Taxed) =>
  taxed.tax_lines.length === 0 ? undefined : fromThousandths(toThousandths(rateOf(taxed)));

function toLine(item: MedusaItem, paid_minor: number, currency: string): OrderLine {
  const { quantity: qty, unit_price } = item;
  const adds_tax = !item.is_tax_inclusive && rateOf(item) > 0;
  const net_minor = adds_tax
    ? Math.min(paid_minor, toMinor(charged(unit_price * qty, item).before_tax, currency))
    : paid_minor;
  const unit_price_minor = Math.max(toMinor(unit_price, currency), Math.ceil(net_minor / qty));
  return {
    line_id: item.id,
    sku: skuOfItem(item),
    name: nameOf(item.title, item.variant_title),
    ...(item.is_giftcard && { kind: 'gift_card' }),
    qty,
    unit_price_minor,
    discount_minor: extendedPrice(unit_price_minor, qty) - net_minor,
    tax_minor: paid_minor - net_minor,
    tax_rate_pct: ratePct(item),
  };
}

/** Medusa's built-in provider moves no money, so a person pays what it took. */
export const isManual = ({ provider_id }: MedusaPayment): boolean => provider_id.startsWith('pp_system');

const METHODS: [RegExp, PaymentMethod][] = [
  [/ideal/, 'ideal'],
  [/paypal/, 'paypal'],
  [/klarna|afterpay/, 'pay_later'],
];
const methodOf = (payment: MedusaPayment): PaymentMethod =>
  isManual(payment) ? 'other' : (METHODS.find(([name]) => name.test(payment.provider_id))?.[1] ?? 'card');

/** An authorisation counts as paid. One that was voided counts only on the order that was cancelled with it. */
export const paymentsIn = (order: MedusaOrder): MedusaPayment[] =>
  order.payment_collections
    .flatMap(({ payments }) => payments)
    .filter(
      ({ canceled_at }) =>
        !canceled_at || (order.canceled_at && Date.parse(canceled_at) > Date.parse(order.canceled_at) - 60_000),
    )
    .toSorted((a, b) => a.id.localeCompare(b.id));

export const paymentRef = (order: MedusaOrder, payment: MedusaPayment): string =>
  `${isManual(payment) ? 'medusa-manual' : MEDUSA}:${order.id}:${payment.id}`;

/** After an edit that took goods off, more may have been paid than the order now comes to. */
function toPayments(order: MedusaOrder, total_minor: number): Payment[] {
  const payments = paymentsIn(order);
  const amounts = partsInMinor(
    // The manual provider authorises every checkout, with no money behind it.
    payments.map((payment) => (isManual(payment) ? totalOf(payment.captures) : payment.amount)),
    order.currency_code,
  );
  let left = total_minor;
  return payments.flatMap((payment, index) => {
    const amount_minor = Math.min(left, amounts[index] ?? 0);
    left -= amount_minor;
    // Where its provider has kept them.
    const card_last_four = /"last4":"(\d{4})"/.exec(JSON.stringify(payment.data ?? null))?.[1];
    return amount_minor > 0
      ? { method: methodOf(payment), amount_minor, card_last_four, provider_ref: paymentRef(order, payment) }
      : [];
  });
}

export const parcelsOf = ({ fulfillments }: MedusaOrder) => fulfillments.filter(({ canceled_at }) => !canceled_at);

/** Medusa hears of a delivery only if someone marks it, so a parcel that has left counts as delivered after a while. */
function progressOf(order: MedusaOrder): Fulfilment {
  const parcels = parcelsOf(order);
  const sent = parcels.filter(({ shipped_at, delivered_at }) => shipped_at ?? delivered_at);
  const arrivals = sent.map(
    ({ shipped_at, delivered_at }) =>
      delivered_at ?? after(new Date(shipped_at ?? 0), UNTRACKED_ARRIVES_AFTER).toISOString(),
  );
  const last = arrivals.toSorted().at(-1);
  const all_sent =
    sent.length === parcels.length &&
    order.items.every(
      ({ detail, quantity, requires_shipping }) => !requires_shipping || detail.fulfilled_quantity >= quantity,
    );
  const is_marked = sent.every(({ delivered_at }) => delivered_at);
  const delivered_at = all_sent && last && (is_marked || Date.parse(last) <= Date.now()) ? last : null;
  return {
    status:
      order.status === 'canceled' ? 'cancelled' : delivered_at ? 'delivered' : sent.length > 0 ? 'shipped' : 'placed',
    delivered_at,
    shipping_address: toAddress(order.shipping_address),
    shipments: sent
      .flatMap(({ provider_id, labels, delivered_at: arrived }) =>
        labels.flatMap(({ tracking_number }) => {
          const carrier = provider_id?.split('_')[0] ?? 'manual';
          return tracking_number
            ? {
                carrier: carrier === 'manual' ? 'Parcel' : carrier,
                tracking_number,
                status: arrived ? 'delivered' : 'shipped',
              }
            : [];
        }),
      )
      .slice(-50),
  };
}

/** Its payments fall short of its total while some of it is unpaid. */
export function toSale(order: MedusaOrder, location_id: string): OrderInput {
  const currency = order.currency_code.toUpperCase();
  const items = order.items.filter(({ quantity }) => quantity > 0).toSorted((a, b) => a.id.localeCompare(b.id));
  const shipping = order.shipping_methods.filter(({ detail }) => !detail?.return_id);
  const totals = [
    sum(shipping.map((method) => charged(method.amount, method).total)),
    ...items.map((item) => charged(item.unit_price * item.quantity, item).total),
  ];
  const [shipping_minor = 0, ...paid] = partsInMinor(totals, currency);
  const rates = new Set(shipping.map(ratePct));
  return {
    customer_id: order.customer?.id ?? null,
    location_id,
    channel: 'online',
    currency,
    placed_at: order.created_at,
    receipt_number: numberOf(order),
    lines: items.map((item, index) => toLine(item, paid[index] ?? 0, currency)),
    discount_minor: 0,
    shipping_minor,
    ...(rates.size === 1 && { shipping_tax_rate_pct: [...rates][0] }),
    payments: toPayments(order, shipping_minor + sum(paid)),
    ...progressOf(order),
  };
}

/** The goods of returns and exchanges that were made in Medusa itself. */
export const othersReturns = ({ returns }: MedusaOrder) =>
  returns
    .filter(({ status, metadata }) => status !== 'canceled' && !metadata?.['makegood'])
    .flatMap(({ items, display_id, created_at, exchange_id, claim_id }) =>
      items.map(({ item_id, quantity, received_quantity }) => ({
        line_id: item_id,
        ref: `Medusa return ${display_id}`,
        at: created_at,
        received: received_quantity ?? 0,
        made_good: (exchange_id ?? claim_id) ? quantity : (received_quantity ?? 0),
      })),
    );
