import { expect, onTestFinished, test } from 'vitest';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { taskQueues } from '../../../workflows/signals.ts';
import { sellMany } from '../../bench/seed.ts';
import { unique } from '../../support/database.ts';
import { LONG } from '../../support/effort.ts';
import { eventually } from '../../support/eventually.ts';
import { launch } from '../../support/processes.ts';
import { useStack } from '../../support/stack.ts';

const SALES = LONG ? 20_000 : 150;
const LONGEST_MS = 1_500_000;
const queue = unique('recall');
const stack = await useStack({ task_queues: taskQueues(queue) });
const startWorker = () =>
  launch(['worker'], { DATABASE_URL: stack.database_url, TEMPORAL_ADDRESS: stack.address, TEMPORAL_TASK_QUEUE: queue })
    .ready;

test(
  `a recall of ${SALES} sales pays each once, through killed workers and racing returns`,
  { timeout: LONGEST_MS },
  async () => {
    const shop = await stack.shop('sallie');
    const orders = await sellMany(shop, SALES - 1, { lines: [{ sku: 'YOG', unit_price_minor: 300 }] });
    let worker = await startWorker();
    onTestFinished(() => worker.stop('SIGKILL'));
    const { id } = await shop.call('supervisor', 'POST', '/v1/recalls', {
      recall_id: 'r',
      sku: 'YOG',
      reason: 'Glass',
    });
    const entries = (status) => stack.db('case_entries').where({ case_id: id, status });
    async function approve() {
      const approval = await eventually(
        () => stack.db('approvals').where({ case_id: id, status: 'pending' }).first(),
        Boolean,
        LONGEST_MS,
      );
      await shop.call('supervisor', 'POST', `/v1/approvals/${approval.id}/decision`, { decision: 'approve' });
    }
    const race = (some) =>
      Promise.all(some.map((order) => shop.send('associate', 'POST', '/v1/returns?wait=45', shop.returnBody(order))));
    async function killOnce(status) {
      await eventually(
        () =>
          entries(status)
            .offset(SALES / 5)
            .first('position'),
        Boolean,
        LONGEST_MS,
      );
      await worker.stop('SIGKILL');
      worker = await startWorker();
    }

    await approve();
    await Promise.all([race(orders.slice(0, 5)), race(orders.slice(-5)), killOnce('queued')]);
    await approve();
    await Promise.all([race(orders.slice(50, 60)), killOnce('applied')]);
    await eventually(() => stack.db('cases').where({ id, waiting_for: 'staff' }).first('id'), Boolean, LONGEST_MS);

    const paid = await stack.db('remedies').where({ tenant_id: shop.id, status: 'settled' }).pluck('order_id');
    expect([paid.length, new Set(paid).size]).toEqual([SALES, SALES]);
    expect(await shop.get(`/v1/recalls/${id}`)).toMatchObject({ sales: SALES, told: SALES });
    expect((await verifyLedger(stack.db, shop.id)).findings).toEqual([]);
    const lengths = [];
    for (let run_id; run_id !== '';) {
      const { events } = await stack.services.temporal.workflow.getHandle(id, run_id).fetchHistory();
      lengths.push(events.length);
      run_id = events[0].workflowExecutionStartedEventAttributes.continuedExecutionRunId ?? '';
    }
    expect(Math.max(...lengths)).toBeLessThan(10_000);
  },
);
