import { z } from 'zod';
import type { ProviderRefund } from '../../../policy/ledger/provider-refunds.ts';
import { TAG } from '../gateways/parts.ts';
import type { LinkPayment } from '../capabilities/payments.ts';

const STATUSES: Record<string, ProviderRefund['status']> = { processed: 'settled', failed: 'failed' };

export const razorpayRefund = z
  .object({
    id: z.string(),
    amount: z.int().min(0),
    currency: z.string(),
    payment_id: z.string(),
    status: z.string(),
    // Without notes, this is an empty array.
    notes: z
      .object({ [TAG]: z.string() })
      .nullable()
      .catch(null),
  })
  .transform(({ id, amount, currency, payment_id, status, notes }): ProviderRefund => ({
    provider_ref: id,
    key: notes?.[TAG] ?? null,
    payment_refs: [payment_id],
    amount_minor: amount,
    currency,
    status: STATUSES[status] ?? 'pending',
  }));

const DISPUTE_STATUSES: Record<string, ProviderRefund['status']> = { lost: 'settled', won: 'failed', closed: 'failed' };
const INQUIRIES = ['fraud', 'retrieval'];

/** A chargeback, as a refund that the customer's bank has made. Null for an inquiry, which moves no money unless it is lost. */
export const razorpayDispute = z
  .object({
    id: z.string(),
    amount: z.int().min(0),
    currency: z.string(),
    payment_id: z.string(),
    status: z.string(),
    phase: z.string(),
  })
  .transform(({ id, amount, currency, payment_id, status, phase }): ProviderRefund | null =>
    INQUIRIES.includes(phase) && status !== 'lost'
      ? null
      : {
          provider_ref: id,
          key: null,
          payment_refs: [payment_id],
          amount_minor: amount,
          currency,
          status: DISPUTE_STATUSES[status] ?? 'pending',
        },
  );

export const razorpayLink = z.object({
  id: z.string(),
  short_url: z.string(),
  status: z.string(),
  payments: z.array(z.object({ payment_id: z.string(), method: z.string(), status: z.string() })).nullish(),
});

export const linkPayment = (link_ref: string, payment_ref: string, method: string): LinkPayment => ({
  link_ref,
  payment_ref,
  method: method === 'upi' || method === 'card' ? method : 'other',
});
