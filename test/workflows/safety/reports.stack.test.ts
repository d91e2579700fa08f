import { afterAll, expect, test } from 'vitest';
import { routeMessage } from '../../../activities/kinds/conversations/steps/route-message.ts';
import { screenTask } from '../../../activities/kinds/safety/steps/screen-task.ts';
import { deleteOldTranscripts } from '../../../activities/services/privacy/retention.ts';
import { replies, startAnthropicServer } from '../../support/anthropic-server.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { useStack } from '../../support/stack.ts';
import { entriesOf } from '../sweeps/exports.ts';

const anthropic = await startAnthropicServer({ screens: true });
afterAll(() => anthropic.close());
const stack = await useStack({ batches: true });
const with_model = await useStack({ env: anthropic.variables });

const LINES = [
  { sku: 'CHK', name: 'Chicken fillet', unit_price_minor: 599, batch_id: 'L7' },
  { sku: 'YOG', name: 'Plain yoghurt', unit_price_minor: 199 },
];
const complain = (shop, order, customer_text) =>
  shop.call('integration', 'POST', '/v1/issues', { issue_id: unique('issue'), order_id: order.id, customer_text });
const reportsOf = async (shop) => (await shop.get('/v1/cases?kind=safety_report')).items;
const reportOn = async (shop, order) =>
  shop.until(
    (
      await eventually(
        () => reportsOf(shop),
        (all) => all.some(({ order_id }) => order_id === order.id),
      )
    ).find(({ order_id }) => order_id === order.id),
    ({ status }) => status === 'waiting',
  );
const alertsOf = (shop, { id }) => shop.db('messages').where({ case_id: id, audience: 'staff' }).orderBy('position');

test('harm in a complaint is put before a person at once, and again until someone takes it', async () => {
  const shop = await stack.shop('zipcart', { policy: { safety: { role: 'specialist', escalate_every: '1s' } } });
  await shop.put('/v1/suppliers/farm', { name: 'Farm' });
  await shop.put('/v1/products/CHK', { name: 'Chicken fillet', price_minor: 599, supplier_id: 'farm' });
  const [order, other] = [await shop.sell({ lines: LINES }), await shop.sell({ lines: LINES })];
  await complain(shop, other, 'vomiting all night after the chicken');
  const issue = await complain(shop, order, 'The chicken was spoiled and my son is in hospital');
  expect(issue).toMatchObject({
    type: 'SAFETY',
    acknowledgement: { text: expect.stringContaining('A colleague has been alerted') },
  });

  const report = await reportOn(shop, order);
  expect((await shop.call('specialist', 'GET', `/v1/tasks?case_id=${report.id}`)).items).toMatchObject([
    { subject: 'safety_alert', text: expect.stringContaining('hospital') },
  ]);
  await eventually(
    () => alertsOf(shop, report),
    (alerts) => alerts.filter(({ recipient }) => recipient.role === 'admin').length >= 2,
  );
  expect((await shop.get(`/v1/safety-reports/${report.id}`)).products).toMatchObject([
    { sku: 'CHK', batch_id: 'L7', supplier_id: 'farm', other_reports: [{ same_lot: true, harm: 'illness' }] },
  ]);

  expect((await shop.tryEvent(report, 'cancel', {}, 'supervisor')).status).toBe(409);
  const taken = await shop.event(report, 'take', {}, 'specialist');
  expect(taken).toMatchObject({ attention: [], state: { taken_by: 'specialist' } });
  expect((await shop.get('/v1/counts')).safety_reports).toBe(1);
  const closed = await shop.event(
    report,
    'dealt_with',
    { finding: 'Called them', customer_note: 'We have recalled it.' },
    'specialist',
  );
  expect(closed).toMatchObject({ status: 'closed', outcome: 'dealt_with', state: { alerts: taken.state.alerts } });
  expect(closed.messages.at(-1).text).toContain('We have recalled it.');
});

