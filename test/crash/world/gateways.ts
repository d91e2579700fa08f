import { setTimeout } from 'node:timers/promises';
import { useRazorpay } from '../../support/razorpay-server.ts';
import { useStripe } from '../../support/stripe-server.ts';
import { dice } from '../dice.ts';
import { PLANTS } from '../plants.ts';
import { deliverBadly } from './network.ts';
import { TENANTS } from './shops.ts';

/** What the provider does with a payment's first refund, whatever the network then does with the answer. */
const FIRST_REFUND = { pays: 82, pending: 8, refuse: 3, '429': 2, '503': 3, 'fails later': 2 };

const keyOf = (refund) => (refund.metadata ?? refund.notes).makegood_key;

/** Stripe and Razorpay, with an account for each tenant that does not pay its own refunds. */
export async function startGateways(run, public_url) {
  const { seed, plant } = run.options;
  const servers = { stripe: await useStripe(), razorpay: await useRazorpay() };
  const fails_later = new Set();
  const accounts = Object.entries(TENANTS)
    .filter(([, { connected }]) => !connected)
    .map(([tenant_id, { currency }]) => {
      const provider = currency === 'INR' ? 'razorpay' : 'stripe';
      return { tenant_id, currency, provider, books: servers[provider].open() };
    });

  for (const { tenant_id, provider, books } of accounts) {
    const [seen, pended] = [new Set(), new Set()];
    books.emit = (payment_ref, event) => {
      const refund = books.refunds.find(({ id }) => id === (event.data?.object ?? event.payload.refund?.entity)?.id);
      if (!refund) return;
      const body = JSON.stringify(event);
      const send = async () => ({
        status: await books.deliver(`${public_url}/webhooks/${provider}/${tenant_id}`, { body }),
      });
      const roll = dice(seed, 'bank', keyOf(refund));
      // Most come too late to settle a lost reply, so that it is the retry that must get it right.
      const after_ms = roll.chance(0.75) ? 4000 : 0;
      if (refund.status === 'pending') pended.add(refund);
      const withheld = PLANTS[plant]?.silent_providers && !pended.has(refund) && refund.status !== 'failed';
      if (!withheld) void deliverBadly(run, `${keyOf(refund)} ${event.type ?? event.event}`, send, after_ms);

      if (seen.has(refund)) return;
      seen.add(refund);
      const finish = (how) => void run.track(setTimeout(roll.between(0, 2500)).then(() => books.finish(refund, how)));
      if (refund.status === 'pending') finish(roll.chance(0.15) ? 'failed' : 'settled');
      else if (fails_later.delete(payment_ref)) finish('failed');
    };
  }

  return {
    async env(via) {
      const settings = accounts.map(async ({ tenant_id, provider, books }) => {
        const prefix = `${tenant_id.toUpperCase()}_`;
        const url = await via(servers[provider].url, tenant_id);
        return { ...books.env(prefix), [`${prefix}${provider.toUpperCase()}_API_URL`]: url };
      });
      return Object.assign({}, ...(await Promise.all(settings)));
    },
    /** Returns the provider's id for the payment. */
    charge(tenant, amount_minor, label) {
      const { books, currency, provider } = accounts.find(({ tenant_id }) => tenant_id === tenant);
      const payment = books.pay(amount_minor, { currency });
      const fate = dice(seed, 'payment', label).weighted(FIRST_REFUND);
      if (fate === 'fails later' && provider === 'stripe') fails_later.add(payment.provider_ref);
      else if (fate !== 'pays' && fate !== 'fails later') books.misbehave(payment, fate);
      return payment.provider_ref;
    },
    refunds: () =>
      accounts
        .flatMap(({ books }) => books.refunds)
        .map((refund) => ({
          id: refund.id,
          key: keyOf(refund),
          payment_ref: refund.payment_intent ?? refund.payment_id,
          amount_minor: refund.amount,
          status: refund.status === 'processed' ? 'succeeded' : refund.status,
        })),
  };
}
