import { describe, expect, test } from 'vitest';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { tenantRows } from '../../support/tenant-rows.ts';

const stack = await useStack();
const shop = await stack.shop();

const items = (sku, qty = 1) => ({ items: [{ sku, qty }] });
const refundOf = async (order, fields) => settledMinor(await shop.bringBack(order, fields));
const tryReturn = (order, fields) =>
  shop.send('associate', 'POST', '/v1/returns?wait=45', shop.returnBody(order, fields));
const quote = (from, order, fields) =>
  from.call('associate', 'POST', '/v1/returns/quote', from.returnBody(order, fields));
const creditId = (aCase) => aCase.remedies[0].tenders[0].credit_account_id;
const paidBy = (method, fields = {}) => ({ payments: [{ method, amount_minor: 10_000 }], ...fields });
const OVER_CAP = { lines: [{ unit_price_minor: 18_000 }] };

describe.concurrent('the amount', () => {
  test('exactly the cap pays by itself, and a cent more waits for a supervisor', async () => {
    const atCap = await shop.bringBack(await shop.sell({ lines: [{ unit_price_minor: 15_000 }] }));
    expect(atCap).toMatchObject({ status: 'closed', outcome: 'refunded', approvals: [] });
    expect(settledMinor(atCap)).toBe(15_000);

    const above = await shop.bringBack(await shop.sell({ lines: [{ unit_price_minor: 15_001 }] }));
    expect(above).toMatchObject({ waiting_for: 'approval', approvals: [{ reason: 'over_cap', amount_minor: 15_001 }] });
    expect(settledMinor(await shop.decide(above))).toBe(15_001);
  });

  test('tax on a discount is not taken off twice', async () => {
    const line = { qty: 2, unit_price_minor: 5000, tax_minor: 720 };
    expect(await refundOf(await shop.sell({ lines: [{ ...line, discount_minor: 1000 }] }))).toBe(4860);
    expect(await refundOf(await shop.sell({ lines: [line], discount_minor: 1000 }))).toBe(4860);
  });

  test.each([
    [['SKU-1', 'SKU-2'], { 'SKU-1': 10_800, 'SKU-2': 7200 }],
    [['SKU-2', 'SKU-1'], { 'SKU-1': 10_800, 'SKU-2': 7200 }],
  ])("an order's discount does not slide onto the lines that are kept: %j", async (skus, expected) => {
    const lines = [{ unit_price_minor: 12_000 }, { unit_price_minor: 8000 }];
    const order = await shop.sell({ lines, discount_minor: 2000 });
    expect(await refundOf(order, items(skus[0]))).toBe(expected[skus[0]]);
    expect(settledMinor(await shop.decide(await shop.bringBack(order, items(skus[1]))))).toBe(expected[skus[1]]);
  });

  test('rounded parts never exceed the whole', async () => {
    const order = await shop.sell({ lines: [{ qty: 3, unit_price_minor: 1400, discount_minor: 10 }] });
    expect([await refundOf(order), await refundOf(order), await refundOf(order)]).toEqual([1397, 1397, 1396]);
    expect(await shop.balance(order)).toMatchObject({ refunded_minor: 4190, reserved_minor: 0, refundable_minor: 0 });
  });

  test('a weight below one is not treated as zero', async () => {
    const order = await shop.sell({ lines: [{ qty: 0.35, unit_price_minor: 18_000 }] });
    expect(await refundOf(order, items('SKU-1', 0.35))).toBe(6300);
  });

  test('shipping is refunded once, with the last unit of an online order', async () => {
    const sale = { lines: [{ qty: 2, unit_price_minor: 2000 }], shipping_minor: 495 };
    const online = await shop.sell({ ...sale, channel: 'online' });
    expect([await refundOf(online), await refundOf(online)]).toEqual([2000, 2495]);
    expect(await quote(shop, await shop.sell(sale), items('SKU-1', 2))).toMatchObject({ amount_minor: 4000 });
  });

  test('units in an open return cannot be asked for again', async () => {
    const order = await shop.sell({ lines: [{ qty: 3 }] });
    expect(await shop.bringBack(order, items('SKU-1', 2))).toMatchObject({ waiting_for: 'approval' });
    expect(await tryReturn(order, items('SKU-1', 2))).toMatchObject({
      status: 422,
      body: { errors: [{ field: 'items.0.qty', cause: '2 asked, but 1 is returnable' }] },
    });
  });

  test('of several cases that claim one unit at once, one is paid', async () => {
    const order = await shop.sell({ lines: [{ unit_price_minor: 5500 }, { unit_price_minor: 3500 }] });
    const replies = await Promise.all(Array.from({ length: 6 }, () => tryReturn(order)));
    const endings = replies.map(({ status, body }) => (status === 422 ? 'refused' : body.outcome));
    expect(endings.filter((ending) => ending !== 'refused')).toEqual(['refunded']);
    const paid = await stack.db('sandbox_refunds').whereLike('key', `${shop.id}%`).where({ amount_minor: 5500 });
    expect(paid).toHaveLength(1);
    expect(await shop.balance(order)).toMatchObject({ refunded_minor: 5500, refundable_minor: 3500 });
  });
});

