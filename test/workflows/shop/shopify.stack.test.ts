import { describe, expect, test } from 'vitest';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { textsTo } from '../../support/dark-store.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { exchangeOf, lastText, stockOf } from '../../support/shoes.ts';
import { pendingApproval, settledMinor } from '../../support/shop.ts';
import { numberOf } from '../../support/shopify-server.ts';
import { useShopifyShops } from '../../support/shopify-shops.ts';

const env = { SHOP_RETRY_PAUSE: '20ms' };
const { stack, connected } = await useShopifyShops({ sallie: 5, harborline: 3, zipcart: 1 }, env);

const closed = (shop, aCase) => shop.until(aCase, ({ status }) => status === 'closed');

describe.concurrent('returns', () => {
  /** One pair is sold, and the next size is in `stock`. */
  async function wrongSize(stock) {
    const all = await connected();
    const [small, large] = [{ sku: 'RUN-42' }, { sku: 'RUN-43', stock }].map((one) => all.store.addVariant(one));
    await all.importAll();
    const [, ours] = await all.sell();
    return { ...all, small, large, exchange: () => all.shop.bringBack(ours, exchangeOf(ours, 'RUN-43')) };
  }

  test('an exchange is held, moved, handed over and restocked, each once though replies are lost', async () => {
    const { shop, store, small, large, exchange, handled } = await wrongSize({ Warehouse: 2 });
    store.misbehave('inventoryMoveQuantities', 'lose the reply');
    store.misbehave('inventoryAdjustQuantities', 'lose the reply', undefined, '503', undefined, 'lose the reply');
    const moving = await shop.until(await exchange(), ({ waiting_for }) => waiting_for === 'transfer');
    expect(store.stock(large, 'Warehouse')).toEqual({ available: 1, reserved: 1 });
    await handled('inventory_levels/update', { inventory_item_id: numberOf(large.inventoryItem.id) });
    expect(await stockOf(shop, 'RUN-43')).toEqual({ warehouse: [2, 1] });

    const done = await closed(shop, await shop.event(await shop.event(moving, 'arrived'), 'collected'));
    expect(done.outcome).toBe('exchanged');
    expect([store.stock(large, 'Warehouse'), store.stock(large, 'Amsterdam'), store.stock(small, 'Amsterdam')]).toEqual(
      [1, 0, 1].map((available) => ({ available, reserved: 0 })),
    );
  });

  test('a pair that sells before it is held comes from elsewhere, and is for sale again if the case ends', async () => {
    const { shop, store, large, exchange } = await wrongSize({ Amsterdam: 1, Warehouse: 1 });
    store.misbehave('inventoryMoveQuantities', () => void (large.inventoryItem.levels[0].available = 0));
    const moving = await exchange();
    expect([
      moving.state.stock_source_store_id,
      textsTo(moving).filter((text) => !text.includes('withdrawal')).length,
    ]).toEqual(['warehouse', 1]);
    await closed(shop, await shop.event(moving, 'cancel'));
    expect([store.stock(large, 'Amsterdam'), store.stock(large, 'Warehouse')]).toEqual(
      [0, 1].map((available) => ({ available, reserved: 0 })),
    );
  });

  test('a no-receipt return finds a sale that no webhook told of, and is refunded and restocked once', async () => {
    const { shop, store } = await connected();
    const variant = store.addVariant({ sku: 'RUN-42' });
    const customer = store.addCustomer({ email: 'kim@example.com' });
    const order = store.addOrder({ customer, lines: [{ price: 20, quantity: 2 }] });
    const bring = () =>
      shop.bringBack(null, { lookup: { email: 'Kim@example.com' }, items: [{ sku: 'RUN-42', qty: 1 }] });
    store.misbehave('refundCreate', 'lose the reply');
    expect(await closed(shop, await bring())).toMatchObject({ order_id: '1001', outcome: 'refunded' });
    expect([store.refunded(order), store.stock(variant, 'Amsterdam').available]).toEqual([[20], 1]);

    store.misbehave('orders', ...Array.from({ length: 20 }, () => '503'));
    const doubted = pendingApproval(await bring());
    expect(doubted).toMatchObject({ subject: 'sale', candidates: [{ order_id: '1001' }] });
  });

  test('a sale that came by file is not copied again, and a checkout without an account finds its customer', async () => {
    const { shop, store, importAll } = await connected();
    store.addVariant({ sku: 'RUN-42' });
    const by_file = await shop.sell({ id: '#1001', lines: [{ sku: 'RUN-42' }] });
    await shop.bringBack(by_file);
    await shop.put('/v1/customers/kim', { email: 'kim@example.com' });
    store.addOrder();
    const untracked = store.addOrder({ customer: null, email: 'Kim@example.com', delivered: false, days_ago: 5 });
    store.fulfil(untracked, { displayStatus: 'FULFILLED', createdAt: untracked.processedAt });
    await importAll();

    const ids = await stack.db('orders').where({ tenant_id: shop.id }).pluck('id');
    expect(new Set(ids)).toEqual(new Set(['#1001', '1002']));
    const kims = await shop.get('/v1/orders/1002');
    expect(kims.customer_id).toBe('kim');
    expect(await closed(shop, await shop.bringBack(kims))).toMatchObject({ outcome: 'refunded', approvals: [] });
  });

  test('a custom item has no stock to go back to, and goods that Shopify has dropped go before a person', async () => {
    const { shop, store, sell } = await connected();
    const [[, custom], [order, dropped]] = [await sell({ lines: [{ sku: null }] }), await sell()];
    store.nodes.delete(order.lines[0].variant.id);
    await closed(shop, await shop.bringBack(custom));
    const stuck = await shop.until(await shop.bringBack(dropped), ({ attention }) => attention.includes('shop_failed'));
    expect(stuck.unconfirmed_operations).toMatchObject([{ kind: 'restock', cause: expect.stringContaining('RUN-42') }]);
    expect(store.refunded(order)).toEqual([100]);
  });
});

