import { describe, expect, test } from 'vitest';
import { createKey, revokeKey } from '../../../activities/services/access/staff.ts';
import { createServer } from '../../../clients/http/server.ts';
import { role } from '../../../policy/contracts/staff.ts';
import { withRoutes } from '../../fuzz/routes.ts';
import { useStack } from '../../support/stack.ts';
import { tenantRows } from '../../support/tenant-rows.ts';
import { usePrinter } from '../../workflows/sweeps/printer.ts';
import { furnish, PRIVATE, SAMPLES, sendSample } from './route-samples.ts';
import { VISITOR_SAMPLES } from './visitor-samples.ts';

const printer = await usePrinter();
const env = { OWNING_SHOP_LABEL_PRINTERS: `own=${printer.address}` };
const [stack, routes] = await withRoutes(() => useStack({ batches: true, env }));
const [owner, stranger] = await Promise.all([stack.shop('sallie', { id: 'owning-shop' }), stack.shop()]);
const records = await furnish(owner);
const samples = Object.entries(SAMPLES).map(([route, [roles, for_stranger, request]]) => ({
  route,
  roles,
  for_stranger,
  request: () => request(records),
}));

/** Routes that take neither a key nor a customer's token, by what keeps one tenant from another there. */
const WITHOUT_SAMPLE = {
  'holds no tenant': [
    ...['/', '/*', '/c', '/cases/{id}', '/assets/*', '/embed.js', '/healthz', '/readyz', '/openapi.json'].map(
      (path) => `GET ${path}`,
    ),
    'GET /mcp',
    'DELETE /mcp',
  ],
  "is the operator's": ['GET /metrics'],
  'sign-in.stack.test.ts': [
    'POST /v1/sign-in',
    'POST /v1/sign-in/invitation',
    'POST /v1/sign-in/demo',
    'POST /v1/session/switch',
  ],
  'single-sign-on.stack.test.ts': ['GET /v1/sign-in/ways', 'GET /sso', 'GET /sso/callback'],
  'mcp/server.stack.test.ts': ['POST /mcp'],
  "is signed, which its connector's tests cover": [
    'POST /webhooks/twilio/{tenant}',
    'POST /webhooks/{provider}/{tenant}',
    'POST /slack/events',
  ],
};

test('every route, in the OpenAPI document or not, has a sample or a reason to have none', () => {
  const served = routes.map(({ name }) => name).filter((name) => !/^GET \/docs\b/.test(name));
  const known = [...Object.keys({ ...SAMPLES, ...VISITOR_SAMPLES }), ...Object.values(WITHOUT_SAMPLE).flat()];
  expect(known.toSorted()).toEqual(served.toSorted());
});

test('the document is generated from the contracts, and /docs shows it', async () => {
  const { paths } = await owner.get('/openapi.json');
  const { schema } = paths['/v1/returns'].post.requestBody.content['application/json'];
  expect(schema.required).toEqual(expect.arrayContaining(['return_id', 'items']));
  expect((await owner.get('/docs')).toString()).toContain('swagger-ui');
});

test('no route answers without a key, with a made-up one or with a revoked one', async () => {
  const revoked = await createKey(stack.db, owner.id, 'admin');
  await revokeKey(stack.db, revoked.id);
  Object.assign(owner.keys, { nobody: '', forger: `${owner.keys.admin}x`, leaver: revoked.key });
  for (const { route, request } of samples) {
    for (const who of ['nobody', 'forger', 'leaver']) {
      expect((await sendSample(owner, who, route, request())).status, `${route} as ${who}`).toBe(401);
    }
  }
  const { status, headers } = await fetch(`${stack.url}/v1/cases`);
  expect([status, headers.get('www-authenticate')]).toEqual([401, 'Bearer']);
});

test('keys are stored only as hashes', async () => {
  expect(JSON.stringify(await tenantRows(stack.db, owner.id))).not.toContain(owner.keys.admin.slice(-24));
});

test("no route shows or changes anything with another tenant's key", async () => {
  for (const { route, request } of samples) {
    if (route.startsWith('PUT')) await sendSample(owner, 'admin', route, request());
  }
  const before = await tenantRows(stack.db, owner.id);
  const secrets = new RegExp([PRIVATE, owner.id, records.account, records.file, '"location_id":"own"'].join('|'));
  for (const { route, request, for_stranger } of samples) {
    const { status, body } = await sendSample(stranger, 'admin', route, request());
    expect(`${route}: ${status}`).toBe(`${route}: ${String(for_stranger)}`);
    expect(`${route}: ${JSON.stringify(body)}`).not.toMatch(secrets);
  }
  expect(await tenantRows(stack.db, owner.id)).toEqual(before);
});

describe('each route admits exactly its roles', () => {
  test.each(samples)('$route', async ({ route, roles, request }) => {
    const statuses = {};
    for (const who of role.options) statuses[who] = (await sendSample(owner, who, route, request())).status;
    expect([200, 202]).toContain(statuses.admin);
    // A 409 is an admitted request that came second.
    const admitted = expect.toBeOneOf([200, 202, 409]);
    const expected = (who) => (who === 'admin' || roles.includes(who) ? admitted : 403);
    expect(statuses).toEqual(Object.fromEntries(role.options.map((who) => [who, expected(who)])));
  });
});

test('past the request rate a key is refused, and its colleagues are not', async () => {
  const api = await createServer(stack.services, { RATE_LIMIT_PER_MINUTE: 2 });
  const get = (who) => api.inject({ url: '/v1/policy', headers: { authorization: `Bearer ${owner.keys[who]}` } });
  const replies = [await get('associate'), await get('associate'), await get('associate'), await get('supervisor')];
  await api.close();
  expect(replies.map(({ statusCode }) => statusCode)).toEqual([200, 200, 429, 200]);
  expect(replies[2].headers).toMatchObject({
    'retry-after': expect.anything(),
    'content-type': expect.stringContaining('problem+json'),
  });
});
