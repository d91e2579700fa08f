import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { describe, expect, test } from 'vitest';
import { MAX_UPLOAD_BYTES } from '../../../activities/files/uploads.ts';
import { LIMITS } from '../../../policy/limits.ts';
import { settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { tenantRows } from '../../support/tenant-rows.ts';
import { furnish, SAMPLES, sendSample } from './route-samples.ts';

const stack = await useStack({ batches: true });
const shop = await stack.shop();
const order = await shop.sell();

const aReturn = (fields) => ['POST', '/v1/returns', shop.returnBody(order, fields)];
const anItem = (fields) => aReturn({ items: [{ sku: 'SKU-1', qty: 1, ...fields }] });
const anOrder = (fields) => ['PUT', '/v1/orders/new', { ...shop.orderBody(), ...fields }];
const aLine = (fields) => anOrder({ lines: [{ ...order.lines[0], ...fields }] });
const manyLines = (length) => Array.from({ length }, () => ({ unit_price_minor: 10 }));

describe('bad input gets a 422 that names the field, and stores nothing', () => {
  test.each([
    ['a zero quantity', 'items.0.qty', anItem({ qty: 0 })],
    ['a negative quantity', 'items.0.qty', anItem({ qty: -1 })],
    ['an absurd quantity', 'items.0.qty', anItem({ qty: 1e18 })],
    ['a quantity with four decimals', 'items.0.qty', anItem({ qty: 0.0004 })],
    ['more than was sold', 'items.0.qty', anItem({ qty: 2 })],
    ['a SKU that is not on the order', 'items.0.sku', anItem({ sku: 'OTHER' })],
    ['a line that is not on the order', 'items.0.line_id', anItem({ line_id: '9' })],
    ['a grade on an item', 'items.0.grade', anItem({ grade: 'worn' })],
    ['a fee that we do not know', 'fee_minor', aReturn({ fee_minor: 500 })],
    ['a mistyped filter', 'state', ['GET', '/v1/cases?state=waiting']],
    ['no items', 'items', aReturn({ items: [] })],
    ['a NUL byte', 'fault_description', aReturn({ fault_description: 'a\0b' })],
    ['half a character', 'return_id', aReturn({ return_id: '\ud83d' })],
    ['an unknown location', 'location_id', aReturn({ location_id: 'atlantis' })],
    ['a photo that was never uploaded', 'photo_file_ids.0', aReturn({ photo_file_ids: ['none'] })],
    ['nothing to find the sale by', 'order_id', aReturn({ order_id: null, lookup: {} })],
    [
      'dates the wrong way round',
      'lookup.to',
      aReturn({ order_id: null, lookup: { from: '2026-03-09', to: '2026-03-01' } }),
    ],
    ['payments that do not add up', 'payments', anOrder({ payments: [{ method: 'card', amount_minor: 9999 }] })],
    ['a wrong currency', 'currency', anOrder({ currency: 'USD' })],
    ['a time without an offset', 'placed_at', anOrder({ placed_at: '2026-03-01T12:00:00' })],
    ['a day that does not exist', 'placed_at', anOrder({ placed_at: '2026-02-30T12:00:00Z' })],
    ['a discount above the order', 'discount_minor', anOrder({ discount_minor: 10_001 })],
    ['two lines with one id', 'lines.1.line_id', anOrder({ lines: [order.lines[0], order.lines[0]] })],
    ['too many lines', 'lines', anOrder(shop.orderBody({ lines: manyLines(LIMITS.lines_per_order + 1) }))],
    ['a price in major units', 'lines.0.unit_price_minor', aLine({ unit_price_minor: 99.95 })],
    ['a discount above its line', 'lines.0.discount_minor', aLine({ discount_minor: 10_001 })],
    ['a line break in a path', 'id', ['PUT', '/v1/customers/a%0Ab', {}]],
    ['a mistyped restriction', 'limit', ['PUT', '/v1/staff/new', { role: 'supervisor', limit: 100 }]],
    ['a new currency after the first order', 'currency', ['PATCH', '/v1/policy', { currency: 'USD' }]],
    ['too long a wait', 'wait', ['GET', '/v1/cases/any?wait=61']],
    ['too large a page', 'limit', ['GET', '/v1/cases?limit=1001']],
    ['JSON that is cut short', 'request', ['POST', '/v1/returns', '{"return_id":']],
    ['a form', 'request', ['POST', '/v1/returns', 'return_id=1', 'application/x-www-form-urlencoded']],
  ])('%s', async (_, field, request) => {
    const before = await tenantRows(stack.db, shop.id);
    const { status, headers, body } = await shop.send('admin', ...request);
    expect({ status, body }).toMatchObject({ status: 422, body: { status: 422, errors: [{ field }] } });
    expect(headers.get('content-type')).toContain('application/problem+json');
    expect(await tenantRows(stack.db, shop.id)).toEqual(before);
  });
});

test('a refused request does not use up its id', async () => {
  const return_id = 'second-try';
  expect((await shop.send('admin', ...aReturn({ return_id, order_id: 'mistyped' }))).status).toBe(404);
  expect((await shop.bringBack(order, { return_id })).outcome).toBe('refunded');
});

test.each([
  ['/v1/returns', LIMITS.body_bytes],
  ['/v1/files', MAX_UPLOAD_BYTES],
])('a body too large for %s is refused before it is sent', async (path, limit) => {
  const headers = {
    authorization: `Bearer ${shop.keys.admin}`,
    'content-type': 'application/json',
    'content-length': limit + 1,
  };
  const request = httpRequest(stack.url + path, { method: 'POST', headers });
  request.flushHeaders();
  const [response] = await once(request, 'response');
  request.destroy();
  expect(response.statusCode).toBe(413);
});

test('an overlong URL is refused as a problem, and the client is told not to reuse the connection', async () => {
  const response = await fetch(`${stack.url}/v1/cases?q=${'x'.repeat(20_000)}`);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    connection: 'close',
    'content-type': 'application/problem+json',
  });
  expect(response.status).toBe(431);
  expect(await response.json()).toMatchObject({ status: 431, detail: expect.stringContaining('16384 bytes') });
});

