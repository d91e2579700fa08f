import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, inject, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { openDatabase } from '../../activities/db/database.ts';
import { migrate, requireCurrentSchema } from '../../activities/db/migrate.ts';
import { packagePath } from '../../activities/files/package-root.ts';
import { createMakegood } from '../../clients/sdk/index.ts';
import { connectTemporal, registerSearchAttributes } from '../../clients/temporal/client.ts';
import { temporalAccess } from '../../workers/deployment-settings.ts';
import { readSettings } from '../../workers/settings.ts';
import { createDatabase, unique } from '../support/database.ts';
import { eventually } from '../support/eventually.ts';
import { historyText } from '../support/history-text.ts';
import { serve } from '../support/loopback.ts';
import { deployment } from '../support/processes.ts';
import { openShop, settledMinor } from '../support/shop.ts';
import { useTlsFront } from './tls-front.ts';

// One deployment, set up as its operator would. The tests run in order.
const cwd = await mkdtemp(join(tmpdir(), 'makegood-deployment-'));
const DATABASE_URL = await createDatabase();
const db = openDatabase(DATABASE_URL);
const spans = [];
const collector = await serve((_request, body) => {
  spans.push(...JSON.parse(body).resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans)));
  return [200, {}];
});
const temporal = await connectTemporal(inject('temporal_address'), 'default');
const front = await useTlsFront(inject('temporal_address'));
const site = deployment(
  {
    DATABASE_URL,
    ...front.env,
    ...front.by_key,
    OTEL_EXPORTER_OTLP_ENDPOINT: collector,
    OTEL_BSP_SCHEDULE_DELAY: '100',
    TEMPORAL_TASK_QUEUE: unique('deployed'),
    PUBLIC_URL: 'https://returns.example',
  },
  { cwd },
);
afterAll(async () => {
  await site.stopAll();
  await Promise.all([db.destroy(), temporal.connection.close()]);
  await rm(cwd, { recursive: true });
});

const BASICS = ['--currency', 'EUR', '--time-zone', 'Europe/Amsterdam', '--locale', 'en-IE'];
let admin_key, apis, workers, shop;

/** Sends each request to the next API in turn, as a load balancer would. */
let turn = 0;
const balancer = {
  db,
  get url() {
    return apis[turn++ % apis.length].url;
  },
};

test('nothing runs until the schema is migrated, which several may do at once', async () => {
  expect(await site.run(['worker'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^\d+ migrations are due. Run "makegood migrate" first/),
  });
  const runs = await Promise.all([site.run(['migrate']), site.run(['migrate'])]);
  expect(runs.map(({ code }) => code)).toEqual([0, 0]);
  expect(runs.filter(({ stdout }) => stdout.includes('Applied 001-tenants'))).toHaveLength(1);
});

test('init creates one real tenant with its files and its admin, and only once', async () => {
  const { stdout } = await site.run(['init', '--tenant', 'acme', '--name', "Acme's: #1", ...BASICS]);
  admin_key = /mg_\S+/.exec(stdout)[0];
  expect(stdout).toContain('https://returns.example/invitation#');
  expect(parse(await readFile(join(cwd, 'tenants/acme/policy.yaml'), 'utf8'))).toMatchObject({
    time_zone: 'Europe/Amsterdam',
    returns: { warranty_days: 730, withdrawal: { days: 14 } },
    messages: { default_language: 'en' },
  });
  expect((await site.run(['init', '--tenant', 'acme'])).stderr).toMatch(/^acme already exists/);
});

async function connectThroughFront(changes, namespace = 'default') {
  const settings = readSettings({ ...site.env, ...changes });
  const client = await connectTemporal(settings.TEMPORAL_ADDRESS, namespace, temporalAccess(settings));
  onTestFinished(() => client.connection.close());
  return client;
}

test('where no client may add search attributes, the refusal says how to', async () => {
  const namespace = unique('shop');
  await temporal.workflowService.registerNamespace({
    namespace,
    workflowExecutionRetentionPeriod: { seconds: 86_400 },
  });
  const client = await connectThroughFront({}, namespace);
  // A new namespace takes a moment to reach all of Temporal.
  await eventually(() => client.workflow.count().catch(() => false));
  await expect(registerSearchAttributes(client)).rejects.toThrow(
    `add --namespace ${namespace} --search-attribute MakegoodTenant=Keyword --search-attribute`,
  );
});

