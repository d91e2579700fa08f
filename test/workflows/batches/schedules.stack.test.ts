import { DateTime } from 'luxon';
import { afterAll, expect, test } from 'vitest';
import { scheduleId, scheduleKeeper } from '../../../clients/background/schedules.ts';
import { eventually } from '../../support/eventually.ts';
import { useStack } from '../../support/stack.ts';
import { dated, entriesOf, line, openStore } from '../sweeps/exports.ts';

const stack = await useStack({ batches: true });
const shop = await stack.shop('harborline');
const { services } = stack;
const keepSchedules = scheduleKeeper();
const stores = [];

const scheduleOf = ({ id: location_id }) =>
  services.temporal.schedule.getHandle(scheduleId(services, { kind: 'sweep', tenant_id: shop.id, location_id }));

async function sweepAt(store, at) {
  await shop.patchPolicy({ locations: { [store.id]: { sweep: { at } } } });
  await keepSchedules(services);
}

async function scheduledStore(time_zone, at, lines) {
  const store = await openStore(shop, { time_zone });
  stores.push(store);
  if (lines) await shop.put(`/v1/locations/${store.id}/batch-export`, { file_id: await store.upload(lines) });
  await sweepAt(store, at);
  return store;
}
afterAll(async () => {
  for (const store of stores) await sweepAt(store, 'off');
});

async function sweepsOf(store, count, within_ms) {
  const list = async () => (await shop.get(`/v1/cases?kind=sweep&location_id=${store.id}`)).items.toReversed();
  const found = await eventually(list, ({ length }) => length >= count, within_ms);
  return Promise.all(found.map(shop.read));
}

/** Has Temporal fire the Schedule as it would have between two instants, and waits for those runs. */
async function replay(store, start, end, firings) {
  const before = (await scheduleOf(store).describe()).info.numActionsTaken;
  await scheduleOf(store).backfill({ start: new Date(start), end: new Date(end), overlap: 'BUFFER_ALL' });
  const { info } = await eventually(
    () => scheduleOf(store).describe(),
    ({ info }) => info.numActionsTaken >= before + firings,
  );
  await services.temporal.workflow.getHandle(info.recentActions.at(-1).action.workflow.workflowId).result();
}

// A Schedule fires as its minute begins. This one may fire at any second of it, so that nobody waits for the next.
const soon = DateTime.now().setZone('Pacific/Kiritimati').plus({ seconds: 20 });
const tonight = await scheduledStore(soon.zoneName, soon.toFormat('HH:mm'), [
  line({ expiry_date: dated(-1, soon.toISODate()) }),
]);
await scheduleOf(tonight).update(({ spec, state, ...rest }) => ({
  ...rest,
  spec: { ...spec, calendars: spec.calendars.map((calendar) => ({ ...calendar, second: '*' })) },
  state: { ...state, remainingActions: 1 },
}));

test("a Schedule follows the policy and the location's zone, and keeps an operator's pause", async () => {
  const store = await scheduledStore('Asia/Kolkata', '02:00');
  expect(await scheduleOf(store).describe()).toMatchObject({
    spec: { timezone: 'Asia/Kolkata' },
    policies: { overlap: 'SKIP', catchupWindow: 12 * 3_600_000 },
    action: { taskQueue: services.task_queues.batch },
  });
  await scheduleOf(store).pause();
  await shop.put(`/v1/locations/${store.id}`, { time_zone: 'Asia/Dubai' });
  await sweepAt(store, '04:15');
  const changed = await eventually(
    () => scheduleOf(store).describe(),
    ({ spec }) => spec.timezone === 'Asia/Dubai',
  );
  expect(changed).toMatchObject({ state: { paused: true }, action: { args: [{ at: '04:15' }] } });

  await sweepAt(store, 'off');
  await expect(scheduleOf(store).describe()).rejects.toThrow(/not found|completed/);
});

test("the ledger is reconciled once a day, on the tenant's own clock", async () => {
  const run = { kind: 'reconciliation', tenant_id: shop.id, location_id: 'all' };
  const schedule = services.temporal.schedule.getHandle(scheduleId(services, run));
  expect((await schedule.describe()).spec.timezone).toBe((await shop.get('/v1/policy')).time_zone);
  await schedule.backfill({
    start: new Date('2026-03-10T00:00Z'),
    end: new Date('2026-03-10T23:00Z'),
    overlap: 'BUFFER_ALL',
  });
  await eventually(() =>
    stack
      .db('scheduled_days')
      .where({ ...run, day: '2026-03-10' })
      .first(),
  );
  expect((await shop.get('/v1/reconciliations')).items[0].comparisons).toEqual([{ provider: 'sandbox', refunds: 0 }]);
});

test.concurrent('goods dated the 10th are pulled at 02:00 on the 11th, while it is still the 10th in UTC', async () => {
  const lines = [line({ expiry_date: '2026-03-10' }), line({ expiry_date: '2026-03-11' })];
  const store = await scheduledStore('Asia/Kolkata', '02:00', lines);
  await replay(store, '2026-03-10T20:00Z', '2026-03-11T21:00Z', 3);
  const [swept, next] = await sweepsOf(store, 2);
  expect(swept.state.sweep_date).toBe('2026-03-11');
  expect(await entriesOf(shop, swept)).toMatchObject([
    { days_to_expiry: -1, proposed_action: 'PULL_FROM_SALE' },
    { days_to_expiry: 0, proposed_action: 'MARKDOWN' },
  ]);

  // Nobody set a new export for the next night.
  expect(next).toMatchObject({ status: 'closed', outcome: 'export_stale' });
  expect(await store.sweep([line()], '2026-03-12')).toMatchObject({ id: next.id, waiting_for: 'approval' });
});

test.concurrent.for([
  ['skips', '2026-03-29', 3],
  ['repeats', '2026-10-25', 4],
])('a night that %s the hour has one sweep, and without an export one alert', async ([, day, firings]) => {
  const store = await scheduledStore('europe/amsterdam', '02:30');
  await replay(store, `${dated(-1, day)}T00:00Z`, `${day}T12:00Z`, firings);
  const sweeps = await sweepsOf(store, 2);
  expect(sweeps).toMatchObject(
    [dated(-1, day), day].map((sweep_date) => ({ outcome: 'export_missing', state: { sweep_date } })),
  );
  expect(await stack.db('messages').where({ case_id: sweeps[1].id })).toMatchObject([
    { template: 'sweep_export_missing', recipient: { role: 'supervisor' } },
  ]);
});

test("the clock itself fires a Schedule, for the location's own date", async () => {
  expect(await sweepsOf(tonight, 1, 45_000)).toMatchObject([
    { waiting_for: 'approval', state: { sweep_date: soon.toISODate(), plan: { pulls: 1 } } },
  ]);
});
