import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { saveCustomer } from '../../activities/core/retail/customers.ts';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { importFile } from '../../activities/services/import/index.ts';
import { EVERYWHERE, scheduleId, scheduleKeeper } from '../../clients/background/schedules.ts';
import { customersCommand } from '../../clients/cli/customers.ts';
import { drawShoePhoto } from '../../clients/cli/demo/photos.ts';
import { orderInput } from '../../policy/contracts/retail.ts';
import { ON_TIME, placeOrder } from '../support/dark-store.ts';
import { unique } from '../support/database.ts';
import { eventually } from '../support/eventually.ts';
import { useMcpRetailers } from '../support/mcp-retailer.ts';
import { uploadPhotos } from '../support/shoes.ts';
import { daysAgo, pendingApproval, settledMinor } from '../support/shop.ts';
import { numberOf, useShopify } from '../support/shopify-server.ts';
import { useStack } from '../support/stack.ts';
import { tenantRows } from '../support/tenant-rows.ts';
import { openDesk } from '../workflows/conversations/desk.ts';
import { openStore } from '../workflows/issues/store.ts';
import { CARD, HER, MARKS } from './marked-life.ts';
import { placeOf } from './scan.ts';

const [retailers, shopify] = [await useMcpRetailers(), await useShopify()];
const store = shopify.open('synced');
const viaMcp = (prefix) =>
  Object.fromEntries(Object.entries(retailers.env).map(([name, value]) => [`${prefix}${name}`, value]));
const stack = await useStack({
  batches: true,
  env: { ...store.env('SYNCED_', {}), ...viaMcp('FETCHED_'), ...viaMcp('RESHIPS_') },
});
const { db, services } = stack;

const PAID = {
  shipping_address: HER.address,
  payments: [{ method: 'card', amount_minor: 10_000, card_last_four: CARD }],
};
const OVER_CAP = { lines: [{ unit_price_minor: 18_000 }] };

const erase = (shop, id) => shop.send('integration', 'DELETE', `/v1/customers/${id}`);
const erased = (shop, { id }) =>
  eventually(
    () => shop.get(`/v1/erasures/${id}`),
    ({ status }) => status === 'erased',
  );
// Credit notes are kept by law.
const trace = async (shop) => placeOf(MARKS, JSON.stringify({ ...(await tenantRows(db, shop.id)), credit_notes: [] }));

// First, while there is only one tenant to keep Schedules for.
test('the Schedule deletes photos and transcripts that have had their time, and nothing that is open or recent', async () => {
  const desk = await openDesk(stack, { policy: { retention: { photo_days: 30, transcript_days: 10 } } });
  const photos = await uploadPhotos(desk, 0, 1, 2, 3);
  async function bringBack(photo) {
    const order = await desk.order({ lines: [{ unit_price_minor: 90_000 }] });
    return desk.bringBack(order, { photo_file_ids: [photo] });
  }
  async function talk() {
    const chat = await desk.chat(null, `${HER.name} wants a person`);
    return desk.act(chat, 'close');
  }
  const [old, recent, , said_long_ago, said_lately] = await Promise.all([
    bringBack(photos[0]).then((aCase) => desk.decide(aCase)),
    bringBack(photos[1]).then((aCase) => desk.decide(aCase)),
    bringBack(photos[2]),
    talk(),
    talk(),
  ]);
  await db('files')
    .where({ tenant_id: desk.id })
    .update({ created_at: daysAgo(99) });
  for (const [{ id }, days] of [
    [old, 31],
    [recent, 29],
    [said_long_ago, 11],
    [said_lately, 9],
  ])
    await db('cases')
      .where({ id, status: 'closed' })
      .update({ closed_at: daysAgo(days), last_event_at: daysAgo(days) });

  await scheduleKeeper()(services);
  onTestFinished(async () => {
    for await (const { scheduleId: id } of services.temporal.schedule.list())
      if (id.startsWith(services.task_queues.batch)) await services.temporal.schedule.getHandle(id).delete();
  });
  const schedule = services.temporal.schedule.getHandle(
    scheduleId(services, { kind: 'retention', tenant_id: desk.id, location_id: EVERYWHERE }),
  );
  await schedule.trigger();
  const { spec, info } = await eventually(
    () => schedule.describe(),
    (now) => now.info.recentActions.length > 0,
  );
  await services.temporal.workflow.getHandle(info.recentActions[0].action.workflow.workflowId).result();

  expect(spec.timezone).toBe('America/New_York');
  expect(new Set(await db('files').where({ tenant_id: desk.id }).pluck('id'))).toEqual(new Set([photos[1], photos[2]]));
  const forgotten = await desk.read(said_long_ago);
  expect([forgotten.outcome, placeOf(MARKS, JSON.stringify(forgotten))]).toEqual([said_long_ago.outcome, undefined]);
  expect(await db('transcript_entries').where({ case_id: said_long_ago.id })).toEqual([]);
  expect((await desk.read(said_lately)).messages[0].text).toContain(HER.name);
});

