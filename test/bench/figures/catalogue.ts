import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { unique } from '../../support/database.ts';
import { openShop } from '../../support/shop.ts';
import { openDarkStore } from '../../workflows/substitutions/shelves.ts';
import { alternate, figure, median, ratio, timed, timeEach } from '../rounds.ts';
import { sellMany } from '../seed.ts';

const KINDS = 'milk yoghurt bread rice lentils soap shampoo biscuits tea coffee juice pasta cheese butter'.split(' ');
const MESSAGE =
  'Hello, last week my sister told me about a blender she bought from you, and since our old one finally gave up ' +
  'during the holidays I wondered whether you have something similar in stock, preferably quiet, easy to clean and ' +
  'strong enough for frozen fruit, coffee beans, lentils and the occasional soup. Do you have it in stock?';

/** `count` made-up products of one category, all in stock. */
async function stockUp(shop, count: number) {
  const words = fc.sample(fc.lorem({ maxCount: 3 }), { numRuns: count, seed: count });
  const products = words.map((brand, n) => ({
    tenant_id: shop.id,
    sku: `P${n}`,
    name: `${brand} ${KINDS[n % KINDS.length]}`,
    category: 'Groceries',
    pack_size: `${250 * (1 + (n % 4))} ml`,
    price_minor: 9000 + ((n * 7) % 2000),
    allergens: [],
    diet: [],
    options: {},
  }));
  await shop.db.batchInsert('products', products, 2000);
  await shop.db.raw(
    'insert into stock (tenant_id, sku, location_id, on_hand) select tenant_id, sku, ?, 1000 from products where tenant_id = ?',
    [shop.location_id, shop.id],
  );
  await shop.db.raw('vacuum analyze products, stock');
}

/** The slowest answer to a request that needs nothing but the event loop, while `work` is done. */
async function longestBlock(url: string, work: () => Promise<unknown>) {
  const state = { done: false, longest: 0 };
  const working = work().finally(() => (state.done = true));
  while (!state.done) {
    state.longest = Math.max(state.longest, await timed(async () => (await fetch(`${url}/healthz`)).text()));
    await setTimeout(2);
  }
  await working;
  return state.longest;
}

export async function catalogue(rig, { rounds, products }) {
  const { db, url } = await rig.startWhole();
  async function openWith(count: number) {
    const store = await openDarkStore({ shop: (like) => openShop({ db, url }, like) });
    await stockUp(store, count);
    const orders = await sellMany(store, 5 * (rounds + 1), {
      lines: [{ sku: 'P0' }, { sku: 'TEA' }],
      channel: 'online',
      status: 'placed',
    });
    const chat = () =>
      store.call('integration', 'POST', '/v1/conversations?wait=45', {
        conversation_id: unique('chat'),
        text: MESSAGE,
      });
    return async () => {
      const [blocks, pick_fails] = [[], []];
      for (const order of orders.splice(0, 5)) {
        const pickFail = async () => assert.ok((await store.pickFail(order)).question);
        blocks.push(await longestBlock(url, async () => pick_fails.push(await timed(pickFail))));
      }
      return { block: median(blocks), pick_fail: median(pick_fails), chat: median(await timeEach(5, 1, chat)) };
    };
  }
  const sides = [await openWith(products * 10), await openWith(products)];
  await alternate(1, sides);
  const [large, small] = await alternate(rounds, sides);
  const of = (side, field: string) => side.map((round) => round[field]);
  return [
    figure('pick_fail_block', 'ms', of(small, 'block'), { at_most: 50 }),
    figure('pick_fail_block_large', 'ms', of(large, 'block'), { at_most: 50 }),
    figure('pick_fail_latency_large', 'ms', of(large, 'pick_fail')),
    ratio('long_message_slowdown', of(large, 'chat'), of(small, 'chat'), { at_most: 2 }),
    figure('long_message_latency_large', 'ms', of(large, 'chat')),
  ];
}
