import { DeterminismViolationError } from '@temporalio/workflow';
import { expect, test } from 'vitest';
import { createLog } from '../../workers/log.ts';
import { installRuntime } from '../../workers/worker.ts';
import * as workflows from '../../workflows/index.ts';
import { replay, savedHistories } from './histories.ts';

installRuntime(createLog('silent'));
const saved = savedHistories();

// A failure here means that open cases would break on an upgrade: guard the change with `patched()`.
test('every saved history replays on the present workflows', async () => {
  const errors = await replay(saved.map(({ json }) => json));
  expect(errors).toHaveLength(saved.length);
  expect(
    saved.flatMap(({ name }, index) => (errors[index] ? `${String(name)}: ${errors[index].message}` : [])),
  ).toEqual([]);
});

test('every workflow has a saved history, and one of them continued as new', () => {
  const histories = saved.map(({ json }) => JSON.parse(json).events);
  const types = histories.map(([started]) => started.workflowExecutionStartedEventAttributes.workflowType.name);
  expect(new Set(types)).toEqual(new Set(Object.keys(workflows)));
  expect(histories.map((events) => events.at(-1).eventType)).toContain(
    'EVENT_TYPE_WORKFLOW_EXECUTION_CONTINUED_AS_NEW',
  );
});

test('a history that the workflows would no longer make fails to replay', async () => {
  const { json } = saved.find(({ name }) => name.endsWith('credit-lost-reply.json'));
  expect(await replay([json.replaceAll('"sendPayment"', '"sendFlowers"')])).toEqual([
    expect.any(DeterminismViolationError),
  ]);
});
