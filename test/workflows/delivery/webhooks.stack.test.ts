import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, test } from 'vitest';
import { publish } from '../../../activities/core/cases/publish.ts';
import { withCase } from '../../../activities/core/cases/scope.ts';
import { stopOrder } from '../../../activities/core/ledger/stop-order.ts';
import { flag } from '../../../activities/core/outbox/attention.ts';
import { reopenCase } from '../../../activities/core/outbox/conclude.ts';
import { registerEndpoints } from '../../../activities/core/webhooks/endpoints.ts';
import { endpointKeeper } from '../../../clients/background/webhook-relay.ts';
import { eventually } from '../../support/eventually.ts';
import { historyText } from '../../support/history-text.ts';
import { exchangeOf, stockProduct } from '../../support/shoes.ts';
import { useStack } from '../../support/stack.ts';
import { newSecret, useReceivers } from '../../support/webhook-receiver.ts';
import { openDarkStore } from '../substitutions/shelves.ts';
import { dated, line, openStore } from '../sweeps/exports.ts';

const receiver = await useReceivers();
const TENANTS = 'till turns holds picks prices flaky busy moved gone dead rotating mended'.split(' ');
const at = Object.fromEntries(TENANTS.map((id) => [id, receiver()]));
const [pickers, new_secret] = [receiver(), newSecret()];
const stack = await useStack({
  batches: true,
  env: {
    ...Object.fromEntries(TENANTS.map((id) => [`${id.toUpperCase()}_WEBHOOK_URL`, at[id].url])),
    ...Object.fromEntries(TENANTS.map((id) => [`${id.toUpperCase()}_WEBHOOK_SECRET`, at[id].secret])),
    WEBHOOK_RETRIES: '50ms,50ms',
    FLAKY_WEBHOOK_RETRIES: '50ms,50ms,50ms,50ms,50ms',
    FLAKY_MESSAGE_TIMEOUT: '1s',
    PICKS_WEBHOOK_2_URL: pickers.url,
    PICKS_WEBHOOK_2_SECRET: pickers.secret,
    PICKS_WEBHOOK_2_EVENTS: 'picker.*',
    ROTATING_WEBHOOK_SECRET: `${new_secret} ${at.rotating.secret}`,
    DEAD_MESSAGE_TIMEOUT: '20s',
    HALF_WEBHOOK_URL: pickers.url,
  },
});

async function connected(opening) {
  const shop = await opening;
  await registerEndpoints(stack.db, shop.id, stack.services.connectors.webhooks(shop.id));
  return {
    ...shop,
    ping: () => shop.call('admin', 'POST', '/v1/webhook-endpoints/1/test'),
    ended: ({ id }) =>
      eventually(
        () => shop.get(`/v1/webhook-deliveries/${id}`),
        ({ status }) => status !== 'queued',
      ),
    findings: async () => (await shop.get('/v1/connectors')).items.find(({ name }) => name === 'Webhooks').findings,
    alerts: () => stack.db('messages').where({ tenant_id: shop.id, audience: 'staff' }).pluck('template'),
  };
}
const shopNamed = (id) => connected(stack.shop('sallie', { id }));
const codes = ({ attempts }) => attempts.map(({ code }) => code);

