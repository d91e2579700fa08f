import { expect, test } from 'vitest';
import { appendAudit } from '../../../activities/core/tenants/audit.ts';
import { watchIssues } from '../../../activities/kinds/issues/commands.ts';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { drawShoePhoto } from '../../../clients/cli/demo/photos.ts';
import { formatMoney } from '../../../policy/money.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { bulkOf, EGGS, GHEE, MILK, minutesAgo, openStore } from './store.ts';

const stack = await useStack({ batches: true });
const shop = await stack.shop('zipcart');
const statuses = async (store, batch) => (await store.entries(batch)).map(({ status }) => status);
const codes = ({ review }) => review.map(({ code }) => code);

test('one complaint of 80.00 that arrives twice at once is one issue, one reply and 80.00', async () => {
  const store = await openStore(shop);
  const order = await store.sell();
  const issue_id = unique('issue');
  const [first, second] = await Promise.all([1, 2].map(() => store.complain(order, 'Milk is missing', { issue_id })));
  expect(second.entry_id).toBe(first.entry_id);
  await eventually(
    () => store.read(first),
    ({ acknowledgement }) => acknowledgement.status === 'sent',
  );
  const other = await shop.send('integration', 'POST', '/v1/issues', {
    issue_id,
    order_id: order.id,
    customer_text: 'Eggs',
  });
  expect(other.status).toBe(409);

  const batch = await store.batch();
  expect(await store.entries(batch)).toMatchObject([
    {
      issue_id,
      type: 'MISSING_ITEM',
      affected_skus: ['MILK'],
      proposed_resolution: 'REFUND_ITEM',
      proposed_amount_minor: 8000,
    },
  ]);
  expect(await shop.balance(order)).toMatchObject({ reserved_minor: 8000, refunded_minor: 0 });
  expect(batch.messages).toEqual([]);

  const done = await shop.decide(batch);
  expect(done).toMatchObject({
    status: 'closed',
    outcome: 'decided',
    messages: [{ text: expect.stringContaining('₹80.00') }],
  });
  expect(await shop.balance(order)).toMatchObject({ reserved_minor: 0, refunded_minor: 8000 });
  expect(await store.complain(order, 'Milk is missing', { issue_id })).toMatchObject({
    status: 'resolved',
    customer_told: true,
  });
  expect(
    await stack.db('messages').where({ template: 'issue_received' }).whereLike('text', `%${order.id}%`),
  ).toHaveLength(1);
  expect(await store.batch()).toMatchObject({ status: 'closed', outcome: 'no_issues' });
});

test('"approve all" never reaches the unsure, the costly or the frequent, and each customer hears in their own way', async () => {
  const store = await openStore(shop);
  const hindi = await store.issue(
    'doodh nahi aaya',
    { customer: { phone: '98450 11111', language: 'hi' } },
    { channel: 'sms' },
  );
  const unsure = await store.issue('not happy with this');
  const costly = await store.issue('ghee jar was broken', { lines: [GHEE] });
  const { customer_id } = await store.sell();
  for (let count = 0; count < 4; count++) await store.issue('eggs were cracked', { customer_id });

  const batch = await store.batch();
  const entries = await store.entries(batch);
  expect(entries.map(codes)).toEqual([
    [],
    ['unread'],
    ['high_value', 'refund_cap'],
    [],
    [],
    [],
    ['repeat_customer', 'refund_cap'],
  ]);
  expect(entries[6]).toMatchObject({ prior_issue_count_90d: 3, proposed_amount_minor: 9000 });
  const bulk = bulkOf(batch);
  const smuggled = { decision: 'approve', entry_ids: [entries[2].entry_id] };
  expect((await shop.send('supervisor', 'POST', `/v1/approvals/${bulk.id}/decision`, smuggled)).status).toBe(422);

  expect(settledMinor(await store.decide(bulk.id))).toBe(8000 + 3 * 9000);
  expect((await store.read(hindi)).answer).toMatchObject({ channel: 'sms', language: 'hi', status: 'sent' });
  await store.decide(entries[1].approval_id, 'reject');
  await store.decide(entries[2].approval_id, 'approve', { amount_minor: 30_000 });
  const done = await store.decide(entries[6].approval_id, 'reject');

  expect(done).toMatchObject({ status: 'closed', state: { customer_notified: true } });
  expect(done.messages).toHaveLength(7);
  expect(await statuses(store, done)).toEqual([
    'applied',
    'rejected',
    'applied',
    'applied',
    'applied',
    'applied',
    'rejected',
  ]);
  expect((await store.read(unsure)).answer.text).toContain('cannot offer');
  expect(await shop.balance(costly.order)).toMatchObject({ refunded_minor: 30_000, reserved_minor: 0 });
  expect((await verifyLedger(stack.db, shop.id)).findings).toEqual([]);
});

