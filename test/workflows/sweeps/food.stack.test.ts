import { expect, test } from 'vitest';
import writeExcelFile from 'write-excel-file/node';
import { chaseUntickedPulls } from '../../../activities/kinds/sweeps/commands.ts';
import { localDate } from '../../../policy/time.ts';
import { eventually } from '../../support/eventually.ts';
import { useStack } from '../../support/stack.ts';
import { dated, entriesOf, line, openStore } from './exports.ts';

const stack = await useStack({ batches: true });
const shop = await stack.shop('zipcart', { policy: { sweep: { chase_pulls_every: '1s' } } });
const today = localDate(new Date(), 'Asia/Kolkata');
const pick = async (sweep, field, of = shop) => (await entriesOf(of, sweep)).map((entry) => entry[field]);

test("a SKU's lots sell one after another, unless each has its own sales figure", async () => {
  const lots = (sku, ...sales) =>
    sales.map((avg_daily_sales_7d, at) =>
      line({ sku, batch_id: `L${at}`, expiry_date: dated(2 + at), qty_on_hand: 10 + 5 * at, avg_daily_sales_7d }),
    );
  const sweep = await (await openStore(shop)).sweep([...lots('shared', 5, 5, 5), ...lots('own', 5, 6, 7)]);
  expect((await pick(sweep, 'cover_days')).slice(0, 3)).toEqual([2, 3, 4]);
  expect((await pick(sweep, 'queued_cover_days')).slice(0, 3)).toEqual([2, 5, 8]);
  expect(await pick(sweep, 'proposed_markdown_pct')).toEqual([0, 30, 15, 0, 0, 0]);
});

test('food past its use-by date is never donated, and too little shelf life takes goods off sale', async () => {
  const markdown_ladder =
    'days_to_expiry < 0 ? {"band": "GONE", "action": "DONATE_OR_WRITE_OFF", "markdown_pct": 0} : {"band": "OK", "action": "MONITOR", "markdown_pct": 0}';
  const giver = await stack.shop('zipcart', {
    policy: { rules: { markdown_ladder }, sweep: { least_shelf_life: { pct: 30, days: 45 } } },
  });
  await giver.put('/v1/products/RICE', { name: 'Rice', price_minor: 10_000, date_kind: 'best_before' });
  const food = (days, fields) => line({ expiry_date: dated(days), date_kind: '', made_on: '', ...fields });
  const sweep = await (
    await openStore(giver)
  ).sweep([
    food(-1),
    food(-1, { date_kind: 'Best before' }),
    food(-1, { sku: 'RICE' }),
    food(-1, { sku: 'RICE', batch_id: 'B2', date_kind: 'soon' }),
    food(2, { made_on: dated(-8) }),
    food(3, { made_on: dated(-7) }),
    food(45, { made_on: dated(-700) }),
    food(10),
  ]);
  const [PULL, DONATE] = ['PULL_FROM_SALE', 'DONATE_OR_WRITE_OFF'];
  expect(await pick(sweep, 'proposed_action', giver)).toEqual([
    PULL,
    DONATE,
    DONATE,
    PULL,
    DONATE,
    'MONITOR',
    'MONITOR',
    'MONITOR',
  ]);
  expect((await pick(sweep, 'status', giver)).at(-1)).toBe('flagged');
});

test("a month stands for its last day, also in a workbook's cell", async () => {
  const typed = ['01/2027', 'Jan-27', 'February 2028', '2027-04', '06/27', '03/04'].map((expiry_date) =>
    line({ expiry_date }),
  );
  expect(await pick(await (await openStore(shop)).sweep(typed), 'expiry_date')).toEqual([
    '2027-01-31',
    '2027-01-31',
    '2028-02-29',
    '2027-04-30',
    '2027-06-30',
    null,
  ]);
  const rows = ['mmm-yy', 'dd/mm/yyyy'].map((format) =>
    Object.values({ ...line(), expiry_date: { value: new Date('2027-01-01'), format } }),
  );
  const workbook = await writeExcelFile([Object.keys(line()), ...rows]).toBuffer();
  expect(await pick(await (await openStore(shop)).sweep(workbook), 'expiry_date')).toEqual([
    '2027-01-31',
    '2027-01-01',
  ]);
});

test('pulls are chased until they are ticked, and left-out lines can be approved that day', async () => {
  const store = await openStore(shop);
  const on = (days, shelf_zone) => line({ expiry_date: dated(days, today), shelf_zone });
  let sweep = await store.sweep([on(-1, 'B10'), on(1, 'B2'), on(-1, 'A1')], today);
  sweep = await shop.decide(sweep, 'approve', { entry_ids: (await pick(sweep, 'entry_id')).slice(0, 2) });
  expect(sweep.status).toBe('closed');
  sweep = await shop.decide(await shop.event(sweep, 'left_out', {}, 'supervisor'));
  expect([sweep.status, await pick(sweep, 'status')]).toEqual(['closed', ['applied', 'applied', 'applied']]);
  expect((await shop.tryEvent(sweep, 'left_out')).status).toBe(409);

  const { lines } = await shop.call('associate', 'GET', `/v1/sweeps/${sweep.id}/walk-list`);
  expect(lines.map(({ shelf_zone, action, qty }) => `${shelf_zone} ${action} ${qty}`)).toEqual([
    'A1 PULL_FROM_SALE 20',
    'B2 MARKDOWN 20',
    'B10 PULL_FROM_SALE 20',
  ]);
  const tick = (at, done) =>
    shop.call('associate', 'POST', `/v1/sweeps/${sweep.id}/ticks`, { lines: [lines[at].line], done });
  const tasks = async () => (await shop.call('associate', 'GET', `/v1/tasks?case_id=${sweep.id}`)).items.length;
  await tick(0);
  const chase = await eventually(async () => {
    await chaseUntickedPulls(stack.services);
    return stack
      .db('messages')
      .where({ tenant_id: shop.id, template: 'sweep_pulls_overdue' })
      .whereLike('text', `%${store.id}%`)
      .first();
  });
  expect([chase.text, await tasks()]).toEqual([expect.stringContaining('1, in zones B10'), 1]);
  await tick(2);
  expect(await tasks()).toBe(0);
  await tick(2, false);
  expect(await tasks()).toBe(1);

  const old = await shop.decide(await (await openStore(shop)).sweep([line()]), 'reject');
  expect((await shop.tryEvent(old, 'left_out')).body.detail).toContain('day is over');
});

