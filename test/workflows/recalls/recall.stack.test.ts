import { expect, test } from 'vitest';
import { chaseRecallPulls, watchRecalls } from '../../../activities/kinds/recalls/commands.ts';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { exchangeOf, stockProduct } from '../../support/shoes.ts';
import { daysAgo, pendingApproval } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { entriesOf } from '../sweeps/exports.ts';

const stack = await useStack({ batches: true });
const yoghurt = (fields) => ({
  lines: [{ sku: 'YOG', name: 'Plain yoghurt', qty: 2, unit_price_minor: 300, ...fields }, { sku: 'TEA' }],
});
const recall = (shop, fields) =>
  shop.call('supervisor', 'POST', '/v1/recalls?wait=45', {
    recall_id: unique('recall'),
    sku: 'YOG',
    reason: 'It may hold glass',
    ...fields,
  });
const levels = async (shop, sku = 'YOG') =>
  Object.fromEntries((await shop.get(`/v1/stock/${sku}`)).locations.map((level) => [level.location_id, level]));
const toldAbout = async (aCase, { id }) =>
  (
    await stack
      .db('messages')
      .where({ case_id: aCase.id, audience: 'customer' })
      .whereRaw('strpos(text, ?) > 0', [id])
      .orderBy('position')
  ).map(({ text }) => text);

async function openGrocer(policy) {
  const shop = await stack.shop('zipcart', { policy });
  await shop.put('/v1/suppliers/dairy', { name: 'Dairy', email: 'dairy@example.com' });
  await shop.put('/v1/products/YOG', {
    name: 'Plain yoghurt',
    price_minor: 300,
    cost_minor: 100,
    supplier_id: 'dairy',
  });
  await shop.put(`/v1/stock/${shop.location_id}/YOG`, { on_hand: 30 });
  return shop;
}

