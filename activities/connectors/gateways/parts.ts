import type { ProviderRefund } from '../../../policy/ledger/provider-refunds.ts';
import { PAID_BY } from '../../../policy/ledger/tenders.ts';
import type { ProviderWebhookNews, RefundRequest, RefundResult, Tender } from '../capabilities/payments.ts';
import type { ProviderEvent } from '../capabilities/webhooks.ts';

// What Stripe's and Razorpay's connectors have in common.

/** The name in a refund's or a link's metadata under which it carries our id. */
export const TAG = 'makegood_key';

/** A gateway knows its own payments by the shape of their ids. `other` is for such methods as net banking. */
export const isPaymentOf = (shape: RegExp, { method, payment }: Tender): boolean =>
  (PAID_BY[method] === 'provider' || method === 'other') && shape.test(payment?.provider_ref ?? '');

export const resultOf = ({ status, provider_ref, code = 'failed' }: ProviderRefund): RefundResult =>
  status === 'failed' ? { status, provider_ref, code } : { status, provider_ref };

export function ownAmong(refunds: ProviderRefund[], { key }: RefundRequest): RefundResult | null {
  const own = refunds.findLast((refund) => refund.key === key);
  return own ? resultOf(own) : null;
}

export const eventOf = (id: string, type: string, payload: ProviderWebhookNews): ProviderEvent => ({
  id,
  type,
  payload,
});

export async function everyPage<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
