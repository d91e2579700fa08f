// The paths that a live retailer runs most, each against something else in the same run.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { ON_TIME } from '../../support/dark-store.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { openShop, settledMinor } from '../../support/shop.ts';
import { seedOrders } from '../../workflows/issues/seed.ts';
import { openStore } from '../../workflows/issues/store.ts';
import { sellThroughStripe, startProviders } from '../providers.ts';
import { alternate, figure, ratio, timed, timeEach } from '../rounds.ts';
import { sellMany } from '../seed.ts';
import { cpuMs } from '../usage.ts';

const CONCURRENCY = 16;

const allCpuMs = () => Object.values(cpuMs()).reduce((total, ms) => total + ms);

/** Whatever is left to do after the last answer belongs to this side. */
const cpuOfEach = (count: number, work) => async () => {
  const before = allCpuMs();
  await timeEach(count, CONCURRENCY, work);
  await setTimeout(300);
  return (allCpuMs() - before) / count;
};

export async function punctualOrders(rig, { rounds, refunds, scale }) {
  const site = await rig.openSite();
  const [{ url }] = await Promise.all([site.api(), site.worker()]);
  const [store, till] = await Promise.all(['zipcart', 'sallie'].map((like) => openShop({ db: site.db, url }, like)));
  const [count, total] = [refunds * scale, refunds * scale * rounds + refunds];
  const orders = await sellMany(store, total, { channel: 'online', status: 'placed' });
  const sales = await sellMany(till, total);

  async function deliverOnTime() {
    const [order_id, placed] = [orders.pop().id, Date.now()];
    const at = (seconds: number) => new Date(placed + seconds * 1000).toISOString();
    const event = { order_id, placed_at: at(0), promised_window: { from: at(0), to: at(900) } };
    let aCase;
    for (const [step, seconds] of Object.entries(ON_TIME)) {
      Object.assign(event, { [step]: at(seconds), event_id: unique('event') });
      aCase = await store.call('integration', 'POST', '/v1/order-events?wait=45', event);
    }
    assert.deepEqual([aCase.status, aCase.outcome], ['closed', 'on_time']);
  }
  const sides = [deliverOnTime, async () => assert.equal((await till.bringBack(sales.pop())).outcome, 'refunded')];

  await alternate(
    1,
    sides.map((work) => cpuOfEach(refunds, work)),
  );
  const [order_ms, refund_ms] = await alternate(
    rounds,
    sides.map((work) => cpuOfEach(count, work)),
  );
  return [
    ratio('punctual_order_cost', order_ms, refund_ms, { at_most: 0.5 }),
    figure('punctual_order_cpu', 'ms', order_ms),
  ];
}

export async function realRefunds(rig, { rounds, refunds, scale }) {
  const { stripe, mail, mail_env } = await startProviders(rig.atEnd);
  const site = await rig.openSite({ ...stripe.env(), ...mail_env });
  const [{ url }, runBaseline] = await Promise.all([site.api(), rig.startBaselines(site), site.worker()]);
  const shop = await openShop({ db: site.db, url }, 'sallie', {
    demo: false,
    policy: { messages: { quiet_hours: null } },
  });
  const [count, total] = [refunds * scale, refunds * scale * rounds + refunds];
  const orders = await sellThroughStripe(shop, stripe, total);

  let last;
  async function refund() {
    last = await shop.bringBack(orders.pop());
    assert.deepEqual([last.status, settledMinor(last)], ['closed', 10_000]);
  }
  const sides = (size: number) =>
    [refund, () => runBaseline('bare')].map(
      (work) => async () => (size * 1000) / (await timed(() => timeEach(size, CONCURRENCY, work))),
    );
  await alternate(1, sides(refunds));
  const [ours, bare] = await alternate(rounds, sides(count));
  assert.deepEqual([stripe.refunds.length, mail.count], [total, total]);
  return [
    ratio('real_refund_throughput_ratio', ours, bare, { at_least: 1 }),
    figure('real_refund_throughput', '/s', ours),
    figure('real_refund_history', 'events', await rig.eventsOf(last.id)),
  ];
}

const COMPLAINTS = ['milk missing', 'ande toote hue the', 'doodh kharab hai', 'the eggs were not in the bag'];

export async function issueBatch(rig, { issues, scale }) {
  const site = await rig.openSite();
  const [{ url }, runBaseline] = await Promise.all([site.api(), rig.startBaselines(site), site.worker()]);
  const shop = await openShop({ db: site.db, url }, 'zipcart');

  async function payAll(count: number) {
    const store = await openStore(shop);
    await seedOrders(site, shop, store, count, (n) => ({ picker_id: `P${n % 37}`, text: COMPLAINTS[n % 4] }));
    return timed(async () => {
      const request = { batch_id: unique('batch'), location_id: store.location_id };
      const { id } = await shop.call('integration', 'POST', '/v1/issue-batches', request);
      const reaches = (status) =>
        eventually(() => site.db('cases').where({ id, status }).first('id'), Boolean, 1_200_000);
      await reaches('waiting');
      const [bulk] = (await shop.get(`/v1/approvals?case_id=${id}`)).items;
      assert.equal(bulk.entry_count, count);
      await shop.call('supervisor', 'POST', `/v1/approvals/${bulk.id}/decision`, { decision: 'approve' });
      await reaches('closed');
    });
  }
  const bare = (count: number) => timed(() => timeEach(count, CONCURRENCY, () => runBaseline('bare')));

  const [warm_up, count, bares] = [50, issues * scale, 100];
  await payAll(warm_up);
  await bare(warm_up);
  const [batch_ms, bare_ms] = [await payAll(count), await bare(bares)];
  assert.deepEqual(await verifyLedger(site.db, shop.id), { payments: warm_up + count, findings: [] });
  return [
    ratio('issue_throughput_ratio', [count / batch_ms], [bares / bare_ms], { at_least: 7.5 }),
    figure('issue_batch_time', 'ms', [batch_ms]),
  ];
}