test('an order with as many lines as are allowed can come back whole', async () => {
  const large = await shop.sell({ lines: manyLines(LIMITS.lines_per_order), discount_minor: 7001 });
  const done = await shop.bringBack(large, { items: large.lines.map(({ sku, qty }) => ({ sku, qty })) });
  expect(settledMinor(done)).toBe(12_999);
});

test('a list is read whole by following its cursor', async () => {
  const first = await shop.get('/v1/locations?limit=4');
  const second = await shop.get(`/v1/locations?limit=4&cursor=${first.next_cursor}`);
  expect([...first.items, ...second.items]).toEqual((await shop.get('/v1/locations')).items);
  expect([first.items.length, second.next_cursor]).toEqual([4, null]);
});

test('of staff who are given one Slack user at once, one gets it', async () => {
  const put = (id) => shop.send('admin', 'PUT', `/v1/staff/${id}`, { role: 'supervisor', slack_user_id: 'U1' });
  const replies = await Promise.all(['a', 'b', 'c', 'd'].map(put));
  expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 409, 409, 409]);
});

// Each field meets what Postgres cannot store of its type. test/fuzz/routes.stack.test.ts tries far more, at random.
const ODD_VALUES = { string: ['\0', '\ud83d'], number: [2 ** 31] };

/** Copies of `value`, each with one part of it replaced by an odd value. */
function* spoilt(value) {
  if (typeof value !== 'object' || value === null || Buffer.isBuffer(value)) return;
  for (const [key, inner] of Object.entries(value)) {
    for (const odd of [...(ODD_VALUES[typeof inner] ?? []), ...spoilt(inner)])
      yield Object.assign(structuredClone(value), { [key]: odd });
  }
}

const records = await furnish(await stack.shop());

