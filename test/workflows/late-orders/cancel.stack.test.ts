import { describe, expect, test } from 'vitest';
import { withCase } from '../../../activities/core/cases/scope.ts';
import { setOrderStatus } from '../../../activities/core/retail/orders.ts';
import { undoCase } from '../../../activities/core/steps/cancel.ts';
import { sql as DEFERRED_WORK } from '../../../activities/db/migrations/083-deferred-work.ts';
import { floorAlerts, ON_TIME, PACKED, placeOrder, remediesOf, textsTo } from '../../support/dark-store.ts';
import { eventually } from '../../support/eventually.ts';
import { pendingApproval } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { MILK, openStore } from '../issues/store.ts';
import { openDarkStore } from '../substitutions/shelves.ts';

const stack = await useStack({ batches: true });
const shop = await stack.shop('zipcart');
const statusOf = async (order) => (await shop.get(`/v1/orders/${order.id}`)).status;
const resync = (order, status) => shop.send('integration', 'PUT', `/v1/orders/${order.id}`, { ...order, status });

// At 22 minutes old an order is late enough for an apology, and for no credit.
const DELIVERED = { ...ON_TIME, delivered_at: 22 };

test('a reply stops the order, and both its refund and its credit wait for a person', async () => {
  const order = await placeOrder(shop, 40);
  const stopped = await shop.event(await order.report(PACKED), 'reply', { text: 'Please cancel my order' });
  expect(remediesOf(stopped)).toEqual(['goodwill reserved 6000', 'refund reserved 40000']);
  expect(stopped.remedies[1]).toMatchObject({ owed: true, shipping_minor: 2000, lines: [{ qty: 2 }] });
  expect(floorAlerts(stopped).at(-1)).toContain(`Stop order ${order.id}`);
  expect(textsTo(stopped).at(-1)).toContain('You are owed ₹400.00');
  expect(await resync(order, 'placed')).toMatchObject({ status: 409 });
  expect(await statusOf(order)).toBe('cancelled');

  const again = await shop.event(stopped, 'cancel');
  const refunded = await shop.decide({ approvals: again.approvals.slice(1) });
  expect(remediesOf(refunded)).toEqual(['goodwill reserved 6000', 'refund settled 40000']);
  expect(textsTo(refunded).at(-1)).toContain('₹400.00 by UPI');
  expect(await shop.decide(refunded)).toMatchObject({ status: 'closed', outcome: 'cancelled' });
  expect(await shop.balance(order)).toMatchObject({ refunded_minor: 40_000, refundable_minor: 0 });
});

test('a rejection cannot erase the refund', async () => {
  const stopped = await shop.event(await (await placeOrder(shop, 22)).report(PACKED), 'cancel');
  const rejected = await shop.decide(stopped, 'reject');
  expect(pendingApproval(rejected)).toMatchObject({ owed: true, escalated: true, amount_minor: 40_000 });
  expect(remediesOf(await shop.decide(rejected))).toEqual(['refund settled 40000']);
});

