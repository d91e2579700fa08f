import { expect, test } from 'vitest';
import { orderInput } from '../../../policy/contracts/retail.ts';
import { orderProblems } from '../../../policy/orders/check-order.ts';
import { daysAgo } from '../../support/shop.ts';
import { ADDRESS, HERE } from './world.ts';

const ids = (sales) => sales.map(({ id }) => id);
const orderNamed = async (world, reference) => (await world.search({ reference }))[0].order;
const MOVED = { ...ADDRESS, line1: 'Gracht 9' };
const GOODS = [{ sku: 'SHOE', qty: 1, location_id: HERE }];
const BOOT = {
  line_id: 'added-1',
  sku: 'BOOT',
  name: 'Boot',
  qty: 1,
  unit_price_minor: 5000,
  paid_minor: 5000,
  tax_minor: 0,
};

async function swapIn(world, order_id) {
  await world.shelve(HERE, 'BOOT', 5);
  const [{ line_id }] = (await orderNamed(world, order_id)).lines;
  return { order_id, currency: 'EUR', remove: [{ line_id, sku: 'SHOE', qty: 1 }], add: [BOOT] };
}

export function salesContract(open, faults) {
  test('finds a sale by its id or its receipt number, as an order that adds up', async (context) => {
    const world = await open(context);
    await world.sell();
    const id = await world.sell({ receipt_number: 'R-77' }, { email: 'ada@example.com' });
    const found = await world.search({ reference: id });
    expect(found).toMatchObject([
      { id, order: { lines: [{ sku: 'SHOE', qty: 2 }] }, customer: { email: 'ada@example.com' } },
    ]);
    expect(orderProblems(orderInput.parse(found[0].order), 'EUR')).toEqual([]);
    expect(ids(await world.search({ reference: found[0].order.receipt_number }))).toEqual([id]);
    expect(await world.search({ reference: 'no such sale' })).toEqual([]);
  });

  test('finds only sales that fit every clue, newest first, past any page and up to the limit', async (context) => {
    const world = await open(context);
    const own = [];
    for (const days of [5, 4, 3, 2, 1]) own.unshift(await world.sell({ placed_at: daysAgo(days) }));
    const customer = { email: 'bo@example.com', phone: '+31612345678' };
    const other = await world.sell({ sku: 'BOOT', card_last_four: '1881', placed_at: daysAgo(9) }, customer);
    expect(ids(await world.search({ card_last_four: '4242' }))).toEqual(own);
    expect(ids(await world.search({ skus: ['SHOE'], limit: 3 }))).toEqual(own.slice(0, 3));
    expect(ids(await world.search({ from: daysAgo(4.5), to: daysAgo(2.5) }))).toEqual(own.slice(2, 4));
    expect(ids(await world.search({ email: customer.email }))).toEqual([other]);
    expect(ids(await world.search({ phone: customer.phone }))).toEqual([other]);
    expect(await world.search({ email: customer.email, skus: ['SHOE'] })).toEqual([]);
  });

  test('cancels an order that has not left, and refuses one that has', async (context) => {
    const world = await open(context);
    const [placed, delivered] = [await world.sell({ status: 'placed' }), await world.sell()];
    await world.apply('cancel_order', { order_id: placed });
    expect((await orderNamed(world, placed)).status).toBe('cancelled');
    expect(await world.send('cancel_order', { order_id: placed })).toMatchObject({ status: 'applied' });
    expect(await world.send('cancel_order', { order_id: delivered })).toMatchObject({ status: 'refused' });
    expect((await orderNamed(world, delivered)).status).toBe('delivered');
  });

  test('readdresses an order that has not left, and refuses one that has', async (context) => {
    const world = await open(context);
    const [placed, delivered] = [await world.sell({ status: 'placed' }), await world.sell()];
    await world.apply('change_address', { order_id: placed, address: MOVED });
    expect((await orderNamed(world, placed)).shipping_address).toMatchObject(MOVED);
    expect(await world.send('change_address', { order_id: delivered, address: MOVED })).toMatchObject({
      status: 'refused',
    });
    expect((await orderNamed(world, delivered)).shipping_address).toMatchObject(ADDRESS);
  });

  test('amends an order once, and not after it has left', async (context) => {
    const world = await open(context);
    const [placed, delivered] = [await world.sell({ status: 'placed' }), await world.sell()];
    await world.apply('amend_order', await swapIn(world, placed));
    expect(await world.send('amend_order', await swapIn(world, delivered))).toMatchObject({ status: 'refused' });
    expect([await world.unitsOnOrder(placed, 'BOOT'), await world.unitsOnOrder(delivered, 'BOOT')]).toEqual([1, 0]);
  });

  test('reships once', async (context) => {
    const world = await open(context);
    await world.shelve(HERE, 'SHOE', 5);
    await world.apply('reship', { order_id: await world.sell(), address: ADDRESS, goods: GOODS });
    expect(await world.reshipments()).toBe(1);
  });

  test.for(faults)(
    'after "%s", a search throws and goods are reshipped, or else an order cancelled, once',
    async (fault, context) => {
      const world = await open(context, { hurried: fault === 'hang' });
      const order_id = await world.sell();
      await world.shelve(HERE, 'SHOE', 5);
      world.misbehave('search', fault);
      await expect(world.search({ reference: order_id })).rejects.toThrow(Error);
      if (!world.sales.operations.reship)
        return world.applyThrough(fault, 'cancel_order', { order_id: await world.sell({ status: 'placed' }) });
      await world.applyThrough(fault, 'reship', { order_id, address: ADDRESS, goods: GOODS });
      expect(await world.reshipments()).toBe(1);
    },
  );
}