test('its money is never in bulk, and it is never proposed for a decline', async () => {
  const shop = await stack.shop('zipcart');
  const refunded = await shop.sell({ lines: LINES });
  await shop.decide(await shop.bringBack(refunded));
  await complain(shop, await shop.sell({ lines: LINES }), 'The chicken was spoiled and my son is in hospital');
  await complain(shop, await shop.sell({ lines: LINES }), 'Glass in the yoghurt');
  await complain(shop, await shop.sell({ lines: LINES }), 'we all got sick');
  await complain(shop, refunded, 'the chicken made me ill');
  const batch = await shop.call('supervisor', 'POST', '/v1/issue-batches?wait=45', {
    batch_id: 'b',
    location_id: shop.location_id,
  });

  const entries = await entriesOf(shop, batch);
  expect(
    entries.map(({ type, proposed_resolution, proposed_amount_minor, review }) => [
      type,
      proposed_resolution,
      proposed_amount_minor,
      review[0].code,
    ]),
  ).toEqual([
    ['SAFETY', 'REFUND_ITEM', 599, 'safety'],
    ['SAFETY', 'REFUND_ITEM', 199, 'safety'],
    ['SAFETY', null, 0, 'safety'],
    ['SAFETY', null, 0, 'safety'],
  ]);
  expect(batch.approvals).toHaveLength(4);
  expect(await reportsOf(shop)).toHaveLength(4);
  const [{ tables }] = (await shop.get('/v1/issue-reports')).items;
  expect(tables.lot).toMatchObject([{ key: 'CHK L7', issues: 2 }]);
});

test('it is heard in a chat, on a return and in a reply', async () => {
  const shop = await stack.shop('harborline');
  const chat = await shop.call('integration', 'POST', '/v1/conversations?wait=45', {
    conversation_id: 'c',
    text: 'My kettle caught fire',
  });
  expect(chat).toMatchObject({
    waiting_for: 'specialist',
    state: { handoff: { reason: 'safety' }, reply: { text: expect.stringContaining('do not use the product') } },
  });

  const [faulty, worn] = [await shop.sell(), await shop.sell({ lines: [{ unit_price_minor: 900_000 }] })];
  await shop.bringBack(faulty, { reason: 'defect', fault_description: 'A nail came through the sole and cut my foot' });
  await shop.event(await shop.bringBack(worn), 'reply', { text: 'They gave me a rash, by the way' });
  expect((await reportOn(shop, faulty)).state).toMatchObject({ harm: 'injury', skus: ['SKU-1'] });
  expect((await reportOn(shop, worn)).messages).toMatchObject([{ text: expect.stringContaining('very sorry') }]);
  expect(await reportsOf(shop)).toHaveLength(3);
});

test('a model finds what the rules miss, without waiting for a batch', async () => {
  const shop = await with_model.shop('zipcart');
  anthropic.respond((request) => {
    if (request.asks(routeMessage)) return replies.json({ intent: 'other', harm: 'illness' });
    const number = request.body.messages[0].content.findIndex(({ text }) => text.includes('bathroom')) + 1;
    return replies.json({ findings: request.asks(screenTask) && number ? [{ number, harm: 'illness' }] : [] });
  });
  const [fine, harmed] = [await shop.sell({ lines: LINES }), await shop.sell({ lines: LINES })];
  await complain(shop, fine, 'The yoghurt is missing');
  await complain(shop, harmed, 'Spent the night in the bathroom after that chicken');
  expect(await reportOn(shop, harmed)).toMatchObject({
    state: { recognised_by: expect.stringContaining('haiku'), skus: ['CHK'] },
    messages: [{ status: 'sent' }],
  });

  const chat = await shop.call('integration', 'POST', '/v1/conversations?wait=45', {
    conversation_id: 'c',
    text: 'Grandma has not left her bed since the soup',
  });
  expect(chat.state.handoff.reason).toBe('safety');
  expect(await reportsOf(shop)).toHaveLength(2);

  const returned = await shop.sell({ lines: [{ unit_price_minor: 900_000 }] });
  await shop.event(await shop.bringBack(returned), 'reply', { text: 'I could not leave the bathroom afterwards' });
  expect((await reportOn(shop, returned)).state.recognised_by).toContain('haiku');
});

test('staff are told when the model has been given up on', async () => {
  const shop = await with_model.shop('zipcart');
  anthropic.respond(() => replies.json({ no: 'findings' }));
  await complain(shop, await shop.sell({ lines: LINES }), 'The yoghurt is missing');
  const alert = await eventually(async () => {
    await shop.db('harm_screenings').where({ tenant_id: shop.id }).update({ tries: 7, due_at: new Date() });
    return shop.db('messages').where({ tenant_id: shop.id, template: 'safety_unscreened' }).first();
  });
  expect(alert.recipient.role).toBe('supervisor');
});