test('a lot comes off sale, and each buyer is warned and gets what their order has left', async () => {
  const shop = await openGrocer({ sweep: { chase_pulls_every: '1s' } });
  const { location_id } = shop;
  const certain = await shop.sell({ ...yoghurt({ batch_id: 'l1' }), placed_at: daysAgo(20) });
  const [uncertain, half, whole] = [
    await shop.sell(yoghurt()),
    await shop.sell(yoghurt({ batch_id: 'L1' })),
    await shop.sell(yoghurt({ batch_id: 'L1' })),
  ];
  const by_card = await shop.sell({ ...yoghurt(), customer: null });
  const in_cash = await shop.sell({
    ...yoghurt(),
    customer: null,
    payments: [{ method: 'cash', amount_minor: 10_600 }],
  });
  for (const spared of [
    yoghurt({ batch_id: 'L2' }),
    { ...yoghurt(), placed_at: daysAgo(20) },
    { ...yoghurt(), status: 'cancelled' },
  ])
    await shop.sell(spared);
  await shop.decide(await shop.bringBack(half));
  await shop.decide(await shop.bringBack(whole, { items: [{ sku: 'YOG', qty: 2 }] }));

  let aCase = await recall(shop, { batch_id: 'L1', sold_from: daysAgo(5).slice(0, 10) });
  const view = () => shop.get(`/v1/recalls/${aCase.id}`);
  expect(await view()).toMatchObject({ sales: 6, uncertain: 3, told: 0, stock: [{ location_id, on_hand: 33 }] });
  expect((await levels(shop))[location_id].available).toBe(33);

  aCase = await shop.decide(aCase);
  await shop.put(`/v1/stock/${location_id}/YOG`, { on_hand: 34 });
  expect((await levels(shop))[location_id].available).toBe(0);
  expect(await toldAbout(aCase, uncertain)).toEqual([
    expect.stringMatching(/do not use it.*It may hold glass\..*check the pack.*your refund/s),
  ]);
  expect(await toldAbout(aCase, whole)).toEqual([expect.not.stringContaining('refund')]);
  expect(pendingApproval(aCase)).toMatchObject({ subject: 'entries', entry_count: 4, amount_minor: 2100 });

  aCase = await shop.decide(aCase);
  expect(
    await Promise.all(
      [certain, half, whole, by_card, in_cash].map(async (order) => (await shop.balance(order)).refunded_minor),
    ),
  ).toEqual([600, 600, 600, 600, 0]);
  expect((await toldAbout(aCase, half))[1]).toContain('₹3.00');
  expect(await view()).toMatchObject({ told: 4, unreached: 2, refunded: 4, refunded_minor: 2100, pulled_qty: 0 });
  const { items: unreached } = await shop.get(`/v1/recalls/${aCase.id}/sales?told=unreached`);
  expect(new Set(unreached.map(({ order_id }) => order_id))).toEqual(new Set([by_card.id, in_cash.id]));
  await shop.event(aCase, 'contact', {
    entry_id: unreached.find(({ order_id }) => order_id === by_card.id).entry_id,
    contact: { email: 'found@example.com' },
  });
  expect(await view()).toMatchObject({ told: 5, unreached: 1 });
  expect((await shop.tryEvent(aCase, 'cancel', {}, 'supervisor')).status).toBe(409);

  await eventually(async () => {
    await chaseRecallPulls(stack.services);
    return stack.db('messages').where({ tenant_id: shop.id, template: 'recall_pull_overdue' }).first();
  });
  aCase = await shop.event(aCase, 'pulled', { location_id, qty: 12 }, 'associate');
  expect(aCase).toMatchObject({ status: 'closed', outcome: 'recalled' });
  expect((await shop.tryEvent(aCase, 'pulled', { location_id, qty: 12 }, 'associate')).status).toBe(409);
  expect((await levels(shop))[location_id]).toMatchObject({ on_hand: 22, available: 22 });
  await shop.until({ id: aCase.state.supplier_claim_id }, ({ state }) => state.claimed_minor === (7 + 12) * 100);
  expect((await shop.get('/v1/cases?kind=supplier_claim')).items).toHaveLength(1);

  // The cash buyer comes to a till after all.
  const at_till = await shop.decide(await shop.bringBack(in_cash, { items: [{ sku: 'YOG', qty: 2 }] }));
  await shop.event(at_till, 'paid_out', { told_in_person: true });
  expect((await levels(shop))[location_id]).toMatchObject({ on_hand: 22, quarantined: 2 });
  const report = String(await shop.get(`/v1/recalls/${aCase.id}/report/csv`));
  expect(report).toMatch(new RegExp(`Pulled,${location_id},.*,12,`));
  expect(report).toMatch(new RegExp(`${certain.id},L1,.*Told,Refunded,6.00`));
  expect((await verifyLedger(stack.db, shop.id)).findings).toEqual([]);
});

test('a return and the recall never both pay, whichever comes first', async () => {
  const shop = await openGrocer();
  const [at_till, rejected, left_out] = [
    await shop.sell(yoghurt()),
    await shop.sell(yoghurt()),
    await shop.sell(yoghurt()),
  ];
  const both = { items: [{ sku: 'YOG', qty: 2 }] };
  const undecided = await shop.bringBack(rejected, both);
  let aCase = await shop.decide(await recall(shop));
  await shop.decide(await shop.bringBack(at_till, both));
  await shop.decide(undecided, 'reject');

  const entry_ids = (await entriesOf(shop, aCase))
    .filter(({ order_id }) => order_id === at_till.id)
    .map(({ entry_id }) => entry_id);
  aCase = await shop.decide(await shop.read(aCase), 'approve', { entry_ids });
  expect(pendingApproval(aCase)).toMatchObject({ entry_count: 1, amount_minor: 600 });
  await shop.decide(aCase);
  expect(await Promise.all([at_till, rejected, left_out].map((order) => shop.balance(order)))).toMatchObject(
    [600, 600, 0].map((refunded_minor) => ({ refunded_minor, reserved_minor: 0 })),
  );
  expect((await toldAbout(aCase, left_out))[1]).toContain('bring it to a store');
});

