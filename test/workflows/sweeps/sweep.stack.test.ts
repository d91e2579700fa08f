import { extractText } from 'unpdf';
import { expect, test } from 'vitest';
import writeExcelFile from 'write-excel-file/node';
import { sql as addQuantities } from '../../../activities/db/migrations/085-sweep-quantities.ts';
import { openTable } from '../../../activities/files/table/index.ts';
import { localDate } from '../../../policy/time.ts';
import { eventually } from '../../support/eventually.ts';
import { pendingApproval } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { csvOf, DAY, dated, entriesOf, line, openStore } from './exports.ts';
import { usePrinter } from './printer.ts';

const printer = await usePrinter();
const LABEL_PRINTERS = ['printing', 'dark', 'abandoned', 'piecemeal'].map((id) => `${id}=${printer.address}`).join();
const stack = await useStack({ batches: true, env: { LABEL_PRINTERS } });
const shop = await stack.shop('zipcart');
const statuses = async (sweep) => (await entriesOf(shop, sweep)).map(({ status }) => status);
const markdowns = async (store) => (await shop.get(`/v1/locations/${store.id}/markdowns?on=${DAY}`)).items;
const planOf = (sweep) => shop.get(`/v1/sweeps/${sweep.id}/plan`);
const textOf = async ({ file_id }) =>
  (await extractText(new Uint8Array(await shop.get(`/v1/files/${file_id}`)), { mergePages: true })).text;
const wasteOf = async (store) =>
  (await shop.get(`/v1/reports?location_id=${store.id}`)).reports.find(({ name }) => name === 'waste').rows;
const told = (sweep, template) => stack.db('messages').where({ case_id: sweep.id, template }).orderBy('position');

test('only the entries that the manager picks are applied', async () => {
  const store = await openStore(shop);
  const lines = [line({ expiry_date: dated(-1) }), line(), line(), line({ expiry_date: dated(30) })];
  await store.stock(lines[0].sku, 25);
  const sweep = await store.sweep([...lines, line({ qty_on_hand: 'lots' })]);
  expect(sweep).toMatchObject({ kind: 'sweep', waiting_for: 'approval', approvals: [{ entry_count: 3 }] });
  expect(await statuses(sweep)).toEqual(['proposed', 'proposed', 'proposed', 'no_action', 'flagged']);
  expect(await store.available(lines[0].sku)).toBe(25);

  const entries = await entriesOf(shop, sweep);
  expect((await shop.tryDecide(sweep, 'approve', { entry_ids: [entries[4].entry_id] })).status).toBe(422);
  const done = await shop.decide(sweep, 'approve', { entry_ids: [entries[0].entry_id, entries[1].entry_id] });
  expect(done).toMatchObject({ status: 'closed', outcome: 'applied', state: { progress: { done: 1, total: 1 } } });
  expect(await statuses(sweep)).toEqual(['applied', 'applied', 'expired', 'no_action', 'flagged']);
  expect(await store.available(lines[0].sku)).toBe(5);
});

test('the manager who sent the export may decide its plan', async () => {
  const store = await openStore(shop);
  const request = { location_id: store.id, sweep_date: DAY, file_id: await store.upload([line()]) };
  const sweep = await shop.call('supervisor', 'POST', '/v1/sweeps?wait=45', request);
  expect((await shop.decide(sweep)).outcome).toBe('applied');
});

test('a resent export changes nothing, and a revised one never applies a batch twice', async () => {
  const store = await openStore(shop);
  const [stale, soon] = [line({ expiry_date: dated(-1) }), line()];
  await store.stock(stale.sku, 100);
  const first = await store.sweep([stale]);
  expect((await store.sweep([stale])).approvals).toMatchObject([{ status: 'pending' }]);

  const second = await store.sweep([{ ...stale, qty_on_hand: 30 }]);
  expect(second).toMatchObject({ id: first.id, approvals: [{ status: 'superseded' }, { status: 'pending' }] });
  expect((await shop.tryDecide(first)).status).toBe(409);
  expect((await shop.decide(second)).status).toBe('closed');

  const third = await store.sweep([soon, { ...stale, qty_on_hand: 40 }]);
  expect(third).toMatchObject({ id: first.id, outcome: null, waiting_for: 'approval' });
  expect(pendingApproval(third).entry_count).toBe(1);
  await shop.decide(third);
  expect(await statuses(third)).toEqual(['applied', 'applied']);
  expect(await store.sweep([stale])).toMatchObject({ status: 'closed', state: { revision: 3 } });
  expect(await store.available(stale.sku)).toBe(70);
});

