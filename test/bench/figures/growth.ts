import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { seedTenant } from '../../../activities/services/admin/tenants.ts';
import { openShop } from '../../support/shop.ts';
import { alternate, figure, ratio, timed } from '../rounds.ts';
import { sweepOf } from '../sweeping.ts';
import { peakMegabytes } from '../usage.ts';

const LINES_PER_ORDER = 5;
const REPORT_PEAK =
  'data:text/javascript,process.on("exit", () => console.log("peak", process.resourceUsage().maxRSS))';

async function tenfold(
  name: string,
  rounds: number,
  size: number,
  run: (size: number) => Promise<{ ms: number; mb: number }>,
) {
  const sides = await alternate(rounds, [() => run(size * 10), () => run(size)]);
  const [large_ms, small_ms] = sides.map((side) => side.map(({ ms }) => ms));
  const [large_mb, small_mb] = sides.map((side) => side.map(({ mb }) => mb));
  return [
    ratio(`${name}_time_growth`, large_ms, small_ms, { at_most: 12 }),
    ratio(`${name}_memory_growth`, large_mb, small_mb, { at_most: 2 }),
    figure(`large_${name}_time`, 'ms', large_ms),
    figure(`large_${name}_memory`, 'MB', large_mb),
  ];
}

function salesFile(rows: number): string {
  const lines = Array.from({ length: rows }, (_, row) => {
    const order = Math.floor(row / LINES_PER_ORDER);
    return `${order},SKU-${row % 1999},${1 + (row % 3)},19.95,2026-03-${10 + (order % 20)}T12:00,utrecht,card,c${order >> 2}`;
  });
  return ['order_id,sku,qty,unit_price,placed_at,location_id,payment_method,customer_id', ...lines].join('\n');
}

export const importGrowth = (rig, { growth_rounds, import_rows }) =>
  tenfold('import', growth_rounds, import_rows, async (rows) => {
    const { db, env } = await rig.openSite();
    await seedTenant(db, 'sallie');
    const file = join(rig.folder, 'sales.csv');
    await writeFile(file, salesFile(rows));

    const running = rig.start(['import', 'orders', file, '--tenant', 'sallie'], env, {
      node_args: ['--import', REPORT_PEAK],
    });
    const ms = await timed(async () => assert.equal(await running.ended, 0, running.stderr));
    assert.deepEqual(await db('orders').count().first(), { count: rows / LINES_PER_ORDER });
    return { ms, mb: (Number(/peak (\d+)/.exec(running.stdout)[1]) * 1024) / 1e6 };
  });

export async function sweepGrowth(rig, { growth_rounds, sweep_lines }) {
  const site = await rig.openSite();
  const shop = await openShop({ db: site.db, url: (await site.api()).url }, 'zipcart');
  return tenfold('sweep', growth_rounds, sweep_lines, async (lines) => {
    // A new worker each time, since a process keeps its peak. A small sweep loads what the first would have to.
    const worker = await site.worker();
    await sweepOf(shop, 100);
    const { plan_ms, apply_ms } = await sweepOf(shop, lines);
    const mb = peakMegabytes(worker.pid);
    await worker.stop();
    return { ms: plan_ms + apply_ms, mb };
  });
}
