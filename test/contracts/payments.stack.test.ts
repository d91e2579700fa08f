import { describe, expect, test } from 'vitest';
import { mcpPayments } from '../../activities/connectors/mcp/payments.ts';
import { paymentGateways } from '../../activities/connectors/payment-gateways.ts';
import { sandboxPayments } from '../../activities/connectors/sandbox/payments.ts';
import { connectShopify } from '../../activities/services/shopify/index.ts';
import { readSettings } from '../../workers/settings.ts';
import { newTenant, unique, useDatabase } from '../support/database.ts';
import { useMcpRetailers } from '../support/mcp-retailer.ts';
import { useRazorpay } from '../support/razorpay-server.ts';
import { numberOf, useShopify } from '../support/shopify-server.ts';
import { useStripe } from '../support/stripe-server.ts';

const { db } = await useDatabase();
const [stripe, razorpay] = [await useStripe(), await useRazorpay()];
const [shopify, retailers] = [await useShopify(), await useMcpRetailers()];

function gateway(server, currency, timeout) {
  const account = server.open({ timeout });
  const payment = account.pay(10_000, { currency });
  return {
    provider: paymentGateways(readSettings(account.env()))[0],
    payment: { payment_ref: payment.provider_ref, method: payment.method, currency },
    paid: () => account.paid(payment),
    misbehave: (fault) => account.misbehave(payment, fault),
    forgetKeys: account.forgetKeys,
  };
}

/**
 * `open(timeout)` makes a payment of 100.00 in an account of its own, and returns:
 * - `provider`: the PaymentProvider, on its loopback server.
 * - `payment`: what a RefundRequest says of it.
 * - `paid()`: the amounts that have left for it, by the provider's own books.
 * - `misbehave(fault)`: its next refund meets one of FAULTS, or `refuse`.
 * - `forgetKeys()`: the provider forgets its idempotency keys. Absent if it never does.
 */
const IMPLEMENTATIONS = {
  sandbox: {
    faultless: true,
    open: () => {
      const payment_ref = unique('card');
      return {
        provider: sandboxPayments(db),
        payment: { payment_ref, method: 'card', currency: 'EUR' },
        paid: () => db('sandbox_refunds').where({ payment_ref }).orderBy('at').pluck('amount_minor'),
      };
    },
  },
  stripe: { open: (timeout) => gateway(stripe, 'EUR', timeout) },
  razorpay: { open: (timeout) => gateway(razorpay, 'INR', timeout) },
  shopify: {
    open: async (timeout) => {
      const { id: tenant_id } = await newTenant(db, 'sallie', { demo: false });
      const store = shopify.open(tenant_id, { timeout });
      const order = store.addOrder();
      const payment_ref = `shopify:${numberOf(order.id)}:${numberOf(order.transactions[0].id)}`;
      return {
        provider: connectShopify(db, tenant_id, readSettings(store.env())).payments,
        payment: { tenant_id, payment_ref, method: 'card', currency: 'EUR' },
        paid: () => store.refunded(order).map((amount) => amount * 100),
        misbehave: (fault) => store.misbehave('refundCreate', fault),
        forgetKeys: () => store.keys.clear(),
      };
    },
  },
  mcp: {
    cannot_list: true,
    open: (timeout) => {
      const tenant_id = unique('shop');
      const { retailer, applied, misbehave } = retailers.of(tenant_id);
      retailer.sales.set('order', { id: 'order', order: { payments: [{ method: 'card', amount_minor: 10_000 }] } });
      return {
        provider: mcpPayments(readSettings({ ...retailers.env, MCP_PAYS: 'card', MCP_TIMEOUT: timeout })),
        payment: { tenant_id, payment_ref: 'card', method: 'card', currency: 'EUR' },
        paid: () => applied('post_refund').map(({ amount_minor }) => amount_minor),
        misbehave: (fault) => misbehave('post_refund', fault),
      };
    },
  },
};

const FAULTS = ['429', '503', 'hang', 'lose the reply'];
const [PATIENT, HURRIED] = ['9s', '2s'];

const requestFor = (payment, amount_minor) => ({
  key: unique('shop-return-remedy-1-tender'),
  tenant_id: 'shop',
  order_id: 'order',
  lines: [],
  shipping_minor: 0,
  ...payment,
  amount_minor,
});

describe.concurrent.each(Object.entries(IMPLEMENTATIONS))('%s', (_name, { open, faultless, cannot_list }) => {
  test('refunds a part of a payment, and finds it again by our key', async () => {
    const { provider, payment, paid } = await open(PATIENT);
    const request = requestFor(payment, 4000);
    expect(await provider.findRefund(request)).toBeNull();
    const result = await provider.refund(request);
    expect(result).toMatchObject({ status: 'settled', provider_ref: expect.any(String) });
    expect(await provider.findRefund(request)).toMatchObject({ status: 'settled', provider_ref: result.provider_ref });
    expect(await paid()).toEqual([4000]);
  });

  test('pays one key once, and two keys twice', async () => {
    const { provider, payment, paid } = await open(PATIENT);
    const [first, second] = [requestFor(payment, 4000), requestFor(payment, 4000)];
    const { provider_ref } = await provider.refund(first);
    expect(await provider.refund(first)).toMatchObject({ provider_ref });
    expect(await provider.findRefund(second)).toBeNull();
    await provider.refund(second);
    expect(await paid()).toEqual([4000, 4000]);
  });

  test.skipIf(cannot_list)('lists a refund with our key, and none from before the period', async () => {
    const { provider, payment } = await open(PATIENT);
    const request = requestFor(payment, 2500);
    const { provider_ref } = await provider.refund(request);
    async function listed(from_now_ms) {
      const found = [];
      const query = { tenant_id: request.tenant_id, since: new Date(Date.now() + from_now_ms) };
      for await (const refund of provider.listRefunds(query)) if (refund.key === request.key) found.push(refund);
      return found;
    }
    const { currency } = payment;
    expect(await listed(-60_000)).toMatchObject([{ provider_ref, amount_minor: 2500, currency, status: 'settled' }]);
    expect(await listed(60_000)).toEqual([]);
  });

  test.skipIf(faultless)('gives a refusal as a failure with its reason', async () => {
    const { provider, payment, paid, misbehave } = await open(PATIENT);
    misbehave('refuse');
    expect(await provider.refund(requestFor(payment, 4000))).toMatchObject({
      status: 'failed',
      code: expect.any(String),
    });
    expect(await paid()).toEqual([]);
  });

  test.skipIf(faultless).each(FAULTS)('does not know after "%s", and then pays once', async (fault) => {
    const { provider, payment, paid, misbehave, forgetKeys } = await open(fault === 'hang' ? HURRIED : PATIENT);
    const request = requestFor(payment, 4000);
    misbehave(fault);
    await expect(provider.refund(request)).rejects.toBeInstanceOf(Error);
    forgetKeys?.();
    expect((await provider.findRefund(request)) ?? (await provider.refund(request))).toMatchObject({
      status: 'settled',
    });
    expect(await paid()).toEqual([4000]);
  });
});