test('silence ends neither the recall nor its refunds, and a rejected one changes nothing', async () => {
  const shop = await openGrocer({ approvals: { deadline: '2s' } });
  const order = await shop.sell(yoghurt());
  expect(await shop.decide(await recall(shop), 'reject')).toMatchObject({ outcome: 'rejected', messages: [] });
  expect((await levels(shop))[shop.location_id].available).toBe(30);

  const askedAgain = (aCase, count) =>
    shop.until(aCase, ({ approvals, status }) => approvals.length === count && status === 'waiting');
  const aCase = await shop.decide(await askedAgain(await recall(shop), 2));
  await shop.decide(await askedAgain(aCase, 4));
  expect(await shop.balance(order)).toMatchObject({ refunded_minor: 600 });
});

test('it ends the holds on its goods, and no exchange gets them', async () => {
  const shop = await stack.shop('sallie');
  const sku = await stockProduct(shop, { [shop.location_id]: 5 });
  const order = await shop.sell();
  const exchange = await shop.bringBack(order, exchangeOf(order, sku));
  expect(exchange.waiting_for).toBe('collection');
  await shop.decide(await recall(shop, { sku }));

  await shop.until(exchange, ({ waiting_for }) => waiting_for && waiting_for !== 'collection');
  expect((await levels(shop, sku))[shop.location_id]).toMatchObject({ on_hand: 5, held: 0, available: 0 });
  expect((await shop.tryEvent(exchange, 'collected')).status).toBe(409);
});

test('an unknown product and days the wrong way round are refused', async () => {
  const shop = await openGrocer();
  const causeOf = async (fields) =>
    (await shop.send('supervisor', 'POST', '/v1/recalls', { recall_id: 'r', sku: 'YOG', reason: 'x', ...fields })).body
      .errors[0].field;
  expect([await causeOf({ sku: 'YOGG' }), await causeOf({ sold_from: '2026-02-02', sold_to: '2026-02-01' })]).toEqual([
    'sku',
    'sold_to',
  ]);
});

const available = async (shop) => (await levels(shop))[shop.location_id].available;
const count = (shop, aCase, qty, more) =>
  shop.event(aCase, 'pulled', { location_id: shop.location_id, qty, ...more }, 'associate');
const asksAgain = async (shop, aCase, approvals) => {
  await watchRecalls(stack.services);
  return shop.until(aCase, (seen) => seen.approvals.length === approvals && seen.status === 'waiting');
};

test('with every lot recalled, it stays off sale until a person lifts the stop', async () => {
  const shop = await openGrocer();
  const aCase = await shop.decide(await recall(shop));
  expect((await shop.tryEvent(aCase, 'lift_stop', {}, 'supervisor')).status).toBe(409);
  expect(await count(shop, aCase, 12)).toMatchObject({ status: 'closed', outcome: 'recalled' });
  await count(shop, aCase, 10, { recount: true });
  expect([await available(shop), (await shop.get(`/v1/recalls/${aCase.id}`)).awaits_lift]).toEqual([0, true]);

  expect((await shop.tryEvent(aCase, 'lift_stop', {}, 'associate')).status).toBe(403);
  await shop.event(aCase, 'lift_stop', {}, 'supervisor');
  expect(await available(shop)).toBe(20);
  expect((await shop.tryEvent(aCase, 'lift_stop', {}, 'supervisor')).status).toBe(409);
});

test('it waits for money that another case has only reserved, in whole or in part', async () => {
  const shop = await openGrocer();
  const [rejected, paid] = [await shop.sell(yoghurt()), await shop.sell(yoghurt())];
  const returns = [await shop.bringBack(rejected), await shop.bringBack(paid, { items: [{ sku: 'YOG', qty: 2 }] })];
  let aCase = await count(shop, await shop.decide(await recall(shop)), 0);
  expect(aCase).toMatchObject({ outcome: null, waiting_for: 'staff' });
  expect(await shop.get(`/v1/recalls/${aCase.id}`)).toMatchObject({ told: 2, elsewhere: 2, refunded: 0 });

  await shop.decide(returns[0], 'reject');
  await shop.decide(returns[1]);
  aCase = await shop.decide(await asksAgain(shop, aCase, 2));
  expect(aCase.outcome).toBe('recalled');
  for (const order of [rejected, paid]) expect(await shop.balance(order)).toMatchObject({ refunded_minor: 600 });
});

