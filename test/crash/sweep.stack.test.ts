import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { explainLines } from '../../activities/kinds/sweeps/steps/model-tasks.ts';
import { replies, startAnthropicServer } from '../support/anthropic-server.ts';
import { eventually } from '../support/eventually.ts';
import { useStack } from '../support/stack.ts';
import { DAY, entriesOf, linesAsked, manyLines, numbersOf, openStore } from '../workflows/sweeps/exports.ts';

const anthropic = await startAnthropicServer();
afterAll(() => anthropic.close());
const stack = await useStack({ batches: true, env: anthropic.variables });
const shop = await stack.shop('zipcart');
const { temporal, task_queues } = stack.services;

const answer = (request) =>
  replies.json(
    request.asks(explainLines)
      ? { notes: linesAsked(request).map(({ line }) => ({ line, reason: 'Noted.', oddity: null })) }
      : { summary: 'Pull first.', over_ordering: [] },
  );

test('a 2,000-line sweep survives a killed worker and then a model outage, with the same numbers', async () => {
  const lines = manyLines(2000);
  anthropic.respond(answer);
  const calm = await (await openStore(shop)).sweep(lines);
  const pages = anthropic.requests.filter((request) => request.asks(explainLines)).length;
  expect([pages, anthropic.requests.length]).toEqual([13, 14]);

  await stack.stopWorker();
  anthropic.reset();
  anthropic.respond((request) => (anthropic.requests.indexOf(request) < 2 ? answer(request) : replies.hang));
  const { database_url, address } = stack;
  const place = { database_url, address, task_queue: task_queues.batch, env: anthropic.variables };
  const worker = spawn(process.execPath, ['--import', 'tsx', join(import.meta.dirname, 'worker.ts')], {
    env: { ...process.env, WORKER_PLACE: JSON.stringify(place) },
    stdio: 'inherit',
  });
  onTestFinished(() => void worker.kill('SIGKILL'));

  const { body: opened } = await (await openStore(shop)).trySweep(lines, DAY, 0);
  await eventually(() => anthropic.requests.length === 6);
  worker.kill('SIGKILL');
  await once(worker, 'exit');
  const finished = anthropic.requests.slice(0, 2).flatMap(linesAsked);
  expect((await shop.get(`/v1/cases/${opened.id}`)).state.progress).toMatchObject({ done: 100 });

  // Temporal gives up on a dead worker's queue and attempts when they time out. Ending them spares the suite that wait.
  await temporal.workflowService.resetStickyTaskQueue({ namespace: 'default', execution: { workflowId: opened.id } });
  const { raw } = await temporal.workflow.getHandle(opened.id).describe();
  for (const { activityId } of raw.pendingActivities) {
    await temporal.activity.fail({ workflowId: opened.id, activityId }, new Error('The worker is gone'));
  }
  anthropic.respond(() => replies.overloaded);
  await stack.startWorker();
  const shaken = await shop.read(opened);

  const entries = await entriesOf(shop, shaken);
  expect(numbersOf(entries)).toEqual(numbersOf(await entriesOf(shop, calm)));
  expect(shaken.approvals[0].amount_minor).toBe(calm.approvals[0].amount_minor);
  expect(entries.filter(({ reason }) => /^(?!.*Noted.*Noted).*Noted/.test(reason))).toHaveLength(100);
  const asked_later = anthropic.requests.slice(2).filter((request) => request.asks(explainLines));
  const redone = asked_later.flatMap(linesAsked).filter(({ line }) => finished.some((each) => each.line === line));
  expect(redone).toEqual([]);
  expect(anthropic.requests.length).toBeLessThanOrEqual(50);
}, 120_000);