describe.concurrent('a request', () => {
  test('waits for an open case and for owed money, says so, and completes by itself', async () => {
    const shop = await stack.shop();
    const order = await shop.sell({ customer: HER, ...OVER_CAP, payments: [{ method: 'cash', amount_minor: 18_000 }] });
    await shop.bringBack(await shop.sell(), { contact: { email: HER.email } });
    const open = await shop.bringBack(order);
    const { status, body: request } = await erase(shop, order.customer_id);
    expect([status, request.subject]).toEqual([202, { customer_id: order.customer_id }]);
    expect(request.waits_for).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ reason: 'open_case', case_id: open.id, waiting_for: 'approval' }),
        expect.objectContaining({ reason: 'money_owed', order_id: order.id, amount_minor: 18_000 }),
      ]),
    );
    expect((await erase(shop, order.customer_id)).body.id).toBe(request.id);

    await shop.decide(open);
    const waiting = async () => (await shop.get('/v1/erasures?status=waiting')).items[0].waits_for;
    await eventually(waiting, (waits) => waits.some(({ waiting_for }) => waiting_for === 'settlement'));
    expect((await shop.get(`/v1/customers/${order.customer_id}`)).name).toBe(HER.name);

    // The shop erases her too, and its sync blanks the address by which her gift return is found.
    await shop.put(`/v1/customers/${order.customer_id}`, {});
    await shop.event(open, 'paid_out', { told_in_person: true });
    expect(await erased(shop, request)).toMatchObject({ subject: null, waits_for: [] });
    expect([await trace(shop), (await shop.send('admin', 'GET', `/v1/customers/${order.customer_id}`)).status]).toEqual(
      [undefined, 404],
    );
  });

  test('waits for a complaint that no batch has taken, and can be withdrawn', async () => {
    const shop = await stack.shop('zipcart');
    const issues = await openStore(shop);
    const { order } = await issues.issue('milk missing', { customer: HER });
    const { body: request } = await erase(shop, order.customer_id);
    expect(request.waits_for).toContainEqual(expect.objectContaining({ reason: 'open_issue', order_id: order.id }));
    expect(await shop.call('admin', 'DELETE', `/v1/erasures/${request.id}`)).toMatchObject({
      status: 'withdrawn',
      subject: null,
    });
    expect((await shop.get(`/v1/customers/${order.customer_id}`)).name).toBe(HER.name);
  });

  test('leaves store credit to be spent, and the rest of an order to be returned', async () => {
    const shop = await stack.shop();
    const order = await shop.sell({ customer: HER, lines: [{ qty: 2, unit_price_minor: 5000 }] });
    const sent = shop.returnBody(order, { resolution: 'store_credit', contact: { name: HER.name } });
    const credited = await shop.call('associate', 'POST', '/v1/returns?wait=45', sent);
    const { status, body: request } = await erase(shop, order.customer_id);
    expect([status, (await erase(shop, order.customer_id)).body]).toEqual([200, request]);
    const [found] = (await shop.get(`/v1/people?search=${order.customer_id}`)).items;
    expect(found).toMatchObject({ name: null, credit_minor: 5000, erasure: { id: request.id } });

    const account = credited.remedies[0].tenders[0].credit_account_id;
    const spent = await shop.call('associate', 'POST', `/v1/credit-accounts/${account}/spend`, {
      spend_id: 's',
      amount_minor: 5000,
    });
    expect(spent).toMatchObject({ balance_minor: 0, customer_id: request.id });
    // A till that sends its request again gets the case as it now is.
    expect(await shop.call('associate', 'POST', '/v1/returns?wait=45', sent)).toMatchObject({
      id: credited.id,
      status: 'closed',
    });
    expect(await trace(shop)).toBeUndefined();

    expect(settledMinor(await shop.bringBack(order, { contact: { email: HER.email } }))).toBe(5000);
    expect(await trace(shop)).toBeDefined();
    await erase(shop, order.customer_id);
    expect(await trace(shop)).toBeUndefined();
  });

  test('finds someone without a customer id by their address, however it was typed', async () => {
    const shop = await stack.shop();
    const [walk_in, gift] = [await shop.sell({ customer: null, ...PAID }), await shop.sell()];
    await shop.bringBack(walk_in, { contact: { name: HER.name, email: 'ZYXIA@example.com' } });
    const returned = await shop.bringBack(gift, { contact: { name: HER.name, phone: '0091 98765 01928' } });

    const buyers = await shop.get(`/v1/customers/${gift.customer_id}/export`);
    expect([buyers.cases[0].withheld, placeOf(MARKS, JSON.stringify(buyers))]).toEqual([true, undefined]);
    const own = await shop.call('admin', 'POST', '/v1/exports', { phone: HER.phone });
    expect(own).toMatchObject({ customers: [], orders: [], cases: [{ contact: { name: HER.name } }] });

    for (const subject of [{ email: HER.email }, { phone: HER.phone }])
      expect(await shop.call('admin', 'POST', '/v1/erasures', subject)).toMatchObject({ status: 'erased' });
    await shop.put(`/v1/orders/${walk_in.id}`, walk_in);
    expect(await trace(shop)).toBeUndefined();
    expect((await shop.read(returned)).customer_id).toBe(gift.customer_id);
    expect((await shop.get(`/v1/customers/${gift.customer_id}`)).email).toContain('buyer');
  });

  test('takes nothing from someone who shares their number or sent the same photo', async () => {
    const shop = await stack.shop();
    const [hers, his] = [await shop.sell({ customer: HER }), await shop.sell({ customer: { phone: HER.phone } })];
    const photo_file_ids = await uploadPhotos(shop, 0);
    const cases = [];
    for (const order of [hers, his]) {
      const aCase = await shop.bringBack(order, { photo_file_ids });
      cases.push(pendingApproval(aCase) ? await shop.decide(aCase) : aCase);
    }
    const by_phone = await shop.send('admin', 'POST', '/v1/erasures', { phone: HER.phone });
    expect([by_phone.status, by_phone.body.detail]).toEqual([409, expect.stringContaining(his.customer_id)]);

    const photo = async () => (await shop.send('admin', 'GET', `/v1/files/${photo_file_ids[0]}`)).status;
    await erase(shop, hers.customer_id);
    expect([(await shop.read(cases[1])).messages, await photo()]).toEqual([cases[1].messages, 200]);
    await erase(shop, his.customer_id);
    expect([await trace(shop), await photo()]).toEqual([undefined, 404]);
  });

  test('leaves a chat to the customer who was verified in it, and takes the code that it sent to them', async () => {
    const desk = await openDesk(stack);
    const [hers, his] = [await desk.order({ customer: HER }), await desk.order()];
    const chat = await desk.chat(null, `Where is my order? My email is ${HER.email}`);
    const codes = () => db('messages').where({ tenant_id: desk.id, template: 'verification_code' }).pluck('text');
    expect(await codes()).toEqual([expect.stringMatching(/\d{6}/)]);
    await desk.act(chat, 'verify', { customer_id: his.customer_id });
    const closed = await desk.act(chat, 'close');
    expect((await desk.get(`/v1/customers/${hers.customer_id}/export`)).cases).toEqual([]);

    await desk.put(`/v1/customers/${hers.customer_id}`, {});
    await erased(desk, (await erase(desk, hers.customer_id)).body);
    expect([await codes(), (await desk.read(chat)).messages]).toEqual([['[erased]'], closed.messages]);
  });

  test('takes a photo that they uploaded by their link and never sent', async () => {
    const shop = await stack.shop();
    const order = await shop.sell({ customer: HER });
    const aCase = await shop.bringBack(order, { reason: 'defect', fault_description: 'The sole came off' });
    const { link_token } = await db('cases').where({ id: aCase.id }).first();
    const upload = {
      method: 'POST',
      headers: { authorization: `Bearer ${link_token}` },
      body: await drawShoePhoto({ angle: 0 }),
    };
    const { id } = await (await fetch(`${stack.url}/v1/customer/case/photos`, upload)).json();
    expect(await db('files').where({ id })).toHaveLength(1);
    await shop.event(aCase, 'cancel');
    await erased(shop, (await erase(shop, order.customer_id)).body);
    expect(await db('files').where({ id })).toEqual([]);
  });

  test("takes a complaint's notice of delay, and the address that its replacement was sent to", async () => {
    const shop = await stack.shop('zipcart', { id: 'reships', policy: { approvals: { deadline: '300ms' } } });
    const issues = await openStore(shop);
    const { retailer } = retailers.of(shop.id);
    retailer.setStock(issues.location_id, 'MILK', 1);
    const { order } = await issues.issue('wrong milk', { customer: HER, shipping_address: HER.address });
    retailer.sales.set(order.id, { id: order.id, order: orderInput.parse(order), customer: null });
    const closed = (batch) => shop.until(batch, ({ status }) => status === 'closed');
    await closed(await issues.batch());
    await shop.patchPolicy({ approvals: { deadline: '1h' } });
    await closed(await shop.decide(await issues.batch()));
    const notice = () => db('messages').where({ tenant_id: shop.id, template: 'issue_delayed' }).pluck('text');
    const reshipped = () => db('shop_operations').where({ tenant_id: shop.id }).pluck('operation');
    expect(await notice()).toEqual([expect.stringContaining('still open')]);
    expect(JSON.stringify(await reshipped())).toContain(HER.address.line1);

    await erased(shop, (await erase(shop, order.customer_id)).body);
    expect([await notice(), await trace(shop)]).toEqual([['[erased]'], undefined]);
  });

  test('takes what a model said of their photos from the list of what was tried', async () => {
    const shop = await stack.shop();
    const order = await shop.sell();
    const { id } = await shop.bringBack(order);
    const tried = [`The model saw: a label that reads ${HER.name}`];
    await db('cases')
      .where({ id })
      .update({ state: db.raw('state || ?::jsonb', [JSON.stringify({ tried })]) });
    await erased(shop, (await erase(shop, order.customer_id)).body);
    expect([(await shop.read({ id })).state.tried, await trace(shop)]).toEqual([[], undefined]);
  });

  test('is refused for nobody, for two people at once, and to staff who see only some locations', async () => {
    const shop = await stack.shop();
    const { customer_id } = await shop.sell();
    await shop.hire('local', { role: 'admin', location_ids: ['utrecht'] });
    const replies = [
      await erase(shop, 'nobody'),
      await shop.send('admin', 'POST', '/v1/erasures', { customer_id, email: HER.email }),
      await shop.send('admin', 'POST', '/v1/erasures', { phone: '1' }),
      await shop.send('local', 'GET', `/v1/customers/${customer_id}/export`),
    ];
    expect(replies.map(({ status }) => status)).toEqual([404, 422, 422, 403]);
  });
});

