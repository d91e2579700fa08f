import { setTimeout } from 'node:timers/promises';
import { afterAll, expect, inject, test } from 'vitest';
import { installKinds } from '../../activities/core/cases/kind.ts';
import * as kinds from '../../activities/kinds/index.ts';
import { verifyLedger } from '../../activities/services/books/verify.ts';
import { timeEach } from '../bench/rounds.ts';
import { unique, useDatabase } from '../support/database.ts';
import { deployment } from '../support/processes.ts';
import { openShop } from '../support/shop.ts';
import { useProxy } from './proxy.ts';
import { driveMedusa } from './shop.ts';

installKinds(kinds);

const [ORDERS, UNITS] = [20, 10];
const server = inject('medusa');
const [{ db, url }, medusa] = [await useDatabase(), await driveMedusa(server)];

test('200 refunds each pay once, through lost replies and killed workers', { timeout: 2_400_000 }, async () => {
  const channel = await medusa.openChannel(['Amsterdam']);
  const orders = [];
  while (orders.length < ORDERS)
    orders.push(await channel.checkOut({ lines: [{ sku: 'PIN', qty: UNITS, price: 9.99 }], country: 'nl' }));

  let [sent, lost, kills] = [0, 0, 0];
  let killWorker = () => {};
  const proxy = await useProxy(server.url, ({ method, url: path }) => {
    if (method !== 'POST' || !path.includes('/refund')) return undefined;
    // While Medusa has the refund, and before we can hear of it.
    if (++sent % 45 === 0) killWorker();
    return sent % 4 === 0 && ++lost ? 'lose the reply' : undefined;
  });
  const site = deployment({
    DATABASE_URL: url,
    TEMPORAL_ADDRESS: inject('temporal_address'),
    TEMPORAL_TASK_QUEUE: unique('medusa'),
    WEB_MEDUSA_URL: proxy,
    WEB_MEDUSA_API_KEY: server.key,
    WEB_MEDUSA_SALES_CHANNEL: channel.id,
    WEB_MEDUSA_TIMEOUT: '5s',
  });
  afterAll(() => site.stopAll());
  let worker = site.worker();
  killWorker = () => {
    kills++;
    worker = worker.then((running) => running.stop('SIGKILL')).then(() => site.worker());
  };
  const shop = await openShop({ db, url: (await site.api()).url }, 'sallie', { id: 'web' });

  await timeEach(ORDERS * UNITS, 4, async (at) => {
    const body = shop.returnBody({ id: `${orders[at % ORDERS].display_id}`, lines: [{ sku: 'PIN' }] });
    while ((await shop.send('associate', 'POST', '/v1/returns?wait=10', body)).status === 503) await setTimeout(1000);
  });
  const open = () => db('cases').where({ tenant_id: shop.id }).whereNot({ status: 'closed' });
  while ((await open()).length > 0) {
    expect(await open().where({ waiting_for: 'approval' })).toEqual([]);
    // A worker that is killed between noting a refund and sending it leaves that one to a person.
    for (const aCase of await open().whereRaw("attention && '{payment_failed}'"))
      await shop.event(aCase, 'pay_another_way', { way: 'original' }, 'supervisor');
    expect(await db('shop_operations').where({ status: 'refused' })).toEqual([]);
    await setTimeout(2000);
  }
  await site.stopAll();

  for (const order of orders) {
    const refunds = await channel.refunds(order);
    expect(new Set(refunds.map(({ note }) => note)).size).toBe(UNITS);
    expect([refunds.length, refunds.reduce((total, { amount }) => total + amount, 0).toFixed(4)]).toEqual([
      UNITS,
      '120.8790',
    ]);
  }
  expect(await db('payment_attempts').where({ status: 'settled' }).count().sum('amount_minor').first()).toMatchObject({
    count: 200,
    sum: ORDERS * 12_088,
  });
  expect([await db('outside_refunds'), (await verifyLedger(db, shop.id)).findings]).toEqual([[], []]);
  expect((await channel.level('Amsterdam', 'PIN')).stocked_quantity).toBe(ORDERS * UNITS);
  const failures = await db('payment_attempts').where({ status: 'failed' }).pluck('code');
  expect([failures.filter((code) => code !== 'unconfirmed'), failures.length <= kills]).toEqual([[], true]);
  expect([lost >= 50, kills >= 4]).toEqual([true, true]);
});