test('after a wrong file, the right one can be sent again', async () => {
  const store = await openStore(shop);
  const right = [line(), line()];
  await store.sweep(right);
  await store.sweep([line()]);
  const request = { location_id: store.id, sweep_date: DAY, file_id: await store.upload(right) };
  for (const request_id of ['again', 'again', 'once more']) {
    const sweep = await shop.call('supervisor', 'POST', '/v1/sweeps?wait=45', { ...request, request_id });
    expect(sweep.state).toMatchObject({ revision: 3, plan: { lines: 2 } });
  }
});

test('a past-date batch on several lines is pulled from each shelf, and its units leave the stock once', async () => {
  const store = await openStore(shop);
  const stale = line({ expiry_date: dated(-1) });
  await store.stock(stale.sku, 100);
  await shop.decide(await store.sweep([{ ...stale, qty_on_hand: 18 }, stale]));
  expect(await store.available(stale.sku)).toBe(80);

  const elsewhere = { ...stale, shelf_zone: 'B2', qty_on_hand: 5 };
  const revised = await store.sweep([elsewhere, stale, { ...stale, expiry_date: dated(-2), qty_on_hand: 3 }]);
  expect(await statuses(revised)).toEqual(['proposed', 'applied', 'proposed']);
  await shop.decide(revised);
  expect(await store.available(stale.sku)).toBe(72);
});

test('an export that is revised in the same breath as an approval loses neither', async () => {
  const store = await openStore(shop);
  const [stale, soon] = [line({ expiry_date: dated(-1) }), line()];
  await store.stock(stale.sku, 100);
  const sweep = await store.sweep([stale]);
  await stack.stopWorker();
  await shop.call('supervisor', 'POST', `/v1/approvals/${pendingApproval(sweep).id}/decision`, { decision: 'approve' });
  await store.trySweep([stale, soon], DAY, 0);
  await stack.startWorker();
  expect(pendingApproval(await shop.read(sweep)).entry_count).toBe(1);
  expect(await statuses(sweep)).toEqual(['applied', 'proposed']);
  expect(await store.available(stale.sku)).toBe(80);
});

test('an export that comes while a closed sweep is being followed up is still swept', async () => {
  const store = await openStore(shop);
  const closed = await shop.decide(await store.sweep([line()]));
  const workflow = stack.services.temporal.workflow.getHandle(closed.id);
  await workflow.result();
  await stack.stopWorker();
  await shop.call('integration', 'POST', `/v1/cases/${closed.id}/events`, { event_id: 'again', type: 'resume' });
  await eventually(async () => (await workflow.describe()).type === 'followUp');
  expect((await store.trySweep([line()], DAY, 0)).body).toMatchObject({ status: 'running', outcome: null });
  await stack.startWorker();
  expect(await shop.read(closed)).toMatchObject({ waiting_for: 'approval', state: { revision: 2 } });
});

test('a rejection, a cancellation and silence apply nothing, and the entries are back the next day', async () => {
  const store = await openStore(shop);
  const lines = [line({ expiry_date: dated(3) })];
  const rejected = await shop.decide(await store.sweep(lines), 'reject');
  const cancelled = await shop.event(await store.sweep(lines, dated(1)), 'cancel');
  await shop.patchPolicy({ locations: { [store.id]: { approvals: { deadline: '300ms' } } } });
  const expired = await shop.until(await store.sweep(lines, dated(2)), ({ status }) => status === 'closed');

  const sweeps = [rejected, cancelled, expired];
  expect(sweeps.map(({ outcome }) => outcome)).toEqual(['rejected', 'cancelled', 'expired']);
  expect(await Promise.all(sweeps.map(statuses))).toEqual([['rejected'], ['expired'], ['expired']]);
  expect(await markdowns(store)).toEqual([]);
  expect((await shop.send('admin', 'GET', `/v1/sweeps/${expired.id}/labels.zpl`)).status).toBe(409);
});

