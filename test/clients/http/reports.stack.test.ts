import { expect, test } from 'vitest';
import { queryReport } from '../../../activities/services/reports/queries.ts';
import { daysAgo } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { openDesk } from '../../workflows/conversations/desk.ts';
import { dated, line, openStore } from '../../workflows/sweeps/exports.ts';

const stack = await useStack({ batches: true });
const rowsOf = async (shop, query = '') =>
  Object.fromEntries((await shop.get(`/v1/reports?${query}`)).reports.map(({ name, rows }) => [name, rows]));

test('money, the automatic share and decisions count what was paid, and nothing that was not', async () => {
  const shop = await stack.shop();
  const dear = { lines: [{ unit_price_minor: 20_000 }] };
  await shop.bringBack(await shop.sell(), { reason: '=HYPERLINK("x")' });
  await shop.bringBack(await shop.sell(), { reason: 'wrong_size', resolution: 'store_credit', location_id: 'utrecht' });
  await shop.decide(await shop.bringBack(await shop.sell(dear)), 'approve', { amount_minor: 17_500 });
  await shop.decide(await shop.bringBack(await shop.sell(dear)), 'reject');
  await shop.bringBack(await shop.sell(dear));

  const { money, automatic, decisions, models } = await rowsOf(shop);
  expect(money).toHaveLength(3);
  expect(money[0]).toEqual({
    case_kind: 'return',
    reason: 'changed_mind',
    kind: 'refund',
    payments: 1,
    amount: 17_500,
  });
  const total = (key) => automatic.reduce((sum, row) => sum + row[key], 0);
  expect([total('by_policy'), total('by_person')]).toEqual([2, 1]);
  expect(decisions).toEqual([
    { case_kind: 'return', decided: 2, expired: 0, median: expect.any(Number), slow: expect.any(Number) },
  ]);
  expect(models).toEqual([{ case_kind: 'return', cases: 5, calls: 0, cost: 0, per_case: 0 }]);

  expect((await rowsOf(shop, 'location_id=utrecht')).money).toMatchObject([{ kind: 'store_credit', amount: 10_000 }]);
  expect((await rowsOf(shop, `to=${daysAgo(2).slice(0, 10)}`)).money).toEqual([]);
  expect((await shop.send('admin', 'GET', '/v1/reports?from=2026-02-02&to=2026-02-01')).status).toBe(422);

  const csv = (await shop.get('/v1/reports/money/csv')).toString();
  expect(csv).toContain('Amount (EUR)\nreturn,changed_mind,refund,1,175.00\n');
  expect(csv).toContain(`,"'=hyperlink(""x"")",`);
});

test('the money report adds up to what was paid, however many reasons there are', async () => {
  const shop = await stack.shop();
  const { id } = await shop.bringBack(await shop.sell());
  const { rows } = await stack.db.transaction(async (trx) => {
    // These hide the real tables for one transaction, which is far quicker than 250 returns.
    await trx.raw('create temp table remedies on commit drop as select * from remedies');
    await trx.raw('create temp table cases on commit drop as select * from cases limit 0');
    const paid = await trx('public.cases').where({ id }).first('id', 'tenant_id', 'kind');
    await trx('cases').insert(
      Array.from({ length: 250 }, (_, index) => ({ ...paid, request: { reason: `r${index}` } })),
    );
    const period = { from: new Date(0), to: new Date(), zone: 'UTC', location_ids: null };
    return queryReport(trx, 'money', { ...period, tenant_id: shop.id });
  });
  expect(rows.reduce((total, { amount }) => total + amount, 0)).toBe(250 * 10_000);
  expect(rows[0]).toMatchObject({ reason: 'other', payments: 50 });
});

test("a conversation's refund is counted by its own reason, whatever was said last", async () => {
  const desk = await openDesk(stack);
  const paid = await desk.say(await desk.chat(await desk.order(), 'The kettle is broken, I want a refund'), 'yes');
  await desk.say(paid, 'Thanks, that is all');
  expect((await rowsOf(desk)).money).toMatchObject([{ reason: 'defect', amount: 8950 }]);
});

test('a dark store’s delays, substitutions and waste are counted', async () => {
  const shop = await stack.shop('zipcart');
  const store = await openStore(shop);
  await shop.decide(await store.sweep([line(), line({ expiry_date: dated(-1), qty_on_hand: 3 })]));

  const milk = { name: 'Toned Milk 1 L', price_minor: 10_000, category: 'dairy', pack_size: '1 L' };
  await shop.put('/v1/products/SKU-1', milk);
  await shop.put('/v1/products/OTHER', { ...milk, name: 'Fresh Toned Milk 1 L' });
  await shop.put('/v1/stock/blr-01/OTHER', { on_hand: 9 });
  for (const text of ['1', '1', 'skip']) {
    const { id: order_id } = await shop.sell({ status: 'placed', channel: 'online' });
    await shop.event(
      await shop.call('integration', 'POST', '/v1/pick-fails?wait=45', { order_id, sku: 'SKU-1', qty: 1 }),
      'reply',
      { text },
    );
  }

  const ago = (minutes) => daysAgo(minutes / 1440);
  const { id: order_id } = await shop.sell({ status: 'placed', channel: 'online', placed_at: ago(40) });
  const event = { event_id: 'late', order_id, placed_at: ago(40), promised_window: { from: ago(35), to: ago(30.2) } };
  await shop.call('integration', 'POST', '/v1/order-events?wait=45', event);

  const { waste, substitutions, delays } = await rowsOf(shop);
  expect(waste).toMatchObject([{ batches: 2, markdowns: 100_000, write_offs: 30_000 }]);
  expect(substitutions).toMatchObject([
    { answer: 'accepted', offers: 2 },
    { answer: 'skipped', offers: 1 },
  ]);
  expect(delays).toMatchObject([{ stage: 'pick_queue', orders: 1 }]);
  expect(delays[0].late / 60).toBeGreaterThanOrEqual(30);
});