test('a second complaint about the same item is linked, and only what is new in it is paid', async () => {
  const store = await openStore(shop);
  const first = await store.issue('one milk is missing', { lines: [{ ...MILK, qty: 2 }, EGGS] });
  await store.complain(first.order, 'ek doodh nahi mila');
  await store.complain(first.order, '1 milk and eggs missing');
  const batch = await store.batch();
  expect(await store.entries(batch)).toMatchObject([
    { proposed_amount_minor: 8000, linked_to: null },
    { proposed_amount_minor: 0, linked_to: first.issue_id, status: 'linked' },
    { proposed_amount_minor: 9000, linked_to: first.issue_id, prior_issue_count_90d: 1 },
  ]);
  await shop.decide(batch);

  await store.complain(first.order, 'where is my 1 milk, it never came');
  expect(await store.batch()).toMatchObject({
    status: 'closed',
    remedies: [],
    messages: [{ text: expect.stringContaining('covers both') }],
  });
  expect((await shop.balance(first.order)).refunded_minor).toBe(17_000);
});

test('a second complaint about more units goes to a person, with only those priced', async () => {
  const store = await openStore(shop);
  const first = await store.issue('one milk is missing', { lines: [{ ...MILK, qty: 3 }] });
  for (const text of ['2 milk missing', 'I said 2 milk missing', 'all the milk is missing'])
    await store.complain(first.order, text);
  const entries = await store.entries(await store.batch());
  expect(
    entries.map((entry) => [entry.status, entry.proposed_amount_minor, codes(entry).includes('second_complaint')]),
  ).toEqual([
    ['proposed', 8000, false],
    ['proposed', 8000, true],
    ['linked', 0, false],
    ['proposed', 8000, true],
  ]);
});

test('supervisors hear of issues that no batch takes, once until it is time to repeat it', async () => {
  const store = await openStore(shop);
  const { entry_id } = await store.issue('milk is missing');
  async function alertsAfter(hours) {
    await stack
      .db('issues')
      .where({ entry_id })
      .update({ received_at: minutesAgo(hours * 60) });
    await watchIssues(stack.services);
    const alerts = stack.db('messages').where({ tenant_id: shop.id, template: 'issues_waiting' });
    return (await alerts.whereRaw("recipient ->> 'location_id' = ?", [store.location_id])).length;
  }
  const counts = [];
  for (const hours of [3, 29, 30, 53]) counts.push(await alertsAfter(hours));
  expect(counts).toEqual([0, 1, 1, 2]);
  await store.batch();
  expect(await alertsAfter(77)).toBe(2);
});

test('an item refunded at a pick-fail is not paid again as missing', async () => {
  const store = await openStore(shop);
  const order = await store.sell({ status: 'placed', lines: [{ ...MILK, qty: 3 }] });
  await shop.decide(
    await shop.call('integration', 'POST', '/v1/pick-fails?wait=45', { order_id: order.id, sku: 'MILK', qty: 1 }),
  );
  await shop.put(`/v1/orders/${order.id}`, { ...order, status: 'delivered' });
  await store.complain(order, '1 milk missing');

  const batch = await store.batch();
  expect(await store.entries(batch)).toMatchObject([
    { proposed_resolution: 'DECLINE_WITH_EXPLANATION', proposed_amount_minor: 0 },
  ]);
  expect((await shop.decide(batch)).messages).toMatchObject([{ text: expect.stringContaining('already refunded') }]);
  expect((await shop.balance(order)).refunded_minor).toBe(8000);
});