test('whoever has a report hears what the customer adds', async () => {
  const shop = await stack.shop('harborline');
  const start = { conversation_id: 'c', text: 'My kettle caught fire' };
  const chat = await shop.call('integration', 'POST', '/v1/conversations?wait=45', start);
  const [report] = await reportsOf(shop);
  await shop.event(report, 'take', {}, 'supervisor');
  await shop.event(chat, 'reply', { text: 'Now my son is in hospital' });

  const alert = await eventually(async () =>
    (await alertsOf(shop, report)).find((each) => each.template === 'safety_more'),
  );
  expect(alert.recipient.staff_ids).toEqual(['supervisor']);
  expect((await shop.get(`/v1/safety-reports/${report.id}`)).said_since).toMatchObject([
    { text: 'Now my son is in hospital' },
  ]);
  expect(await reportsOf(shop)).toHaveLength(1);
});

test("harm in an item's own reason is read, and those goods go into quarantine", async () => {
  const shop = await stack.shop('harborline');
  const order = await shop.sell();
  const items = [{ sku: 'SKU-1', qty: 1, reason: 'it caught fire' }];
  await shop.bringBack(order, { items, told_in_person: false });
  const report = await reportOn(shop, order);
  expect(report.state).toMatchObject({ harm: 'fire', names: [order.lines[0].name] });
  expect(report.messages).toMatchObject([{ text: expect.not.stringContaining('keep it') }]);
  expect((await shop.get('/v1/quarantine')).items).toMatchObject([
    { sku: 'SKU-1', concerns: [{ kind: 'safety_report', case_id: report.id, not_for_sale: false }] },
  ]);
});

test('the floor fetches back goods that were restocked before the harm was known', async () => {
  const shop = await stack.shop('harborline');
  const order = await shop.sell();
  await shop.bringBack(order);
  await complain(shop, order, 'They gave me a rash');
  const { id: case_id } = await reportOn(shop, order);
  expect(await shop.db('tasks').where({ case_id, role: 'floor' })).toMatchObject([{ subject: 'safety_restocked' }]);
});

test('a report from a chat shows the customer, their orders and what they were answered', async () => {
  const shop = await stack.shop('harborline');
  const order = await shop.sell();
  const { customer_id } = order;
  await shop.call('integration', 'POST', '/v1/conversations?wait=45', {
    conversation_id: 'c',
    customer_id,
    text: 'My kettle caught fire',
  });
  const [report] = await reportsOf(shop);
  const { name, email } = await shop.get(`/v1/customers/${customer_id}`);
  expect(await shop.get(`/v1/safety-reports/${report.id}`)).toMatchObject({
    customer: { id: customer_id, name, email },
    recent_orders: [{ id: order.id, goods: [{ sku: 'SKU-1' }] }],
    answers: [{ text: expect.stringContaining('very sorry') }],
  });
});

test('a complaint about an unknown order is refused, and its harm is still reported', async () => {
  const shop = await stack.shop('zipcart');
  for (const [issue_id, customer_text] of [
    ['a', 'Glass in the jam'],
    ['a', 'Glass in the jam'],
    ['b', 'No jam'],
  ])
    expect(
      (await shop.send('integration', 'POST', '/v1/issues', { issue_id, order_id: 'X9', customer_text })).status,
    ).toBe(404);
  const reports = await reportsOf(shop);
  expect(reports).toHaveLength(1);
  expect(await alertsOf(shop, reports[0])).toMatchObject([{ text: expect.stringMatching(/Glass in the jam.*X9/s) }]);

  // No erasure could find whose it is, so it goes with the old transcripts.
  const forget = () => stack.db.transaction((trx) => deleteOldTranscripts(trx, shop.id, new Date(Date.now() + 60_000)));
  expect(await forget()).toBe(0);
  await shop.event(reports[0], 'dealt_with', { finding: 'No such order' }, 'admin');
  await eventually(forget);
  const left = [await shop.get(`/v1/cases/${reports[0].id}`), await alertsOf(shop, reports[0])];
  expect(JSON.stringify(left)).not.toContain('the jam');
});

test('harm that is told while waiting for a specialist gets the safety answer', async () => {
  const shop = await stack.shop('harborline');
  const start = { conversation_id: 'c', text: 'I want to speak to a person' };
  const chat = await shop.call('integration', 'POST', '/v1/conversations?wait=45', start);
  expect(chat.waiting_for).toBe('specialist');
  const { state } = await shop.event(chat, 'reply', { text: 'My son is in hospital' });
  expect(state.reply.text).toContain('emergency number');
});
