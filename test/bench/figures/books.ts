import assert from 'node:assert/strict';
import { openShop, settledMinor } from '../../support/shop.ts';
import { alternate, figure, ratio, timed, timeEach } from '../rounds.ts';
import { copyRow, sellMany } from '../seed.ts';
import { peakMegabytes } from '../usage.ts';

const RATED = { lines: [{ tax_rate_pct: 21 }] };

export async function numbering(rig, { rounds, refunds: count }) {
  const site = await rig.openSite();
  const [api] = await Promise.all([site.api(), site.worker()]);
  async function sideWith(credit_notes: boolean) {
    const shop = await openShop({ db: site.db, url: api.url }, 'sallie', { policy: { books: { credit_notes } } });
    const orders = await sellMany(shop, (2 * rounds + 1) * count, RATED);
    const refund = async () => assert.equal(settledMinor(await shop.bringBack(orders.pop())), 10_000);
    return async () => (count / (await timed(() => timeEach(count, 16, refund)))) * 1000;
  }
  const sides = [await sideWith(true), await sideWith(false)];
  await alternate(1, sides);
  const [numbered, unnumbered] = await alternate(2 * rounds, sides);
  assert.deepEqual(await site.db('credit_notes').max('serial').first(), { max: (2 * rounds + 1) * count });
  return [ratio('numbered_refund_throughput', numbered, unnumbered, { at_least: 0.9 })];
}

/** One real refund and its copies, spread over January 2026. */
async function monthOf(rig, count: number) {
  const site = await rig.openSite();
  const { db } = site;
  const [seeding, worker] = await Promise.all([site.api(), site.worker()]);
  const shop = await openShop({ db, url: seeding.url }, 'sallie');
  const [{ id }] = (await shop.bringBack(await shop.sell(RATED))).remedies;
  await Promise.all([seeding.stop(), worker.stop()]);

  const [remedy_id, at] = [`'${id}-' || n`, `timestamptz '2026-01-01 12:00Z' + n * interval '30 days' / ${count}`];
  await copyRow(db, 'remedies', id, count, { id: remedy_id });
  await copyRow(db, 'payment_attempts', `${id}-tender-1`, count, { id: "id || '-' || n", remedy_id, settled_at: at });
  await copyRow(
    db,
    'credit_notes',
    id,
    count,
    { remedy_id, issued_at: at, year: '2026', serial: 'n + 2' },
    'remedy_id',
  );
  await db.raw('vacuum analyze');

  const api = await site.api();
  const get = (path: string) =>
    fetch(`${api.url}/v1/books${path}?from=2026-01-01&to=2026-01-31`, {
      headers: { authorization: `Bearer ${shop.keys.finance}` },
    });
  const ms = {};
  for (const format of ['csv', 'xlsx']) {
    ms[format] = await timed(async () => {
      let lines = 0;
      for await (const chunk of (await get(`/journal/${format}`)).body)
        lines += chunk.filter((byte) => byte === 10).length;
      if (format === 'csv') assert.equal(lines, 3 * count + 1);
    });
  }
  ms.totals = await timed(async () =>
    assert.equal((await (await get('')).json()).reports[0].total.debit_minor, count * 10_000),
  );
  const megabytes = peakMegabytes(api.pid);
  await api.stop();
  return { ...ms, megabytes };
}

export async function monthEnd(rig, { month_refunds }) {
  const [large, small] = [await monthOf(rig, month_refunds), await monthOf(rig, month_refunds / 10)];
  return [
    ratio('month_export_memory_growth', [large.megabytes], [small.megabytes], { at_most: 1.25 }),
    figure('month_export_memory', 'MB', [large.megabytes]),
    ...['csv', 'xlsx', 'totals'].map((what) => figure(`month_${what}`, 'ms', [large[what]])),
  ];
}
