import { setImmediate } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { wakeOverslept } from '../../../activities/core/cases/dormant.ts';
import { forEachTenant } from '../../../clients/background/each-tenant.ts';
import { ON_TIME, placeOrder } from '../../support/dark-store.ts';
import { eventually } from '../../support/eventually.ts';
import { exchangeOf, stockProduct } from '../../support/shoes.ts';
import { settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { openStore } from '../../workflows/issues/store.ts';

const stack = await useStack({ batches: true });
const { workflow } = stack.services.temporal;
const OVER_CAP = { lines: [{ unit_price_minor: 18_000 }] };

describe.concurrent('a locked order', () => {
  test('gets a 503 with Retry-After and changes nothing, and the same request works afterwards', async () => {
    const shop = await stack.shop();
    const order = await shop.sell();
    const trx = await stack.db.transaction();
    await trx('orders').where({ tenant_id: shop.id, id: order.id }).forUpdate();
    const changed = { ...order, receipt_number: 'R-2' };
    const { status, headers } = await shop.send('admin', 'PUT', `/v1/orders/${order.id}`, changed);
    expect([status, headers.get('retry-after')]).toEqual([503, '2']);
    expect(settledMinor(await shop.bringBack(await shop.sell()))).toBe(10_000);

    await trx.rollback();
    expect(await shop.get(`/v1/orders/${order.id}`)).toEqual(order);
    expect(await shop.put(`/v1/orders/${order.id}`, changed)).toMatchObject({ receipt_number: 'R-2' });
  });
});

test("a tenant's background work is done while another's hangs", async () => {
  const [stuck, other] = [await stack.shop(), await stack.shop()];
  const visited = [];
  let release;
  const { visitTenants, ended } = forEachTenant(
    async (_services, tenant_id) => {
      if (tenant_id === stuck.id) await new Promise((resolve) => (release = resolve));
      visited.push(tenant_id);
    },
    async () => [stuck.id, other.id],
  );
  for (const times of [1, 2]) {
    await visitTenants(stack.services);
    await setImmediate();
    expect(visited).toEqual(Array(times).fill(other.id));
  }
  release();
  await ended();
  expect(visited).toEqual([other.id, other.id, stuck.id]);
});

describe.concurrent('a workflow', () => {
  test("has its kind's priority and its tenant's fairness key", async () => {
    const shop = await stack.shop('zipcart');
    const store = await openStore(shop);
    const cases = [await shop.bringBack(await shop.sell()), await store.batch()];
    const priorities = await Promise.all(
      cases.map(async ({ id }) => (await workflow.getHandle(id).describe()).priority),
    );
    expect(priorities).toMatchObject([1, 5].map((priorityKey) => ({ priorityKey, fairnessKey: shop.id })));
  });
});

describe('the console', () => {
  async function listen(shop, who = 'supervisor') {
    const stopping = new AbortController();
    onTestFinished(() => stopping.abort());
    const headers = { authorization: `Bearer ${shop.keys[who]}`, accept: 'text/event-stream' };
    const { body } = await fetch(`${stack.url}/v1/changes`, { headers, signal: stopping.signal });
    const topics = [];
    const hear = (text) =>
      void topics.push(...[...text.matchAll(/data: (.*)/g)].flatMap(([, line]) => line.split(' ')));
    body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: hear }))
      .catch(() => {});
    return topics;
  }

  test("hears of its own tenant's changes, and of no other's", async () => {
    const [shop, other] = [await stack.shop(), await stack.shop()];
    const [heard, overheard] = [await listen(shop), await listen(other)];
    await eventually(() => heard.length > 1);
    const waiting = await shop.bringBack(await shop.sell(OVER_CAP));
    await eventually(() => heard.includes('approvals') && heard.includes(`case:${waiting.reference}`));
    heard.length = 0;
    await shop.decide(waiting);
    await eventually(() => heard.includes('approvals'));
    expect(new Set(overheard)).toEqual(new Set(['all']));
  });

  test("hears of a case's reminder, and someone of another store not whose it is", async () => {
    const shop = await stack.shop('sallie', { policy: { approvals: { remind_after: '3s' } } });
    await shop.hire('elsewhere', { role: 'supervisor', location_ids: ['utrecht'] });
    const waiting = await shop.bringBack(await shop.sell(OVER_CAP));
    const [heard, overheard] = [await listen(shop), await listen(shop, 'elsewhere')];
    await eventually(() => heard.includes(`case:${waiting.reference}`) && overheard.includes('case:any'));
    expect(overheard).not.toContain(`case:${waiting.reference}`);
  });

  test('lists late orders without the punctual ones', async () => {
    const shop = await stack.shop('zipcart');
    await (await placeOrder(shop, 0)).report();
    const listed = async (query) => (await shop.get(`/v1/cases?kind=late_order${query}`)).items.length;
    expect([await listed(''), await listed('&dormant=false')]).toEqual([1, 0]);
  });

  test('lists for a till only the returns that its store has a part in', async () => {
    const shop = await stack.shop();
    const order = await shop.sell();
    const exchange = await shop.bringBack(order, exchangeOf(order, await stockProduct(shop, { utrecht: 1 })));
    const own = await shop.bringBack(await shop.sell(OVER_CAP));
    const listed = async (store) => (await shop.get(`/v1/cases?involves=${store}`)).items.map(({ id }) => id);
    expect([await listed(shop.location_id), await listed('utrecht'), await listed('elsewhere')]).toEqual([
      [own.id, exchange.id],
      [exchange.id],
      [],
    ]);
    const tasksAt = async (store) => (await shop.call('admin', 'GET', `/v1/tasks?location_id=${store}`)).items;
    expect(await tasksAt('utrecht')).toMatchObject([{ subject: 'transfer_requested' }]);
    expect(await tasksAt('elsewhere')).toEqual([]);
  });

  test('counts what each person may decide, and pages the queue by urgency', async () => {
    const shop = await stack.shop('zipcart');
    const store = await openStore(shop);
    await store.issue('milk missing');
    const batch = await store.batch();
    const dear = { lines: [{ unit_price_minor: 9_000_000 }] };
    const [sooner, escalated] = [
      await shop.bringBack(await shop.sell(dear)),
      await shop.bringBack(await shop.sell(dear)),
    ];
    const own = await shop.bringBack(await shop.sell(dear), {}, 'supervisor');
    await stack.db('approvals').where({ case_id: escalated.id }).update({ escalated: true });

    const counts = (who) => shop.call(who, 'GET', '/v1/counts');
    expect(await counts('supervisor')).toEqual({
      approvals: 3,
      tasks: 0,
      needs_attention: 0,
      safety_reports: 0,
      handoffs: 0,
      messages: 0,
      payment_differences: 0,
    });
    expect([(await counts('admin')).approvals, (await counts('associate')).approvals]).toEqual([4, 0]);

    const seen = [];
    for (let cursor = ''; cursor !== null;) {
      const page = await shop.get(
        `/v1/approvals?status=pending&order=urgency&role=supervisor&limit=1${cursor && `&cursor=${cursor}`}`,
      );
      seen.push(...page.items.map(({ case_id }) => case_id));
      cursor = page.next_cursor;
    }
    expect(seen).toEqual([escalated.id, sooner.id, own.id, batch.id]);
    expect((await shop.get('/v1/approvals?role=purchasing')).items).toEqual([]);
  });
});