describe.concurrent('the tender', () => {
  test.each(['card', 'upi'])('%s goes through the sandbox, and says so', async (method) => {
    const { remedies } = await shop.bringBack(await shop.sell(paidBy(method)));
    expect(remedies).toMatchObject([{ status: 'settled', tenders: [{ method, paid_by: 'sandbox' }] }]);
  });

  test('what a gift card cannot take goes to the next tender', async () => {
    const order = await shop.sell({
      lines: [2000, 4500, 3500].map((unit_price_minor) => ({ unit_price_minor })),
      payments: [
        { method: 'card', amount_minor: 7000 },
        { method: 'gift_card', amount_minor: 3000, provider_ref: 'GIFT-1' },
      ],
    });
    await shop.bringBack(order);
    expect((await shop.bringBack(order, items('SKU-2'))).remedies[0].tenders).toMatchObject([
      { method: 'gift_card', amount_minor: 1000, paid_by: 'books' },
      { method: 'card', amount_minor: 3500 },
    ]);
    const accounts = await shop.get('/v1/credit-accounts?gift_card=GIFT-1');
    expect(accounts.items).toMatchObject([{ kind: 'gift_card', balance_minor: 3000 }]);
  });

  test.each(['cash', 'cash_on_delivery', 'other'])('%s is done only once a person has paid it out', async (method) => {
    const order = await shop.sell(paidBy(method));
    const waiting = await shop.bringBack(order);
    expect(waiting).toMatchObject({ waiting_for: 'settlement', remedies: [{ tenders: [{ paid_by: 'person' }] }] });
    expect(waiting.messages).toMatchObject([{ text: expect.stringContaining('our staff will pay') }]);
    expect(await shop.balance(order)).toMatchObject({ refunded_minor: 0, reserved_minor: 10_000 });

    expect(await shop.event(waiting, 'paid_out')).toMatchObject({ status: 'closed', outcome: 'refunded' });
    expect((await shop.tryEvent(waiting, 'paid_out')).status).toBe(409);
    expect(await shop.balance(order)).toMatchObject({ refunded_minor: 10_000, reserved_minor: 0 });
  });

  test('cash on delivery counts as collected only once the order is delivered', async () => {
    const order = await shop.sell(paidBy('cash_on_delivery', { status: 'shipped' }));
    expect(order.balance.paid_minor).toBe(0);
    expect(await tryReturn(order)).toMatchObject({ status: 422, body: { errors: [{ field: 'items' }] } });

    await shop.put(`/v1/orders/${order.id}`, { ...order, status: 'delivered' });
    expect(await shop.bringBack(order)).toMatchObject({ waiting_for: 'settlement' });
    expect((await shop.send('admin', 'PUT', `/v1/orders/${order.id}`, order)).status).toBe(409);
  });

  test('store credit adds up for a customer, and is spent once and never below zero', async () => {
    const order = await shop.sell({ lines: [{ qty: 2, unit_price_minor: 2500 }] });
    const first = await shop.bringBack(order, { resolution: 'store_credit' });
    await shop.bringBack(order, { resolution: 'store_credit' });
    expect(first).toMatchObject({ outcome: 'store_credit', state: { resolution_type: 'store_credit' } });
    expect(first.messages.at(-1).text).toContain(creditId(first));
    const { items: accounts } = await shop.get(`/v1/credit-accounts?customer_id=${order.customer_id}`);
    expect(accounts).toMatchObject([{ id: creditId(first), balance_minor: 5000 }]);

    const path = `/v1/credit-accounts/${creditId(first)}`;
    const spend = async (spend_id, amount_minor) =>
      (await shop.send('associate', 'POST', `${path}/spend`, { spend_id, amount_minor })).status;
    expect([await spend('a', 1000), await spend('a', 1000), await spend('a', 999)]).toEqual([200, 200, 409]);
    const atOnce = await Promise.all(['b', 'c', 'd'].map((spend_id) => spend(spend_id, 3000)));
    expect(atOnce.toSorted((a, b) => a - b)).toEqual([200, 422, 422]);
    expect((await shop.get(path)).balance_minor).toBe(1000);
  });

  test("whoever brings a gift back gets a voucher, not the code to the buyer's own balance", async () => {
    const order = await shop.sell({
      customer: { email: 'giver@example.com' },
      lines: [{ qty: 2, unit_price_minor: 2500 }],
    });
    const creditFor = async (email) =>
      shop.get(
        `/v1/credit-accounts/${creditId(await shop.bringBack(order, { resolution: 'store_credit', contact: { email } }))}`,
      );
    expect(await creditFor('Giver@example.com')).toMatchObject({ customer_id: order.customer_id, balance_minor: 2500 });
    expect(await creditFor('friend@example.com')).toMatchObject({ customer_id: null, balance_minor: 2500 });
  });
});