describe.concurrent('conversations', () => {
  async function openDesk() {
    const all = await connected('harborline');
    const { shop } = all;
    const say = (aCase, text) => shop.event(aCase, 'reply', { text });
    const chat = ({ customer_id }, text) =>
      shop.call('integration', 'POST', '/v1/conversations?wait=45', {
        conversation_id: unique('chat'),
        customer_id,
        text,
      });
    return { ...all, say, chat, agree: async (order, text) => say(await chat(order, text), 'yes') };
  }

  test('an order is readdressed, then cancelled and refunded once, though its webhook overtakes the answer', async () => {
    const { shop, store, sell, handled, say, chat, agree } = await openDesk();
    const [order, ours] = await sell({ delivered: false });
    const asked = await chat(ours, 'Please change the address on my order');
    await say(await say(asked, '44 Birch Lane, Austin, TX 73301'), 'yes');
    expect(order.shippingAddress).toMatchObject({ firstName: 'Sam', address1: '44 Birch Lane', zip: '73301' });

    const webhook = () => handled('orders/cancelled', { id: numberOf(order.id) });
    store.misbehave('node', () => eventually(() => order.cancelledAt).then(webhook));
    const cancelled = await shop.until(await agree(ours, 'Cancel my order'), (now) => settledMinor(now) === 10_000);
    await webhook();
    expect([store.refunded(order), textsTo(cancelled).join()]).toEqual([[100], expect.stringContaining('cancelled')]);
    expect(await shop.balance(ours)).toMatchObject({ refunded_minor: 10_000, refundable_minor: 0 });
    expect((await verifyLedger(stack.db, shop.id)).findings).toEqual([]);
  });

  test('an order that Shopify will not cancel is not refunded', async () => {
    const { store, sell, agree } = await openDesk();
    const [order, ours] = await sell({ delivered: false });
    store.misbehave('orderCancel', 'refuse');
    const refused = await agree(ours, 'Cancel my order');
    expect([refused.remedies, lastText(refused)]).toEqual([[], expect.stringContaining('stays as it was')]);
    expect([order.cancelledAt, store.refunded(order)]).toEqual([undefined, []]);
  });

  test('an exchange by post is restocked at the warehouse, and reshipped once as a new order', async () => {
    const { shop, store, sell, importAll, say, agree } = await openDesk();
    const [blue, red] = ['Blue', 'Red'].map((Colour) =>
      store.addVariant({ sku: Colour, title: 'Oxford shirt', options: { Size: 'M', Colour }, stock: { Warehouse: 3 } }),
    );
    red.product = blue.product;
    await importAll();
    const [, ours] = await sell({ lines: [{ sku: 'Blue', name: 'Oxford shirt' }] });
    await shop.put('/v1/locations/online', { kind: 'online', address: ours.shipping_address });
    const waiting = await agree(ours, 'Can I exchange my shirt for a red one?');
    expect([waiting.waiting_for, store.stock(red, 'Warehouse')]).toEqual(['delivery', { available: 2, reserved: 1 }]);

    store.misbehave('orderCreate', 'lose the reply');
    await shop.until(await shop.event(waiting, 'arrived'), (now) => now.remedies[0].status === 'settled');
    await closed(shop, await say(await say(waiting, 'Thanks, bye'), '4'));
    expect(store.all('Order').map(({ lines: [{ sku, net }] }) => `${sku} ${net}`)).toEqual(['Blue 100', 'Red 0']);
    expect([store.stock(blue, 'Warehouse'), store.stock(red, 'Warehouse')]).toEqual(
      [4, 2].map((available) => ({ available, reserved: 0 })),
    );
  });
});

test.concurrent("a substitute leaves the stock, because Shopify's order does not take it", async () => {
  const { shop, store, sell, importAll } = await connected('zipcart');
  const [, other] = Object.entries({ Meadow: 0, Hillside: 3 }).map(([sku, count]) =>
    store.addVariant({ sku, title: `${sku} milk`, productType: 'milk', stock: { 'Bengaluru 01': count } }),
  );
  await importAll();
  const place = {
    retailLocation: store.location('Bengaluru 01'),
    customer: store.addCustomer({ phone: '+919812345678' }),
  };
  const [, ours] = await sell({ ...place, delivered: false, lines: [{ sku: 'Meadow', name: 'Meadow milk' }] });
  const missing = { order_id: ours.id, sku: 'Meadow', qty: 1 };
  const asked = await shop.call('integration', 'POST', '/v1/pick-fails?wait=45', missing);
  expect((await closed(shop, await shop.event(asked, 'reply', { text: '1' }))).outcome).toBe('swapped');
  expect(store.stock(other, 'Bengaluru 01')).toEqual({ available: 2, reserved: 0 });
});