test('a delay is made good once: the batch waits for the late-order case, and pays only if that did not', async () => {
  const store = await openStore(shop);
  const [paid, refused, on_time] = [
    await store.issue('very late'),
    await store.issue('bahut der se aaya'),
    await store.issue('late!'),
  ];
  const late = [];
  for (const { order } of [paid, refused]) late.push(await store.track(order, { delivered_at: minutesAgo(40) }));
  await store.track(on_time.order);

  const first = await store.batch();
  expect(await store.entries(first)).toMatchObject([
    { status: 'deferred' },
    { status: 'deferred' },
    { decline_cause: 'on_time' },
  ]);
  expect(await shop.decide(first)).toMatchObject({ status: 'closed', outcome: 'carried_over' });
  await shop.decide(late[0]);
  await shop.decide(late[1], 'reject');

  const second = await store.batch();
  expect(await store.entries(second)).toMatchObject([
    { decline_cause: 'already_made_good' },
    { proposed_resolution: 'GOODWILL_CREDIT', proposed_amount_minor: 1700, review: [{ code: 'refused_before' }] },
  ]);
  const asked = await store.decide(bulkOf(second).id);
  expect(settledMinor(asked)).toBe(0);
  expect(pendingApproval(asked).policy_lines).toEqual([
    `${formatMoney(late[1].state.goodwill_minor, 'INR')} goodwill for this was rejected by supervisor in case ${late[1].reference}.`,
  ]);
  expect((await shop.decide(asked)).remedies).toMatchObject([
    { kind: 'goodwill', status: 'settled', amount_minor: 1700 },
  ]);
});

test('goodwill that was lowered to nothing counts as refused, and a late order mentions a refusal in bulk', async () => {
  const store = await openStore(shop);
  const [lowered, rejected] = [await store.sell(), (await store.issue('very late')).order];
  await store.track(rejected, { delivered_at: minutesAgo(69) });
  await store.decide(bulkOf(await store.batch()).id, 'reject');
  const later = await store.track(rejected, { promised_window: { from: minutesAgo(89), to: minutesAgo(88) } });
  expect(pendingApproval(later).policy_lines.at(-1)).toContain('₹17.00 goodwill for this was rejected by supervisor');

  await shop.decide(await store.track(lowered, { delivered_at: minutesAgo(40) }), 'approve', { amount_minor: 0 });
  await store.complain(lowered, 'very late');
  expect(await store.entries(await store.batch())).toMatchObject([
    { decline_cause: null, proposed_amount_minor: 1700, review: [{ code: 'refused_before' }] },
  ]);
});

test('"approve all" pays only the readings that account for every quantity and product named', async () => {
  const store = await openStore(shop);
  const lines = [{ ...MILK, qty: 3 }, EGGS, { sku: 'RICE', name: 'Basmati Rice 2 kg', unit_price_minor: 20_000 }];
  const texts = [
    'got 3 milk packets, 2 are sour and 1 is fine',
    'two eggs were cracked',
    'paid for 2 kg rice but it weighs 1500 g',
    'the dairy and the eggs smell',
    'I ordered milk and eggs, the eggs were rotten',
    'milk was leaking',
  ];
  for (const text of texts) await store.issue(text, { lines });
  const batch = await store.batch();
  expect((await store.entries(batch)).map((entry) => [entry.proposed_amount_minor, ...codes(entry)])).toEqual([
    [16_000],
    ...[9000, 5000, 9000, 9000, 24_000].map((minor) => [minor, 'not_accounted_for']),
  ]);
  expect(settledMinor(await store.decide(bulkOf(batch).id))).toBe(16_000);
});