describe.concurrent('telling the customer', () => {
  test("the outcome is sent in the customer's language and the tenant's words, and the state records it", async () => {
    const done = await shop.bringBack(await shop.sell({ customer: { phone: '06 12345678', language: 'nl' } }));
    expect(done.messages).toMatchObject([{ direction: 'out', channel: 'sms', transport: 'local', status: 'sent' }]);
    expect(done.messages[0].text).toMatch(/^Bedankt voor uw bezoek aan Sallie.*100,00 op uw kaart/);
    expect(done.state).toMatchObject({
      proof_verified: true,
      replacement_proof_ref: null,
      resolution_type: 'refund',
      escalation_reason: null,
      cap_authorization: 'policy',
      supervisor_notes: null,
      resolution_time: expect.any(Number),
      customer_notified: true,
      notification_channel: 'sms',
      notified_at: expect.stringMatching(/Z$/),
      closed_at: expect.stringMatching(/Z$/),
    });
  });

  test('with no way to reach them the case waits and is flagged, until staff have told them', async () => {
    const waiting = await shop.bringBack(await shop.sell({ customer: null }));
    expect(waiting).toMatchObject({ waiting_for: 'notification', attention: ['customer_untold'] });
    expect(waiting.state).toMatchObject({ customer_notified: false, closed_at: null });
    expect(settledMinor(waiting)).toBe(10_000);
    expect((await shop.get('/v1/cases?needs_attention=true')).items.map(({ id }) => id)).toContain(waiting.id);

    const told = await shop.event(waiting, 'told_in_person');
    expect(told).toMatchObject({ status: 'closed', attention: [], state: { notification_channel: 'in_person' } });
  });

  test('an address that is added later gets the message', async () => {
    const waiting = await shop.bringBack(await shop.sell({ customer: null }));
    const told = await shop.event(waiting, 'contact', { contact: { email: 'late@example.com' } });
    expect(told).toMatchObject({ status: 'closed', messages: [{ channel: 'email', status: 'sent' }] });
  });

  test('told_in_person on the request covers an outcome that is reached at once', async () => {
    const done = await shop.bringBack(await shop.sell({ customer: null }), { told_in_person: true });
    expect(done).toMatchObject({ status: 'closed', state: { notification_channel: 'in_person' } });
  });

  test('told_in_person does not cover an outcome that had to be waited for', async () => {
    const waiting = await shop.bringBack(await shop.sell({ ...OVER_CAP, customer: null }), { told_in_person: true });
    await shop.event(waiting, 'told_in_person');
    expect(await shop.decide(waiting)).toMatchObject({ outcome: 'refunded', waiting_for: 'notification' });
  });

  test('whoever pays out cash can tell the customer with it', async () => {
    const waiting = await shop.bringBack(await shop.sell(paidBy('cash', { customer: null })), { told_in_person: true });
    expect(await shop.event(waiting, 'paid_out', { told_in_person: true })).toMatchObject({ status: 'closed' });
  });

  test('outside the demo there is no sandbox, and the local transport tells nobody', async () => {
    const real = await stack.shop('sallie', { demo: false });
    const waiting = await real.bringBack(await real.sell());
    expect(waiting).toMatchObject({ waiting_for: 'settlement', remedies: [{ tenders: [{ paid_by: 'person' }] }] });
    const paid = await real.event(waiting, 'paid_out');
    expect(paid).toMatchObject({ waiting_for: 'notification', attention: ['customer_untold'] });
    expect(paid.messages.map(({ status }) => status)).not.toContain('sent');
    expect(await stack.db('sandbox_refunds').where({ tenant_id: real.id })).toEqual([]);
  });
});