describe.concurrent('an erased person is not brought back by', () => {
  test('a PUT, an import or a late order event, until the request is withdrawn', async () => {
    const shop = await stack.shop('zipcart');
    const order = await placeOrder(shop, 60, { customer: HER, shipping_address: HER.address });
    const { customer_id } = order;
    await order.report(ON_TIME, { rider_note: 'Left at Zyx Road' });
    const request = await erased(shop, (await erase(shop, customer_id)).body);

    expect(await shop.put(`/v1/customers/${customer_id}`, HER)).toEqual({
      id: customer_id,
      erased: true,
      never_substitute: false,
    });
    await shop.put(`/v1/customers/${request.id}`, HER);
    await shop.put(`/v1/orders/${order.id}`, { ...order, status: 'delivered', customer_id: null });
    expect((await shop.sell({ customer_id, ...PAID })).customer_id).toBe(request.id);
    await order.report(ON_TIME, { rider_note: 'Gave it to Mrs Quorn' });

    const context = { db, tenant: await loadTenant(db, shop.id), options: {} };
    const load = (kind, ...lines) =>
      importFile(context, kind, Buffer.from(lines.join('\n')), {
        unusable: ({ text }) => expect.fail(text),
        notice() {},
      });
    await load('customers', 'customer_id,name,email', `${customer_id},${HER.name},${HER.email}`);
    const sale = `A,1,10.00,2026-01-05,blr-01,card,${HER.name},${HER.email}`;
    const header = 'order_id,customer_id,sku,qty,unit_price,placed_at,location_id,payment_method,customer_name,email';
    await load('orders', header, `old-1,${customer_id},${sale}`, `as-a-guest,,${sale}`);
    expect((await shop.get('/v1/orders/as-a-guest')).customer_id).toBe(request.id);
    expect(await trace(shop)).toBeUndefined();
    expect(JSON.stringify(await tenantRows(db, shop.id))).not.toContain(customer_id);

    await shop.call('admin', 'DELETE', `/v1/erasures/${request.id}`);
    expect((await shop.put(`/v1/customers/${customer_id}`, HER)).name).toBe(HER.name);
    expect((await shop.sell({ customer_id, ...PAID })).shipping_address).toEqual(HER.address);
    expect((await shop.sell({ id: 'old-1', customer_id, ...PAID })).shipping_address).toBeUndefined();
  });

  test('an import of a walk-in sale, or of one that gives a new email beside their number', async () => {
    const shop = await stack.shop();
    const walk_in = await shop.sell({ customer: null });
    await shop.call('admin', 'POST', '/v1/erasures', { order_id: walk_in.id });
    await shop.bringBack(await shop.sell(), { contact: { phone: HER.phone } });
    await shop.call('admin', 'POST', '/v1/erasures', { phone: HER.phone });

    const sale = `A,1,10.00,2026-01-05,amsterdam,card,${HER.name},${HER.email}`;
    const header = 'order_id,sku,qty,unit_price,placed_at,location_id,payment_method,customer_name,email,phone';
    const file = Buffer.from([header, `${walk_in.id},${sale},`, `later,${sale},${HER.phone}`].join('\n'));
    const report = { unusable: ({ text }) => expect.fail(text), notice() {} };
    await importFile({ db, tenant: await loadTenant(db, shop.id), options: {} }, 'orders', file, report);
    expect(await trace(shop)).toBeUndefined();
  });

  test('a sync that is under way at that moment', async () => {
    const shop = await stack.shop();
    const { customer_id } = await shop.sell();
    await db('customers').where({ id: customer_id }).delete();
    const syncing = await db.transaction();
    await saveCustomer(syncing, await loadTenant(db, shop.id), customer_id, { ...HER, never_substitute: false });
    const { body: request } = await erase(shop, customer_id);
    await syncing.commit();
    await erased(shop, request);
    expect(await trace(shop)).toBeUndefined();
  });

  test("Shopify's webhooks", async () => {
    const shop = await stack.shop('sallie', { id: 'synced' });
    const customer = store.addCustomer();
    customer.defaultEmailAddress.emailAddress = HER.email;
    async function hear(topic, { id }) {
      await store.deliver(`${stack.url}/webhooks/shopify/synced`, topic, { id: numberOf(id) });
      await eventually(
        () => db('provider_events').where({ tenant_id: shop.id, handled_at: null }),
        ({ length }) => length === 0,
      );
    }
    const order = store.addOrder({ customer, payments: [{ card: CARD }] });
    await hear('orders/create', order);
    expect(await trace(shop)).toBeDefined();

    const { body: request } = await erase(shop, numberOf(customer.id));
    await erased(shop, request);
    await hear('customers/update', customer);
    await hear('orders/updated', order);
    await hear('orders/create', store.addOrder({ customer, payments: [{ card: CARD }] }));
    expect(await trace(shop)).toBeUndefined();
    expect(await db('platform_records').where({ tenant_id: shop.id, kind: 'customer' })).toEqual([]);
    const orders = await db('orders').where({ tenant_id: shop.id }).pluck('document');
    expect(orders.map(({ customer_id, shipping_address }) => [customer_id, shipping_address])).toEqual(
      Array(2).fill([request.id, undefined]),
    );
  });

  test("a search of the retailer's own system", async () => {
    const shop = await stack.shop('sallie', { id: 'fetched' });
    await shop.put('/v1/customers/hers', HER);
    const { body: request } = await erase(shop, 'hers');
    const order = orderInput.parse(shop.orderBody({ customer_id: 'hers', ...PAID }));
    retailers.of(shop.id).retailer.sales.set('theirs', { id: 'theirs', order, customer: HER });
    await shop.get(`/v1/sales?email=${HER.email}`);
    expect([(await shop.get('/v1/orders/theirs')).customer_id, await trace(shop)]).toEqual([request.id, undefined]);
  });
});

test('the command line finds, exports, and erases only when told to', async () => {
  const shop = await stack.shop();
  const open = await shop.bringBack(await shop.sell({ customer: HER, id: unique('order'), ...OVER_CAP }));
  vi.stubEnv('DATABASE_URL', stack.database_url);
  onTestFinished(() => void vi.unstubAllEnvs());
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  async function run(...words) {
    log.mockClear();
    await customersCommand().parseAsync([...words, '--tenant', shop.id], { from: 'user' });
    return log.mock.calls.join('\n');
  }

  expect(await run('find', open.reference)).toContain(HER.name);
  expect(JSON.parse(await run('export', HER.phone)).customers).toMatchObject([{ email: HER.email, opted_out: false }]);
  await expect(run('erase', HER.email)).rejects.toThrow('add --yes');
  expect(await run('erasures')).toBe('No request waits.');
  await run('erase', HER.email, '--yes');
  expect(await run('erasures')).toContain(`Case ${open.reference} is open, waiting for approval`);
  await shop.decide(open);
  await erased(shop, (await shop.get('/v1/erasures')).items[0]);
  await expect(run('find', HER.email)).rejects.toThrow('no such customer');
});