test("a sale that is stored late is warned and refunded too, in the approver's words", async () => {
  const shop = await openGrocer();
  await shop.sell(yoghurt({ batch_id: 'L1' }));
  let aCase = await shop.decide(await recall(shop, { batch_id: 'L1' }), 'approve', { customer_note: 'Ring 0800 12.' });
  const late = await shop.sell(yoghurt({ batch_id: 'L1' }));
  aCase = await asksAgain(shop, aCase, 3);
  expect(await toldAbout(aCase, late)).toEqual([expect.stringContaining('Ring 0800 12.')]);
  aCase = await shop.decide(await shop.decide(aCase, 'approve', { customer_note: 'Sorry again.' }), 'approve', {
    customer_note: 'Sorry again.',
  });
  expect((await toldAbout(aCase, late))[1]).toContain('Sorry again.');

  const last = await shop.sell(yoghurt());
  aCase = await count(shop, aCase, 0);
  // Sold from the shelf as the floor left it.
  await shop.sell({ ...yoghurt(), placed_at: new Date().toISOString(), delivered_at: new Date().toISOString() });
  aCase = await shop.decide(aCase);
  expect([aCase.outcome, (await shop.balance(last)).refunded_minor]).toEqual(['recalled', 600]);
  expect((await shop.get(`/v1/recalls/${aCase.id}`)).sales).toBe(3);
  await shop.until({ id: aCase.state.supplier_claim_id }, ({ state }) => state.claimed_minor === 6 * 100);
});

test('a count above the record must be confirmed, and the stock and the claim follow a recount', async () => {
  const shop = await openGrocer();
  const { location_id } = shop;
  let aCase = await recall(shop, { batch_id: 'L9' });
  expect(pendingApproval(aCase).policy_lines[1]).toContain('No sale has lot L9');
  aCase = await shop.decide(aCase);
  const refused = await shop.tryEvent(aCase, 'pulled', { location_id, qty: 120 }, 'associate');
  expect(refused.body.errors).toMatchObject([{ field: 'qty', cause: expect.stringContaining('the 30 on record') }]);

  const claim = { id: (await count(shop, aCase, 120, { confirmed: true })).state.supplier_claim_id };
  await shop.until(claim, ({ state }) => state.claimed_minor === 12_000 && state.submitted_to);
  await count(shop, aCase, 12, { recount: true });
  expect(await available(shop)).toBe(18);
  await shop.until(claim, ({ state }) => state.claimed_minor === 1200);
  expect(await stack.db('tasks').where({ case_id: claim.id })).toMatchObject([
    { role: 'purchasing', subject: 'claim_to_lower' },
  ]);
});

test('a recount after the recall has closed opens the claim that there was nothing for', async () => {
  const shop = await openGrocer();
  const aCase = await count(shop, await shop.decide(await recall(shop, { batch_id: 'L1' })), 0);
  const { state } = await count(shop, aCase, 4, { recount: true });
  const claim = await shop.until({ id: state.supplier_claim_id }, (seen) => seen.state.submitted_to);
  expect(claim.state.claimed_minor).toBe(400);
});

test('quarantine shows the recall, and its lot cannot be restocked', async () => {
  const shop = await openGrocer();
  const orders = [
    await shop.sell(yoghurt({ batch_id: 'L1' })),
    await shop.sell(yoghurt()),
    await shop.sell(yoghurt({ batch_id: 'L2' })),
  ];
  const aCase = await shop.decide(await recall(shop, { batch_id: 'L1' }));
  for (const order of orders) await shop.decide(await shop.bringBack(order));
  const { items } = await shop.get('/v1/quarantine');
  expect(items.map(({ concerns }) => concerns)).toMatchObject(
    [true, false].map((not_for_sale) => [{ kind: 'recall', case_id: aCase.id, not_for_sale }]),
  );
  const restock = async ({ id }) =>
    (await shop.send('supervisor', 'POST', `/v1/quarantine/${id}/release`, { disposition: 'restock' })).status;
  expect([await restock(items[0]), await restock(items[1])]).toEqual([409, 200]);
});

