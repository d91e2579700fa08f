import { z } from 'zod';
import { derivedId } from '../../files/hashes.ts';
import type { PaymentLinks } from '../capabilities/payments.ts';
import { TAG } from '../gateways/parts.ts';
import { type RazorpayApi, refusalIn } from './api.ts';
import { linkPayment, razorpayLink } from './entities.ts';

const links = z.object({ payment_links: z.array(razorpayLink) });

const pathOf = (link_ref: string) => `/payment_links/${encodeURIComponent(link_ref)}`;

/** Links take no idempotency key, but Razorpay refuses a second with the same reference, of at most 40 characters. */
export const razorpayLinks = (api: RazorpayApi): PaymentLinks => ({
  async create({ key, amount_minor, currency, description }) {
    const link = { amount: amount_minor, currency, description, reference_id: derivedId(key), notes: { [TAG]: key } };
    try {
      const { id, short_url } = razorpayLink.parse(await api('/payment_links', link));
      return { link_ref: id, url: short_url };
    } catch (error) {
      const refused = refusalIn(error);
      if (refused === 'already_exists') throw error;
      return { refused };
    }
  },
  async find({ key }) {
    const [found] = links.parse(await api(`/payment_links?reference_id=${derivedId(key)}`)).payment_links;
    return found ? { link_ref: found.id, url: found.short_url } : null;
  },
  async paymentOf(link_ref) {
    const { payments } = razorpayLink.parse(await api(pathOf(link_ref)));
    const captured = payments?.find(({ status }) => status === 'captured');
    return captured ? linkPayment(link_ref, captured.payment_id, captured.method) : null;
  },
  async close(link_ref) {
    // One that is paid, expired or already cancelled refuses.
    await api(`${pathOf(link_ref)}/cancel`, {}).catch(refusalIn);
  },
});