test('a second complaint with more in it than was understood is not closed as a repeat', async () => {
  const store = await openStore(shop);
  const { order } = await store.issue('milk is missing');
  await store.complain(order, 'the omelette things and the milk are missing');
  expect(await store.entries(await store.batch())).toMatchObject([
    { status: 'proposed', review: [] },
    { status: 'proposed', review: [{ code: 'unread' }] },
  ]);
});

test('a photo that only the rules have counted does not spare a complaint its review', async () => {
  const store = await openStore(shop);
  const photo = { photo_file_ids: [await shop.upload(await drawShoePhoto({ angle: 1 }))] };
  await store.issue('ghee jar was broken', { lines: [{ ...GHEE, unit_price_minor: 40_000 }] }, photo);
  await store.issue('the milk was leaking', {}, photo);
  expect((await store.entries(await store.batch())).map(codes)).toEqual([['refund_cap', 'photo_unseen'], []]);
});

test('nor does a late-order case that hears of the delay afterwards stack its credit on the batch’s', async () => {
  const store = await openStore(shop);
  const { order } = await store.issue('very late');
  const batch = await shop.decide(await store.batch());
  expect(batch.timeline.map(({ summary }) => summary)).toContain('The refund cap allows ₹17.00');
  const { remedies, state } = await store.track(order, { delivered_at: minutesAgo(40) });
  expect([batch.remedies[0].amount_minor, remedies[0].amount_minor]).toEqual([1700, state.goodwill_minor - 1700]);
});

test("a batch's case shows only its latest steps, and says so", async () => {
  const { id, abridged } = await (await openStore(shop)).batch();
  for (let step = 0; step <= 200; step++)
    await appendAudit(stack.db, { tenant_id: shop.id, case_id: id }, { action: 'step', summary: `Step ${step}` });
  const long = await shop.get(`/v1/cases/${id}`);
  const steps = long.timeline.filter(({ type }) => !type.startsWith('message.'));
  expect([abridged, long.abridged, steps.length, steps[0].summary]).toEqual([false, true, 200, 'Step 1']);
});

test('a wrong item is replaced from stock, and refunded instead when there is none or it has gone', async () => {
  const store = await openStore(shop);
  await Promise.all([store.stock('MILK', 1), store.stock('EGGS', 1)]);
  const replaced = await store.issue('wrong milk');
  await store.issue('galat doodh bheja');
  await store.issue('you sent the wrong eggs');
  const batch = await store.batch();
  expect((await store.entries(batch)).map((entry) => entry.proposed_resolution)).toEqual([
    'REPLACE',
    'REFUND_ITEM',
    'REPLACE',
  ]);

  await store.stock('EGGS', 0);
  const waiting = await shop.decide(batch);
  expect(pendingApproval(waiting)).toMatchObject({ reason: 'out_of_stock', amount_minor: 9000 });
  expect(await store.onHand('MILK')).toMatchObject({ on_hand: 0, held: 0 });
  expect(await shop.get(`/v1/orders/${replaced.order_id}`)).toMatchObject({
    amendments: [{ lines: [{ sku: 'MILK', paid_minor: 8000 }] }],
    balance: { refunded_minor: 0, reserved_minor: 0 },
  });
  expect((await store.read(replaced)).answer.text).toContain('Toned Milk 1 L again');
  expect(settledMinor(await shop.decide(waiting))).toBe(17_000);
});

