import { describe, expect, inject, test } from 'vitest';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { verifyLedger } from '../../activities/services/books/verify.ts';
import { catchUpWithPlatform } from '../../activities/services/setup/catch-up.ts';
import { platformOf } from '../../activities/services/setup/platforms.ts';
import { unique } from '../support/database.ts';
import { eventually } from '../support/eventually.ts';
import { settledMinor } from '../support/shop.ts';
import { useSmtp } from '../support/smtp-server.ts';
import { useStack } from '../support/stack.ts';
import { openWebshop } from '../support/webshop.ts';
import { UNANSWERED_AMOUNT } from './server.ts';
import { driveMedusa, paymentOf } from './shop.ts';

const server = inject('medusa');
const [medusa, smtp] = [await driveMedusa(server), await useSmtp()];
const channel = await medusa.openChannel(['Amsterdam', 'Warehouse']);
const earlier = await channel.checkOut({ lines: [{ sku: 'LAMP', qty: 2, price: 30 }] });
await medusa.post(`payments/${paymentOf(earlier).id}/refund`, { amount: 12.5 });

const settings = {
  URL: `${server.url}/app/orders`,
  API_KEY: server.key,
  SALES_CHANNEL: channel.id,
  POLL_EVERY: '3s',
  TIMEOUT: '10s',
};
const own = Object.entries(settings).map(([name, value]) => [`WEB_MEDUSA_${name}`, value]);
const stack = await useStack({
  batches: true,
  env: { ...smtp.env, ...Object.fromEntries(own), LOCKED_MEDUSA_URL: server.url, LOCKED_MEDUSA_API_KEY: 'sk_wrong' },
});
const shop = await openWebshop(stack, { id: 'web', demo: false, policy: { messages: { channels: ['email'] } } });

const ours = ({ display_id }, holds = () => true) =>
  eventually(
    () => shop.send('admin', 'GET', `/v1/orders/${display_id}`),
    ({ status, body }) => status === 200 && holds(body),
  ).then(({ body }) => body);
const closed = (aCase) => shop.until(aCase, ({ status }) => status === 'closed');
const amounts = async (order) => (await channel.refunds(order)).map(({ amount }) => amount);
const cancelInChat = async (order) => {
  const { customer_id, id } = await ours(order);
  const opening = { conversation_id: unique('chat'), customer_id, text: `Cancel order #${id}` };
  return shop.event(await shop.call('integration', 'POST', '/v1/conversations?wait=45', opening), 'reply', {
    text: 'yes',
  });
};

test('by settings alone, the first import brings orders, earlier refunds, products and stock', async () => {
  expect((await ours(earlier)).balance).toMatchObject({ paid_minor: 6000, refunded_minor: 1250 });
  expect(await shop.get('/v1/products/LAMP')).toMatchObject({
    name: 'Product LAMP - 42',
    price_minor: 3000,
    size: '42',
  });
  expect(await shop.get(`/v1/customers/${(await ours(earlier)).customer_id}`)).toMatchObject({
    name: 'Ada Bos',
    email: earlier.email,
  });
});