describe.concurrent('money that a complaint kept out of the refund', () => {
  async function stoppedBesideComplaint() {
    const store = await openStore(shop);
    const order = await placeOrder(shop, 22, {
      location_id: store.location_id,
      lines: [{ sku: 'MILK', name: 'Milk', qty: 2, unit_price_minor: 19_000 }],
    });
    await store.complain(order, 'one milk is missing');
    const [late, batch] = await Promise.all([order.report(PACKED), store.batch()]);
    const stopped = await shop.event(late, 'cancel');
    expect(remediesOf(stopped)).toEqual(['refund reserved 21000']);
    return { order, stopped, batch };
  }
  const owing = (aCase) => shop.until(aCase, ({ remedies, status }) => remedies.length === 2 && status === 'waiting');

  test('is owed once the complaint gives it up, and reopens the closed case', async () => {
    const { order, stopped, batch } = await stoppedBesideComplaint();
    expect((await shop.decide(stopped)).status).toBe('closed');
    await shop.decide(batch, 'reject');
    const owed = await owing(stopped);
    expect(pendingApproval(owed)).toMatchObject({ owed: true, amount_minor: 19_000, items: [{ sku: 'MILK', qty: 1 }] });
    expect(textsTo(owed).at(-1)).toContain('still owe you ₹190.00');

    const paid = await shop.decide(await shop.decide(owed, 'reject'));
    expect(paid).toMatchObject({ status: 'closed', outcome: 'cancelled' });
    expect(textsTo(paid).at(-1)).toContain('₹190.00 by UPI');
    expect(await shop.balance(order)).toMatchObject({ refunded_minor: 40_000, refundable_minor: 0 });
  });

  test('is owed in part if the complaint is lowered, and what was made good otherwise is not owed again', async () => {
    const { stopped, batch } = await stoppedBesideComplaint();
    await shop.decide(stopped, 'reject', { made_good: 'A voucher' });
    await shop.decide(batch, 'approve', { amount_minor: 4000 });
    expect(remediesOf(await owing(stopped))).toEqual(['refund settled 0', 'refund reserved 15000']);
  });

  test('is not owed if the order is delivered after all', async () => {
    const { order, stopped, batch } = await stoppedBesideComplaint();
    await shop.decide(batch, 'reject');
    await owing(stopped);
    const delivered = await order.report(DELIVERED);
    expect(remediesOf(delivered)).toEqual(['refund released 21000', 'refund released 19000']);
    expect(delivered.status).toBe('closed');
  });

  test('is owed on a case of its own where no late order stopped it', async () => {
    const store = await openStore(shop);
    const { order } = await store.issue('the milk is missing', { status: 'placed' });
    const batch = await store.batch();
    await stack.db.transaction((trx) => setOrderStatus(trx, shop.id, order.id, { status: 'cancelled' }, new Date()));
    await shop.decide(batch, 'reject');
    const { items } = await eventually(
      () => shop.get(`/v1/cases?kind=late_order&order_id=${order.id}`),
      (page) => page.items.length > 0,
    );
    const paid = await shop.decide(await shop.read(items[0]));
    expect([paid.outcome, ...remediesOf(paid)]).toEqual(['cancelled', 'refund settled 8000']);
  });
});

test('cash that was never collected is not refunded', async () => {
  const cash = await placeOrder(shop, 22, { payments: [{ method: 'cash_on_delivery', amount_minor: 40_000 }] });
  const stopped = await shop.event(await cash.report(PACKED), 'cancel');
  expect(stopped).toMatchObject({ status: 'closed', outcome: 'cancelled', remedies: [] });
  expect(textsTo(stopped).at(-1)).toContain('nothing to pay');

  const payments = [
    { method: 'cash_on_delivery', amount_minor: 30_000 },
    { method: 'gift_card', amount_minor: 10_000 },
  ];
  const mixed = await shop.event(await (await placeOrder(shop, 22, { payments })).report(PACKED), 'cancel');
  expect(remediesOf(await shop.decide(mixed))).toEqual(['refund settled 10000']);
});

test('a refund that a person must hand over holds up nothing else', async () => {
  const order = await placeOrder(shop, 40, { payments: [{ method: 'cash', amount_minor: 40_000 }] });
  const stopped = await shop.event(await order.report(PACKED), 'cancel');
  const credited = await shop.decide(await shop.decide({ approvals: stopped.approvals.slice(1) }));
  expect(credited.waiting_for).toBe('settlement');
  expect(remediesOf(credited)).toEqual(['goodwill settled 6000', 'refund submitted 40000']);
  expect((await shop.event(credited, 'paid_out')).status).toBe('closed');
});

test('a reply that is not a plain wish stops nothing', async () => {
  const order = await placeOrder(shop, 22);
  const asked = await shop.event(await order.report(PACKED), 'reply', { text: 'Can I cancel?' });
  expect(textsTo(asked).at(-1)).toContain('your order is still coming');
  expect(asked.timeline.map(({ summary }) => summary)).toContainEqual(expect.stringContaining('needs a person'));
  expect(await statusOf(order)).toBe('placed');
});

test('after delivery the customer is told so, whatever a stale resync says', async () => {
  const order = await placeOrder(shop, 22);
  const closed = await order.report(DELIVERED);
  await resync(order, 'placed');
  const told = await shop.event(closed, 'reply', { text: 'cancel' });
  expect(told).toMatchObject({ status: 'closed', remedies: [], state: { cancellation: 'too_late' } });
  expect(textsTo(told).at(-1)).toContain('delivered before we could stop it');
});

