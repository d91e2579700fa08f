import { readFileSync } from 'node:fs';
import { expect, inject, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { packagePath } from '../../activities/files/package-root.ts';
import { connectTemporal } from '../../clients/temporal/client.ts';
import { priorityOf } from '../../policy/lanes.ts';
import { unique } from '../support/database.ts';

test('the embedded server hands out tills first, and lets tenants take turns', async () => {
  const temporal = await connectTemporal(inject('temporal_address'), 'default');
  onTestFinished(() => temporal.connection.close());
  const taskQueue = unique('line');
  const waiting = [...Array(12).fill('flood live'), 'other live', 'other live', 'store counter'];
  for (const [number, who] of waiting.entries()) {
    const priority = priorityOf(...who.split(' '));
    await temporal.workflow.start('unserved', { workflowId: `${who} ${taskQueue} ${number}`, taskQueue, priority });
  }
  const backlog = async () =>
    (
      await temporal.workflowService.describeTaskQueue({
        namespace: 'default',
        taskQueue: { name: taskQueue },
        reportStats: true,
        taskQueueType: 1,
      })
    ).stats.approximateBacklogCount;
  await expect.poll(async () => Number(await backlog()), { timeout: 30_000 }).toBe(waiting.length);

  const served = [];
  while (served.length < waiting.length) {
    const task = await temporal.withDeadline(Date.now() + 30_000, () =>
      temporal.workflowService.pollWorkflowTaskQueue({ namespace: 'default', taskQueue: { name: taskQueue } }),
    );
    served.push(task.workflowExecution.workflowId.split(' ')[0]);
    await temporal.workflow.getHandle(task.workflowExecution.workflowId).terminate();
  }
  expect(served[0]).toBe('store');
  expect(served.lastIndexOf('other')).toBeLessThan(7);
});

test("Compose's server is the embedded one's release, with fairness on", async () => {
  const read = (name) => parse(readFileSync(packagePath('temporal-docker', name), 'utf8'), { merge: true });
  const temporal = await connectTemporal(inject('temporal_address'), 'default');
  onTestFinished(() => temporal.connection.close());
  const { serverVersion } = await temporal.workflowService.getSystemInfo({});
  expect(read('compose.yaml').services.temporal.image).toContain(`:${serverVersion.replace(/\d+$/, '')}`);
  expect(read('temporal-settings.yaml')['matching.enableFairness']).toEqual([{ value: true }]);
});