describe('a punctual order', () => {
  /** At risk in `seconds`: the promise, plus the tolerance, less the norms of the stages that are left. */
  const almostLate = (seconds) => ({ promise: 15 + seconds / 60 });
  const policy = {
    stage_norms: { PICK_QUEUE: '1ms', ITEM_HUNT: '5m', PACKING: '2m', RIDER_UNASSIGNED: '3m', IN_TRANSIT: '10m' },
    late_orders: { tolerance: '5m' },
  };

  test('is answered, and closed, without a workflow', async () => {
    const shop = await stack.shop('zipcart');
    const order = await placeOrder(shop, 0);
    const waiting = await order.report();
    expect(waiting).toMatchObject({ status: 'waiting', waiting_for: 'delivery', state: { at_risk: false } });
    expect(waiting.temporal_url).toContain('alarm-clock');
    const done = await order.report(ON_TIME);
    expect(done).toMatchObject({ status: 'closed', outcome: 'on_time', messages: [] });
    expect(await order.report(ON_TIME)).toMatchObject({ status: 'closed', outcome: 'on_time' });
    await expect(workflow.getHandle(done.id).describe()).rejects.toThrow('not found');
  });

  test("that falls silent is woken by its location's one timer, though the worker was away when it was set", async () => {
    const shop = await stack.shop('zipcart', { policy });
    await stack.stopWorker();
    const patient = await (await placeOrder(shop, 0)).report({}, { promise: 60 });
    const silent = await (await placeOrder(shop, 0)).report({}, almostLate(2));
    expect(silent.state.at_risk).toBe(false);
    await stack.startWorker();
    await shop.until(silent, ({ state, messages }) => state.at_risk && messages.length === 1);
    const clock = workflow.getHandle(`${shop.id}-alarm-clock-${shop.location_id}`);
    expect((await clock.describe()).status.name).toBe('RUNNING');
    expect(await stack.db('cases').where({ id: patient.id }).pluck('dormant')).toEqual([true]);
  });

  test('is still caught if its alarm was never set', async () => {
    const shop = await stack.shop('zipcart', { policy });
    await stack.db('alarm_clocks').insert({ tenant_id: shop.id, location_id: shop.location_id, due_at: new Date() });
    const silent = await (await placeOrder(shop, 0)).report({}, almostLate(2));
    await eventually(
      async () => (await wakeOverslept(stack), (await shop.get(`/v1/cases/${silent.id}`)).state.at_risk),
    );
    expect((await shop.read(silent)).temporal_url).toContain(silent.id);
  });
});