describe.concurrent('events', () => {
  test("a refund's events arrive signed, in order, by their contracts and with nothing personal", async () => {
    const shop = await shopNamed('till');
    const order = await shop.sell({ customer: { name: 'Ada Private', email: 'ada@example.com' } });
    const body = { return_id: 'r', contact: { phone: '+31612345678' } };
    const refund = await shop.bringBack(order, body);
    await shop.bringBack(order, body);
    await at.till.next('case.closed');

    const events = at.till.requests.map(({ event }) => event);
    const types = events.map(({ type }) => type).filter((type) => type !== 'remedy.submitted');
    expect(types).toEqual(['case.opened', 'remedy.reserved', 'remedy.settled', 'case.concluded', 'case.closed']);
    expect(events.map(({ sequence }) => sequence)).toEqual(events.map((e) => e.sequence).toSorted((a, b) => a - b));
    expect(await at.till.next('remedy.settled')).toEqual({
      case_id: refund.id,
      case_kind: 'return',
      location_id: shop.location_id,
      order_id: order.id,
      remedy_id: refund.remedies[0].id,
      kind: 'refund',
      amount_minor: 10_000,
      currency: 'EUR',
      shipping_minor: 0,
      lines: [{ line_id: '1', sku: 'SKU-1', qty: 1, amount_minor: 10_000 }],
    });
    expect(JSON.stringify(events)).not.toMatch(new RegExp(`Private|ada@|612345678|${order.customer_id}`));

    const { items: contracts } = await shop.get('/v1/webhook-event-types');
    const ajv = new Ajv2020({ validateFormats: false });
    for (const event of events)
      expect(ajv.validate(contracts.find(({ type }) => type === event.type).schema, event)).toBe(true);

    const page = await shop.get(`/v1/webhook-deliveries?case_id=${refund.id}&limit=2`);
    const rest = await shop.get(`/v1/webhook-deliveries?case_id=${refund.id}&cursor=${page.next_cursor}`);
    expect([...page.items, ...rest.items].map((delivery) => delivery.body)).toEqual(events.toReversed());
    const shown = JSON.stringify([page, await shop.get('/v1/webhook-endpoints'), stack.logged]);
    for (const text of [shown, historyText(await stack.history('till-webhooks-1'))])
      for (const secret of [at.till.secret, new URL(at.till.url).pathname]) expect(text).not.toContain(secret);
  });

  test('a hold is followed from store to store, and a transaction that fails says nothing', async () => {
    const shop = await shopNamed('holds');
    const [sku, order] = await Promise.all([stockProduct(shop, { utrecht: 1 }), shop.sell()]);
    const exchange = await shop.bringBack(order, exchangeOf(order, sku));
    const failing = withCase(stack.db, exchange.id, async (scope) => {
      await publish(scope, 'picker.stop', {});
      throw new Error('Rolled back');
    });
    await expect(failing).rejects.toThrow('Rolled back');
    await shop.event(await shop.event(exchange, 'arrived'), 'collected');

    expect(await at.holds.next('hold.placed')).toMatchObject({ sku, qty: 1, held_at: 'utrecht', status: 'in_transit' });
    expect(await at.holds.next('hold.arrived')).toMatchObject({ source_id: 'utrecht', held_at: shop.location_id });
    expect(await at.holds.next('hold.ended')).toMatchObject({ status: 'taken' });
    expect(at.holds.of('case.waiting').map(({ event }) => event.data.waiting_for)).toEqual(['transfer', 'collection']);
    expect((await shop.get('/v1/webhook-deliveries?type=picker.stop')).items).toEqual([]);
  });

  test('a case that reopens, needs a person or stops an order says so', async () => {
    const shop = await shopNamed('turns');
    const [sold, unshipped] = await Promise.all([shop.sell(), shop.sell({ status: 'placed' })]);
    await withCase(stack.db, (await shop.bringBack(sold)).id, async (scope) => {
      reopenCase(scope);
      await flag(scope, 'payment_failed');
      await stopOrder(scope, unshipped.id);
    });
    expect(await at.turns.next('case.reopened')).toMatchObject({ order_id: sold.id });
    expect(await at.turns.next('case.needs_attention')).toMatchObject({ attention: ['payment_failed'] });
    expect(await at.turns.next('picker.stop')).toMatchObject({ order_id: unshipped.id });
  });

  test("the pickers' endpoint gets their instructions and nothing else", async () => {
    const shop = await connected(openDarkStore(stack, { id: 'picks' }));
    const [[milk, other], [lone]] = await Promise.all([shop.shelve([{}]), shop.shelve([])]);
    const [swapped, skipped] = await Promise.all([shop.order(milk), shop.order(lone)]);
    await shop.event(await shop.pickFail(swapped), 'reply', { text: '1' });
    await shop.pickFail(skipped);

    expect(await pickers.next('picker.swap')).toMatchObject({ order_id: swapped.id, sku: milk, substitute_sku: other });
    expect(await pickers.next('picker.skip')).toMatchObject({ order_id: skipped.id, sku: lone, line_ids: ['1'] });
    await at.picks.next('picker.skip');
    expect(pickers.requests).toHaveLength(2);
  });

  test("a sweep's prices go out once they are approved", async () => {
    const shop = await connected(stack.shop('zipcart', { id: 'prices' }));
    const store = await openStore(shop);
    const sweep = await store.sweep([
      line({ sku: 'A' }),
      line({ sku: 'B' }),
      line({ sku: 'C', expiry_date: dated(-1) }),
    ]);
    expect((await shop.get('/v1/webhook-deliveries?type=price.marked_down')).items).toEqual([]);
    await shop.decide(sweep);

    const { batches } = await at.prices.next('price.marked_down');
    expect(batches.map(({ barcode }) => barcode)).toEqual(['A/B1', 'B/B1']);
    expect(batches[0].price_minor).toBeLessThan(batches[0].regular_price_minor);
    expect((await at.prices.next('price.withdrawn')).batches).toMatchObject([{ sku: 'C', removed_qty: 20 }]);
  });

  test('a tenant with no webhook makes no query for one', async () => {
    const shop = await stack.shop();
    const queries = [];
    const note = ({ sql, bindings }) => bindings?.includes(shop.id) && queries.push(sql);
    stack.db.on('query', note);
    await shop.bringBack(await shop.sell());
    stack.db.off('query', note);
    expect(queries.filter((sql) => sql.includes('insert into "remedies"'))).toHaveLength(1);
    expect(queries.filter((sql) => sql.includes('from webhook_endpoints'))).toEqual([]);
  });
});