test('a label gives the price in force, however it is scanned', async () => {
  const store = await openStore(shop);
  await shop.put('/v1/products/CURD', { name: 'Curd', price_minor: 10_000, barcode: '4006381333931' });
  const expiry_date = dated(1, today);
  const sweep = await shop.decide(
    await store.sweep(
      [
        line({ sku: 'CURD', expiry_date }),
        line({ sku: 'CURD', batch_id: 'A-VERY-LONG-LOT-NAME', expiry_date }),
        line({ sku: 'LOOSE/1', expiry_date }),
      ],
      today,
    ),
  );
  const day = expiry_date.slice(2).replaceAll('-', '');
  const zpl = String(await shop.get(`/v1/sweeps/${sweep.id}/labels.zpl`));
  expect(zpl).toContain(`,D^FD(01)04006381333931(17)${day}(10)B1^FS`);
  expect(zpl).toContain(`^FD#1010400638133393117${day}10A-VERY-LONG-LOT-NAME^FS`);

  const priceOf = async (code) =>
    (await shop.send('associate', 'GET', `/v1/locations/${store.id}/label-price?code=${encodeURIComponent(code)}`))
      .body;
  const gs1 = `010400638133393117${day}10B1`;
  for (const code of [gs1, `]C1${gs1}`, `(01)04006381333931(17)${day}(10)B1`, '4006381333931/B1', 'LOOSE/1/B1'])
    expect(await priceOf(code)).toMatchObject({ price_minor: 5000, not_for_sale: null });
  for (const code of ['4006381333931', `${gs1}9`]) expect((await priceOf(code)).status).toBe(404);
  expect((await shop.get(`/v1/products?search=${gs1}`)).items).toMatchObject([{ sku: 'CURD' }]);

  await shop.decide(
    await shop.call('supervisor', 'POST', '/v1/recalls?wait=45', {
      recall_id: 'r',
      sku: 'CURD',
      batch_id: 'B1',
      reason: 'Mould',
    }),
  );
  expect(await priceOf(gs1)).toMatchObject({ price_minor: null, not_for_sale: 'recalled' });
});

test('a recalled lot is pulled, and has no markdown, also once its recall has closed', async () => {
  const store = await openStore(shop);
  const lot = (batch_id, days) => line({ sku: 'BRIE', batch_id, expiry_date: dated(days, today) });
  await shop.put(`/v1/stock/${store.id}/BRIE`, { on_hand: 100 });
  await shop.decide(await store.sweep([lot('B1', 1), lot('B2', 1)], today));
  const body = { recall_id: 'brie', sku: 'BRIE', batch_id: 'b1', reason: 'Listeria' };
  const recall = await shop.decide(await shop.call('supervisor', 'POST', '/v1/recalls?wait=45', body));
  expect((await shop.event(recall, 'pulled', { location_id: store.id, qty: 10 })).status).toBe('closed');
  expect((await shop.get(`/v1/locations/${store.id}/markdowns`)).items).toMatchObject([{ batch_id: 'B2' }]);
  expect((await shop.get(`/v1/locations/${store.id}/label-price?code=BRIE/B1`)).not_for_sale).toBe('recalled');

  const sweep = await shop.decide(await store.sweep([lot('B1', 1)], dated(1, today)));
  expect(await entriesOf(shop, sweep)).toMatchObject([
    { status: 'applied', proposed_action: 'PULL_FROM_SALE', reason: expect.stringContaining(recall.reference) },
  ]);
  expect((await shop.get('/v1/stock/BRIE')).locations.find(({ location_id }) => location_id === store.id).on_hand).toBe(
    90,
  );
});

test('the next exports show what the markdowns sold', async () => {
  const store = await openStore(shop);
  const [curd, bread] = [
    line({ expiry_date: dated(2) }),
    line({ expiry_date: dated(0), category: 'bakery', qty_on_hand: 8 }),
  ];
  await shop.decide(await store.sweep([curd, bread]));
  await shop.decide(await store.sweep([{ ...curd, qty_on_hand: 15 }], dated(1)));
  await store.sweep([{ ...curd, qty_on_hand: 4 }], dated(3));
  const { reports } = await shop.get(`/v1/reports?location_id=${store.id}`);
  const rowsOf = (by) =>
    reports
      .find(({ name }) => name === `markdowns_by_${by}`)
      .rows.map(({ key, units, sold, written_off }) => [key, units, sold, written_off]);
  expect(rowsOf('band')).toEqual([
    ['URGENT', 23, 19, 4],
    ['SOON', 20, 5, 0],
  ]);
  expect(rowsOf('category')).toEqual([
    ['dairy', 35, 16, 4],
    ['bakery', 8, 8, 0],
  ]);
});
