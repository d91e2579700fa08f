import fc from 'fast-check';
import { expect, test } from 'vitest';
import { furnish, SAMPLES, sendSample } from '../clients/http/route-samples.ts';
import { furnishVisitor, OPEN_TO_VISITORS, VISITOR_SAMPLES } from '../clients/http/visitor-samples.ts';
import { LONG } from '../support/effort.ts';
import { eventually } from '../support/eventually.ts';
import { useIdentityProvider } from '../support/identity-provider.ts';
import { useStack } from '../support/stack.ts';
import { tenantRows } from '../support/tenant-rows.ts';
import { changes, toWire } from './requests.ts';
import { mcpTools, withRoutes } from './routes.ts';
import { valuesOf } from './values.ts';

const SEEDS = LONG ? [1, 2, 3] : [11];
const REQUESTS_PER_ROUTE = LONG ? 40 : 3;
/** Anyone can reach these. */
const TIMES_MORE_FOR_VISITORS = 4;
const AT_ONCE = 6;

const provider = await useIdentityProvider();
const env = { ...provider.env, TRUST_PROXY: 'loopback', RATE_LIMIT_PER_MINUTE: '1000000' };
const [stack, routes] = await withRoutes(() => useStack({ batches: true, env }));
provider.admit(stack.url);

/** By a field's name, the ids that the tenant's rows have. A path's `id` is looked up by the segment before it. */
async function knownIds(shop) {
  const rows = await tenantRows(stack.db, shop.id);
  const lines = [{ sku: 'SKU-1', line_id: '1', tenant: shop.id, shop: shop.id }];
  const tables = {
    conversations: 'cases',
    sweeps: 'cases',
    shops: 'tenants',
    chat: 'tenants',
    portals: 'tenants',
    returns: 'tenants',
    recalls: 'cases',
    safety_reports: 'cases',
    quarantine: 'returned_goods',
    test_messages: 'messages',
  };
  // The admin must stay one, and keep their key, to send the rest.
  const spared = new Set(['admin', ...rows.api_keys.filter((key) => key.staff_id === 'admin').map(({ id }) => id)]);
  return (url) => (field) => {
    const name = field.replace(/^photo_|s$/g, '');
    if (!/^(id|sku|tenant|shop)$|_id$/.test(name)) return [];
    const plural = name === 'id' ? /([\w-]+)\/:id/.exec(url)?.[1].replaceAll('-', '_') : name.replace(/_id$/, 's');
    const table = { ...rows, tenants: [shop] }[tables[plural] ?? plural];
    const values = table
      ? table.map(({ id }) => id)
      : [...Object.values(rows).flat(), ...lines].map((row) => row[name]);
    return [...new Set(values)].filter((value) => typeof value === 'string' && !spared.has(value)).slice(0, 30);
  };
}

function goodRequest({ name, names }, records, visitor) {
  const sample = SAMPLES[name]?.[2](records) ?? VISITOR_SAMPLES[name]?.[2](visitor);
  if (!sample) return undefined;
  const { ids = [], query: { wait: _, ...query } = {}, ...rest } = sample;
  return { params: Object.fromEntries(names.map((each, index) => [each, ids[index]])), query, ...rest };
}

const errorsLogged = () => stack.logged.filter((line) => JSON.parse(line).level >= 50);

test('every route is found, in the OpenAPI document or not', () => {
  const expected = [
    ...Object.keys({ ...SAMPLES, ...VISITOR_SAMPLES }),
    'POST /v1/sign-in',
    'POST /slack/events',
    'GET /sso',
  ];
  expect(routes.map(({ name }) => name)).toEqual(expect.arrayContaining(expected));
});

test.for(SEEDS)(
  'no generated request gives a 500, hangs, or leaves a case stuck (seed %i)',
  { timeout: 120_000 + REQUESTS_PER_ROUTE * 5000 },
  async (seed) => {
    const shop = await stack.shop('sallie', { policy: OPEN_TO_VISITORS });
    const [records, visitor] = await Promise.all([furnish(shop), furnishVisitor(stack, shop, 'Tea')]);
    await shop.hire('local', { role: 'supervisor', location_ids: ['own'] });
    for (const name of ['POST /v1/pick-fails', 'POST /v1/order-events', 'POST /v1/issue-batches'])
      await sendSample(shop, 'admin', name, SAMPLES[name][2](records));
    const known = await knownIds(shop);
    const links = await stack.db('cases').where({ tenant_id: shop.id }).pluck('link_token');
    const keys = [...Array(6).fill(shop.keys.admin), shop.keys.local, shop.keys.integration];

    const plans = [...routes, ...(await mcpTools(stack, shop))].map((route, index) => {
      const [token] = VISITOR_SAMPLES[route.name] ?? [];
      const own = fc.constantFrom(...(token ? [visitor.tokens[token]] : keys));
      const tokens = token?.endsWith('_link') ? fc.oneof(own, fc.constantFrom(...links)) : own;
      const plan = fc.tuple(changes(valuesOf(route.schema, known(route.url))), tokens);
      return fc
        .sample(plan, {
          seed: seed * 1000 + index,
          numRuns: REQUESTS_PER_ROUTE * (token ? TIMES_MORE_FOR_VISITORS : 1),
        })
        .map((each) => [route, ...each]);
    });
    // In turns, so that each route meets what the others have stored.
    const turns = Array.from({ length: REQUESTS_PER_ROUTE * TIMES_MORE_FOR_VISITORS }, (_, turn) =>
      plans.flatMap((plan) => plan.slice(turn, turn + 1)),
    );
    const queue = turns.flat().entries();

    const failures = [];
    const accepted = [];
    async function send(number, [route, change, token]) {
      const request = change(goodRequest(route, records, visitor));
      const { path, ...init } = toWire(route, route.wrap?.(request) ?? request, {
        authorization: `Bearer ${token}`,
        // MCP wants both, and the stream of changes would stay open.
        accept: route.url.startsWith('/v1/changes') ? 'application/json' : 'application/json, text/event-stream',
        // Or the limits on one visitor's requests would answer most of these.
        'x-forwarded-for': `203.0.113.${number % 250}`,
      });
      const status = await fetch(stack.url + path, { ...init, redirect: 'manual', signal: AbortSignal.timeout(30_000) })
        .then(async (response) => (await response.arrayBuffer(), response.status))
        .catch((error) => `${error} ${error.cause}`);
      if (status < 300) accepted.push(route.name);
      if (!(status < 500)) failures.push(`${status}: ${init.method} ${path} ${init.body}`.slice(0, 1500));
    }
    await Promise.all(
      Array.from({ length: AT_ONCE }, async () => {
        for (const [number, plan] of queue) await send(number, plan);
      }),
    );
    expect.soft(failures).toEqual([]);
    // Requests that are all turned away at the door would show nothing.
    expect.soft(accepted.length / plans.flat().length).toBeGreaterThan(0.3);
    expect.soft(Object.keys(VISITOR_SAMPLES).filter((name) => !accepted.includes(name))).toEqual([]);

    const busy = () =>
      stack
        .db('cases')
        .where({ tenant_id: shop.id })
        .whereRaw("(status = 'running' or handled_seq < last_seq)")
        .select('id', 'kind');
    await eventually(busy, (cases) => cases.length === 0 || errorsLogged().length > 0);
    expect(errorsLogged()).toEqual([]);
    stack.logged.length = 0;
  },
);
