import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll, expect, test } from 'vitest';
import { watchCases } from '../../../clients/background/watchdog.ts';
import { startTemporal } from '../../../workers/embedded/temporal.ts';
import { eventually } from '../../support/eventually.ts';
import { pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';

// A Temporal of its own, so that stopping it disturbs no other test.
const options = { data_dir: await mkdtemp(join(tmpdir(), 'makegood-outage-')), log: pino({ level: 'silent' }) };
let temporal = await startTemporal({ ...options, port: 0 });
afterAll(async () => {
  await temporal.stop();
  await rm(options.data_dir, { recursive: true });
});
const stack = await useStack({ address: temporal.address });
const shop = await stack.shop();

test('what is accepted while Temporal is down completes when it returns', async () => {
  const earlier = await shop.bringBack(await shop.sell({ lines: [{ unit_price_minor: 18_000 }] }));
  await stack.stopWorker();
  await temporal.stop();

  const body = shop.returnBody(await shop.sell());
  const accepted = await shop.send('associate', 'POST', '/v1/returns?wait=0.2', body);
  expect(accepted).toMatchObject({ status: 202, body: { status: 'running', outcome: null } });
  expect((await shop.send('associate', 'POST', '/v1/returns', body)).status).toBe(200);
  await shop.call('supervisor', 'POST', `/v1/approvals/${pendingApproval(earlier).id}/decision`, {
    decision: 'approve',
  });
  expect((await shop.send('admin', 'GET', `/v1/cases/${earlier.id}?wait=0.1`)).status).toBe(202);
  expect(await shop.get('/readyz')).toEqual({ database: true, temporal: false });

  // Once the first sending of both has failed for good, only the relay can bring them in.
  const leftToRelay = ({ id }) => stack.logged.some((line) => line.includes(id) && line.includes('to the relay'));
  await eventually(() => leftToRelay(accepted.body) && leftToRelay(earlier));
  await watchCases(stack.services, { every: '1ms', stalled_after: '1ms' });
  expect((await shop.get(`/v1/cases/${earlier.id}`)).attention).toEqual(['stalled']);

  temporal = await startTemporal({ ...options, port: Number(temporal.address.split(':')[1]) });
  await stack.startWorker();
  const done = await Promise.all([accepted.body, earlier].map(shop.read));
  expect(done).toMatchObject([
    { status: 'closed', attention: [] },
    { status: 'closed', attention: [] },
  ]);
  expect(done.map(settledMinor)).toEqual([10_000, 18_000]);
}, 120_000);