describe.concurrent('delivery', () => {
  test('after a refusal, a 500, a hang and a lost reply, the same event comes again', async () => {
    const shop = await shopNamed('flaky');
    at.flaky.script.push([400, {}], [500, {}], 'hang', 'drop', [204, Buffer.alloc(0)]);
    const delivery = await shop.ended(await shop.ping());
    expect(delivery.status).toBe('delivered');
    expect(codes(delivery)).toEqual(['400', '500', 'TimeoutError', 'UND_ERR_SOCKET', '204']);
    expect(new Set(at.flaky.requests.map(({ id, body }) => id + body)).size).toBe(1);
    expect(await shop.findings()).toMatchObject([{ status: 'ok', says: expect.stringContaining('took its latest') }]);
  });

  test('a 429 pauses every event for as long as it asks', async () => {
    const shop = await shopNamed('busy');
    at.busy.script.push([429, {}, { 'retry-after': '2' }]);
    const first = await shop.ping();
    await at.busy.next('webhook.test');
    await Promise.all([shop.ended(first), shop.ping().then(shop.ended)]);
    const [refused, ...later] = at.busy.requests;
    expect(later.map((request) => request.at - refused.at >= 2000)).toEqual([true, true]);
  });

  test('a redirect is not followed; after the last retry admins are told once, and can resend', async () => {
    const [shop, elsewhere] = [await shopNamed('moved'), receiver(at.moved.secret)];
    at.moved.otherwise = [307, {}, { location: elsewhere.url }];
    const [first, second] = await Promise.all([shop.ping().then(shop.ended), shop.ping().then(shop.ended)]);
    expect([first.status, ...codes(first)]).toEqual(['failed', '307', '307', '307']);
    expect(elsewhere.requests).toEqual([]);
    expect(await shop.alerts()).toEqual(['webhook_failed']);
    expect((await shop.findings()).map(({ status }) => status)).toEqual(['fault', 'warning']);

    at.moved.script.push([500, {}]);
    at.moved.otherwise = [200, {}];
    const resent = await shop.ended(await shop.call('admin', 'POST', `/v1/webhook-deliveries/${first.id}/resend`));
    expect([resent.status, ...codes(resent).slice(3)]).toEqual(['delivered', '500', '200']);
    expect((await shop.get('/v1/webhook-deliveries?status=failed')).items).toMatchObject([{ id: second.id }]);
  });

  test('a 410 turns the endpoint off, and what it missed can be resent', async () => {
    const shop = await shopNamed('gone');
    at.gone.script.push([410, {}]);
    expect(codes(await shop.ended(await shop.ping()))).toEqual(['410']);
    const since = new Date().toISOString();
    await shop.bringBack(await shop.sell());
    const [{ gone_at, queued, failed }] = (await shop.get('/v1/webhook-endpoints')).items;
    expect([gone_at, queued, at.gone.requests.length]).toEqual([expect.any(String), 0, 1]);
    expect(await shop.alerts()).toEqual(['webhook_gone']);
    expect(await shop.findings()).toMatchObject([{ status: 'fault', says: expect.stringContaining('410') }]);

    const { resent } = await shop.call('admin', 'POST', '/v1/webhook-endpoints/1/resend', { since });
    await at.gone.next('case.closed');
    expect([resent, at.gone.requests.length]).toEqual([failed - 1, failed]);
  });

  test('a receiver that never answers holds up no case', async () => {
    const shop = await shopNamed('dead');
    let release;
    at.dead.otherwise = new Promise((resolve) => (release = resolve));
    await shop.ping();
    await at.dead.next('webhook.test');
    expect(await shop.bringBack(await shop.sell())).toMatchObject({ status: 'closed', attention: [] });
    expect((await shop.get('/v1/webhook-deliveries?status=delivered')).items).toEqual([]);
    release([200, {}]);
    await at.dead.next('case.closed');
  });

  test('during a rotation either secret verifies, and no other does', async () => {
    const shop = await shopNamed('rotating');
    const outcomes = [];
    for (const secret of [at.rotating.secret, new_secret, newSecret()]) {
      at.rotating.secret = secret;
      outcomes.push(codes(await shop.ended(await shop.ping()))[0]);
    }
    expect(outcomes).toEqual(['200', '200', '401']);
    expect(await shop.findings()).toContainEqual(expect.objectContaining({ says: expect.stringMatching(/2 secrets/) }));
  });

  test('the record follows the settings', async () => {
    const [shop, half] = await Promise.all([
      stack.shop('sallie', { id: 'mended' }),
      stack.shop('sallie', { id: 'half' }),
    ]);
    const endpoints = async () => (await shop.get('/v1/webhook-endpoints')).items;
    await eventually(endpoints, (items) => items.length === 1);

    // As an earlier start with other settings might have left it.
    const earlier = ['1', '2'].map((id) => ({ id, url: receiver().url, event_types: ['case.opened'] }));
    await registerEndpoints(stack.db, shop.id, earlier);
    await stack.db('webhook_endpoints').where({ tenant_id: shop.id }).update({ gone_at: new Date() });
    await endpointKeeper()(stack.services);
    expect(await endpoints()).toMatchObject([{ id: '1', gone_at: null }]);

    const { findings } = (await half.get('/v1/connectors')).items.find(({ name }) => name === 'Webhooks');
    expect(findings).toMatchObject([{ status: 'fault', fix: 'Set WEBHOOK_SECRET' }]);
  });
});