test('a replacement whose order was refunded elsewhere meanwhile is asked about again', async () => {
  const store = await openStore(shop);
  await Promise.all([store.stock('MILK', 1), store.stock('EGGS', 1)]);
  const [milk, eggs] = [await store.issue('wrong milk'), await store.issue('you sent the wrong eggs')];
  const batch = await store.batch();
  for (const { order_id } of [milk, eggs]) {
    const order = await shop.get(`/v1/orders/${order_id}`);
    await shop.refundElsewhere(order, order.balance.paid_minor);
  }

  const asked = await shop.decide(batch);
  const pending = asked.approvals.filter(({ status }) => status === 'pending');
  expect(pending.map(({ reasons }) => reasons)).toEqual([['outside_refund'], ['outside_refund']]);
  expect(await store.onHand('MILK')).toMatchObject({ on_hand: 1, held: 0 });

  await store.stock('EGGS', 0);
  const ended = await shop.decide(await shop.decide(asked));
  expect([ended.status, settledMinor(ended), (await store.onHand('MILK')).on_hand]).toEqual(['closed', 0, 0]);
  expect([(await store.read(milk)).status, (await store.read(eggs)).status]).toEqual(['resolved', 'open']);
});

test('an issue that is left out, unanswered or cancelled carries over with its age, and no two batches hold it', async () => {
  const brief = await stack.shop('zipcart');
  const store = await openStore(brief);
  await store.issue('milk missing');
  const left = await store.issue('eggs missing');
  await stack
    .db('issues')
    .where({ entry_id: left.entry_id })
    .update({ received_at: minutesAgo(30 * 60) });
  const batches = await Promise.all([store.batch(), store.batch()]);
  expect(batches.map(({ state }) => state.issue_count).toSorted((a, b) => a - b)).toEqual([0, 2]);
  const first = batches.find(({ state }) => state.issue_count === 2);
  await brief.decide(first, 'approve', { entry_ids: [(await store.entries(first))[0].entry_id] });
  expect(await statuses(store, first)).toEqual(['applied', 'expired']);
  expect((await brief.balance(left.order)).reserved_minor).toBe(0);

  await brief.event(await store.batch(), 'cancel');
  await brief.patchPolicy({ approvals: { deadline: '300ms' } });
  const expired = await brief.until(await store.batch(), ({ status }) => status === 'closed');
  expect(expired).toMatchObject({
    remedies: [{ status: 'released' }],
    messages: [{ text: expect.stringContaining('still open') }],
  });

  await brief.patchPolicy({ approvals: { deadline: '1h' } });
  const last = await store.batch();
  expect(await store.entries(last)).toMatchObject([{ issue_id: left.issue_id, age_hours: 30, carried_over: 3 }]);
  expect((await brief.get(`/v1/approvals/${bulkOf(last).id}/entries`)).items[0].label).toContain('30 h old');
  expect(settledMinor(await brief.decide(last))).toBe(9000);
});

test('cash and unreachable customers hold up nobody else, and are settled one by one', async () => {
  const store = await openStore(shop);
  const cash = { payments: [{ method: 'cash_on_delivery', amount_minor: 17_000 }] };
  const issues = [];
  for (const fields of [cash, cash, { customer: null }, { customer: null }, {}])
    issues.push(await store.issue('milk missing', fields));
  const batch = await shop.decide(await store.batch());
  expect(batch).toMatchObject({ waiting_for: 'settlement', attention: ['customer_untold'] });
  expect(await statuses(store, batch)).toEqual(['paying', 'paying', 'applied', 'applied', 'applied']);
  expect((await store.read(issues[0])).answer.text).toContain('our staff will pay');
  const untold = async () => (await shop.get(`/v1/issues?case_id=${batch.id}&untold=true`)).items.map(({ id }) => id);
  expect(await untold()).toEqual([issues[3].id, issues[2].id]);

  expect((await shop.tryEvent(batch, 'paid_out')).status).toBe(422);
  await shop.event(batch, 'paid_out', { entry_id: issues[1].entry_id, told_in_person: true });
  expect((await shop.balance(issues[0].order)).refunded_minor).toBe(0);
  expect((await shop.event(batch, 'paid_out')).waiting_for).toBe('notification');

  expect((await shop.tryEvent(batch, 'told_in_person')).status).toBe(422);
  await shop.event(batch, 'contact', { entry_id: issues[2].entry_id, contact: { email: 'found@example.com' } });
  expect(await untold()).toEqual([issues[3].id]);
  expect(await shop.event(batch, 'told_in_person')).toMatchObject({ status: 'closed', attention: [] });
});

