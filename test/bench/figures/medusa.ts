import assert from 'node:assert/strict';
import { startMedusa } from '../../medusa/server.ts';
import { driveMedusa, paymentOf } from '../../medusa/shop.ts';
import { openShop, settledMinor } from '../../support/shop.ts';
import { alternate, figure, median, ratio, timed, timeEach } from '../rounds.ts';
import { sellMany } from '../seed.ts';

const CONCURRENCY = 8;

/** One unit comes back, is restocked and is refunded: by one call to Makegood on its own tables, and by Medusa's seven. */
export async function besideMedusa(rig, { rounds, refunds, scale }) {
  const count = Math.ceil(refunds / 4) * scale;
  const total = (rounds + 1) * count;
  const site = await rig.openSite();
  const [api, server] = await Promise.all([site.api(), startMedusa(rig.postgres_url), site.worker()]);
  rig.atEnd(server.stop);
  const [shop, medusa] = [await openShop({ db: site.db, url: api.url }, 'sallie'), await driveMedusa(server)];
  const channel = await medusa.openChannel(['Warehouse']);
  await channel.shelve('Warehouse', 'SHOE', total, 100);
  const [ours, theirs, done] = [await sellMany(shop, 4 * total), [], []];
  await timeEach(total, 1, async () => theirs.push(await channel.checkOut({ lines: [{ sku: 'SHOE' }] })));

  const inMakegood = async () => assert.equal(settledMinor(await shop.bringBack(ours.pop())), 10_000);
  async function inMedusa() {
    const order = theirs.pop();
    await channel.receiveReturn(order, [{ id: order.items[0].id, quantity: 1 }]);
    await medusa.post(`payments/${paymentOf(order).id}/refund`, { amount: 100 });
    done.push(order);
  }
  // Ours get more returns, so that both sides run for some seconds.
  const sides = [
    [inMakegood, 4 * count],
    [inMedusa, count],
  ].map(([work, times]) => async () => {
    let each = [];
    const ms = await timed(async () => (each = await timeEach(times, CONCURRENCY, work)));
    return { rate: (times / ms) * 1000, ms: median(each) };
  });
  await alternate(1, sides);
  const measured = await alternate(rounds, sides);
  for (const order of done) assert.equal((await channel.refunds(order)).length, 1);

  const [rates, times] = ['rate', 'ms'].map((field) => measured.map((side) => side.map((round) => round[field])));
  return [
    ratio('throughput_over_medusa', ...rates, { at_least: 10 }),
    figure('makegood_returns', '/s', rates[0]),
    figure('medusa_returns', '/s', rates[1]),
    figure('makegood_return_latency', 'ms', times[0]),
    figure('medusa_return_latency', 'ms', times[1]),
  ];
}
