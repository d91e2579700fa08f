import { describe } from 'vitest';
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
import { paymentsContract } from './payments.ts';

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

describe.concurrent.each(Object.entries(IMPLEMENTATIONS))('%s', (_name, implementation) => {
  paymentsContract(implementation);
});
