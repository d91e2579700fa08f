import Stripe from 'stripe';
import { z } from 'zod';
import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { eventOf } from '../gateways/parts.ts';
import { badSignature, jsonOf, type WebhookReader } from '../capabilities/webhooks.ts';
import { stripeDispute, stripeRefund, stripeSession } from './objects.ts';

const REFUND_EVENTS = ['refund.created', 'refund.updated', 'refund.failed', 'charge.refund.updated'];
const LINK_EVENTS = ['checkout.session.completed', 'checkout.session.async_payment_succeeded'];

const stripeEvent = z.object({ id: z.string(), type: z.string(), data: z.object({ object: z.unknown() }).optional() });

export const stripeWebhooks =
  (secret: string): WebhookReader =>
  ({ body, headers }) => {
    const { signature, DEFAULT_TOLERANCE } = Stripe.webhooks;
    try {
      if (!signature?.verifyHeader(body, String(headers['stripe-signature']), secret, DEFAULT_TOLERANCE))
        throw badSignature();
    } catch {
      throw badSignature();
    }
    const { id, type, data } = parseOrRefuse(stripeEvent, jsonOf(body));
    if (REFUND_EVENTS.includes(type)) return eventOf(id, type, { refund: parseOrRefuse(stripeRefund, data?.object) });
    const refund = type.startsWith('charge.dispute.') && parseOrRefuse(stripeDispute, data?.object);
    if (refund) return eventOf(id, type, { refund });
    const paid = LINK_EVENTS.includes(type) && parseOrRefuse(stripeSession, data?.object);
    return paid ? eventOf(id, type, { paid }) : null;
  };
