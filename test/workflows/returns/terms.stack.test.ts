import { describe, expect, test } from 'vitest';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { unique } from '../../support/database.ts';
import { uploadPhotos } from '../../support/shoes.ts';
import { daysAgo, pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { allOf, openWebshop, told } from '../../support/webshop.ts';

const stack = await useStack();
const return_terms = `{
  "fee_minor": method == "post" && resolution == "refund" ? 395 : 0,
  "bonus_minor": percent(value_minor, 10),
  "keep_item": value_minor < 1000,
  "review": prior_return_count_90d >= 2
}`;
const [plain, shop] = await Promise.all([
  openWebshop(stack),
  openWebshop(stack, { policy: { rules: { return_terms } } }),
]);

const quoteOf = (at, order, fields) =>
  at.call('integration', 'POST', '/v1/returns/quote', at.returnBody(order, { items: allOf(order), ...fields }));
async function product(at, fields = {}, stock = {}) {
  const sku = unique('SKU');
  await at.put(`/v1/products/${sku}`, { name: sku, price_minor: 4000, ...fields });
  for (const [location, on_hand] of Object.entries(stock)) await at.put(`/v1/stock/${location}/${sku}`, { on_hand });
  return sku;
}

describe.concurrent('the rule return_terms', () => {
  test('charges one fee, which is quoted, stands in the ledger and is told', async () => {
    const order = await shop.order({ lines: [{ unit_price_minor: 6000 }, { unit_price_minor: 4000 }] });
    expect(await quoteOf(shop, order, { method: 'post' })).toMatchObject({ amount_minor: 9605, fee_minor: 395 });
    const done = await shop.receive(await shop.announce(order));
    expect(done.remedies).toMatchObject([{ status: 'settled', amount_minor: 9605, fee_minor: 395 }]);
    expect(told(done)).toContain('return fee of €3.95');
  });

  test.each([
    ['a defect', {}, 'defect'],
    ['our mistake', {}, 'wrong_item'],
    ['a withdrawal', { days: 2 }, 'changed_mind'],
  ])('charges no fee on %s', async (_, sale, reason) => {
    expect(await quoteOf(shop, await shop.order(sale), { method: 'post', reason })).toMatchObject({
      amount_minor: 10_000,
      fee_minor: 0,
    });
  });

  test('adds a bonus to store credit, which shrinks with a short parcel', async () => {
    const order = await shop.order({ lines: [{ qty: 2, unit_price_minor: 5000 }] });
    const waiting = await shop.announce(order, { resolution: 'store_credit' });
    expect(waiting.remedies).toMatchObject([{ amount_minor: 11_000, bonus_minor: 1000 }]);
    const done = await shop.receive(waiting, [{ sku: order.lines[0].sku, qty: 1 }]);
    const { credit_account_id } = done.remedies[0].tenders[0];
    expect((await shop.get(`/v1/credit-accounts/${credit_account_id}`)).balance_minor).toBe(5500);
    expect((await shop.balance(order)).refundable_minor).toBe(5000);
  });

  test('lets cheap goods be kept, with no label and no stock, and has a third return reviewed', async () => {
    const first = await shop.order({ lines: [{ unit_price_minor: 900 }] });
    const kept = await shop.announce(first);
    expect([kept.status, settledMinor(kept), kept.state.label]).toEqual(['closed', 505, null]);
    expect(await shop.stockOf(first.lines[0].sku, 'webshop')).toEqual([0, 0]);
    const another = async () => shop.bringBack(await shop.sell({ customer_id: first.customer_id }));
    expect([(await another()).outcome, pendingApproval(await another()).reasons]).toEqual(['refunded', ['review']]);
  });

  test('is backtested', async () => {
    const own = await openWebshop(stack);
    await own.announce(await own.order());
    const { body } = await own.send('admin', 'POST', '/v1/policy/backtest', { patch: { rules: { return_terms } } });
    expect(JSON.stringify(body)).toContain('9605');
  });
});

describe.concurrent('policy by channel and category', () => {
  test('a category beats a channel, which beats the rest', async () => {
    const returns = {
      by_channel: { store: { window_days: 10, cap_minor: 5000 } },
      by_category: { Boots: { window_days: 60, cap_minor: 30_000 } },
    };
    const own = await openWebshop(stack, { policy: { returns } });
    const boot = await product(own, { category: 'boot' });
    const reasons = async (sale) => (await quoteOf(own, await own.sell({ placed_at: daysAgo(20), ...sale }))).reasons;
    expect(await reasons({})).toEqual(['outside_window', 'over_cap']);
    expect(await reasons({ channel: 'online' })).toEqual([]);
    expect(await reasons({ lines: [{ sku: boot }] })).toEqual([]);
    expect(await reasons({ lines: [{ sku: boot }, { unit_price_minor: 100 }] })).toEqual([
      'outside_window',
      'over_cap',
    ]);
  });
});

describe.concurrent('at the till', () => {
  test('each item has its own resolution, and the money does not wait for the collection', async () => {
    const bigger = await product(plain, { price_minor: 9000 }, { rotterdam: 1 });
    const order = await plain.sell({
      lines: [6000, 4000, 9000].map((unit_price_minor) => ({ sku: unique('S'), unit_price_minor })),
    });
    const [refunded, credited, swapped] = allOf(order);
    const items = [
      refunded,
      { ...credited, resolution: 'store_credit' },
      { ...swapped, resolution: 'exchange', exchange_sku: bigger },
    ];
    expect(await quoteOf(plain, order, { items })).toMatchObject({
      route: 'automatic',
      price_difference_minor: 0,
      tenders: [
        { method: 'card', amount_minor: 6000 },
        { method: 'store_credit', amount_minor: 4000 },
      ],
    });
    const waiting = await plain.bringBack(order, { items });
    expect(waiting.waiting_for).toBe('transfer');
    expect(waiting.remedies.map(({ kind, status, amount_minor }) => [kind, status, amount_minor])).toEqual([
      ['refund', 'settled', 6000],
      ['exchange', 'reserved', 9000],
      ['store_credit', 'settled', 4000],
    ]);
    expect((await plain.event(await plain.event(waiting, 'arrived'), 'collected')).outcome).toBe('exchanged');
    for (const { sku } of items) expect(await plain.stockOf(sku, 'amsterdam')).toEqual([1, 0]);
  });

  test('an over-cap defect takes one approval, which the quote foresees', async () => {
    const order = await plain.sell({ lines: [{ unit_price_minor: 18_000 }] });
    const reasons = ['defect_inspection', 'over_cap'];
    expect((await quoteOf(plain, order, { reason: 'defect' })).reasons).toEqual(reasons);
    const asked = await plain.bringBack(order, {
      reason: 'defect',
      photo_file_ids: await uploadPhotos(plain, 0, 1, 2),
    });
    expect(pendingApproval(asked)).toMatchObject({ reasons, roles: ['supervisor'] });
    const done = await plain.decide(asked);
    expect([settledMinor(done), done.approvals.length]).toEqual([18_000, 1]);
  });

  test('a dismissed defect leaves the other item to be refunded', async () => {
    const order = await plain.sell({ lines: [{ unit_price_minor: 6000 }, { unit_price_minor: 4000 }] });
    const [faulty, unwanted] = allOf(order);
    const items = [{ ...faulty, reason: 'defect' }, unwanted];
    const done = await plain.decide(
      await plain.bringBack(order, { items, photo_file_ids: await uploadPhotos(plain, 0, 1, 2) }),
      'reject',
    );
    expect([settledMinor(done), await plain.tasksOf(done)]).toEqual([4000, ['return_part_to_hand_back']]);
  });

  test("with no sale found, a supervisor gives store credit at today's price, within their limit", async () => {
    const sku = await product(plain);
    const searching = await plain.bringBack(undefined, {
      items: [{ sku, qty: 1 }],
      lookup: { email: 'nobody@example.com' },
    });
    await plain.hire('junior', { role: 'supervisor', limit_minor: 3000 });
    expect((await plain.tryDecide(searching)).status).toBe(422);
    expect((await plain.tryDecide(searching, 'approve', { resolution: 'store_credit' }, 'junior')).status).toBe(403);
    const done = await plain.decide(searching, 'approve', { resolution: 'store_credit' });
    expect([done.outcome, settledMinor(done), await plain.stockOf(sku, 'amsterdam')]).toEqual([
      'store_credit',
      4000,
      [1, 0],
    ]);
  });

  test('an exchange for the wrong size names the new one', async () => {
    const { body } = await plain.send(
      'associate',
      'POST',
      '/v1/returns',
      plain.returnBody(await plain.sell(), { reason: 'wrong_size', resolution: 'exchange' }),
    );
    expect(body.errors).toEqual([{ field: 'items.0.exchange_sku', cause: 'name the new size' }]);
  });

  test('each sending store has its own task, cannot say that goods arrived, and loses only its own stock', async () => {
    const [here, there] = [
      await product(plain, {}, { rotterdam: 1 }),
      await product(plain, {}, { utrecht: 1, warehouse: 1 }),
    ];
    const order = await plain.sell({ lines: [{ unit_price_minor: 4000 }, { unit_price_minor: 4000 }] });
    const items = allOf(order).map((item, index) => ({ ...item, exchange_sku: [here, there][index] }));
    const waiting = await plain.bringBack(order, { items, resolution: 'exchange' });
    await plain.hire('sender', { role: 'associate', location_ids: ['utrecht'] });
    const { items: tasks } = await plain.call('sender', 'GET', `/v1/tasks?case_id=${waiting.id}`);
    expect(tasks).toMatchObject([{ text: expect.stringContaining(`Send 1 × ${there} to Amsterdam`) }]);
    expect((await plain.tryEvent(waiting, 'arrived', {}, 'sender')).status).toBe(403);
    expect((await plain.tryEvent(waiting, 'not_found')).status).toBe(422);
    await plain.event(waiting, 'not_found', {}, 'sender');
    expect([await plain.stockOf(here, 'rotterdam'), await plain.stockOf(there, 'utrecht')]).toEqual([
      [1, 0],
      [0, 0],
    ]);
  });
});

test('the books of all these returns verify', async () => {
  for (const { id } of [plain, shop]) expect((await verifyLedger(stack.db, id)).findings).toEqual([]);
});