test('two APIs and two workers start, by API key and by mTLS, with no demo tenant and nothing on disk', async () => {
  await registerSearchAttributes(temporal);
  const by_certificate = { ...front.by_certificate, TEMPORAL_API_KEY: '' };
  [apis, workers] = await Promise.all([
    Promise.all([site.api(), site.api({ ...by_certificate, METRICS_TOKEN: 'for-prometheus' })]),
    Promise.all([site.worker(), site.worker({ ...by_certificate, queue: 'live' })]),
  ]);
  for (const { url } of [...apis, ...workers])
    expect(await (await fetch(`${url}/readyz`)).json()).toEqual({ database: true, temporal: true });
  expect(workers.map(({ stdout }) => stdout.includes('-batch'))).toEqual([true, false]);

  const acme = createMakegood({ url: balancer.url, key: admin_key });
  expect(await acme.policy.get()).toMatchObject({ name: "Acme's: #1", currency: 'EUR', version: 1 });
  expect(await db('tenants').select('id', 'demo')).toEqual([{ id: 'acme', demo: false }]);
  expect(await readdir(cwd)).toEqual(['tenants']);
});

test('a return sent to both APIs at once is paid once, while a worker stops', async () => {
  shop = await openShop(balancer, 'sallie');
  const orders = await Promise.all(Array.from({ length: 6 }, () => shop.sell()));
  const twice = (order) => Promise.all([1, 2].map(() => shop.bringBack(order, { return_id: order.id })));
  const answers = Promise.all(orders.map(twice));
  await eventually(() => db('case_steps').first());
  expect(await workers[1].stop()).toBe(0);

  for (const [first, second] of await answers) expect([first.id, settledMinor(first)]).toEqual([second.id, 10_000]);
  expect(await db('payment_attempts').pluck('amount_minor')).toEqual(orders.map(() => 10_000));
});

const WITH_TOKEN = { authorization: 'Bearer for-prometheus' };
const scrape = (process, headers = {}) => fetch(`${process.url}/metrics`, { headers });