describe.concurrent("an order from Medusa's checkout", () => {
  test('goes through the portal to a refund, and both systems agree on money and stock', async () => {
    const code = unique('TEN').toUpperCase();
    const application_method = {
      type: 'percentage',
      target_type: 'order',
      allocation: 'across',
      value: 10,
      currency_code: 'eur',
    };
    await medusa.post('promotions', { code, type: 'standard', status: 'active', application_method });
    const lines = [
      { sku: 'CUP', qty: 3, price: 19.99 },
      { sku: 'NIB', price: 3.33 },
    ];
    const order = await channel.checkOut({ lines, country: 'nl', shipping: 4.95, promo_codes: [code] });
    const sale = { ...(await ours(order, ({ status }) => status === 'delivered')), email: order.email };

    const { aCase } = await shop.returnInPortal(sale);
    await shop.receive(
      aCase,
      lines.map(({ sku, qty = 1 }) => ({ sku, qty })),
    );
    expect(settledMinor(await closed(aCase))).toBe(7492);
    expect(await amounts(order)).toEqual([74.9232]);
    expect(await channel.read(order)).toMatchObject({ payment_status: 'refunded', returns: [{ status: 'received' }] });
    expect((await channel.read(order)).summary.pending_difference).toBeCloseTo(0, 6);
    expect((await channel.level('Warehouse', 'CUP')).available_quantity).toBe(3);
    expect((await shop.get('/v1/stock/CUP')).locations).toContainEqual(
      expect.objectContaining({ location_id: 'warehouse', available: 3, quarantined: 0 }),
    );
    await eventually(() => smtp.to(order.email).some(({ text }) => /74[.,]92/.test(text)));
  });

  test('that comes back unit by unit, the last for credit, is never shown as owed', async () => {
    const order = await channel.checkOut({ lines: [{ sku: 'BOWL', qty: 3, price: 19.99 }], country: 'de' });
    const sale = await ours(order, ({ status }) => status === 'delivered');
    for (const resolution of ['refund', 'refund', 'store_credit'])
      await closed(await shop.bringBack(sale, { resolution }));
    expect(await amounts(order)).toEqual([19.99, 19.99]);
    expect((await channel.read(order)).summary.pending_difference).toBeCloseTo(0, 6);
    expect((await channel.level('Amsterdam', 'BOWL')).stocked_quantity).toBe(3);
  });

  test('is restocked when no more than a cent is owed, for which Medusa takes no credit line', async () => {
    const order = await channel.checkOut({ lines: [{ sku: 'PEG', qty: 2, price: 0.01 }] });
    const aCase = await closed(await shop.bringBack(await ours(order, ({ status }) => status === 'delivered')));
    expect([aCase.attention, (await channel.level('Amsterdam', 'PEG')).stocked_quantity]).toEqual([[], 1]);
  });

  test("has a refund from Medusa's admin in our ledger, though the order's own stamp did not move", async () => {
    const order = await channel.checkOut({ lines: [{ sku: 'VASE', qty: 2 }] });
    await channel.receiveReturn(order, [{ id: order.items[0].id, quantity: 1 }]);
    await medusa.sql(`update "order" set updated_at = now() - interval '1 hour' where id = $1`, [order.id]);
    await medusa.post(`payments/${paymentOf(order).id}/refund`, { amount: 50 });
    expect((await ours(order, ({ balance }) => balance.refunded_minor > 0)).balance).toMatchObject({
      paid_minor: 10_000,
      refunded_minor: 5000,
    });
  });

  test('is refunded once when Medusa answers 400 and pays all the same', async () => {
    const order = await channel.checkOut({ lines: [{ sku: 'TRAY', qty: 2 }] });
    const sale = await ours(order, ({ status }) => status === 'delivered');
    await medusa.post('returns', { order_id: order.id });
    const aCase = await shop.until(await shop.bringBack(sale), (read) => settledMinor(read) > 0);
    expect([settledMinor(aCase), await amounts(order)]).toEqual([5000, [50]]);
  });

  test.each([
    [true, [100]],
    [false, []],
  ])('is cancelled, and paid back once (captured: %s)', async (captured, refunded) => {
    const order = await channel.checkOut({ lines: [{ sku: `RUG-${captured}`, qty: 2 }], status: 'placed', captured });
    const chat = await shop.until(await cancelInChat(order), (read) => settledMinor(read) > 0);
    expect([settledMinor(chat), await amounts(order), (await channel.read(order)).status]).toEqual([
      10_000,
      refunded,
      'canceled',
    ]);
    expect(await stack.db('outside_refunds').where({ order_id: `${order.display_id}` })).toEqual([]);
  });

  test('is not cancelled above the cap, because that would pay with nobody asked', async () => {
    const order = await channel.checkOut({ lines: [{ sku: 'SOFA', price: 900 }], status: 'placed' });
    const chat = await shop.until(await cancelInChat(order), ({ state }) => state.writes[0].status === 'declined');
    expect([await amounts(order), await shop.tasksOf(chat)]).toEqual([[], ['shop_declined_wish']]);
  });

  test('is not cancelled after a refund in the admin, which a person must weigh', async () => {
    const order = await channel.checkOut({ lines: [{ sku: 'QUILT', qty: 2 }], status: 'placed' });
    await medusa.post(`payments/${paymentOf(order).id}/refund`, { amount: 5 });
    await ours(order, ({ balance }) => balance.refunded_minor > 0);
    await shop.until(await cancelInChat(order), ({ state }) => state.writes[0].status === 'declined');
    expect(await amounts(order)).toEqual([5]);
  });

  test.each([
    [1, null],
    [2, 'shop_failed'],
  ])('of %i, of which the admin took one back, needs a supervisor and is not restocked again', async (qty, flag) => {
    const sku = `JUG-${qty}`;
    const order = await channel.checkOut({ lines: [{ sku, qty }] });
    await channel.receiveReturn(order, [{ id: order.items[0].id, quantity: 1 }]);
    await eventually(
      () =>
        stack
          .db('credit_note_lines')
          .where({ order_id: `${order.display_id}` })
          .first(),
      Boolean,
    );
    const waiting = await shop.bringBack(await ours(order, ({ status }) => status === 'delivered'));
    expect(waiting.approvals[0].reasons).toContain('possible_credit_note');
    await shop.decide(waiting);
    await shop.until(waiting, ({ status, attention }) => (flag ? attention.includes(flag) : status === 'closed'));
    expect((await channel.read(order)).returns).toHaveLength(1);
  });

  test('whose payment is only authorised goes before staff when it comes back', async () => {
    const order = await channel.checkOut({ lines: [{ sku: 'BOWL' }], captured: false });
    const aCase = await shop.bringBack(await ours(order, ({ status }) => status === 'delivered'));
    expect((await shop.until(aCase, ({ attention }) => attention.length > 0)).attention).toContain('payment_failed');
  });

  test("goes to a person, and is not sent again, when Medusa's provider gives no answer", async () => {
    const order = await channel.checkOut({ lines: [{ sku: 'URN', price: UNANSWERED_AMOUNT }] });
    const aCase = await shop.bringBack(await ours(order, ({ status }) => status === 'delivered'));
    await shop.until(aCase, ({ attention }) => attention.includes('payment_failed'));
    expect(await stack.db('payment_attempts').where({ case_id: aCase.id }).pluck('code')).toEqual(['unconfirmed']);
  });

  test('is not refunded again, until a person says so, when cancelling got no answer from the provider', async () => {
    const order = await channel.checkOut({ lines: [{ sku: 'JAR', price: UNANSWERED_AMOUNT }], status: 'placed' });
    const chat = await shop.until(await cancelInChat(order), ({ attention }) => attention.includes('payment_failed'));
    const attempts = () => stack.db('payment_attempts').where({ case_id: chat.id }).orderBy('id');
    const sent = () => stack.db('platform_writes').whereIn('key', attempts().select('id')).pluck('key');
    expect([await attempts().pluck('code'), await sent()]).toEqual([['unconfirmed'], []]);

    await shop.event(chat, 'pay_another_way', { way: 'original' }, 'supervisor');
    expect(await eventually(sent, ({ length }) => length > 0)).toEqual([expect.stringMatching(/-try-2$/)]);
  });

  test('is not cancelled when Medusa would pay back more than is owed', async () => {
    const order = await channel.checkOut({ lines: [{ sku: 'DESK', qty: 2 }], status: 'placed' });
    const { id: order_id } = await ours(order);
    const { sales } = platformOf(stack.db, shop.id, stack.services.connectors.settingsOf(shop.id));
    const cancel = { key: unique('cancel'), tenant_id: shop.id, case_id: 'none', order_id, may_refund_minor: 7000 };
    expect(await sales.operations.cancel_order.send(cancel)).toMatchObject({ code: 'needs_approval' });
    expect(await amounts(order)).toEqual([]);
  });

  test('that was paid by hand is paid back by a person, and Medusa hears of it', async () => {
    const order = await channel.checkOut({ lines: [{ sku: 'MAT', qty: 2 }], provider_id: 'pp_system_default' });
    const waiting = await shop.bringBack(await ours(order, ({ status }) => status === 'delivered'));
    expect([settledMinor(waiting), await amounts(order)]).toEqual([0, []]);
    await shop.event(waiting, 'paid_out', {}, 'supervisor');
    expect(
      await eventually(
        () => amounts(order),
        ({ length }) => length > 0,
      ),
    ).toEqual([50]);
  });
});

