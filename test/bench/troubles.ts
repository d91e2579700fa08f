// What one tenant can suffer or do. Each is given its own tenant, and returns once the trouble is under way.
import { setTimeout } from 'node:timers/promises';
import { unique } from '../support/database.ts';
import { csvOf, manyLines, openStore } from '../workflows/sweeps/exports.ts';
import { copyRow, DEAR, sellMany } from './seed.ts';

const times = (count: number, work: (index: number) => Promise<unknown>) =>
  Promise.allSettled(Array.from({ length: count }, (_, index) => work(index)));

const SAID = ['where is my order?', 'do you have a blender in stock?', 'what is your returns policy?', 'hello'];
const chats = (shop, count: number, query = '') =>
  times(count, (index) =>
    shop.send('integration', 'POST', `/v1/conversations${query}`, {
      conversation_id: unique('chat'),
      text: SAID[index % 4],
    }),
  );

async function returns(shop, count: number, fields = {}) {
  const orders = await sellMany(shop, count, fields);
  await times(count, (index) => shop.send('associate', 'POST', '/v1/returns', shop.returnBody(orders[index])));
}

/** Until every case has met the provider, or is queued for it. The burst itself is `many_chats`'s to measure. */
async function settle({ db, id }) {
  const count = () => db('case_steps').whereLike('case_id', `${id}-%`).count().first();
  for (let [before, now] = [null, await count()]; before?.count !== now.count; [before, now] = [now, await count()])
    await setTimeout(4000);
}

/** As the console does: it reads its counts and the queue's first page whenever the stream names approvals. */
async function openConsole(url: string, shop, signal: AbortSignal) {
  const headers = { authorization: `Bearer ${shop.keys.supervisor}`, accept: 'text/event-stream' };
  for await (const chunk of (await fetch(`${url}/v1/changes`, { headers, signal })).body) {
    if (!/\b(all|approvals)\b/.test(Buffer.from(chunk).toString())) continue;
    const paths = ['/v1/counts', '/v1/approvals?status=pending&order=urgency&role=supervisor&limit=25'];
    await Promise.all(paths.map((path) => shop.send('supervisor', 'GET', path)));
  }
}

/** `env` makes a provider hang. A trouble that passes by itself returns `lasts`, and is measured only until then. */
export const TROUBLES = {
  model_hangs: {
    like: 'harborline',
    env: ({ silent_url }) => ({ ANTHROPIC_API_KEY: 'sk-ant-loopback', ANTHROPIC_API_URL: silent_url }),
    begin: ({ shop, scale }) => chats(shop, 150 * scale).then(() => settle(shop)),
  },
  stripe_hangs: {
    env: ({ silent_url }) => ({ STRIPE_SECRET_KEY: 'sk_live_loopback', STRIPE_API_URL: silent_url }),
    begin: ({ shop, scale }) =>
      returns(shop, 150 * scale, { payments: [{ method: 'card', amount_minor: 10_000, provider_ref: 'pi_1' }] }).then(
        () => settle(shop),
      ),
  },
  smtp_hangs: {
    env: ({ silent_url }) => ({ SMTP_URL: silent_url.replace('http', 'smtp'), SMTP_FROM: 'care@shop.example' }),
    begin: ({ shop, scale }) => returns(shop, 150 * scale).then(() => settle(shop)),
  },
  many_chats: {
    like: 'harborline',
    async begin({ shop, scale }) {
      const lasts = chats(shop, 200 * scale, '?wait=60');
      await setTimeout(500);
      return { lasts };
    },
  },
  locked_order: {
    async begin({ shop, scale, signal }) {
      const order = await shop.sell();
      const trx = await shop.db.transaction();
      signal.addEventListener('abort', () => void trx.rollback());
      await trx('orders').where({ id: order.id }).forUpdate();
      const body = shop.returnBody(order);
      void times(30 * scale, async () => {
        while (!signal.aborted)
          await Promise.all([shop.send('associate', 'POST', '/v1/returns?wait=5', body), setTimeout(1000)]);
      });
      await setTimeout(2000);
    },
  },
  open_consoles: {
    async begin({ shop, url, scale, signal }) {
      const waiting = await shop.bringBack(await shop.sell(DEAR));
      await copyRow(shop.db, 'approvals', waiting.approvals[0].id, 1000 * scale, {
        id: "id || '-' || n",
        remedy_id: 'null',
      });
      const orders = await sellMany(shop, 100, DEAR);
      void times(50 * scale, () => openConsole(url, shop, signal));
      // Meanwhile the queue changes every five seconds.
      void times(1, async () => {
        while (!signal.aborted) await Promise.all([shop.bringBack(orders.pop()), setTimeout(5000)]);
      });
      await setTimeout(2000);
    },
  },
  large_sweeps: {
    like: 'zipcart',
    async begin({ shop, scale }) {
      const file = csvOf(manyLines(20_000));
      const stores = await Promise.all(Array.from({ length: 3 * scale }, () => openStore(shop)));
      const lasts = times(stores.length, (index) => stores[index].trySweep(file));
      await setTimeout(2000);
      return { lasts };
    },
  },
};
