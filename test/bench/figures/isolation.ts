import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { prefixed } from '../../support/gateway-books.ts';
import { openShop, settledMinor } from '../../support/shop.ts';
import { openDarkStore } from '../../workflows/substitutions/shelves.ts';
import { sellThroughStripe, startProviders } from '../providers.ts';
import { figure, median, ratio, timed } from '../rounds.ts';
import { sellMany } from '../seed.ts';
import { sweepOf } from '../sweeping.ts';
import { TROUBLES } from '../troubles.ts';

const PAUSE_MS = 200;
const WARM_UP = 8;

export async function isolation(rig, { probes, scale, only }) {
  const providers = await startProviders(rig.atEnd);
  const figures = [];
  for (const [name, trouble] of Object.entries(TROUBLES)) {
    if (!only || name.includes(only))
      figures.push(...(await measure(rig, providers, name, trouble, { probes, scale })));
  }
  return figures;
}

/** Everything in one process, as `npm start` has it. The quiet tenants are timed before the trouble and during it. */
async function measure(rig, providers, name, { like = 'sallie', env, begin }, { probes, scale }) {
  const { db, url, stop } = await rig.startWhole({
    ...providers.stripe.env('TILL_'),
    ...prefixed('NOISY_', env?.(providers) ?? {}),
  });
  const till = await openShop({ db, url }, 'sallie', { id: 'till' });
  const store = await openDarkStore({ shop: (kind) => openShop({ db, url }, kind) });
  const [milk] = await store.shelve([9000, 9500, 10_500].map((price_minor) => ({ price_minor, on_hand: 100_000 })));
  const count = WARM_UP + 2 * probes;
  const sales = await sellThroughStripe(till, providers.stripe, count);
  const picked = await sellMany(store, count, {
    lines: [{ sku: milk }, { sku: 'TEA' }],
    channel: 'online',
    status: 'placed',
  });

  const work = {
    refund: async () => assert.equal(settledMinor(await till.bringBack(sales.pop())), 10_000),
    pick_fail: async () => assert.ok((await store.pickFail(picked.pop())).question),
    ...(name === 'large_sweeps' && { small_sweep: () => sweepOf(store, 200) }),
  };
  async function probe(most: number, lasts?: Promise<unknown>) {
    const state = { over: false };
    void lasts?.then(() => (state.over = true));
    const taken = Object.fromEntries(Object.keys(work).map((kind) => [kind, []]));
    while (taken.refund.length < most && !state.over) {
      for (const [kind, run] of Object.entries(work)) taken[kind].push(await timed(run));
      await setTimeout(PAUSE_MS);
    }
    return (kind: string) => [median(taken[kind])];
  }

  await probe(WARM_UP);
  const idle = await probe(probes);
  const ending = new AbortController();
  const shop = await openShop({ db, url }, like, { id: 'noisy' });
  const troubled = await probe(probes, (await begin({ shop, url, scale, signal: ending.signal }))?.lasts);
  ending.abort();
  await stop();
  return Object.keys(work).flatMap((kind) => [
    ratio(`${kind}_while_${name}`, troubled(kind), idle(kind), { at_most: 2 }),
    figure(`${kind}_while_${name}_latency`, 'ms', troubled(kind)),
  ]);
}
