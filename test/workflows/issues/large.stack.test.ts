// It approves 1,000 of the obvious entries and leaves the rest to carry over. PAID=4895 approves them all.
import proto from '@temporalio/proto';
import { expect, test } from 'vitest';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { decide } from '../../../activities/services/cases/decisions.ts';
import { LONG } from '../../support/effort.ts';
import { eventually } from '../../support/eventually.ts';
import { useStack } from '../../support/stack.ts';
import { seedOrders } from './seed.ts';
import { openStore } from './store.ts';

const { HistoryEvent } = proto.temporal.api.history.v1;
const stack = LONG ? await useStack({ batches: true }) : null;
const ISSUES = 5000;
const OBVIOUS = 4895;
const PAID = Number(process.env.PAID ?? 1000);
const LONGEST_MS = 1_200_000;

/** Each run of the workflow, as the sizes of its events in bytes. */
async function runsOf(workflow_id) {
  const runs = [];
  for (let run_id; run_id !== '';) {
    const { events } = await stack.services.temporal.workflow.getHandle(workflow_id, run_id).fetchHistory();
    runs.push(events.map((event) => HistoryEvent.encode(event).finish().length));
    run_id = events[0].workflowExecutionStartedEventAttributes.continuedExecutionRunId ?? '';
  }
  return runs;
}

test.runIf(stack)(
  "a 5,000-issue batch stays within Temporal's payload and history limits, and survives a restart while it pays",
  async () => {
    const shop = await stack.shop('zipcart');
    const store = await openStore(shop);
    const texts = ['milk missing', 'ande toote hue the', 'doodh kharab hai'];
    await seedOrders(stack, shop, store, ISSUES, (number) => ({
      picker_id: `P${number % 37}`,
      text: number % 48 === 0 ? 'not happy' : texts[number % 3],
    }));

    const request = { batch_id: 'large', location_id: store.location_id };
    let started = Date.now();
    const { id } = await shop.call('integration', 'POST', '/v1/issue-batches', request);
    const reaches = (accept) => eventually(() => stack.db('cases').where({ id }).first(), accept, LONGEST_MS);
    const pending = async () => (await shop.get(`/v1/approvals?case_id=${id}&status=pending&limit=1000`)).items;
    async function lap(what) {
      const seconds = Math.round((Date.now() - started) / 1000);
      const runs = await runsOf(id);
      const largest = {
        events: Math.max(...runs.map((sizes) => sizes.length)),
        history_bytes: Math.max(...runs.map((sizes) => sizes.reduce((total, size) => total + size, 0))),
        event_bytes: Math.max(...runs.map((sizes) => Math.max(...sizes))),
      };
      console.log(`${what} after ${seconds} s, in ${runs.length} runs: ${JSON.stringify(largest)}`);
      // Temporal warns at these sizes, and refuses at four or five times as much.
      expect(largest.events).toBeLessThan(10_240);
      expect(largest.history_bytes).toBeLessThan(10 * 1024 * 1024);
      expect(largest.event_bytes).toBeLessThan(512 * 1024);
      started = Date.now();
    }
    await reaches(({ status }) => status === 'waiting');
    await lap('Waiting for approval');

    const [bulk, ...others] = await pending();
    expect([bulk.entry_count, others.length]).toEqual([OBVIOUS, 99]);
    const entry_ids = await stack
      .db('approval_entries')
      .where({ approval_id: bulk.id })
      .orderBy('position')
      .limit(PAID)
      .pluck('entry_id');
    await shop.call('supervisor', 'POST', `/v1/approvals/${bulk.id}/decision`, { decision: 'approve', entry_ids });
    await reaches(({ state: { progress } }) => progress.pass.startsWith('pay') && progress.done >= PAID / 4);
    await stack.stopWorker();
    await stack.startWorker();
    await reaches(({ status }) => status === 'waiting');
    await lap('Paid and answered');

    // The route answers with the whole case, so a hundred decisions are much quicker without it.
    const supervisor = await stack.db('staff').where({ tenant_id: shop.id, id: 'supervisor' }).first();
    for (let open = await pending(); open.length > 0; open = await pending()) {
      for (const approval of open) await decide(stack.services, supervisor, approval.id, { decision: 'approve' });
      await reaches(({ status }) => status !== 'running');
    }
    await reaches(({ status }) => status === 'closed');

    await lap('Closed');
    expect(await verifyLedger(stack.db, shop.id)).toEqual({ payments: PAID, findings: [] });
    const answered = PAID + ISSUES - OBVIOUS;
    const told = await stack
      .db('messages')
      .where({ case_id: id, audience: 'customer', status: 'sent' })
      .pluck('recipient_key');
    expect([told.length, new Set(told).size]).toEqual([answered, answered]);
  },
  LONGEST_MS,
);
