import assert from 'node:assert/strict';
import { openShop } from '../../support/shop.ts';
import { manyLines } from '../../workflows/sweeps/exports.ts';
import { alternate, figure, ratio, timed, timeEach } from '../rounds.ts';
import { sweepOf } from '../sweeping.ts';

const ACTIVITIES_AT_ONCE = 16;

export async function sweep(rig, { long_rounds, sweep_lines, scale }) {
  const site = await rig.openSite();
  const [api, runBaseline] = await Promise.all([site.api(), rig.startBaselines(site), site.worker()]);
  const shop = await openShop({ db: site.db, url: api.url }, 'zipcart');
  const lines = manyLines(sweep_lines);
  const perLine = (count: number) =>
    timed(() => runBaseline('activityPerLine', lines.slice(0, count), ACTIVITIES_AT_ONCE));

  const warm_up = sweep_lines / 5;
  await sweepOf(shop, warm_up);
  await perLine(warm_up);
  const [sweeps, per_line_ms] = await alternate(long_rounds, [
    () => sweepOf(shop, sweep_lines * scale),
    // One workflow could not hold the history of more lines.
    () => timed(() => timeEach(scale, 1, () => perLine(sweep_lines))),
  ]);
  assert.deepEqual(await site.db('baseline_rows').count().first(), {
    count: warm_up + long_rounds * sweep_lines * scale,
  });

  const plan_ms = sweeps.map((each) => each.plan_ms);
  const whole_ms = sweeps.map((each) => each.plan_ms + each.apply_ms);
  return [
    ratio('sweep_speedup', per_line_ms, whole_ms, { at_least: 8 }),
    figure('sweep_time', 'ms', whole_ms),
    figure('sweep_time_to_plan', 'ms', plan_ms),
    figure('activity_per_line_time', 'ms', per_line_ms),
    figure('sweep_history', 'events', await rig.eventsOf(sweeps[0].case_id)),
  ];
}
