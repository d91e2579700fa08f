import { z } from 'zod';
import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { hashOf } from '../../files/hashes.ts';
import { jsonOf, requireSigned, type WebhookReader } from '../capabilities/webhooks.ts';
import { eventOf } from '../gateways/parts.ts';
import { linkPayment, razorpayDispute, razorpayRefund } from './entities.ts';

const razorpayEvent = z.object({ event: z.string(), payload: z.unknown() });
const aboutRefund = z.object({ refund: z.object({ entity: razorpayRefund }) });
const aboutDispute = z.object({ dispute: z.object({ entity: razorpayDispute }) });
const aboutLink = z.object({
  payment_link: z.object({ entity: z.object({ id: z.string() }) }),
  payment: z.object({ entity: z.object({ id: z.string(), method: z.string() }) }),
});

export const razorpayWebhooks =
  (secret: string): WebhookReader =>
  ({ body, headers }) => {
    requireSigned(body, headers['x-razorpay-signature'], secret, 'hex');
    const { event, payload } = parseOrRefuse(razorpayEvent, jsonOf(body));
    // The signature does not cover `x-razorpay-event-id`, so a repeat is known by its body.
    const id = hashOf(body.toString());
    if (event.startsWith('refund.'))
      return eventOf(id, event, { refund: parseOrRefuse(aboutRefund, payload).refund.entity });
    const refund = event.startsWith('payment.dispute.') && parseOrRefuse(aboutDispute, payload).dispute.entity;
    if (refund) return eventOf(id, event, { refund });
    if (event !== 'payment_link.paid') return null;
    const { payment_link, payment } = parseOrRefuse(aboutLink, payload);
    return eventOf(id, event, { paid: linkPayment(payment_link.entity.id, payment.entity.id, payment.entity.method) });
  };