test('a markdown belongs to its batch and is taken from the regular price', async () => {
  const store = await openStore(shop);
  const old = line({ expiry_date: dated(3) });
  const fresh = { ...old, batch_id: 'B2', expiry_date: dated(20) };
  await shop.put(`/v1/products/${old.sku}`, { name: old.name, price_minor: 10_000, barcode: '8901234567890' });
  await shop.decide(await store.sweep([old, fresh]));
  expect(await markdowns(store)).toMatchObject([
    { batch_id: 'B1', price_minor: 7000, barcode: expect.stringMatching(/8901234567890.*B1/) },
  ]);

  await shop.decide(await store.sweep([{ ...old, current_price: '70.00' }, fresh], dated(2)));
  expect(await markdowns(store)).toMatchObject([{ batch_id: 'B1', regular_price_minor: 10_000, price_minor: 5000 }]);

  await shop.decide(await store.sweep([{ ...old, current_price: '50.00' }, fresh], dated(4)));
  expect(await markdowns(store)).toEqual([]);
});

test('a price that changed since the export is flagged, and gets no label', async () => {
  const store = await openStore(shop);
  const lines = [line(), line()];
  const sweep = await store.sweep(lines);
  await shop.put(`/v1/products/${lines[0].sku}`, { name: 'Curd', price_minor: 12_000 });
  expect((await shop.decide(sweep)).state).toMatchObject({ labels: { count: 1 }, counts: { flagged: 1, applied: 1 } });
  expect(await markdowns(store)).toMatchObject([{ sku: lines[1].sku }]);
  expect((await told(sweep, 'sweep_not_applied'))[0].text).toContain('from ₹100.00 to ₹120.00');
});

test('a pull takes its units out once, and the last of a SKU flags it out of stock', async () => {
  const store = await openStore(shop);
  const [last, some, unstocked] = ['A10', 'A2', 'B1'].map((shelf_zone) => line({ expiry_date: dated(-1), shelf_zone }));
  await store.stock(last.sku, 15);
  await store.stock(some.sku, 50.5);
  const done = await shop.decide(await store.sweep([unstocked, last, some]));
  expect(done.state.out_of_stock_skus).toEqual([last.sku, unstocked.sku]);
  expect((await entriesOf(shop, done)).map(({ out_of_stock }) => out_of_stock)).toEqual([true, true, false]);
  const [walk] = await told(done, 'sweep_walk_list');
  expect([walk.recipient.role, ...walk.text.match(/^\w+(?=: Pull)/gm)]).toEqual(['floor', 'A2', 'A10', 'B1']);

  const again = await store.sweep([some], dated(1));
  expect(again.state.plan).toMatchObject({ pulls: 1, pull_value_minor: 0, value_at_stake_minor: 0 });
  expect((await entriesOf(shop, again))[0].reason).toContain(`The sweep of ${DAY} pulled this batch`);
  expect((await shop.decide(again)).approvals).toMatchObject([{ approved_amount_minor: 0 }]);
  expect([await store.available(last.sku), await store.available(some.sku)]).toEqual([0, 30.5]);
});

test('labels follow the applied price, as ZPL and as a sheet, and their text stays text', async () => {
  const store = await openStore(shop, {}, 'printing');
  const sweep = await store.sweep([line({ sku: 'A_1', name: 'Curd ^XZ~JR दही' }), line()]);
  expect(printer.received).toBe('');
  const [{ entry_id }] = await entriesOf(shop, sweep);
  const done = await shop.decide(sweep, 'approve', { entry_ids: [entry_id] });

  expect(done).toMatchObject({ status: 'closed', state: { labels: { count: 1, status: 'sent' } } });
  expect(printer.labels()).toHaveLength(1);
  for (const words of ['Curd _5EXZ_7EJR दही', 'Was INR 100.00', 'Now INR 50.00', dated(1), '^FH^FDA_5F1/B1^FS']) {
    expect(printer.received).toContain(words);
  }
  expect(String(await shop.get(`/v1/sweeps/${sweep.id}/labels.zpl`))).toBe(printer.received);
  expect(await textOf(done.state.labels)).toMatch(/Curd \^XZ~JR.*INR 100\.00.*INR 50\.00.*2026-03-12/s);

  await shop.decide(await store.sweep([line({ sku: 'A_1' }), line()]));
  expect(printer.labels()).toHaveLength(2);
});