test('delivery wins the race, whichever is recorded first', async () => {
  const races = [
    async (aCase, order) => [await shop.event(aCase, 'cancel'), await order.report(DELIVERED)],
    (aCase, order) => Promise.all([order.report(DELIVERED), shop.event(aCase, 'cancel')]),
  ];
  for (const race of races) {
    for (const method of ['upi', 'cash_on_delivery']) {
      const order = await placeOrder(shop, 22, { payments: [{ method, amount_minor: 40_000 }] });
      const late = await order.report({ ...PACKED, dispatched_at: 7 });
      await race(late, order);
      const ended = await shop.read(late);
      expect(ended).toMatchObject({ status: 'closed', outcome: 'delivered_late' });
      expect(textsTo(ended)).toContainEqual(expect.stringContaining('delivered before we could stop it'));
      expect(await shop.balance(order)).toMatchObject({ refundable_minor: 40_000 });
      expect(await statusOf(order)).toBe('delivered');
    }
  }
});

test.each(['upi', 'cash_on_delivery'])(
  'missing goods are still owed when delivery undoes a stop (%s)',
  async (method) => {
    const store = await openDarkStore(stack);
    const [milk] = await store.shelve([{}]);
    const lines = [{ sku: milk, qty: 2, unit_price_minor: 19_000 }];
    const order = await placeOrder(store, 22, { lines, payments: [{ method, amount_minor: 40_000 }] });
    const [late, asked] = await Promise.all([order.report(PACKED), store.pickFail(order)]);
    await store.event(late, 'cancel');
    expect(await store.reply(asked, '1')).toMatchObject({ outcome: 'already_made_good', remedies: [] });

    await Promise.all([order.report(DELIVERED), order.report(DELIVERED)]);
    const owed = await store.read(asked);
    expect(remediesOf(owed)).toEqual(['refund reserved 19000']);
    expect(textsTo(owed).at(-1)).toContain('We owe you ₹190.00');
    const approved = await store.decide(owed);
    const closed = method === 'upi' ? approved : await store.event(approved, 'paid_out');
    expect(closed).toMatchObject({ status: 'closed', outcome: 'skipped' });
    expect(await store.balance(order)).toMatchObject({ refunded_minor: 19_000, refundable_minor: 21_000 });
    await store.expectSoundLedger();
  },
);

test('a delivery after the refund goes to the manager', async () => {
  const order = await placeOrder(shop, 22);
  await shop.decide(await shop.event(await order.report(PACKED), 'cancel'));
  const ended = await order.report(DELIVERED);
  expect(ended.outcome).toBe('cancelled');
  expect(ended.timeline.at(-1).summary).toContain('delivered all the same');
});

test('where riders cannot be called back, a dispatched order is neither offered for cancelling nor stopped', async () => {
  const own = await stack.shop('zipcart', { policy: { late_orders: { cancel_until: 'dispatch' } } });
  const late = await (await placeOrder(own, 22)).report({ ...PACKED, dispatched_at: 7 });
  expect(textsTo(late)[0]).not.toContain('cancel');
  const told = await own.event(late, 'cancel');
  expect(told).toMatchObject({ waiting_for: 'delivery', remedies: [] });
  expect(textsTo(told).at(-1)).toContain('can no longer cancel');
});

test('the upgrade finds money that an earlier version only reported as left over', async () => {
  const store = await openStore(shop);
  const order = await placeOrder(shop, 22, {
    location_id: store.location_id,
    lines: [{ ...MILK, qty: 2, unit_price_minor: 19_000 }],
  });
  await store.complain(order, 'one milk is missing');
  const [late, batch] = await Promise.all([order.report(PACKED), store.batch()]);
  await shop.decide(await shop.event(late, 'cancel'));
  await withCase(stack.db, batch.id, async (scope) => {
    await undoCase(scope);
    await scope.trx.raw(`drop table deferred_work; ${DEFERRED_WORK}`);
  });
  expect(pendingApproval(await shop.until(late, pendingApproval))).toMatchObject({ owed: true, amount_minor: 19_000 });
});