test('reconciliation finds no difference, and then a refund that Medusa has lost', async () => {
  async function differences() {
    const before = (await shop.get('/v1/reconciliations')).items.length;
    await shop.send('supervisor', 'POST', '/v1/reconciliations');
    await eventually(
      () => shop.get('/v1/reconciliations'),
      ({ items }) => items.length > before,
    );
    return stack.db('payment_differences').where({ tenant_id: shop.id }).pluck('kind');
  }
  expect(await differences()).toEqual([]);
  expect((await verifyLedger(stack.db, shop.id)).findings).toEqual([]);
  const { provider_ref } = await stack.db('payment_attempts').where({ paid_by: 'medusa', amount_minor: 7492 }).first();
  await medusa.sql('delete from refund where id = $1', [provider_ref]);
  expect(await differences()).toEqual(['missing_at_provider']);
});

test('doctor names the store and its locations, or a refused key', async () => {
  const findings = async (id) => (await stack.services.checkTenant(await loadTenant(stack.db, id))).Medusa;
  expect((await findings('web')).map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'ok']);
  await stack.shop('sallie', { id: 'locked', demo: false });
  expect(await findings('locked')).toMatchObject([{ status: 'fault', says: 'The key is refused' }]);
  // Wrong settings must neither bind the tenant for good nor take the store from another.
  await catchUpWithPlatform(stack.services, 'locked');
  expect(await stack.db('platform_stores').pluck('tenant_id')).toEqual(['web']);
});