test('a printer that is off is tried again, until the deadline leaves the labels to the sheet', async () => {
  Object.assign(printer, { on: false, received: '' });
  await shop.patchPolicy({
    locations: { abandoned: { sweep: { print_retry_every: '100ms', print_deadline: '300ms' } } },
  });
  const abandoned = await shop.decide(await (await openStore(shop, {}, 'abandoned')).sweep([line()]));
  expect((await shop.until(abandoned, ({ status }) => status === 'closed')).state.labels.status).toBe('given_up');
  expect(await told(abandoned, 'sweep_printer_off')).toHaveLength(1);
  expect(await told(abandoned, 'sweep_printer_given_up')).toHaveLength(1);

  const store = await openStore(shop, {}, 'dark');
  const waiting = await shop.decide(await store.sweep([line()]));
  expect(waiting).toMatchObject({ waiting_for: 'printer', state: { counts: { applied: 1 } } });
  expect((await shop.tryEvent(waiting, 'cancel')).status).toBe(409);
  printer.on = true;
  expect((await shop.event(waiting, 'resume')).status).toBe('closed');
  expect(printer.labels()).toHaveLength(1);
});

test('the plan shows the value at stake and over-ordering, and text stays text in its spreadsheet', async () => {
  const store = await openStore(shop);
  const pulled = line({ sku: '007', name: '=1+1 <b>', expiry_date: dated(-1) });
  const sweep = await store.sweep([pulled, line(), line(), line({ category: 'bakery' })]);
  const plan = await shop.get(`/v1/sweeps/${sweep.id}/plan`);
  expect(plan).toMatchObject({
    value_at_stake_minor: 800_000,
    markdown_cost_minor: 300_000,
    pull_value_minor: 200_000,
    pull_list: [{ sku: '007' }],
    over_ordering: [{ category: 'dairy', urgent_lines: 3 }],
  });
  const columns = { sku: { type: 'text' }, name: { type: 'text' }, cost: { type: 'money', aliases: ['Cost (INR)'] } };
  const options = { columns, sheet: 'Pull list', locale: 'en-IN', zone: 'UTC', currency: 'INR' };
  const table = await openTable(await shop.get(`/v1/files/${plan.file_id}`), options);
  expect((await table.rows().next()).value.values).toEqual({ sku: '007', name: '=1+1 <b>', cost: 200_000 });

  await store.sweep([line({ category: 'Bakery' })], dated(1));
  const third = await store.sweep([line({ category: 'bakery' })], dated(2));
  expect(third.state.plan.over_ordering).toMatchObject([{ category: 'bakery', urgent_sweeps: 3 }]);
});

test('a file as a spreadsheet saves it gives the plan of a clean one', async () => {
  const fields = { sku: '1042', name: 'Dahi, set', current_price: '1250.50', qty_on_hand: 2.5, avg_daily_sales_7d: 1 };
  const headings = Object.keys(line());
  const saved = `\uFEFFBatch report\r\n\r\n${headings.join(';').toUpperCase()}\r\n1042;"Dahi, set";dairy;B1;12/03/2026;2.5;A1;1;"₹1,250.50"\r\n;;;;;;;;\r\n`;
  const date = { value: new Date(dated(1)), format: 'dd/mm/yyyy' };
  const workbook = await writeExcelFile([
    headings,
    [1042, 'Dahi, set', 'dairy', 'B1', date, 2.5, 'A1', 1, 1250.5],
  ]).toBuffer();

  const read = [];
  for (const file of [[line(fields)], saved, workbook]) {
    const [entry] = await entriesOf(shop, await (await openStore(shop)).sweep(file));
    read.push({ ...entry, line: 0, approval_id: null });
  }
  expect(read[0]).toMatchObject({ days_to_expiry: 1, cover_days: 2.5, new_price_minor: 62_525 });
  expect(read).toEqual([read[0], read[0], read[0]]);
});