test('a sale that comes in after the end reopens it, and its store gets a pull list', async () => {
  const shop = await openGrocer();
  const location_id = unique('store');
  await shop.put(`/v1/locations/${location_id}`, { name: 'Was offline', kind: 'store' });
  let aCase = await count(shop, await shop.decide(await recall(shop, { batch_id: 'L1' })), 5);
  expect(aCase.status).toBe('closed');
  await shop.put(`/v1/stock/${location_id}/YOG`, { on_hand: 8 });
  const late = await shop.sell({ ...yoghurt({ batch_id: 'L1' }), location_id });
  await shop.sell({ ...yoghurt(), placed_at: new Date().toISOString(), delivered_at: new Date().toISOString() });

  aCase = await shop.decide(await asksAgain(shop, aCase, 2));
  expect(await toldAbout(aCase, late)).toHaveLength(2);
  expect(await shop.balance(late)).toMatchObject({ refunded_minor: 600 });
  expect([await available(shop), (await levels(shop))[location_id].available]).toEqual([25, 0]);
  aCase = await shop.event(aCase, 'pulled', { location_id, qty: 3 }, 'supervisor');
  expect(aCase).toMatchObject({ status: 'closed', outcome: 'recalled' });
  expect((await levels(shop))[location_id].available).toBe(5);
  expect((await shop.get(`/v1/recalls/${aCase.id}`)).sales).toBe(1);
});

test('a cash buyer whose address is found later gets their refund', async () => {
  const shop = await openGrocer();
  const order = await shop.sell({ ...yoghurt(), customer: null, payments: [{ method: 'cash', amount_minor: 10_600 }] });
  let aCase = await count(shop, await shop.decide(await recall(shop, { batch_id: 'L1' })), 0);
  const [{ entry_id }] = await entriesOf(shop, aCase);
  aCase = await shop.event(aCase, 'contact', { entry_id, contact: { email: 'found@example.com' } });
  await shop.decide(aCase);
  expect(await shop.balance(order)).toMatchObject({ reserved_minor: 600 });
});

test("without a cost on record, the supplier is not charged the sale's tax", async () => {
  const shop = await openGrocer();
  await shop.put('/v1/products/YOG', {
    name: 'Plain yoghurt',
    price_minor: 300,
    cost_minor: null,
    supplier_id: 'dairy',
  });
  await shop.sell(yoghurt({ batch_id: 'L1', tax_rate_pct: 20 }));
  const aCase = await count(shop, await shop.decide(await shop.decide(await recall(shop, { batch_id: 'L1' }))), 4);
  const claim = await shop.until({ id: aCase.state.supplier_claim_id }, ({ state }) => state.claimed_minor > 600);
  expect(claim.state.claimed_minor).toBe(6 * 250);
});

test('a lot that is recorded afterwards is seen, and a floor that sold it since its count looks again', async () => {
  const shop = await openGrocer();
  const aCase = await count(shop, await shop.decide(await recall(shop, { batch_id: 'L1' })), 5);
  const now = new Date().toISOString();
  const order = await shop.sell({ ...yoghurt({ batch_id: 'L2' }), placed_at: now, delivered_at: now });
  await stack
    .db('orders')
    .where({ tenant_id: shop.id })
    .update({ stored_at: daysAgo(1) });
  const { lines, ...sale } = await shop.get(`/v1/orders/${order.id}`);
  await shop.put(`/v1/orders/${order.id}`, { ...sale, lines: [{ ...lines[0], batch_id: 'L1' }, lines[1]] });

  await asksAgain(shop, aCase, 2);
  expect(await toldAbout(aCase, order)).toHaveLength(1);
  expect(await stack.db('tasks').where({ case_id: aCase.id, done_at: null })).toMatchObject([
    { role: 'floor', subject: 'recall_sold_since' },
  ]);
});