describe.concurrent('the till', () => {
  test('a quote gives the amount and the route that the return then takes, and stores nothing', async () => {
    const own = await stack.shop();
    const order = await own.sell({ lines: [{ qty: 2 }] });
    const before = await tenantRows(stack.db, own.id);
    expect(await quote(own, order)).toMatchObject({
      route: 'automatic',
      amount_minor: 10_000,
      tenders: [{ method: 'card', amount_minor: 10_000 }],
    });
    const both = await quote(own, order, items('SKU-1', 2));
    expect(both).toMatchObject({ route: 'approval', reasons: ['over_cap'], amount_minor: 20_000 });
    expect(await tenantRows(stack.db, own.id)).toEqual(before);
    const opened = await own.bringBack(order, items('SKU-1', 2));
    expect(pendingApproval(opened)).toMatchObject({ reasons: both.reasons, amount_minor: both.amount_minor });
  });

  test('the same request again, at once or later, is the same case; another body under its id is a conflict', async () => {
    const order = await shop.sell({ lines: [{ qty: 3, unit_price_minor: 1000 }] });
    const again = { return_id: 'till-7/0042' };
    const cases = await Promise.all([1, 2, 3].map(() => shop.bringBack(order, again)));
    cases.push(await shop.bringBack(order, again));
    expect(new Set(cases.map(({ id }) => id)).size).toBe(1);
    expect((await tryReturn(order, { ...again, ...items('SKU-1', 2) })).status).toBe(409);
    expect((await shop.balance(order)).refunded_minor).toBe(1000);
  });

  test('an event is recorded once under its id', async () => {
    const waiting = await shop.bringBack(await shop.sell(paidBy('cash')));
    await shop.event(waiting, 'paid_out', { event_id: 'once' });
    const repeated = await shop.event(waiting, 'paid_out', { event_id: 'once' });
    expect(repeated.timeline.filter(({ type }) => type === 'event.paid_out')).toHaveLength(1);
    expect((await shop.tryEvent(waiting, 'told_in_person', { event_id: 'once' })).status).toBe(409);
  });

  test('cancelling frees the goods, withdraws the approval and tells the customer', async () => {
    const order = await shop.sell(OVER_CAP);
    const waiting = await shop.bringBack(order);
    const cancelled = await shop.event(waiting, 'cancel');
    expect(cancelled).toMatchObject({
      status: 'closed',
      outcome: 'cancelled',
      approvals: [{ status: 'withdrawn' }],
      remedies: [{ status: 'released' }],
    });
    expect(cancelled.messages.at(-1).text).toContain('withdrawn');
    expect((await shop.tryDecide(waiting)).status).toBe(409);
    expect(await shop.balance(order)).toMatchObject({ reserved_minor: 0, refundable_minor: 18_000 });
  });

  test.each([[['card']], [['card', 'cash']], [['gift_card', 'cash']]])(
    'cancelling is a conflict once money has moved: %j',
    async (methods) => {
      const payments = methods.map((method) => ({ method, amount_minor: 10_000 / methods.length }));
      expect((await shop.tryEvent(await shop.bringBack(await shop.sell({ payments })), 'cancel')).status).toBe(409);
    },
  );

  test('a cash refund is cancelled until it is handed over, and the goods can then come back again', async () => {
    const own = await stack.shop();
    const order = await own.sell(paidBy('cash'));
    const mistaken = await own.bringBack(order);
    expect(mistaken.messages.at(-1).text).toContain('our staff will pay it');
    const cancelled = await own.event(mistaken, 'cancel', {}, 'associate');
    expect(cancelled).toMatchObject({ status: 'closed', outcome: 'cancelled', remedies: [{ status: 'released' }] });
    expect(cancelled.messages.at(-1)).toMatchObject({
      status: 'sent',
      text: expect.stringMatching(/refund of €.?100.00 will not be paid/),
    });
    expect(cancelled.timeline.map(({ summary }) => summary).join()).toContain('Do not pay the customer');
    expect((await own.get('/v1/tasks')).items).toMatchObject([{ subject: 'return_goods_to_hand_back' }]);
    expect((await own.tryEvent(mistaken, 'paid_out')).status).toBe(409);
    expect(await own.balance(order)).toMatchObject({ refunded_minor: 0, reserved_minor: 0, refundable_minor: 10_000 });

    const paid = await own.event(await own.bringBack(order), 'paid_out');
    expect((await own.tryEvent(paid, 'cancel')).status).toBe(409);
    expect(await own.balance(order)).toMatchObject({ refunded_minor: 10_000, refundable_minor: 0 });
    expect(await verifyLedger(stack.db, own.id)).toEqual({ payments: 1, findings: [] });
  });

  test('of a payout and a cancellation at the same moment, exactly one counts', async () => {
    const order = await shop.sell(paidBy('cash'));
    const waiting = await shop.bringBack(order);
    const [paid, cancelled] = await Promise.all(['paid_out', 'cancel'].map((type) => shop.tryEvent(waiting, type)));
    expect(new Set([paid.status, cancelled.status])).toEqual(new Set([200, 409]));
    expect(await shop.balance(order)).toMatchObject({
      refunded_minor: paid.status === 200 ? 10_000 : 0,
      reserved_minor: 0,
    });
  });

  test('what the store has to do after a late decision stays listed until it is done', async () => {
    const own = await stack.shop();
    const tasks = async () => (await own.call('associate', 'GET', '/v1/tasks')).items;
    const listed = async () => (await tasks()).map((task) => [task.case.id, task.subject]);
    const ask = async (method) =>
      own.bringBack(await own.sell({ ...OVER_CAP, payments: [{ method, amount_minor: 18_000 }] }), {
        told_in_person: true,
      });
    const [rejected, approved, in_cash] = [await ask('card'), await ask('card'), await ask('cash')];
    await own.bringBack(await own.sell(), { told_in_person: true });
    expect(await listed()).toEqual([]);

    expect(await own.decide(rejected, 'reject')).toMatchObject({ status: 'closed' });
    for (const aCase of [approved, in_cash]) await own.decide(aCase);
    const hand_back = [rejected.id, 'return_goods_to_hand_back'];
    expect(await listed()).toEqual([
      hand_back,
      [approved.id, 'return_approval_to_pass_on'],
      [in_cash.id, 'payout_needed'],
    ]);

    await own.event(rejected, 'told_in_person');
    await own.event(approved, 'told_in_person');
    await own.event(in_cash, 'paid_out', { told_in_person: true });
    expect(await listed()).toEqual([hand_back]);
    await own.call('associate', 'POST', `/v1/tasks/${(await tasks())[0].id}/done`, {});
    expect(await listed()).toEqual([]);
  });

  test('a return is found by the id that opened it', async () => {
    const { id } = await shop.bringBack(await shop.sell(), { return_id: 'till 7/41' });
    expect((await shop.get('/v1/cases?return_id=till+7/41')).items).toMatchObject([{ id }]);
    expect((await shop.get('/v1/cases?return_id=never-sent')).items).toEqual([]);
  });

  test('the timeline puts each cause before what it brought about', async () => {
    const { timeline } = await shop.event(await shop.bringBack(await shop.sell(paidBy('cash'))), 'paid_out');
    const types = timeline.map(({ type }) => type);
    const story = [
      'case.opened',
      'remedy.reserved',
      'return.decided',
      'remedy.submitted',
      'message.staff',
      'event.paid_out',
      'remedy.settled',
      'case.concluded',
      'case.closed',
    ];
    expect(types.filter((type) => story.includes(type))).toEqual(story);
  });

  test('once an order has remedies, what they rest on cannot change', async () => {
    const order = await shop.sell();
    await shop.bringBack(order);
    const put = async (changes) =>
      (await shop.send('admin', 'PUT', `/v1/orders/${order.id}`, { ...order, ...changes })).status;
    expect(await put({ lines: [{ ...order.lines[0], qty: 2, unit_price_minor: 5000 }] })).toBe(409);
    expect(await put(paidBy('cash'))).toBe(409);
    expect(await put({ customer_id: 'another' })).toBe(409);
    expect(await put({ receipt_number: 'R-1' })).toBe(200);
    expect(await put({ payments: [{ ...order.payments[0], provider_ref: null }] })).toBe(200);
  });
});