test('the metrics show what waits, serve every example alert, and name no customer', async () => {
  const customer_id = '+31612345678';
  await shop.put(`/v1/customers/${encodeURIComponent(customer_id)}`, { email: 'noor@example.com' });
  await shop.bringBack(await shop.sell({ customer_id, lines: [{ unit_price_minor: 18_000 }] }));
  await shop.bringBack(await shop.sell({ payments: [{ method: 'cash', amount_minor: 10_000 }] }));

  const texts = await Promise.all([apis[1], workers[0]].map(async (each) => (await scrape(each, WITH_TOKEN)).text()));
  const all = texts.join('');
  expect(all).toMatch(new RegExp(`^makegood_pending_approvals{tenant="${shop.id}",subject="\\w+"} 1$`, 'm'));
  expect(all).toContain(`makegood_unsettled_payments{tenant="${shop.id}",status="awaiting_person"} 1\n`);
  expect(all).toContain('makegood_backlog_readable 1');
  expect(all).toMatch(/^makegood_http_request_seconds_count{method="POST",route="\/v1\/returns",status="200"} \d/m);
  expect(texts[1]).toMatch(/^temporal_workflow_completed_total{.*returnCase/m);
  const alerts = await readFile(packagePath('temporal-docker/prometheus/alerts.yml'), 'utf8');
  for (const name of alerts.match(/\b(makegood|temporal)_\w+/g))
    expect(all).toContain(`# TYPE ${name.replace(/_(count|bucket)$/, '')} `);
  expect(all).not.toMatch(/31612345678|noor/);
});

test('the metrics are for whoever has the token, or for this machine where no proxy stands before them', async () => {
  const answers = await Promise.all([
    scrape(workers[0]),
    scrape(workers[0], { 'x-forwarded-for': '203.0.113.7' }),
    scrape(apis[0]),
    scrape(apis[1]),
    scrape(apis[1], WITH_TOKEN),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([200, 401, 401, 401, 200]);
});

test("a caller's trace runs from its request to the activities, and a later request has its own", async () => {
  async function traced(who, path, body, trace_id) {
    const headers = {
      authorization: `Bearer ${shop.keys[who]}`,
      'content-type': 'application/json',
      traceparent: `00-${trace_id}-00f067aa0ba902b7-01`,
      tracestate: 'buyer=noor',
      baggage: 'buyer=noor',
    };
    return (
      await fetch(`${balancer.url}${path}?wait=45`, { method: 'POST', headers, body: JSON.stringify(body) })
    ).json();
  }
  const spanOf = (trace_id, name) =>
    eventually(() => spans.find((span) => span.traceId === trace_id && span.name === name));
  const [opening, deciding] = ['a', 'b'].map((digit) => digit.repeat(32));
  const order = await shop.sell({ lines: [{ unit_price_minor: 18_000 }] });
  const waiting = await traced('associate', '/v1/returns', shop.returnBody(order), opening);
  await traced('supervisor', `/v1/approvals/${waiting.approvals[0].id}/decision`, { decision: 'approve' }, deciding);

  expect((await spanOf(opening, 'checkApproval')).parentSpanId).toBe(
    (await spanOf(opening, 'POST /v1/returns')).spanId,
  );
  const decision = await spanOf(deciding, 'POST /v1/approvals/:id/decision');
  expect((await spanOf(deciding, 'payLocally')).parentSpanId).toBe(decision.spanId);
  const history = historyText(await temporal.workflow.getHandle(waiting.id).fetchHistory());
  expect(JSON.stringify(spans) + history).not.toMatch(/31612345678|noor|example\.com/);
});

test('a stopping API answers the request that waits, and the others finish its case', async () => {
  expect(await workers[0].stop()).toBe(0);
  const order = await shop.sell();
  const [leaving, staying] = apis;
  apis = [leaving];
  const waiting = shop.send('associate', 'POST', '/v1/returns?wait=45', shop.returnBody(order));
  await eventually(() => db('cases').where({ order_id: order.id }).first());
  expect(await leaving.stop()).toBe(0);
  const { body } = await waiting;
  expect(body.status).toBe('running');

  apis = [staying];
  await site.worker({ queue: 'live' });
  expect(await shop.read(body)).toMatchObject({ outcome: 'refunded' });
  for (const { stderr } of [leaving, ...workers]) expect(stderr).not.toMatch(/"level":[56]0/);
});

test.for<[object, RegExp]>([
  [{ TEMPORAL_API_KEY: 'wrong' }, /does not let us in.*Check TEMPORAL_API_KEY/],
  [{ TEMPORAL_API_KEY: '' }, /does not let us in/],
  [{ TEMPORAL_TLS_SERVER_CA_CERT_PATH: '' }, /^TLS with .* fails \(.*certificate/],
  [{ TEMPORAL_TLS_SERVER_NAME: 'other.test' }, /^TLS with .* fails \(.*altnames/],
])('credentials that do not pass are named: %j', async ([changes, finding]) => {
  await expect(connectThroughFront(changes)).rejects.toThrow(finding);
});

test('doctor reaches Temporal with the key, and does not show it', async () => {
  const { stdout } = await site.run(['doctor', '--tenant', 'acme']);
  expect(stdout).toMatch(/ok +Temporal +A worker serves deployed-\w+-live/);
  expect(stdout).not.toContain(front.by_key.TEMPORAL_API_KEY);
});

test.for<[object, string]>([
  [{ TEMPORAL_TLS_CLIENT_KEY_PATH: '' }, 'TEMPORAL_TLS_CLIENT_KEY_PATH: must be set too'],
  [{ TEMPORAL_TLS_CLIENT_KEY_PATH: front.path('server.key') }, "must be the client certificate's key"],
  [{ TEMPORAL_TLS_CLIENT_CERT_PATH: front.path('client.key') }, 'must be a certificate in PEM format'],
  [{ TEMPORAL_TLS_CLIENT_CERT_PATH: front.path('missing') }, 'TEMPORAL_TLS_CLIENT_CERT_PATH: cannot be read'],
  [{ TEMPORAL_TLS: 'false' }, 'TEMPORAL_TLS: is off'],
])('wrong TLS settings are named: case %#', ([changes, message]) => {
  expect(() => temporalAccess(readSettings({ ...front.by_certificate, ...changes }))).toThrow(message);
});

test('old code refuses a newer schema', async () => {
  await db('knex_migrations').insert({ name: '999-of-next-year', batch: 2 });
  const refusal = /^The database is newer than this Makegood, which does not know 999-of-next-year/;
  expect(await site.run(['api'])).toMatchObject({ code: 1, stderr: expect.stringMatching(refusal) });
  for (const check of [migrate, requireCurrentSchema]) await expect(check(db)).rejects.toThrow(refusal);
});
