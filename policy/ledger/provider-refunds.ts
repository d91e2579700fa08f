import type { AttemptStatus } from './tenders.ts';

/** What a provider says of one refund of one payment: in a webhook, a lookup or a list. It holds nothing personal. */
export interface ProviderRefund {
  /** The provider's id for the refund, the same as in its `RefundResult`. */
  provider_ref: string;
  /** Our attempt's id, if the refund is tagged with one. */
  key: string | null;
  /** Every id by which an order may name the payment, such as Stripe's payment intent and its charge. */
  payment_refs: string[];
  /** If the provider knows it. Otherwise the order is found by `payment_refs`. */
  order_id?: string;
  amount_minor: number;
  currency: string;
  status: 'pending' | 'settled' | 'failed';
  /** Why it failed. */
  code?: string;
  /**
   * The goods that it was for; absent if it names none. Of a refund that went to several payments, the first part
   * carries the lines and the others an empty list.
   */
  lines?: { line_id: string; qty: number; amount_minor: number }[];
  shipping_minor?: number;
}

const PROGRESS: Record<AttemptStatus, number> = {
  created: 0,
  awaiting_person: 0,
  unknown: 1,
  held: 1,
  pending: 2,
  settled: 3,
  failed: 4,
  withdrawn: 4,
};

/** A refund only moves forward, and even a settled one can fail. So news in any order ends at the same status. */
export const isNews = (heard: AttemptStatus, known: AttemptStatus): boolean => PROGRESS[heard] > PROGRESS[known];