test('a missing column is named, and the policy can leave categories out', async () => {
  const scoped = await stack.shop('zipcart', { policy: { sweep: { categories: ['Dairy'] } } });
  const store = await openStore(scoped);
  const refused = await store.trySweep(csvOf([line()]).replace('expiry_date', 'remark'));
  expect(refused).toMatchObject({ status: 422, body: { detail: expect.stringContaining('expiry_date') } });

  const sweep = await store.sweep([line(), line({ category: 'batteries', expiry_date: '' })]);
  expect(sweep.state).toMatchObject({ out_of_scope: 1, plan: { lines: 1, flagged: 0 } });
  expect((await shop.send('admin', 'GET', `/v1/cases/${sweep.id}/entries`)).status).toBe(404);
});

/** A store whose midnight is hours away, and a zone in which it is exactly one day later. */
async function storeBeforeMidnight() {
  const near_noon = Math.abs(new Date().getUTCHours() - 12) <= 1;
  const [time_zone, next_day] = near_noon ? ['Pacific/Honolulu', 'Pacific/Kiritimati'] : ['Etc/GMT+12', 'Etc/GMT-12'];
  const store = await openStore(shop, { time_zone });
  const today = localDate(new Date(), time_zone);
  const passMidnight = () => shop.put(`/v1/locations/${store.id}`, { time_zone: next_day });
  return { store, today, tomorrow: dated(1, today), passMidnight };
}

test('a sweep is refused for any day after tomorrow', async () => {
  const { store, today, tomorrow } = await storeBeforeMidnight();
  for (const days of [2, 31]) {
    expect(await store.trySweep([line()], dated(days, today))).toMatchObject({
      status: 422,
      body: { detail: expect.stringContaining(`tomorrow at the latest, which is ${tomorrow}`) },
    });
  }
});

test("tomorrow's sweep pulls today's goods at midnight, while the rest of its plan still waits", async () => {
  const { store, today, tomorrow, passMidnight } = await storeBeforeMidnight();
  const lines = [dated(-1, today), today, tomorrow].map((expiry_date) => line({ expiry_date }));
  for (const { sku } of lines) await store.stock(sku, 50);
  const stock = () => Promise.all(lines.map(({ sku }) => store.available(sku)));
  const sweep = await store.sweep(lines, tomorrow);
  const [past, last_day, soon] = await entriesOf(shop, sweep);
  expect([past.reason, last_day.reason]).toEqual([
    'Past its date by 1 day.',
    'In date until midnight, and pulled then.',
  ]);

  await shop.decide(sweep, 'approve', { undecided_entry_ids: [soon.entry_id] });
  expect(await statuses(sweep)).toEqual(['applied', 'scheduled', 'proposed']);
  expect(await stock()).toEqual([30, 50, 50]);

  await passMidnight();
  const waiting = await shop.event(sweep, 'resume');
  expect(await statuses(sweep)).toEqual(['applied', 'applied', 'proposed']);
  expect(await stock()).toEqual([30, 30, 50]);
  const lists = await told(sweep, 'sweep_walk_list');
  expect(lists.map(({ text }) => text.match(/sku-\w+/g))).toEqual([[past.sku], [last_day.sku]]);
  expect((await shop.decide(waiting)).status).toBe('closed');
});

test('a sweep waits for midnight, and a revised export does not', async () => {
  const { store, today, tomorrow } = await storeBeforeMidnight();
  const last_day = line({ expiry_date: today });
  const waiting = await shop.decide(await store.sweep([last_day], tomorrow));
  expect(waiting).toMatchObject({ status: 'waiting', waiting_for: 'midnight', outcome: null });
  const { wake_at } = await stack.db('cases').where({ id: waiting.id }).first();
  const { time_zone } = await stack.db('locations').where({ id: store.id }).first();
  expect([-1, 0].map((ms) => localDate(new Date(wake_at.getTime() + ms), time_zone))).toEqual([today, tomorrow]);

  const revised = await store.sweep([{ ...last_day, qty_on_hand: 4 }], tomorrow);
  expect(pendingApproval(revised).amount_minor).toBe(40_000);
});

