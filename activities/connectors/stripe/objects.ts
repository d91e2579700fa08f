import { z } from 'zod';
import type { ProviderRefund } from '../../../policy/ledger/provider-refunds.ts';
import { TAG } from '../gateways/parts.ts';
import type { LinkPayment } from '../capabilities/payments.ts';
import { fromStripeUnits } from './units.ts';

/** A related object comes as its id, or whole if it was expanded. */
const related = z.union([z.string(), z.object({ id: z.string() }).transform(({ id }) => id)]).nullish();

const STATUSES: Record<string, ProviderRefund['status']> = {
  succeeded: 'settled',
  failed: 'failed',
  canceled: 'failed',
};

export const stripeRefund = z
  .object({
    id: z.string(),
    amount: z.int().min(0),
    currency: z.string().toUpperCase(),
    status: z.string().nullable(),
    failure_reason: z.string().nullish(),
    charge: related,
    payment_intent: related,
    metadata: z.record(z.string(), z.string()).nullish(),
  })
  .transform(
    ({ id, amount, currency, failure_reason, charge, payment_intent, metadata, ...refund }): ProviderRefund => {
      const status = STATUSES[refund.status ?? ''] ?? 'pending';
      return {
        provider_ref: id,
        key: metadata?.[TAG] ?? null,
        payment_refs: [payment_intent, charge].flatMap((ref) => ref ?? []),
        amount_minor: fromStripeUnits(amount, currency),
        currency,
        status,
        ...(status === 'failed' && { code: failure_reason ?? refund.status ?? status }),
      };
    },
  );

const DISPUTE_STATUSES: Record<string, ProviderRefund['status']> = { lost: 'settled', won: 'failed' };

/** A chargeback, as a refund that the customer's bank has made. Null for an inquiry, which moves no money. */
export const stripeDispute = z
  .object({
    id: z.string(),
    amount: z.int().min(0),
    currency: z.string().toUpperCase(),
    status: z.string(),
    charge: related,
    payment_intent: related,
  })
  .transform(({ id, amount, currency, status, charge, payment_intent }): ProviderRefund | null =>
    status.startsWith('warning_') || status === 'prevented'
      ? null
      : {
          provider_ref: id,
          key: null,
          payment_refs: [payment_intent, charge].flatMap((ref) => ref ?? []),
          amount_minor: fromStripeUnits(amount, currency),
          currency,
          status: DISPUTE_STATUSES[status] ?? 'pending',
        },
  );

/** Null for a Checkout session that came from no link, or whose money has yet to arrive. */
export const stripeSession = z
  .object({ payment_link: related, payment_intent: related, payment_status: z.string() })
  .transform(({ payment_link, payment_intent, payment_status }): LinkPayment | null =>
    payment_link && payment_intent && payment_status === 'paid'
      ? { link_ref: payment_link, payment_ref: payment_intent, method: 'card' }
      : null,
  );
