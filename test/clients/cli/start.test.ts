import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { packagePath } from '../../../activities/files/package-root.ts';
import { role } from '../../../policy/contracts/staff.ts';
import { orderOf } from '../../policy/orders.ts';
import { daysAgo } from '../../support/shop.ts';
import { eventually } from '../../support/eventually.ts';
import { isAlive, query, serverPid } from '../../workers/embedded/helpers.ts';

// One installation, used as its owner would. The tests run in order, and each leaves it running for the next.
const folder = await mkdtemp(join(tmpdir(), 'makegood-start-'));
const data_dir = join(folder, 'data');
const BIN = packagePath('bin/makegood.js');

// Only what finds the embedded servers: a developer's own database or provider keys must not reach this installation.
const inherited = Object.entries(process.env).filter(([name]) =>
  /^(PATH|HOME|XDG_.*|TEMPORAL_BINARY|.*(MAMBA|CONDA).*)$/.test(name),
);
const env = { ...Object.fromEntries(inherited), MAKEGOOD_DATA_DIR: data_dir, PORT: '0' };

const makegood = (args, settings = {}) =>
  new Promise((resolve) => {
    execFile(process.execPath, [BIN, ...args], { env: { ...env, ...settings } }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });

let running;
/** In a process group of its own, as a terminal would run it. */
async function start() {
  const child = spawn(process.execPath, [BIN, 'start'], { env, detached: true });
  const ended = once(child, 'exit');
  const signal = async (name, { group }) => (
    process.kill(group ? -Number(child.pid) : child.pid, name),
    (await ended)[0]
  );
  running = { child, signal, stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (text) => (running[stream] += text));
  await eventually(() => running.stdout.includes('Makegood is running') || child.exitCode !== null, Boolean, 110_000);
  if (child.exitCode !== null) throw new Error(running.stderr);
  running.demo = JSON.parse(await readFile(join(data_dir, 'demo.json'), 'utf8'));
}

async function api(key, method, path, body) {
  const headers = { authorization: `Bearer ${key}`, ...(body && { 'content-type': 'application/json' }) };
  const response = await fetch(running.demo.url + path, {
    method,
    headers,
    ...(body && { body: JSON.stringify(body) }),
  });
  return { status: response.status, body: await response.json() };
}
const asSallie = async (who, ...request) => (await api(running.demo.keys.sallie[who], ...request)).body;
const serverPids = () => Promise.all(['postgres', 'temporal'].map((kind) => serverPid(data_dir, kind)));

beforeAll(start);
afterAll(async () => {
  const { child, signal } = running;
  if (child.exitCode === null && child.signalCode === null) await signal('SIGINT', { group: true });
  await rm(folder, { recursive: true });
});

test('a start prints its addresses, and writes keys that only the owner can read', async () => {
  const { demo, stdout } = running;
  const keys = Object.fromEntries(role.options.map((name) => [name, expect.stringMatching(/^mg_/)]));
  expect(demo).toEqual({
    url: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/),
    temporal_ui: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/),
    keys: { sallie: keys, harborline: keys, zipcart: keys },
  });
  expect((await stat(join(data_dir, 'demo.json'))).mode & 0o777).toBe(0o600);
  for (const address of [demo.url, demo.temporal_ui]) expect(stdout).toContain(address);
  expect((await fetch(demo.temporal_ui)).status).toBe(200);
});

test('the demo shows three refunds, each with its link to Temporal Web', async () => {
  const { code, stdout } = await makegood(['demo', 'refund']);
  expect(code).toBe(0);
  for (const title of ['An automatic refund', 'A no-receipt refund', 'An approved over-cap refund']) {
    const scene = stdout.split(/^\d+\. /m).find((text) => text.startsWith(title));
    expect(scene).toMatch(/closed: refunded[^]*\(sandbox\)/);
    expect(scene).toContain(`${running.demo.temporal_ui}/namespaces/default/workflows/sallie-return-`);
  }
});

test('the demo shows a backtest, and the command line gives the same figures for a draft in files', async () => {
  const figures = /returns\.cap_minor +3 +\+€189\.00 +3 +0/;
  expect((await makegood(['demo', 'backtest'])).stdout).toMatch(figures);

  const draft = join(folder, 'draft.yaml');
  const yaml = await readFile(packagePath('policy/tenants/sallie/policy.yaml'), 'utf8');
  await writeFile(draft, yaml.replace('cap_minor: 15000', 'cap_minor: 20000'));
  const { stdout } = await makegood(['policy', 'backtest', draft, '--tenant', 'sallie', '--since', '90d']);
  expect(stdout).toMatch(figures);
});

