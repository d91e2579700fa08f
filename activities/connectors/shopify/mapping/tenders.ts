import type { Payment, PaymentMethod } from '../../../../policy/contracts/retail.ts';
import type { ShopifyOrder, ShopifyTransaction } from '../graphql/orders.ts';
import { minorUnitsOf } from './money.ts';

/** One way in which an order was paid: a first transaction, with everything that followed from it. */
export interface Tender {
  ref: string;
  method: PaymentMethod;
  /** Zero if it failed or was voided. */
  amount_minor: number;
  /** Less than the amount while some of it is only promised. */
  collected_minor: number;
  /** The part of both that is cash rounding. */
  rounding_minor: number;
  card_last_four: string | null;
  /** The sales and captures that took the money, each of which can be refunded. */
  charges: ShopifyTransaction[];
  refunds: ShopifyTransaction[];
  voided_by: ShopifyTransaction | undefined;
}

/** It names the first transaction, so that it stays the same when an authorisation is captured. */
const paymentRef = (order_id: string, transaction_id: string) => `shopify:${order_id}:${transaction_id}`;

export const orderIdIn = (payment_ref: string | null | undefined): string | undefined =>
  /^shopify:(\d+):\d+$/.exec(payment_ref ?? '')?.[1];

/** For cash and manual methods, a refund in Shopify is only a record: a person hands the money over. */
export const SHOPIFY_PAYS: ReadonlySet<PaymentMethod> = new Set([
  'card',
  'ideal',
  'paypal',
  'pay_later',
  'gift_card',
  'store_credit',
]);

function methodOf({ gateway, manualPaymentGateway, paymentDetails }: ShopifyTransaction): PaymentMethod {
  if (gateway === 'gift_card') return 'gift_card';
  if (gateway === 'shopify_store_credit') return 'store_credit';
  if (gateway === 'cash') return 'cash';
  if (/cash.on.delivery|\bcod\b/i.test(gateway ?? '')) return 'cash_on_delivery';
  if (manualPaymentGateway || gateway === 'manual')
    return /bank|overboeking/i.test(gateway ?? '') ? 'bank_transfer' : 'other';
  const names = `${gateway} ${paymentDetails?.paymentMethodName}`;
  if (/paypal/i.test(names)) return 'paypal';
  if (/ideal/i.test(names)) return 'ideal';
  return /klarna|afterpay|riverty|affirm/i.test(names) ? 'pay_later' : 'card';
}

export const hasFailed = ({ status }: { status: string }): boolean => status === 'FAILURE' || status === 'ERROR';

export const isCollected = ({ collected_minor, amount_minor }: Tender): boolean => collected_minor >= amount_minor;

const OPENING = new Set(['SALE', 'AUTHORIZATION', 'EMV_AUTHORIZATION']);

export function tendersOf(order: ShopifyOrder): Tender[] {
  const minor = minorUnitsOf(order.presentmentCurrencyCode);
  const total = (some: ShopifyTransaction[]) => minor(...some.map(({ amountSet }) => amountSet));
  const withFollowers = (first: ShopifyTransaction): ShopifyTransaction[] => [
    first,
    ...order.transactions.filter(({ parentTransaction }) => parentTransaction?.id === first.id).flatMap(withFollowers),
  ];
  const succeeded = (some: ShopifyTransaction[], ...kinds: string[]) =>
    some.filter(({ kind, status }) => status === 'SUCCESS' && kinds.includes(kind));

  let change_minor = total(succeeded(order.transactions, 'CHANGE'));
  const firsts = order.transactions.filter(({ kind, parentTransaction }) => OPENING.has(kind) && !parentTransaction);
  return firsts.map((first) => {
    const family = withFollowers(first);
    const method = methodOf(first);
    const charges = succeeded(family, 'SALE', 'CAPTURE');
    const [voided_by] = succeeded(family, 'VOID');
    const is_promised =
      method === 'cash_on_delivery'
        ? !hasFailed(first)
        : succeeded(family, 'AUTHORIZATION', 'EMV_AUTHORIZATION').length > 0;
    const given_minor = is_promised && !voided_by ? Math.max(total([first]), total(charges)) : total(charges);
    const back_minor = method === 'cash' ? Math.min(change_minor, given_minor) : 0;
    change_minor -= back_minor;
    const rounding_minor = minor(...charges.map(({ amountRoundingSet }) => amountRoundingSet));
    return {
      ref: paymentRef(order.id, first.id),
      method,
      amount_minor: given_minor - back_minor + rounding_minor,
      collected_minor: total(charges) - back_minor + rounding_minor,
      rounding_minor,
      card_last_four: (method === 'card' && /\d{4}$/.exec(first.paymentDetails?.number ?? '')?.[0]) || null,
      charges,
      refunds: family.filter(({ kind }) => kind === 'REFUND'),
      voided_by,
    };
  });
}

/**
 * Payments that add up to `total_minor`, if enough was paid. An edit can leave an order overpaid. That surplus is
 * Shopify's to give back, so it is left out: first from tenders that have had a refund, then from the last.
 */
export function toPayments(tenders: Tender[], total_minor: number): Payment[] {
  const kept = new Map<Tender, number>();
  let wanted = total_minor;
  for (const tender of tenders.toSorted((a, b) => Math.sign(a.refunds.length) - Math.sign(b.refunds.length))) {
    const amount_minor = Math.min(wanted, tender.amount_minor);
    kept.set(tender, amount_minor);
    wanted -= amount_minor;
  }
  return tenders
    .map((tender) => {
      const { method, card_last_four, ref: provider_ref } = tender;
      return { method, amount_minor: kept.get(tender) ?? 0, card_last_four, provider_ref };
    })
    .filter(({ amount_minor }) => amount_minor > 0);
}
