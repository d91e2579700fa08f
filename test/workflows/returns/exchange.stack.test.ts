import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { withCase } from '../../../activities/core/cases/scope.ts';
import { endHolds, holdsOfCase } from '../../../activities/core/shop/stock-holds.ts';
import { createActivities } from '../../../activities/index.ts';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { unique } from '../../support/database.ts';
import { exchangeOf, lastText, pdfText, staffNotes, stockOf, stockProduct } from '../../support/shoes.ts';
import { daysAgo, pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';

const stock_is_down = new Set();
const stack = await useStack({
  adjust: (dependencies) => ({
    ...dependencies,
    stock: (tenant) =>
      stock_is_down.has(tenant.id)
        ? { available: () => Promise.reject(new Error('Down')) }
        : dependencies.stock(tenant),
  }),
});
const shop = await stack.shop();
const hasty = await stack.shop('sallie', { policy: { returns: { hold_ttl: '1s' } } });

async function exchange(at, on_hand, { product, sale, fields } = {}) {
  const order = await at.sell(sale);
  const sku = await stockProduct(at, on_hand, product);
  return { order, sku, aCase: await at.bringBack(order, exchangeOf(order, sku, fields)) };
}
const offered = (at, aCase) => at.until(aCase, ({ waiting_for }) => waiting_for === 'customer');

describe.concurrent('sourcing', () => {
  test('the collection store comes first, and its pair is held for 48 hours', async () => {
    const { sku, aCase } = await exchange(shop, { amsterdam: 1, rotterdam: 9 });
    expect(aCase).toMatchObject({
      waiting_for: 'collection',
      state: { stock_source_store_id: 'amsterdam', transfer_manifest_ref: null },
    });
    expect(aCase.state.hold_reservation_id).toBeTruthy();
    expect((Date.parse(aCase.state.exchange.hold_expires_at) - Date.parse(aCase.opened_at)) / 3_600_000).toBeCloseTo(
      48,
      1,
    );
    expect(await stockOf(shop, sku)).toEqual({ amsterdam: [1, 1], rotterdam: [9, 0] });

    const done = await shop.event(aCase, 'collected');
    expect(done).toMatchObject({ status: 'closed', outcome: 'exchanged' });
    expect(settledMinor(done)).toBe(0);
    const story = done.timeline.map(({ summary }) => summary);
    expect(story.slice(story.indexOf('Collected'), story.indexOf('Collected') + 3)).toEqual([
      'Collected',
      '€100.00 of returned goods goes towards the new ones',
      'Exchange settled',
    ]);
    expect(await stockOf(shop, sku)).toEqual({ amsterdam: [0, 0], rotterdam: [9, 0] });
  });

  test('else the fastest transfer sends it, and the hold starts only on arrival', async () => {
    const { sku, aCase } = await exchange(
      shop,
      { warehouse: 50, rotterdam: 1 },
      { fields: { collect_location_id: 'utrecht' } },
    );
    expect(aCase).toMatchObject({
      waiting_for: 'transfer',
      state: { stock_source_store_id: 'rotterdam', exchange: { hold_expires_at: null } },
    });
    expect(await pdfText(shop, aCase.state.transfer_manifest_ref)).toMatch(
      new RegExp(`Rotterdam.*Utrecht.*${sku}`, 's'),
    );
    expect(staffNotes(aCase)).toMatch(/associate at rotterdam.*Send 1 × Runner 43 to Utrecht/);
    expect(lastText(aCase)).toMatch(/on its way to Utrecht, and we expect it on \w+day/);
    expect((await shop.tryEvent(aCase, 'collected')).status).toBe(409);

    expect(await shop.event(aCase, 'arrived')).toMatchObject({ waiting_for: 'collection' });
    expect(await stockOf(shop, sku)).toEqual({ rotterdam: [0, 0], utrecht: [1, 1], warehouse: [50, 0] });
  });

  test('a sender who cannot find the pair passes it to the next source, and the last to the customer', async () => {
    const { sku, aCase } = await exchange(shop, { warehouse: 1, rotterdam: 2 });
    await shop.hire('sender', { role: 'associate', location_ids: ['rotterdam'] });
    const second = await shop.event(aCase, 'not_found', {}, 'sender');
    expect(second).toMatchObject({ waiting_for: 'transfer', state: { stock_source_store_id: 'warehouse' } });
    expect(second.state.transfer_manifest_ref).not.toBe(aCase.state.transfer_manifest_ref);

    expect(await shop.event(aCase, 'not_found')).toMatchObject({ waiting_for: 'customer' });
    expect(await stockOf(shop, sku)).toEqual({ rotterdam: [1, 0], warehouse: [0, 0] });
  });

  test('a late transfer escalates, and the customer hears of it', async () => {
    const slow = await stack.shop('sallie', { policy: { returns: { transfer_grace: '300ms' } } });
    await slow.put('/v1/locations/rotterdam', { transfer_days: 0 });
    const { aCase } = await exchange(slow, { rotterdam: 1 });
    const late = await slow.until(
      aCase,
      (now) => now.attention.includes('overdue') && now.messages.at(-1).status === 'sent',
    );
    expect(staffNotes(late)).toMatch(/supervisor at rotterdam.*should have reached/);
    expect(lastText(late)).toMatch(/has not reached/);
    expect(await slow.event(aCase, 'arrived')).toMatchObject({ waiting_for: 'collection', attention: [] });
  });

  test('of many who want the last pair, exactly one gets it', async () => {
    const sku = await stockProduct(shop, { amsterdam: 1 });
    const orders = await Promise.all(Array.from({ length: 8 }, () => shop.sell()));
    const cases = await Promise.all(orders.map((order) => shop.bringBack(order, exchangeOf(order, sku))));
    expect(cases.filter(({ waiting_for }) => waiting_for === 'collection')).toHaveLength(1);
    expect(cases.filter(({ waiting_for }) => waiting_for === 'customer')).toHaveLength(7);
    expect(await stockOf(shop, sku)).toEqual({ amsterdam: [1, 1] });
  });

  test('several pairs are held all together or not at all', async () => {
    const order = await shop.sell({ lines: [{}, {}] });
    const [stocked, sold_out] = [await stockProduct(shop, { amsterdam: 1 }), await stockProduct(shop, {})];
    const items = [stocked, sold_out].map((exchange_sku, index) => ({
      sku: order.lines[index].sku,
      qty: 1,
      exchange_sku,
    }));
    expect(await shop.bringBack(order, { resolution: 'exchange', items })).toMatchObject({ waiting_for: 'customer' });
    expect(await stockOf(shop, stocked)).toEqual({ amsterdam: [1, 0] });
  });

  test('a resync leaves holds alone', async () => {
    const { sku } = await exchange(shop, { amsterdam: 2 });
    const { locations } = await shop.put(`/v1/stock/amsterdam/${sku}`, { on_hand: 5 });
    expect(locations).toEqual([{ location_id: 'amsterdam', on_hand: 5, held: 1, available: 4, quarantined: 0 }]);
  });

  test('a cancelled case never holds again, however its steps are retried', async () => {
    const { sku, order, aCase } = await exchange(shop, { amsterdam: 2 });
    expect(await shop.event(aCase, 'cancel')).toMatchObject({ status: 'closed', outcome: 'cancelled' });

    const levels = [{ sku, location_id: 'amsterdam', available: 2 }];
    for (const round of [1, 2]) {
      await expect(createActivities(stack.dependencies).holdGoods(aCase.id, round, levels)).rejects.toThrow(
        'has ended',
      );
    }
    await withCase(stack.db, aCase.id, async (scope) =>
      endHolds(scope, await holdsOfCase(scope.trx, aCase.id), 'released'),
    );
    expect(await stockOf(shop, sku)).toEqual({ amsterdam: [2, 0] });
    expect(await shop.balance(order)).toMatchObject({ reserved_minor: 0, refundable_minor: 10_000 });
  });

  test('with the stock system down, a supervisor names the source or says that there is none', async () => {
    const blind = await stack.shop();
    stock_is_down.add(blind.id);
    const [{ sku, aCase }, other] = await Promise.all([exchange(blind, { amsterdam: 5 }), exchange(blind, {})]);
    expect(pendingApproval(aCase)).toMatchObject({ reason: 'stock_unavailable', subject: 'stock_source' });
    expect(await stockOf(blind, sku)).toEqual({ amsterdam: [5, 0] });
    expect((await blind.tryDecide(aCase)).body.errors[0].field).toBe('source_location_id');

    const named = await blind.decide(aCase, 'approve', { source_location_id: 'den-haag' });
    expect(named).toMatchObject({ waiting_for: 'transfer', state: { stock_source_store_id: 'den-haag' } });
    expect(await blind.decide(other.aCase, 'reject')).toMatchObject({
      waiting_for: 'customer',
      remedies: [{ status: 'reserved' }],
    });
  });

  test('a pair that is not in the catalogue has no price, and is refused', async () => {
    const order = await shop.sell();
    const { status, body } = await shop.send(
      'associate',
      'POST',
      '/v1/returns',
      shop.returnBody(order, exchangeOf(order, 'UNKNOWN')),
    );
    expect([status, body.errors[0].field]).toEqual([422, 'items.0.exchange_sku']);
  });
});

describe.concurrent('an exchange that falls through', () => {
  test('the customer is reminded, then told at expiry, and silence gives store credit', async () => {
    const brief = await stack.shop('sallie', { policy: { returns: { hold_ttl: '6s', offer_window: '300ms' } } });
    const { sku, order, aCase } = await exchange(brief, { amsterdam: 1 });
    const done = await brief.until(aCase, ({ status }) => status === 'closed');
    expect(done.messages.map(({ text }) => text)).toEqual([
      expect.stringMatching(/is ready at/),
      expect.stringMatching(/a reminder/),
      expect.stringMatching(/has expired/),
      expect.stringMatching(/€100.00 as store credit/),
    ]);
    expect(await stockOf(brief, sku)).toEqual({ amsterdam: [1, 0] });
    expect(await brief.balance(order)).toMatchObject({ refunded_minor: 10_000, reserved_minor: 0 });
    expect((await brief.tryEvent(aCase, 'collected')).status).toBe(409);
  });

  test('a refund instead includes the shipping, and is chosen in the customer’s own words', async () => {
    const { aCase } = await exchange(hasty, { amsterdam: 1 }, { sale: { channel: 'online', shipping_minor: 495 } });
    await offered(hasty, aCase);
    expect(lastText(await hasty.event(aCase, 'reply', { text: 'hmm' }))).toMatch(
      /did not understand.*1\. store credit/s,
    );
    const done = await hasty.event(aCase, 'reply', { text: 'Money back please' });
    expect(done).toMatchObject({ status: 'closed', outcome: 'refunded' });
    expect(settledMinor(done)).toBe(10_495);
  });

  test('a shop that gives no refunds offers none instead of an exchange', async () => {
    const strict = await stack.shop('sallie', { policy: { returns: { resolutions: ['exchange', 'store_credit'] } } });
    const { aCase } = await exchange(strict, {});
    expect(lastText(aCase)).toContain('1. store credit');
    expect(lastText(aCase)).not.toContain('refund');
  });

  test('only similar products that are really in stock are offered, and one can be taken', async () => {
    const like = { category: unique('trainers'), size: '43' };
    const similar = await stockProduct(shop, { amsterdam: 1 }, { ...like, name: 'Sprinter 43', price_minor: 11_000 });
    await stockProduct(shop, { amsterdam: 0 }, { ...like, name: 'Sold out 43' });
    await stockProduct(shop, { amsterdam: 4 }, { ...like, name: 'Sprinter 38', size: '38' });
    const { aCase } = await exchange(shop, {}, { product: like });
    expect(aCase.question.options.map(({ label }) => label)).toEqual([
      'store credit',
      'a refund',
      'Sprinter 43. You pay €10.00 more.',
    ]);

    expect(await shop.event(aCase, 'reply', { text: 'the sprinter' })).toMatchObject({ waiting_for: 'collection' });
    expect(await stockOf(shop, similar)).toEqual({ amsterdam: [1, 1] });
  });

  test('money that ends an exchange meets the cap, and is owed', async () => {
    const { aCase } = await exchange(shop, {}, { sale: { lines: [{ unit_price_minor: 18_000 }] } });
    expect(aCase.approvals).toEqual([]);
    const asked = await shop.event(aCase, 'reply', { text: '2' });
    expect(pendingApproval(asked)).toMatchObject({ reason: 'over_cap', amount_minor: 18_000, owed: true });
    expect((await shop.tryEvent(asked, 'cancel')).status).toBe(409);

    const again = await shop.decide(asked, 'reject');
    expect(pendingApproval(again)).toMatchObject({ reason: 'owed', escalated: true });
    expect(settledMinor(await shop.decide(again))).toBe(18_000);
  });

  test('staff can extend a hold, and the old timer then does nothing', async () => {
    const brief = await stack.shop('sallie', { policy: { returns: { hold_ttl: '1h' } } });
    const { sku, aCase } = await exchange(brief, { amsterdam: 1 });
    const ends_ms = Date.parse(aCase.state.exchange.hold_expires_at);
    const extended = await brief.event(aCase, 'extend_hold', { by: '24h' });
    expect(Date.parse(extended.state.exchange.hold_expires_at) - ends_ms).toBe(86_400_000);

    for (const due_ms of [ends_ms - 900_000, ends_ms])
      await createActivities(stack.dependencies).remindOrExpireHold(aCase.id, due_ms);
    expect(await stockOf(brief, sku)).toEqual({ amsterdam: [1, 1] });
    expect(await brief.read(aCase)).toMatchObject({
      waiting_for: 'collection',
      state: { exchange: { reminded: false } },
    });
  });
});

describe.concurrent('price differences', () => {
  const returnNewPair = (order, sku) => shop.bringBack(order, { items: [{ sku, qty: 1 }] });

  test('more is collected at the till, and the new pair comes back for all that was paid, once', async () => {
    const { sku, order, aCase } = await exchange(shop, { amsterdam: 1 }, { product: { price_minor: 12_500 } });
    expect(lastText(aCase)).toMatch(/You pay €25.00 more/);
    await shop.event(aCase, 'collected', { payment: { method: 'card' } });
    expect(await shop.balance(order)).toEqual({
      paid_minor: 12_500,
      refunded_minor: 0,
      reserved_minor: 0,
      refundable_minor: 12_500,
    });

    expect(settledMinor(await returnNewPair(order, sku))).toBe(12_500);
    for (const gone of [sku, order.lines[0].sku])
      await expect(returnNewPair(order, gone)).rejects.toThrow('0 is returnable');
    expect((await verifyLedger(stack.db, shop.id)).findings).toEqual([]);
  });

  test('less is refunded through the ledger, at collection and not before', async () => {
    const { sku, order, aCase } = await exchange(shop, { amsterdam: 1 }, { product: { price_minor: 7000 } });
    expect(settledMinor(aCase)).toBe(0);
    const done = await shop.event(aCase, 'collected');
    expect([done.outcome, settledMinor(done)]).toEqual(['exchanged', 3000]);
    expect(settledMinor(await returnNewPair(order, sku))).toBe(7000);
    expect(await shop.balance(order)).toMatchObject({ refunded_minor: 10_000, refundable_minor: 0 });
  });

  test('another size keeps its discount, and so comes back for the discounted price', async () => {
    const style = { style_id: unique('style') };
    const [old_sku, sku] = [await stockProduct(shop, {}, style), await stockProduct(shop, { amsterdam: 1 }, style)];
    const order = await shop.sell({ lines: [{ sku: old_sku, discount_minor: 2000 }] });
    const quote = await shop.call(
      'associate',
      'POST',
      '/v1/returns/quote',
      shop.returnBody(order, exchangeOf(order, sku)),
    );
    expect(quote).toMatchObject({ route: 'automatic', price_difference_minor: 0 });

    await shop.event(await shop.bringBack(order, exchangeOf(order, sku)), 'collected');
    expect(settledMinor(await returnNewPair(order, sku))).toBe(8000);
  });

  test('a late exchange needs a supervisor, who may give store credit instead', async () => {
    const { sku, aCase } = await exchange(shop, { amsterdam: 1 }, { sale: { placed_at: daysAgo(45) } });
    expect(await stockOf(shop, sku)).toEqual({ amsterdam: [1, 0] });
    expect(await shop.decide(aCase, 'approve', { resolution: 'store_credit' })).toMatchObject({
      outcome: 'store_credit',
    });
  });
});

test('a collection recorded in time beats a timer that fires before the workflow has heard of it', async () => {
  const brief = await stack.shop('sallie', { policy: { returns: { hold_ttl: '1h' } } });
  const { sku, aCase } = await exchange(brief, { amsterdam: 1 });
  const ends_ms = Date.parse(aCase.state.exchange.hold_expires_at);
  const { remindOrExpireHold } = createActivities(stack.dependencies);
  await remindOrExpireHold(aCase.id, ends_ms - 900_000);

  await stack.stopWorker();
  await brief.call('associate', 'POST', `/v1/cases/${aCase.id}/events`, { event_id: 'till', type: 'collected' });
  await remindOrExpireHold(aCase.id, ends_ms);
  await stack.startWorker();

  expect(await brief.read(aCase)).toMatchObject({ status: 'closed', outcome: 'exchanged' });
  expect(await stockOf(brief, sku)).toEqual({ amsterdam: [0, 0] });
});

test('whichever of collection and expiry wins, the customer ends with the pair or its value, never both', async () => {
  const race = async (delay_ms) => {
    const { sku, aCase } = await exchange(hasty, { amsterdam: 1 });
    await setTimeout(Math.max(0, Date.parse(aCase.state.exchange.hold_expires_at) - Date.now() + delay_ms));
    const { status } = await hasty.tryEvent(aCase, 'collected');
    const { outcome, waiting_for } = await hasty.until(
      aCase,
      (now) => now.status === 'closed' || now.waiting_for === 'customer',
    );
    return [status, outcome ?? waiting_for, (await stockOf(hasty, sku)).amsterdam];
  };
  for (const ending of await Promise.all([-600, -100, 0, 50, 150, 1500].map(race))) {
    expect([
      [200, 'exchanged', [0, 0]],
      [409, 'customer', [1, 0]],
    ]).toContainEqual(ending);
  }
});

test('a workflow that is lost in a later round starts again from the top and holds nothing twice', async () => {
  const { sku, aCase } = await exchange(shop, { rotterdam: 1, warehouse: 1 });
  await shop.event(aCase, 'not_found');
  const before = await shop.event(aCase, 'arrived');
  await stack.services.temporal.workflow.getHandle(aCase.id).terminate();

  const resumed = await shop.event(aCase, 'resume');
  expect(resumed).toMatchObject({ waiting_for: 'collection', state: before.state, messages: before.messages });
  expect(await stockOf(shop, sku)).toEqual({ amsterdam: [1, 1], rotterdam: [0, 0], warehouse: [0, 0] });
});
