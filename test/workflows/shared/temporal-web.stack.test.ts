import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { createActivities } from '../../../activities/index.ts';
import { historyText } from '../../support/history-text.ts';
import { settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';

const stack = await useStack();
const shop = await stack.shop();
const { workflow, workflowService } = stack.services.temporal;
const OVER_CAP = { lines: [{ unit_price_minor: 18_000 }] };
const paidBySandbox = (aCase) => stack.db('sandbox_refunds').whereLike('key', `${aCase.id}%`).pluck('amount_minor');

describe.concurrent('a history', () => {
  test('tells why a refund waited, who approved it and what was paid', async () => {
    const customer = { name: 'Anouk Visser', email: 'anouk@example.com' };
    const waiting = await shop.bringBack(await shop.sell({ ...OVER_CAP, customer }));
    await shop.decide(waiting, 'approve', { note: 'Anouk is a regular' });
    const handle = workflow.getHandle(waiting.id);
    expect(await handle.result()).toEqual({ outcome: 'refunded', paid_minor: 18_000, currency: 'EUR' });

    const history = await handle.fetchHistory();
    const signals = history.events.flatMap((event) => event.workflowExecutionSignaledEventAttributes ?? []);
    expect(signals.map(({ signalName }) => signalName)).toEqual(['approvalDecided']);
    expect(JSON.parse(historyText(signals[0].input.payloads[0].data))).toMatchObject({
      actor: 'staff:supervisor',
      detail: { approval_id: waiting.approvals[0].id, decision: 'approve', amount_minor: 18_000 },
    });
    const text = historyText(history);
    expect(text).toContain('Over cap: €180.00');
    expect(text).not.toMatch(/anouk|pauseCase/i);
  });

  test('may be reset to any point, and nothing is paid or said twice', async () => {
    const order = await shop.sell(OVER_CAP);
    const done = await shop.decide(await shop.bringBack(order));
    await workflow.getHandle(done.id).result();
    const { runId } = await workflow.getHandle(done.id).describe();
    const { events } = await stack.history(done.id);
    const points = events.filter((event) => event.workflowTaskCompletedEventAttributes);
    expect(points.length).toBeGreaterThan(1);

    for (const { eventId } of points) {
      const reset = await workflowService.resetWorkflowExecution({
        namespace: 'default',
        workflowExecution: { workflowId: done.id, runId },
        workflowTaskFinishEventId: eventId,
        requestId: randomUUID(),
      });
      expect(await workflow.getHandle(done.id, reset.runId).result()).toMatchObject({ paid_minor: 18_000 });
    }
    const after = await shop.read(done);
    expect([after.status, after.approvals.length, after.messages.length]).toEqual(['closed', 1, done.messages.length]);
    expect(await paidBySandbox(done)).toEqual([18_000]);
    expect(await shop.balance(order)).toMatchObject({ refunded_minor: 18_000 });
  });

  test('stays short while a step keeps failing, and the case is flagged until it is resumed', async () => {
    const broken = await stack.shop();
    await stack.db.raw(`
      create table faults as select '${broken.id}' as tenant_id;
      create function fail() returns trigger language plpgsql as $$ begin
        if new.tenant_id in (table faults) then raise 'broken'; end if; return new; end $$;
      create trigger fail before insert on remedies for each row execute function fail()`);
    const { body: opened } = await broken.send(
      'associate',
      'POST',
      '/v1/returns',
      broken.returnBody(await broken.sell()),
    );

    await broken.until(opened, ({ attention }) => attention.includes('parked'));
    const { events } = await stack.history(opened.id);
    expect(events.length).toBeLessThan(50);

    await stack.db('faults').delete();
    await broken.tryEvent(opened, 'resume');
    const done = await broken.until(opened, ({ status }) => status === 'closed');
    expect([settledMinor(done), done.attention]).toEqual([10_000, []]);
  });
});

test('two activities with one name stop the worker from starting', () => {
  const kind = { activities: () => ({ local: { closeCase() {} }, remote: {} }) };
  expect(() => createActivities(stack.dependencies, [kind])).toThrow('Two activities are called closeCase');
});