test.concurrent('a key is created and revoked from the command line', async () => {
  const created = await makegood(['keys', 'create', '--tenant', 'sallie', '--staff', 'till-9', '--role', 'associate']);
  const key = created.stdout.trim();
  expect((await api(key, 'GET', '/v1/cases')).status).toBe(200);
  await makegood(['keys', 'revoke', key]);
  expect((await api(key, 'GET', '/v1/cases')).status).toBe(401);
});

test.concurrent('a policy is checked, applied and shown from the command line', async () => {
  const files = join(folder, 'harborline');
  await cp(packagePath('policy/tenants/harborline'), files, { recursive: true });
  const yaml = await readFile(join(files, 'policy.yaml'), 'utf8');

  await writeFile(join(files, 'policy.yaml'), yaml.replace('window_days: 30', 'window_days: soon'));
  expect(await makegood(['policy', 'check', files])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^returns.window_days/),
  });

  await writeFile(join(files, 'policy.yaml'), yaml.replace('window_days: 30', 'window_days: 45'));
  await api(running.demo.keys.harborline.admin, 'PATCH', '/v1/policy', { returns: { window_days: 60 } });
  expect((await makegood(['policy', 'apply', files, '--force'])).stdout).toContain('Version 3 is now in force');
  expect((await makegood(['policy', 'show', '--tenant', 'harborline', '--prose'])).stdout).toContain('within 45 days');
});

test.concurrent('the audit trail is exported and verified, and a fault fails the command', async () => {
  const { stdout } = await makegood(['audit', 'export', '--tenant', 'sallie']);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toContainEqual(expect.objectContaining({ action: 'return.decided', actor: 'policy', policy_version: 1 }));
  expect(await makegood(['audit', 'verify'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/sallie: [1-9].* in order/),
  });

  const { url } = JSON.parse(await readFile(join(data_dir, 'database.json'), 'utf8'));
  await query(
    url,
    'set session_replication_role = replica; update payment_attempts set amount_minor = amount_minor + 1',
  );
  expect(await makegood(['audit', 'verify'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('more than was collected'),
  });
});

test.concurrent('a wrong setting is named', async () => {
  expect(await makegood(['start'], { PORT: 'eighty' })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^PORT: /),
  });
});

test('after kill -9 and a start that fails, the next recovers with its data, its keys and its waiting case', async () => {
  const { items: closed } = await asSallie('admin', 'GET', '/v1/cases?status=closed');
  expect(closed.length).toBeGreaterThanOrEqual(3);
  const order = orderOf([{ unit_price_minor: 5000 }], { location_id: 'amsterdam', placed_at: daysAgo(1) });
  await asSallie('admin', 'PUT', '/v1/orders/boots', order);
  const waiting = await asSallie('associate', 'POST', '/v1/returns?wait=45', {
    return_id: 'before-the-crash',
    location_id: 'amsterdam',
    order_id: 'boots',
    items: [{ sku: order.lines[0].sku, qty: 1 }],
    condition: 'worn',
  });
  const { keys } = running.demo;
  await running.signal('SIGKILL', { group: false });
  expect((await makegood(['start'], { TEMPORAL_BINARY: join(folder, 'missing') })).code).toBe(1);

  await start();
  expect(running.demo.keys).toEqual(keys);
  const path = `/v1/approvals/${waiting.approvals[0].id}/decision?wait=45`;
  expect(await asSallie('supervisor', 'POST', path, { decision: 'approve' })).toMatchObject({ outcome: 'refunded' });
  // Temporal Web moves to another port if its usual one is taken.
  const same = closed.map((aCase) => ({ ...aCase, temporal_url: expect.any(String) }));
  expect((await asSallie('admin', 'GET', '/v1/cases')).items).toEqual(expect.arrayContaining(same));
}, 180_000);

test('Ctrl-C leaves no process behind, and the log was JSON without keys', async () => {
  const pids = await serverPids();
  expect(await Promise.all(pids.map(isAlive))).toEqual([true, true]);
  expect(await running.signal('SIGINT', { group: true })).toBe(0);
  expect(await Promise.all(pids.map(isAlive))).toEqual([false, false]);
  for (const line of running.stderr.trim().split('\n')) expect(JSON.parse(line)).toHaveProperty('level');
  expect(running.stdout + running.stderr).not.toContain('mg_');
});
