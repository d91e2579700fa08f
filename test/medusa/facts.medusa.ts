import { writeFile } from 'node:fs/promises';
import { expect, inject, test } from 'vitest';
import { ORDERS, VARIANTS } from '../../activities/services/medusa/records.ts';
import { unique } from '../support/database.ts';
import { driveMedusa, paymentOf } from './shop.ts';

// What the connector takes for granted. Run these first on another version of Medusa.

const server = inject('medusa');
const medusa = await driveMedusa(server);
const channel = await medusa.openChannel(['Warehouse']);
const statusOf = (call) =>
  call.then(
    () => 200,
    ({ status }) => status,
  );
const refund = (order, amount) => medusa.post(`payments/${paymentOf(order).id}/refund`, { amount });

test('a secret key works as Basic and not as Bearer', async () => {
  expect(
    await statusOf(medusa.call('GET', '/admin/orders', undefined, { authorization: `Bearer ${server.key}` })),
  ).toBe(401);
});

test('filters by number and email are ignored, and a search knows no SKU', async () => {
  await channel.checkOut({ lines: [{ sku: 'QUILT' }], status: 'placed' });
  const count = async (filter) => (await medusa.get(`orders?limit=1&${filter}`)).count;
  expect([await count('email=nobody@example.com'), await count('display_id=999999'), await count('q=QUILT')]).toEqual([
    await count(''),
    await count(''),
    0,
  ]);
});

test('one refund that is sent twice pays twice, and a cent too much is taken', async () => {
  const order = await channel.checkOut({ lines: [{ sku: 'TEA', price: 19.99 }], country: 'nl', status: 'placed' });
  await Promise.allSettled([refund(order, 5), refund(order, 5)]);
  await statusOf(refund(order, 14.19));
  expect([paymentOf(order).amount, (await channel.refunds(order)).map(({ amount }) => amount)]).toEqual([
    24.1879,
    [5, 5, 14.19],
  ]);
});

test('beside a draft return, a refund answers 400 and is paid; and an address changes after shipping', async () => {
  const order = await channel.checkOut();
  expect(
    await statusOf(
      medusa.post(`orders/${order.id}`, { shipping_address: { address_1: 'Gracht 9', country_code: 'be' } }),
    ),
  ).toBe(200);
  await medusa.post('returns', { order_id: order.id });
  expect([await statusOf(refund(order, 5)), (await channel.refunds(order)).length]).toEqual([400, 1]);
});

test('a reservation that is sent twice is made twice', async () => {
  await channel.shelve('Warehouse', 'PEG', 2);
  const { inventory_item_id, location_id } = await channel.level('Warehouse', 'PEG');
  const reserve = () =>
    statusOf(medusa.post('reservations', { inventory_item_id, location_id, quantity: 1, description: 'one' }));
  expect([await reserve(), await reserve(), await reserve()]).toEqual([200, 200, 400]);
});

test.runIf(process.env.RECORD === '1')('records answers for the mapping tests', async () => {
  const code = unique('TEN').toUpperCase();
  const application_method = {
    type: 'percentage',
    target_type: 'order',
    allocation: 'across',
    value: 10,
    currency_code: 'eur',
  };
  await medusa.post('promotions', { code, type: 'standard', status: 'active', application_method });
  const basket = {
    lines: [
      { sku: 'CUP', qty: 3, price: 19.99 },
      { sku: 'NIB', price: 3.33 },
    ],
    shipping: 4.95,
    promo_codes: [code],
  };
  const read = async ({ path, fields }, filter) =>
    Object.values(await medusa.get(`${path}?fields=${fields}&${filter}`))[0][0];
  const recorded = {};
  const record = async (name, order) => (recorded[name] = await read(ORDERS, `id=${order.id}`));

  const added = await record('tax_added', await channel.checkOut({ ...basket, country: 'nl' }));
  for (let unit = 0; unit < 3; unit++) {
    await channel.receiveReturn(added, [
      { id: added.items.find(({ variant_sku }) => variant_sku === 'CUP').id, quantity: 1 },
    ]);
    await refund(added, 21.76911);
  }
  await record('returned_and_refunded', added);
  await record('tax_included', await channel.checkOut({ ...basket, country: 'de', status: 'shipped' }));
  await record(
    'by_hand',
    await channel.checkOut({ provider_id: 'pp_system_default', status: 'placed', captured: false }),
  );
  const cancelled = await channel.checkOut({ status: 'placed' });
  await medusa.post(`orders/${cancelled.id}/cancel`);
  await record('cancelled', cancelled);
  recorded.variant = await read(VARIANTS, 'sku=CUP');
  expect(Object.values(recorded).every(Boolean)).toBe(true);
  await writeFile(
    new URL('fixtures/recorded.json', import.meta.url),
    JSON.stringify(recorded, (key, value) => (key.startsWith('raw_') ? undefined : value)),
  );
});