test('dates that fit both orders say which was taken, and the sender can state the other', async () => {
  const store = await openStore(shop);
  const file_id = await store.upload([line({ expiry_date: '03/12/2026' }), line({ expiry_date: '04/01/2026' })]);
  const send = (fields) =>
    shop.call('integration', 'POST', '/v1/sweeps?wait=45', {
      location_id: store.id,
      sweep_date: DAY,
      file_id,
      ...fields,
    });
  const said = 'They were read day-first, so "03/12/2026" on line 2 is 3 December 2026';
  const guessed = await send();
  expect(pendingApproval(guessed).policy_lines.join()).toContain(said);
  expect(await planOf(guessed)).toMatchObject({
    pulls: 1,
    markdowns: 0,
    notes: expect.arrayContaining([expect.stringContaining(said)]),
  });

  const stated = await planOf(await send({ date_order: 'month-first' }));
  expect(stated).toMatchObject({ pulls: 0, markdowns: 1 });
  expect(stated.notes.join()).toContain('month-first, so "03/12/2026" on line 2 is 12 March 2026');

  const proven = await store.sweep([line({ expiry_date: '03/12/2026' }), line({ expiry_date: '13/03/2026' })]);
  expect(proven.state.export_notes.join()).not.toContain('day-first');
});

test('labels follow each part of a plan as it is approved, and the plan says what was done', async () => {
  Object.assign(printer, { on: true, received: '' });
  const store = await openStore(shop, {}, 'piecemeal');
  const sweep = await store.sweep(['Paneer', 'Tofu', 'Milk'].map((name) => line({ name })));
  const [, tofu, milk] = (await entriesOf(shop, sweep)).map(({ entry_id }) => entry_id);
  const waiting = await shop.decide(sweep, 'approve', { undecided_entry_ids: [tofu, milk] });
  expect(printer.labels()).toHaveLength(1);

  const done = await shop.decide(waiting, 'approve', { entry_ids: [tofu] });
  expect(printer.labels()).toHaveLength(2);
  expect((await textOf(done.state.labels)).match(/Paneer|Tofu|Milk/g)).toEqual(['Paneer', 'Tofu']);
  expect(await planOf(done)).toMatchObject({
    markdowns: 3,
    applied: { markdowns: 2, markdown_cost_minor: 200_000, pulls: 0, labels: 2 },
  });
});

test("an earlier sweep's sheet prints no price that has been replaced", async () => {
  const store = await openStore(shop);
  const [paneer, tofu] = ['Paneer', 'Tofu'].map((name) => line({ name, expiry_date: dated(3) }));
  const first = await shop.decide(await store.sweep([paneer, tofu]));
  await shop.decide(await store.sweep([paneer], dated(2)));
  expect((await textOf(first.state.labels)).match(/Paneer|Tofu/g)).toEqual(['Tofu']);
  expect((await planOf(first)).applied).toMatchObject({ markdowns: 2, labels: 1 });

  await shop.decide(await store.sweep([tofu], dated(4)));
  expect((await shop.send('admin', 'GET', `/v1/files/${first.state.labels.file_id}`)).status).toBe(409);
});

test.each([
  ['none sells', [10, 10, 10], { batches: 1, markdowns: 0, write_offs: 100_000 }],
  ['four sell at each price', [10, 6, 2], { batches: 1, markdowns: 4 * 3000 + 4 * 5000, write_offs: 20_000 }],
])('the waste report counts each unit once, after two markdowns and a pull, if %s', async (_, on_hand, waste) => {
  const store = await openStore(shop);
  const batch = line({ expiry_date: dated(3), avg_daily_sales_7d: 0.5 });
  for (const [index, qty_on_hand] of on_hand.entries()) {
    await shop.decide(await store.sweep([{ ...batch, qty_on_hand }], dated(2 * index)));
  }
  expect(await wasteOf(store)).toMatchObject([waste]);
});

test('the waste report keeps what an earlier export applied, also from before quantities were stored', async () => {
  const store = await openStore(shop);
  await shop.decide(await store.sweep([line({ qty_on_hand: 12.5 }), line({ expiry_date: dated(-1) })]));
  await shop.decide(await store.sweep([line()]));
  const waste = [{ batches: 3, markdowns: 162_500, write_offs: 200_000 }];
  expect(await wasteOf(store)).toMatchObject(waste);

  await stack.db.raw(
    `alter table sweep_actions drop marked_qty cascade; alter table batch_exports drop date_order;
     create trigger append_only before update on sweep_actions execute function refuse_change(); ${addQuantities}`,
  );
  await expect.poll(() => wasteOf(store)).toMatchObject(waste);
});
