import { describe, expect, test } from 'vitest';
import { relayEvents, relayMessages } from '../../../clients/background/relay.ts';
import { watchCases } from '../../../clients/background/watchdog.ts';
import { currentState } from '../../../workflows/signals.ts';
import { eventually } from '../../support/eventually.ts';
import { historyText } from '../../support/history-text.ts';
import { settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';

// For the tenant `flaky` the sandbox fails twice, and for `unreachable` every text message does.
let sandbox_failures = 2;
const stack = await useStack({
  adjust: ({ connectors, ...dependencies }) => ({
    ...dependencies,
    connectors: {
      ...connectors,
      payments(tenant) {
        const [sandbox] = connectors.payments(tenant);
        const refund = (request) =>
          sandbox_failures-- > 0 ? Promise.reject(new Error('Away')) : sandbox.refund(request);
        return tenant.id === 'flaky' ? [{ ...sandbox, refund }] : connectors.payments(tenant);
      },
      transports: (tenant) =>
        tenant.id === 'unreachable'
          ? { sms: { name: 'texts', send: async () => ({ status: 'failed', code: 'no_such_number' }) } }
          : connectors.transports(tenant),
    },
  }),
});
const shop = await stack.shop();

const { workflow } = stack.services.temporal;
const OVER_CAP = { lines: [{ unit_price_minor: 18_000 }] };
const CARD_AND_CASH = { payments: ['card', 'cash'].map((method) => ({ method, amount_minor: 5000 })) };
const open = async (sale, at = shop) => at.bringBack(await at.sell(sale));
const closed = (aCase, at = shop) => at.until(aCase, ({ status }) => status === 'closed');
const paidBySandbox = (aCase) => stack.db('sandbox_refunds').whereLike('key', `${aCase.id}%`).pluck('amount_minor');
const stateOf = (aCase, status) =>
  eventually(
    () => workflow.getHandle(aCase.id).query(currentState),
    (state) => state.status === status,
  );

describe.concurrent('in Temporal Web', () => {
  test('a case has a readable id, summaries, search attributes and a query', async () => {
    const waiting = await open(OVER_CAP);
    expect(waiting.id).toMatch(new RegExp(`^${shop.id}-return-\\w+$`));
    expect(waiting.temporal_url).toBe(`http://temporal.test/namespaces/default/workflows/${waiting.id}`);
    expect(await stateOf(waiting, 'waiting')).toMatchObject({
      waiting_for: 'approval',
      next: { summary: 'Remind the approver' },
    });

    const query = `MakegoodTenant = '${shop.id}' and MakegoodKind = 'return' and MakegoodLocation = 'amsterdam'`;
    async function listedAs(status) {
      for await (const { workflowId } of workflow.list({ query: `${query} and MakegoodStatus = '${status}'` })) {
        if (workflowId === waiting.id) return true;
      }
      return false;
    }
    await eventually(() => listedAs('waiting'));
    await shop.decide(waiting);
    await eventually(() => listedAs('closed'));

    const { events } = await stack.history(waiting.id);
    const summaries = [events[0], ...events.filter((event) => event.timerStartedEventAttributes)].map((event) =>
      historyText(event.userMetadata.summary.data),
    );
    expect(summaries).toEqual([`"Return ${waiting.reference}"`, '"Over cap: €180.00. Next: Remind the approver"']);
  });

  test('cancelling the workflow cancels the case, and the workflow completes', async () => {
    const waiting = await open(OVER_CAP);
    await workflow.getHandle(waiting.id).cancel();
    await workflow.getHandle(waiting.id).result();
    expect(await shop.read(waiting)).toMatchObject({
      outcome: 'cancelled',
      remedies: [{ status: 'released' }],
      state: { customer_notified: true },
    });
  });

  test('cancelling the workflow does not cut short a payment that has begun', async () => {
    const waiting = await open(CARD_AND_CASH);
    await workflow.getHandle(waiting.id).cancel();
    await eventually(async () => historyText(await stack.history(waiting.id)).includes('cancelFromTemporal'));
    expect(settledMinor(await shop.event(waiting, 'paid_out'))).toBe(10_000);
  });
});

describe('nobody is forgotten', () => {
  const watch = (options) => watchCases(stack.services, { every: '1ms', ...options });

  test('the watchdog flags a case whose workflow was terminated; resumed, it pays nothing again', async () => {
    const [orphan, healthy] = await Promise.all([open(CARD_AND_CASH), open(OVER_CAP)]);
    await workflow.getHandle(orphan.id).terminate();
    await watch();
    expect((await shop.read(orphan)).attention).toEqual(['no_workflow']);
    expect((await shop.read(healthy)).attention).toEqual([]);

    await relayMessages(stack.services, '1ms');
    await shop.until(orphan, ({ timeline }) =>
      timeline.some(({ summary }) => /\(sent.*no running workflow/.test(summary)),
    );

    const resumed = await shop.event(orphan, 'resume');
    expect(resumed).toMatchObject({ waiting_for: 'settlement', attention: [], messages: orphan.messages });
    expect((await shop.event(orphan, 'paid_out')).remedies).toMatchObject([{ status: 'settled' }]);
    expect(await paidBySandbox(orphan)).toEqual([5000]);
  });

  test('a decision reaches a case that has lost its workflow', async () => {
    const waiting = await open(OVER_CAP);
    await workflow.getHandle(waiting.id).terminate();
    expect(await shop.decide(waiting)).toMatchObject({ status: 'closed', approvals: [{ status: 'approved' }] });
    expect(await paidBySandbox(waiting)).toEqual([18_000]);
  });

  test('an event on a closed case runs the follow-up workflow, which pays and says nothing again', async () => {
    const done = await open();
    await workflow.getHandle(done.id).result();
    expect(await shop.event(done, 'resume')).toMatchObject({
      status: 'closed',
      messages: done.messages,
      state: done.state,
    });
    expect((await workflow.getHandle(done.id).describe()).type).toBe('followUp');
    expect(await paidBySandbox(done)).toEqual([10_000]);
  });

  test('the follow-up reopens a closed case whose customer turns out not to have been told', async () => {
    const done = await open();
    await workflow.getHandle(done.id).result();
    await stack.db('messages').where({ case_id: done.id, audience: 'customer' }).update({ status: 'failed' });
    expect(await shop.event(done, 'resume')).toMatchObject({ waiting_for: 'notification', state: { closed_at: null } });
    expect((await shop.event(done, 'told_in_person')).status).toBe('closed');
  });

  test('a case hears of a sandbox payment that settled only after retries', async () => {
    const flaky = await stack.shop('sallie', { id: 'flaky' });
    expect(await paidBySandbox(await closed(await open({}, flaky), flaky))).toEqual([10_000]);
  });

  test('a case comes to rest again when the address that failed is given a second time', async () => {
    const own = await stack.shop('sallie', { id: 'unreachable' });
    const contact = { phone: '06 12345678' };
    const untold = await own.until(await open({ customer: contact }, own), ({ attention }) => attention.length > 0);
    const again = await own.event(untold, 'contact', { contact });
    expect(again).toMatchObject({ waiting_for: 'notification' });
  });
});

test('neither histories nor the log hold personal data or keys, even when an activity fails on it', async () => {
  const customer = { name: 'Zebulon Quist', email: 'zebulon@example.com', phone: '06 87654321' };
  const order = await shop.sell({ ...OVER_CAP, id: 'order-1', customer_id: '+31687654321' });
  await shop.put('/v1/customers/+31687654321', customer);

  // Postgres quotes the row that it refuses. Sequences ignore rollbacks, so this refuses exactly one.
  await stack.db.raw(`
    create sequence refusals;
    create function refuse_once() returns trigger language plpgsql as $$ begin
      if nextval('refusals') = 1 then raise exception 'Cannot store %', new.recipient; end if;
      return new;
    end $$;
    create trigger refuse_once before insert on messages for each row
      when (new.recipient ->> 'name' like 'Zebulon%') execute function refuse_once()`);
  const waiting = await shop.bringBack(order, {
    return_id: customer.email,
    lookup: { email: customer.email },
    contact: customer,
    fault_description: 'Zebulon says that they pinch',
  });
  await shop.decide(waiting, 'approve', { note: 'Zebulon is a regular' });
  await workflow.getHandle(waiting.id).result();

  const history = historyText(await stack.history(waiting.id));
  const log = stack.logged.join('');
  const audit = JSON.stringify(await stack.db('audit_log').where({ case_id: waiting.id }));
  expect(history).toContain('applyReturnPolicy');
  expect(log).toMatch(/"code":"P0001".*"An activity failed"/);
  for (const text of [history, log, audit]) expect(text).not.toMatch(/zebulon|87654321|mg_\w+_/i);
});

test('while the workers are behind, the relay does not add to their work', async () => {
  const waiting = await open(OVER_CAP);
  await stack.stopWorker();
  await shop.call('integration', 'POST', `/v1/cases/${waiting.id}/events`, { event_id: 'late', type: 'resume' });
  const signals = async () =>
    (await stack.history(waiting.id)).events.filter((event) => event.workflowExecutionSignaledEventAttributes).length;
  const relay = async () => {
    await stack
      .db('cases')
      .where({ id: waiting.id })
      .update({ relay_at: new Date(0) });
    await relayEvents(stack.services);
    return signals();
  };
  await eventually(relay, (count) => count >= 2);
  for (let pass = 0; pass < 5; pass++) await relay();
  await stack.startWorker();
  await shop.until(waiting, ({ status }) => status === 'waiting');
  expect(await signals()).toBe(2);
});
