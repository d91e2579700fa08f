import { describe, expect, inject, test } from 'vitest';
import { platformOf } from '../../activities/services/setup/platforms.ts';
import { readSettings } from '../../workers/settings.ts';
import { paymentsContract } from '../contracts/payments.ts';
import { shopContracts } from '../contracts/shop/index.ts';
import { newTenant, useDatabase } from '../support/database.ts';
import { useFaults } from './proxy.ts';
import { driveMedusa, paymentOf } from './shop.ts';

const server = inject('medusa');
const [{ db }, medusa, faults] = [await useDatabase(), await driveMedusa(server), await useFaults(server.url)];

async function connect(tenant_id, timeout) {
  const channel = await medusa.openChannel();
  const env = {
    MEDUSA_URL: faults.urlFor(tenant_id),
    MEDUSA_API_KEY: server.key,
    MEDUSA_SALES_CHANNEL: channel.id,
    MEDUSA_TIMEOUT: timeout,
  };
  return {
    channel,
    platform: platformOf(db, tenant_id, readSettings(env)),
    anHourLater: () =>
      db('platform_turns')
        .where({ tenant_id })
        .update({ until: new Date(0) }),
  };
}

const CALLS = {
  search: /^GET .*orders/,
  available: /^GET .*variants/,
  place_hold: /^POST .*reservations/,
  cancel_order: /^POST .*cancel/,
};

shopContracts(db, 'medusa', {
  faults: ['429', '503', 'hang', 'lose the reply'],
  async open({ tenant, hurried }) {
    const { channel, platform, anHourLater } = await connect(tenant.id, hurried ? '4s' : '10s');
    return {
      sales: platform.sales,
      stock: platform.stock,
      shelve: channel.shelve,
      async sell({ lines, payments, status, placed_at }, { email, phone }) {
        const order = await channel.checkOut({ lines, status, email, phone, country: 'nl' });
        // No API sets these: the day of a sale, and what a card provider keeps.
        await medusa.sql('update "order" set created_at = $2 where id = $1', [order.id, placed_at]);
        await medusa.sql('update payment set data = $2 where id = $1', [
          paymentOf(order).id,
          { card: { last4: payments[0].card_last_four } },
        ]);
        return (await platform.sales.search(tenant.id, { reference: order.id, limit: 1 }))[0].id;
      },
      misbehave: (call, fault) => faults.misbehave(tenant.id, CALLS[call], fault),
      anHourLater,
    };
  },
});

describe.concurrent('medusa: payments', () => {
  paymentsContract({
    cannot_tell: ['503', 'hang'],
    async open(timeout) {
      const { id: tenant_id } = await newTenant(db, 'sallie', { demo: false });
      const { channel, platform, anHourLater } = await connect(tenant_id, timeout === '2s' ? '4s' : timeout);
      const order = await channel.checkOut({ status: 'placed' });
      return {
        provider: platform.payments,
        payment: {
          tenant_id,
          payment_ref: `medusa:${order.id}:${paymentOf(order).id}`,
          method: 'card',
          currency: 'EUR',
        },
        paid: async () => (await channel.refunds(order)).map(({ amount }) => amount * 100),
        misbehave: (fault) => faults.misbehave(tenant_id, /^POST .*refund/, fault),
        forgetKeys: anHourLater,
      };
    },
  });
});

test('a refund that Medusa stored and never counted, as when it crashes before its provider answers, is unconfirmed', async () => {
  const { id: tenant_id } = await newTenant(db, 'sallie', { demo: false });
  const { channel, platform } = await connect(tenant_id, '10s');
  const order = await channel.checkOut({ status: 'placed' });
  const payment_ref = `medusa:${order.id}:${paymentOf(order).id}`;
  const [first, second] = ['first', 'second'].map((key) => ({ key, payment_ref, amount_minor: 1000, currency: 'EUR' }));
  await platform.payments.refund(first);
  const { provider_ref } = await platform.payments.refund(second);
  await medusa.sql(`update refund set created_at = now() - interval '1 hour' where id = $1`, [provider_ref]);
  await medusa.sql(
    `update payment_collection set refunded_amount = 10, raw_refunded_amount = '{"value": "10", "precision": 20}' where id = $1`,
    [order.payment_collections[0].id],
  );
  expect(await Promise.all([first, second].map((request) => platform.payments.findRefund(request)))).toMatchObject([
    { status: 'settled' },
    { status: 'failed', code: 'unconfirmed' },
  ]);
});