test('a supervisor corrects a reading, and is asked about the new proposal', async () => {
  const store = await openStore(shop);
  const issue = await store.issue('the white one, you know');
  const batch = await store.batch();
  const correct = (sku) =>
    shop.send('supervisor', 'PUT', `/v1/issues/${issue.id}/reading`, { type: 'DAMAGED', items: [{ sku }] });
  expect((await correct('CAVIAR')).status).toBe(422);
  expect((await correct('MILK')).status).toBe(200);

  const again = await shop.read(batch);
  expect(again.approvals).toMatchObject([{ status: 'superseded' }, { reason: 'corrected', amount_minor: 8000 }]);
  const done = await shop.decide(again, 'approve', { resolution: 'store_credit' });
  expect(done.remedies).toMatchObject([{ kind: 'store_credit', status: 'settled' }]);
  expect((await correct('EGGS')).status).toBe(409);
});

test('a rule cannot overpay or decline for history alone, and one that fails flags only its own entry', async () => {
  const refund_cap = `issue_type == "QUALITY" ? {"amount_minor": -1, "review": false}
    : {"amount_minor": prior_issue_count_90d > 0 ? 0 : affected_value_minor * 10, "review": false}`;
  const reckless = await stack.shop('zipcart', { policy: { rules: { refund_cap } } });
  const store = await openStore(reckless);
  const { customer_id } = await store.issue('milk missing');
  await store.issue('eggs missing', { customer_id });
  await store.issue('eggs were rotten');
  const batch = await store.batch();
  expect(await store.entries(batch)).toMatchObject([
    { proposed_amount_minor: 8000, review: [] },
    { proposed_amount_minor: 9000, review: [{ code: 'refund_cap' }] },
    { status: 'flagged', reason: expect.stringContaining('must not be negative') },
  ]);
  expect(JSON.stringify(batch.timeline)).toContain('1 of its issues could not be processed');
});

test('the manager who starts a batch may decide it, and is on record as having started it', async () => {
  const store = await openStore(shop);
  const issue = await store.issue('milk missing');
  const request = { batch_id: issue.issue_id, location_id: store.location_id };
  const batch = await shop.call('supervisor', 'POST', '/v1/issue-batches?wait=45', request);
  expect(batch.timeline).toContainEqual(
    expect.objectContaining({ summary: 'Issues taken up: 1', actor: expect.stringMatching(/^staff:/) }),
  );
  expect((await store.decide(bulkOf(batch).id)).outcome).toBe('decided');
});

test('an entry shows what was granted, one lowered to 0 is declined, and an unread one cannot be approved', async () => {
  const store = await openStore(shop);
  const issues = [];
  for (const text of ['I think the milk is missing?', 'I think the milk is missing?', 'not happy'])
    issues.push(await store.issue(text));
  const batch = await store.batch();
  const [lowered, zeroed, unread] = await store.entries(batch);
  const decide = ({ approval_id }, fields) =>
    shop.send('supervisor', 'POST', `/v1/approvals/${approval_id}/decision?wait=45`, {
      decision: 'approve',
      ...fields,
    });
  expect(await decide(unread)).toMatchObject({
    status: 422,
    body: { detail: expect.stringContaining('nothing is proposed') },
  });
  await decide(lowered, { amount_minor: 3450 });
  await decide(zeroed, { amount_minor: 0 });

  expect(await store.entries(batch)).toMatchObject([
    { status: 'applied', proposed_amount_minor: 8000, granted: { kind: 'refund', amount_minor: 3450 } },
    { status: 'declined', proposed_amount_minor: 8000, granted: null },
    { status: 'proposed' },
  ]);
  expect((await store.read(issues[1])).status).toBe('declined');
  expect(await shop.balance(issues[1].order)).toMatchObject({ refunded_minor: 0, reserved_minor: 0 });
});
