import assert from 'node:assert/strict';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { openShop, settledMinor } from '../../support/shop.ts';
import { alternate, figure, median, ratio, timeEach } from '../rounds.ts';
import { DEAR, sellMany } from '../seed.ts';
import { cpuMs } from '../usage.ts';

const CONCURRENCY = 16;
const WARM_UP_ROUNDS = 1;

export async function refunds(rig, { rounds, refunds: usual, scale }) {
  const count = usual * scale;
  const site = await rig.openSite();
  const { db } = site;
  const [api, runBaseline] = await Promise.all([site.api(), rig.startBaselines(site), site.worker()]);
  const shop = await openShop({ db, url: api.url }, 'sallie');
  const singly = Math.ceil(usual / 5);
  const total = (rounds + WARM_UP_ROUNDS) * count + rounds * singly;
  const orders = await sellMany(shop, total);

  const case_ids = [];
  async function refund() {
    const aCase = await shop.bringBack(orders.pop());
    assert.deepEqual([aCase.status, aCase.outcome, settledMinor(aCase)], ['closed', 'refunded', 10_000]);
    case_ids.push(aCase.id);
  }
  const sides = [refund, () => runBaseline('bare')];

  // A till has its answer just before the workflow ends. That work must not be left to bare's round.
  const lastWorkflowsEnd = () =>
    Promise.all(
      case_ids
        .splice(0)
        .slice(-CONCURRENCY)
        .map((id) => rig.temporal.workflow.getHandle(id).result()),
    );

  const underLoad = (work) => async () => {
    const [before, started] = [cpuMs(), performance.now()];
    const times = await timeEach(count, CONCURRENCY, work);
    await lastWorkflowsEnd();
    const rate = (count / (performance.now() - started)) * 1000;
    const cpu = Object.entries(cpuMs()).map(([program, used]) => [program, (used - before[program]) / count]);
    return { rate, ms: median(times), ...Object.fromEntries(cpu) };
  };
  const alone = (work) => async () => median(await timeEach(singly, 1, work).finally(lastWorkflowsEnd));

  await alternate(WARM_UP_ROUNDS, sides.map(underLoad));
  const loaded = await alternate(rounds, sides.map(underLoad));
  const underLoadOf = (field: string) => loaded.map((side) => side.map((round) => round[field]));
  const [refund_rate, bare_rate] = underLoadOf('rate');
  const [refund_ms, bare_ms] = await alternate(rounds, sides.map(alone));

  assert.deepEqual(await db('sandbox_refunds').count().first(), { count: total });
  assert.deepEqual(await db('baseline_rows').count().first(), { count: total * 5 });
  assert.deepEqual((await verifyLedger(db, shop.id)).findings, []);

  const approved = await shop.decide(await shop.bringBack(await shop.sell(DEAR)));
  return [
    ratio('refund_throughput_ratio', refund_rate, bare_rate, { at_least: 1.6 }),
    ratio('refund_latency_ratio', refund_ms, bare_ms, { at_most: 0.6 }),
    ratio('refund_latency_ratio_under_load', ...underLoadOf('ms'), { at_most: 1 }),
    figure('refund_throughput', '/s', refund_rate),
    figure('bare_throughput', '/s', bare_rate),
    figure('refund_latency', 'ms', refund_ms),
    figure('bare_latency', 'ms', bare_ms),
    ...['refund', 'bare'].flatMap((side, index) =>
      ['node', 'postgres', 'temporal'].map((program) =>
        figure(`${side}_cpu_${program}`, 'ms', underLoadOf(program)[index]),
      ),
    ),
    figure(
      'refund_history',
      'events',
      await rig.eventsOf((await db('cases').orderBy('position', 'desc').offset(1).first()).id),
    ),
    figure('approved_refund_history', 'events', await rig.eventsOf(approved.id)),
    figure('bare_history', 'events', await rig.eventsOf((await db('baseline_rows').first()).workflow_id)),
  ];
}
