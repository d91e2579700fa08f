import { describe, expect, test } from 'vitest';
import { floorAlerts, ON_TIME, PACKED, placeOrder, remediesOf, textsTo } from '../../support/dark-store.ts';
import { pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';

const stack = await useStack();
const shop = await stack.shop('zipcart');
const statuses = (aCase) => aCase.approvals.map(({ status }) => status);
const paying = (amount) => ({ rules: { goodwill_band: `{"band": "OWN", "amount_minor": ${amount}}` } });

test('a healthy order costs no model call and no message', async () => {
  const order = await placeOrder(shop, 6);
  expect(await order.report(PACKED)).toMatchObject({
    kind: 'late_order',
    waiting_for: 'delivery',
    state: { stage: null },
  });
  const done = await order.report(ON_TIME);
  expect(done).toMatchObject({ status: 'closed', outcome: 'on_time', messages: [], model_calls: [], approvals: [] });
  expect(floorAlerts(done)).toEqual([]);
  expect((await shop.get(`/v1/orders/${order.id}`)).status).toBe('delivered');
});

test('a late order is explained in the customer’s language, and its credit waits for the manager', async () => {
  const fresh = await stack.shop('zipcart', { policy: { returns: { cap_minor: 1_000_000 } } });
  const order = await placeOrder(fresh, 40, { customer: { language: 'hi' } });
  const late = await order.report(PACKED);
  expect(late).toMatchObject({
    waiting_for: 'approval',
    state: { stage: 'RIDER_UNASSIGNED', minutes_late: 25, remedy_band: 'MAJOR', revised_eta: null },
    messages: [{ channel: 'whatsapp', language: 'hi', status: 'sent', text: expect.stringContaining('पक्का समय नहीं') }],
  });
  expect(late.state.reason).toBe('25 min late, most of all through the wait for a rider. Band MAJOR gives ₹60.00.');
  expect(floorAlerts(late)).toEqual([expect.stringContaining(`${order.id} is late at RIDER_UNASSIGNED`)]);
  expect(remediesOf(late)).toEqual(['goodwill reserved 6000']);
  expect(await stack.db('audit_log').where({ case_id: late.id, action: 'rule.goodwill_band' })).toMatchObject([
    { policy_version: 2, facts: { minutes_late: 25, order_value_minor: 40_000, stage: 'RIDER_UNASSIGNED' } },
  ]);

  const paid = await fresh.decide(late);
  expect(paid).toMatchObject({ waiting_for: 'delivery', remedies: [{ status: 'settled' }] });
  expect(textsTo(paid).at(-1)).toContain('₹60.00');
  expect(await order.report({ dispatched_at: 39, delivered_at: 40 })).toMatchObject({
    status: 'closed',
    outcome: 'delivered_late',
  });
});

test('the ETA comes from orders at the same location', async () => {
  const own = await stack.shop('zipcart', { policy: { late_orders: { eta_samples: 2 } } });
  for (const delivered_at of [14, 14]) await (await placeOrder(own, 60)).report({ ...ON_TIME, delivered_at });
  const here = await (await placeOrder(own, 40)).report(PACKED);
  const minutes = (Date.parse(here.state.revised_eta) - Date.parse(here.opened_at)) / 60_000;
  expect(Math.floor(minutes)).toBeOneOf([9, 10]);
  const shown = new Date(here.state.revised_eta).toLocaleTimeString('en-IN', {
    timeStyle: 'short',
    timeZone: 'Asia/Kolkata',
  });
  expect(textsTo(here)).toEqual([
    expect.stringContaining(`by ${shown}. If you would rather not wait, reply "cancel my order".`),
  ]);

  const elsewhere = await (await placeOrder(own, 40, { location_id: 'blr-02' })).report(PACKED);
  expect(elsewhere.state.revised_eta).toBeNull();
  expect(textsTo(elsewhere)[0]).not.toMatch(/\d/);
});

test('a timer catches an order that goes silent, by its own location’s tolerance', async () => {
  const own = await stack.shop('zipcart', {
    policy: { locations: { 'blr-01': { late_orders: { tolerance: '5s' } } } },
  });
  const quiet = await (await placeOrder(own, 15)).report({ ...PACKED, dispatched_at: 6 });
  const caught = await own.until(quiet, ({ messages }) => messages.length > 0);
  expect(caught.state).toMatchObject({ stage: 'IN_TRANSIT', remedy_band: 'APOLOGY' });
  expect(caught.remedies).toEqual([]);
  expect(JSON.stringify(await stack.history(`${own.id}-alarm-clock-blr-01`))).toContain('timerFiredEventAttributes');
});

test('the customer and the floor hear once per stage, however events repeat', async () => {
  const order = await placeOrder(shop, 60);
  const first = order.eventOf({ pick_started_at: 10 });
  await Promise.all([order.send(first), order.send(first), order.report({ pick_started_at: 10 })]);
  await order.report({ pick_started_at: 10, pick_completed_at: 14 });
  const aCase = await order.report({});
  expect(textsTo(aCase)).toEqual([expect.stringContaining('Finding your items'), expect.stringContaining('Packing')]);
  expect(floorAlerts(aCase)).toHaveLength(2);
  expect(remediesOf(aCase)).toEqual(['goodwill reserved 10000']);
  expect((await shop.send('integration', 'POST', '/v1/order-events', { ...first, station: 'B' })).status).toBe(409);
});

test('shuffled events end the same, even when the case had closed in between', async () => {
  const own = await stack.shop('zipcart', { policy: paying('stage == "ITEM_HUNT" ? 3000 : 0') });
  const steps = [
    { pick_started_at: 1 },
    { pick_completed_at: 30, packed_at: 31 },
    { dispatched_at: 32, delivered_at: 38 },
  ];
  for (const sequence of [
    [0, 1, 2],
    [2, 1, 0],
    [1, 2, 1, 0],
  ]) {
    const order = await placeOrder(own, 39);
    let aCase;
    for (const index of sequence) aCase = await order.report(steps[index]);
    expect(aCase.state).toMatchObject({ stage: 'ITEM_HUNT', minutes_late: 23 });
    aCase = await own.decide(aCase);
    expect(aCase).toMatchObject({ status: 'closed', outcome: 'delivered_late' });
    expect(settledMinor(aCase)).toBe(3000);
  }
});

test('an event for an order that is not stored is refused, and can be sent again', async () => {
  const event = { ...(await placeOrder(shop, 1)).eventOf(), order_id: 'later' };
  expect((await shop.send('integration', 'POST', '/v1/order-events', event)).status).toBe(404);
  await placeOrder(shop, 1, { id: 'later' });
  expect((await shop.send('integration', 'POST', '/v1/order-events', event)).status).toBe(200);
});

describe('a worse delay', () => {
  // Placed 70 minutes ago, an order is 12, 25 and 55 minutes late against these.
  const [MINOR, MAJOR, SEVERE] = [{ promise: 58 }, { promise: 45 }, { promise: 15 }];

  test('supersedes a pending proposal', async () => {
    const order = await placeOrder(shop, 70);
    const first = await order.report(PACKED, MINOR);
    const worse = await order.report(PACKED, MAJOR);
    expect(statuses(worse)).toEqual(['superseded', 'pending']);
    expect((await shop.tryDecide(first)).status).toBe(409);
    expect(remediesOf(await shop.decide(worse))).toEqual(['goodwill released 2500', 'goodwill settled 6000']);
  });

  test('tops up what was paid, and does not ask again for what was refused', async () => {
    const order = await placeOrder(shop, 70);
    await shop.decide(await order.report(PACKED, MINOR));
    const refused = await shop.decide(await order.report(PACKED, MAJOR), 'reject');
    expect(remediesOf(refused)).toEqual(['goodwill settled 2500', 'goodwill released 3500']);
    expect(pendingApproval(await order.report(PACKED, { promise: 40 }))).toBeUndefined();
    const worst = await order.report(PACKED, SEVERE);
    expect(pendingApproval(worst).amount_minor).toBe(7500);
    expect(settledMinor(await shop.decide(worst))).toBe(10_000);
  });

  test('whose credit is refused ends in one apology, which names no money', async () => {
    const order = await placeOrder(shop, 40);
    await shop.decide(await order.report(PACKED), 'reject');
    const delivered = { ...ON_TIME, delivered_at: 40 };
    await order.report(delivered);
    const closed = await order.report({ ...delivered, delivered_at: 39 });
    expect(closed).toMatchObject({ status: 'closed', state: { minutes_late: 24 } });
    expect(textsTo(closed).slice(1)).toEqual([
      'Zipcart: we are sorry that your order reached you later than we promised.',
    ]);
  });

  test('never stacks, when it races the approval', async () => {
    for (let round = 0; round < 3; round++) {
      const order = await placeOrder(shop, 70);
      const first = await order.report(PACKED, MINOR);
      await Promise.all([shop.tryDecide(first), order.report(PACKED, MAJOR)]);
      expect(settledMinor(await shop.decide(await shop.read(first)))).toBe(6000);
    }
  });

  test('is noticed without an event', async () => {
    const own = await stack.shop('zipcart', { policy: { late_orders: { recheck_every: '300ms' } } });
    const late = await (await placeOrder(own, 34.95)).report(PACKED);
    const worse = await own.until(late, ({ state }) => state.remedy_band === 'MAJOR');
    expect(pendingApproval(worse).amount_minor).toBe(6000);
  });
});

test('a proposal is withdrawn when a straggling event shows that the order came on time', async () => {
  const order = await placeOrder(shop, 70);
  await order.report(PACKED);
  const done = await order.report(ON_TIME);
  expect(done).toMatchObject({ status: 'closed', outcome: 'on_time', approvals: [{ status: 'withdrawn' }] });
  expect(remediesOf(done)).toEqual(['goodwill released 10000']);
});

test('silence never approves', async () => {
  const own = await stack.shop('zipcart', {
    policy: { approvals: { remind_after: '200ms', escalate_after: '400ms', deadline: '1s' } },
  });
  const late = await (await placeOrder(own, 70)).report({ ...ON_TIME, delivered_at: 65 });
  const ended = await own.until(late, ({ status }) => status === 'closed');
  expect(ended.approvals).toMatchObject([{ status: 'expired', escalated: true }]);
  expect(remediesOf(ended)).toEqual(['goodwill released 10000']);
  expect(textsTo(ended)).toEqual([expect.stringContaining('later than we promised')]);
});

test.each([
  ['throws', '100 / (minutes_late - minutes_late)', 'division by zero'],
  ['is negative', '-500', 'must not be negative'],
  ['is oversized', 'order_value_minor * 100', 'above the goodwill limit'],
])('a rule that %s sends the case to a person, and the customer is still told', async (_, amount, cause) => {
  const own = await stack.shop('zipcart', { policy: paying(amount) });
  const late = await (await placeOrder(own, 40)).report(PACKED);
  expect(late).toMatchObject({ waiting_for: 'approval', remedies: [], messages: [{ status: 'sent' }] });
  expect(pendingApproval(late)).toMatchObject({
    reason: 'rule_failed',
    policy_lines: [expect.stringContaining(cause)],
  });
  expect(remediesOf(await own.decide(late))).toEqual(['goodwill reserved 2000']);
});