/** Each object in `value` with one more field, and that field's path. */
function* widened(value, path = []) {
  if (typeof value !== 'object' || value === null || Buffer.isBuffer(value)) return;
  if (!Array.isArray(value)) yield [[...path, 'surprise'].join('.'), { ...value, surprise: true }];
  for (const [key, inner] of Object.entries(value)) {
    for (const [field, wider] of widened(inner, [...path, key]))
      yield [field, Object.assign(structuredClone(value), { [key]: wider })];
  }
}

describe('an unknown field is refused by name', () => {
  test.each(Object.keys(SAMPLES))('%s', async (route) => {
    const good = { query: {}, ...(!route.startsWith('GET') && { body: {} }), ...SAMPLES[route][2](records) };
    for (const part of ['query', 'body']) {
      for (const [field, wider] of widened(good[part])) {
        const { status, body } = await sendSample(records.shop, 'admin', route, { ...good, [part]: wider });
        // A check answers with what is wrong, and a patch or a rule's facts are named from their own root.
        const expected = route === 'POST /v1/policy/check' && part === 'body' ? 200 : 422;
        expect({ field, status, errors: body.errors }).toMatchObject({
          status: expected,
          errors: [{ field: field.replace(/^(patch|facts)\./, '') }],
        });
      }
    }
  });

  test('on the routes that take no key', async () => {
    const body = JSON.stringify({ tenant_id: shop.id, staff_id: 'admin', password: 'x', surprise: true });
    const headers = { 'content-type': 'application/json' };
    const replies = [
      await fetch(`${stack.url}/v1/sign-in`, { method: 'POST', headers, body }),
      await fetch(`${stack.url}/v1/customer/shops/${shop.id}?surprise=1`),
    ];
    for (const reply of replies)
      expect(await reply.json()).toMatchObject({ status: 422, errors: [{ field: 'surprise' }] });
  });

  test('and OpenAPI says so of every object in every body', async () => {
    const { paths } = await (await fetch(`${stack.url}/openapi.json`)).json();
    const open = [];
    for (const [path, methods] of Object.entries(paths)) {
      JSON.stringify(
        Object.values(methods).map(({ requestBody }) => requestBody),
        (_, schema) => {
          if (schema?.type === 'object' && schema.additionalProperties === undefined) open.push(path);
          return schema;
        },
      );
    }
    expect(open).toEqual([]);
    const { properties } = paths['/v1/returns'].post.requestBody.content['application/json'].schema;
    expect(properties.items).toMatchObject({ minItems: 1, items: { additionalProperties: false } });
    expect(paths['/v1/cases/{id}/events'].post.requestBody.content['application/json'].schema.oneOf[0]).toHaveProperty(
      'description',
    );
  });
});

test('a record that was read can be put back, and stays as it was', async () => {
  const at = records.shop;
  for (const kind of ['orders', 'customers', 'products', 'locations', 'suppliers']) {
    const read = await at.get(`/v1/${kind}/own`);
    expect(await at.put(`/v1/${kind}/own`, read)).toEqual(read);
  }
  const person = (await at.get('/v1/staff')).items.find(({ id }) => id === 'own');
  expect(await at.put('/v1/staff/own', person)).toEqual({ ...person, sign_in: undefined });
  const stock = await at.get('/v1/stock/own');
  expect(await at.put('/v1/stock/own/own', stock.locations.at(-1))).toEqual(stock);
});

test('a list that comes in one page takes a limit like any other', async () => {
  expect(await shop.get('/v1/keys?limit=1000')).toEqual(await shop.get('/v1/keys'));
});

describe('no odd value in a path, a query or a body gives a 500', () => {
  test.concurrent.each(Object.keys(SAMPLES))('%s', async (route) => {
    const sample = () => SAMPLES[route][2](records);
    const failures = [];
    for (const part of ['ids', 'query', 'body']) {
      // A new sample each time, or all but the first would stop at its used id.
      const count = [...spoilt(sample()[part])].length;
      for (let index = 0; index < count; index++) {
        const good = sample();
        const request = { ...good, [part]: [...spoilt(good[part])][index] };
        if ((await sendSample(records.shop, 'admin', route, request)).status >= 500) failures.push(request);
      }
    }
    expect(failures).toEqual([]);
  });
});
