import { expect, it } from 'vitest';
import { creditNotesThatMayCover } from '../../../../activities/core/retail/credit-notes.ts';
import { customerIdsByContact, findCustomer, saveCustomer } from '../../../../activities/core/retail/customers.ts';
import { findOrder, searchOrders } from '../../../../activities/core/retail/orders.ts';
import { saveOrder } from '../../../../activities/core/shop/save-order.ts';
import { ROWS_IN_MEMORY } from '../../../../activities/services/import/run.ts';
import { orderInput } from '../../../../policy/contracts/retail.ts';
import { useDatabase } from '../../../support/database.ts';
import { LONG } from '../../../support/effort.ts';
import { counts, openShop } from './shop.ts';

const { url } = await useDatabase();

const HEADER = 'Invoice No,SKU,Quantity,Date,Price,Customer ID';
const defaults = { location_id: 'Den Haag', payment_method: 'card' };
const SALES = [
  HEADER,
  'A,RUN-42,2,2024-03-01 08:31,50.00,7.0',
  'B,SOCK,1,2024-03-01 09:00,4.50,',
  'A,CHEESE,0.35,2024-03-01 08:30,18.00,7.0',
  'C1,RUN-42,-1,2024-03-05 10:00,50.00,7.0',
];

it('stores orders from scattered rows, with their customers and credit notes', async () => {
  const { db, tenant, run, rows } = await openShop(url);
  expect(await run('orders', SALES, { defaults })).toMatchObject({
    saved: { orders: counts(2, 0, 0), 'credit note lines': counts(1, 0, 0) },
    unusable_rows: 0,
  });

  const [order] = await searchOrders(db, tenant.id, { customer_ids: ['7'], skus: ['RUN-42'] }, 5);
  expect(order).toMatchObject({
    id: 'A',
    location_id: 'den-haag',
    channel: 'store',
    status: 'delivered',
    placed_at: '2024-03-01T07:30:00.000Z',
    lines: [
      { line_id: '1', sku: 'RUN-42', qty: 2, unit_price_minor: 5000 },
      { line_id: '2', sku: 'CHEESE', qty: 0.35, unit_price_minor: 1800 },
    ],
    payments: [{ method: 'card', amount_minor: 10630 }],
  });
  expect(await findCustomer(db, tenant.id, '7')).toBeDefined();
  expect(await rows('credit_note_lines')).toMatchObject([{ qty: 1, amount_minor: 5000 }]);
  expect(await creditNotesThatMayCover(db, tenant.id, order, ['RUN-42'])).toEqual(['C1']);
});

it('stores nothing on a dry run, and changes nothing the second time, even from a re-sorted file', async () => {
  const { run, rows } = await openShop(url);
  const dry = await run('orders', SALES, { defaults, dry_run: true });
  for (const table of ['orders', 'customers', 'credit_note_lines']) expect(await rows(table)).toEqual([]);
  expect(await run('orders', SALES, { defaults })).toEqual(dry);

  for (const file of [SALES, [HEADER, ...SALES.slice(1).reverse()]]) {
    const { saved } = await run('orders', file, { defaults });
    expect(saved).toEqual({ orders: counts(0, 0, 2), 'credit note lines': counts(0, 0, 1) });
  }
});

it.each([
  ['A,X,1,2024-03-01,free,7', 'Price "free" is not an amount in EUR'],
  ['A,X,1,2024-03-01,1,50,7', 'the header has 6 cells and this row has 7'],
  ['A,X,0,2024-03-01,1.00,7', 'qty'],
  ['A,X,9999999,2024-03-01,1.00,7', 'qty'],
  ['A,X,1,2024-03-01,-1.00,7', 'unit_price: may be below zero only'],
  ['A,X,1,2024-03-01,1.00,8', 'customer_id: differs between lines 2 and 6'],
  ['A,X,1,2024-06-01,1.00,7', 'differs by more than a day'],
])('holds back the whole order for the row %s', async (row, cause) => {
  const { run, rows } = await openShop(url);
  const report = await run('orders', [...SALES, row], { defaults });
  const notStored = expect.stringContaining('order "A" is not stored');
  expect(report.unusable).toEqual({ 2: notStored, 4: notStored, 6: expect.stringContaining(cause) });
  expect(report.unusable_rows).toBe(3);
  expect(await rows('orders')).toMatchObject([{ id: 'B' }]);
});

it('holds back the orders beside a line that names none', async () => {
  const { run, rows } = await openShop(url);
  const lines = ['A', '', 'B', 'C'].map((id) => `${id},X,1,2024-03-01,1.00,7`);
  const { unusable } = await run('orders', [HEADER, ...lines], { defaults });
  const maybe = expect.stringContaining('line 3 names no order');
  expect(unusable).toEqual({ 2: maybe, 3: 'Invoice No is empty', 4: maybe });
  expect(await rows('orders')).toMatchObject([{ id: 'C' }]);
});

it('reads order fields from one row, checks the stated total, and finds a guest by email', async () => {
  const { db, tenant, run } = await openShop(url);
  const { unusable } = await run('orders', [
    'order,sku,qty,price,line discount,added tax,date,store,payment,last 4,order discount,shipping,order total,email,currency',
    'W1,A,2,50.00,-10.00,7.20,2024-03-01,Webshop,Visa,42,5.00,4.95,102.15,Ann@Example.com,eur',
    'W1,B,1,5.00,,,,,,,,,,,',
    'W2,A,1,50.00,,,2024-03-01,webshop,card,,,,55.00,,',
    'W3,A,1,50.00,,,2024-03-01,webshop,card,,,,,,GBP',
    'W4,A,1,50.00,,,2024-03-01,paris,card,,,,,,',
    'W5,A,1,50.00,,,2024-03-01,webshop,beads,,,,,,',
  ]);
  expect(unusable).toEqual({
    4: expect.stringContaining('is €55.00, but the lines add up to €50.00'),
    5: expect.stringContaining('must be EUR'),
    6: expect.stringContaining('"paris" is not one of'),
    7: expect.stringContaining('"beads" is not one of'),
  });
  const customer_ids = await customerIdsByContact(db, tenant, { email: 'ann@example.com' });
  expect(await searchOrders(db, tenant.id, { customer_ids }, 5)).toMatchObject([
    { id: 'W1', channel: 'online', payments: [{ method: 'card', amount_minor: 10215, card_last_four: '0042' }] },
  ]);
});

it('never counts more on the card than a receipt with a credit line charged', async () => {
  const { db, tenant, run } = await openShop(url);
  const file = [HEADER, 'X,NEW,1,2024-03-01,100.00,7', 'X,OLD,-1,2024-03-01,60.00,7'];
  expect((await run('orders', file, { defaults })).notices).toEqual({ 2: expect.stringContaining('credit lines') });
  expect((await findOrder(db, tenant.id, 'X')).payments).toEqual([
    { method: 'card', amount_minor: 4000 },
    { method: 'other', amount_minor: 6000 },
  ]);
  expect((await run('orders', file, { defaults })).saved.orders).toEqual(counts(0, 0, 1));
});

it('takes a credit note by its type, and ties it to its sale', async () => {
  const { run, rows } = await openShop(url);
  await run('orders', [`${HEADER},Type,Original order`, 'R,X,2,2024-03-01,3.00,7,Refund,A'], { defaults });
  expect(await rows('orders')).toEqual([]);
  expect(await rows('credit_note_lines')).toMatchObject([{ order_id: 'A', qty: 2, amount_minor: 600 }]);
});

it('keeps what a stored order and its customer have and the file lacks', async () => {
  const { db, tenant, run } = await openShop(url);
  const order = orderInput.parse({
    customer_id: '7',
    location_id: 'webshop',
    channel: 'online',
    currency: 'EUR',
    status: 'shipped',
    placed_at: '2024-03-01T08:30:00+01:00',
    receipt_number: 'R-1',
    lines: [{ line_id: 'x', sku: 'RUN-42', name: 'Runner', qty: 2, unit_price_minor: 5000, discount_minor: 1000 }],
    shipping_minor: 500,
    payments: [
      { method: 'gift_card', amount_minor: 2500 },
      { method: 'card', amount_minor: 7000, provider_ref: 'pi_1' },
    ],
  });
  await db.transaction((trx) => saveOrder(trx, tenant, 'A', order));
  await saveCustomer(db, tenant, '7', { name: 'Ann', email: 'new@example.com', never_substitute: true });
  const file = (qty) => [`${HEADER},Email`, `A,RUN-42,${qty},2024-03-01 08:30,50.00,7,old@example.com`];

  expect((await run('orders', file(2), { defaults })).saved.orders).toEqual(counts(0, 0, 1));
  expect((await run('orders', file(3), { defaults })).unusable[2]).toContain('payments: add up to 9500');
  expect(await findOrder(db, tenant.id, 'A')).toMatchObject(order);
  expect(await findCustomer(db, tenant.id, '7')).toMatchObject({ email: 'new@example.com', never_substitute: true });
});

it('applies a new default to stored orders only when told to, and remarks on a changed total', async () => {
  const { db, tenant, run } = await openShop(url);
  await run('orders', SALES, { defaults });
  const cash = { ...defaults, payment_method: 'cash' };
  expect((await run('orders', SALES, { defaults: cash })).saved.orders).toEqual(counts(0, 0, 2));
  const { notices } = await run('orders', SALES.slice(0, 2), { defaults: cash, overwrite: true });
  expect(notices).toEqual({ 2: 'the total of order "A" changes from €106.30 to €100.00' });
  expect((await findOrder(db, tenant.id, 'A')).payments).toEqual([{ method: 'cash', amount_minor: 10000 }]);
});

it('takes a location, a method and an email in any case, even within one order', async () => {
  const { run, rows } = await openShop(url);
  const lines = [
    'A,X,1,2024-03-01,1.00,7,UTRECHT,Card,A@example.com',
    'A,Y,1,2024-03-01,1.00,7,utrecht,CARD,a@example.com',
  ];
  expect((await run('orders', [`${HEADER},Store,Payment,Email`, ...lines])).unusable).toEqual({});
  expect(await rows('orders')).toMatchObject([{ document: { location_id: 'utrecht' } }]);
});

it.each([
  'Financial Status',
  'transactionStatus',
  'Amount Refunded',
  'Returned',
  'Voided',
  'Cancellation date',
  'Fulfillment Status',
  'Outstanding Balance',
  'Event Type',
  'State',
  'Total',
  'Sales Tax',
  'Totaal incl. btw',
])('refuses the unread column %s until it is left out on purpose', async (heading) => {
  const { run, rows } = await openShop(url);
  const file = [`${HEADER},${heading},Colour,Billing State,VAT number`, 'A,X,1,2024-03-01,10.00,7,1,red,NY,NL1'];
  await expect(run('orders', file, { defaults })).rejects.toThrow(`Column "${heading}" is not read`);
  expect(await rows('orders')).toEqual([]);
  expect((await run('orders', file, { defaults, ignored_headings: [heading] })).saved.orders).toEqual(counts(1, 0, 0));
});

it('refuses a second status beside the one that it reads, and takes an id that is marked as text', async () => {
  const { run, rows } = await openShop(url);
  const file = [`${HEADER},Status,Shipping Status`, "'007,X,1,2024-03-01,10.00,7,completed,returned"];
  await expect(run('orders', file, { defaults })).rejects.toThrow('Column "Shipping Status" is not read');
  await run('orders', file, { defaults, ignored_headings: ['Shipping Status'] });
  expect(await rows('orders')).toMatchObject([{ id: '007' }]);
});

it.each(['Gross Sales', 'Gross', 'Line Total', 'Amount', 'Extended price'])(
  'never takes %s as a unit price',
  async (heading) => {
    const { db, tenant, run } = await openShop(url);
    const file = [`order,sku,qty,date,${heading}`, 'A,X,3,2024-03-01,10.00'];
    await expect(run('orders', file, { defaults })).rejects.toThrow('no column unit_price');
    await expect(run('orders', file, { defaults, column_map: { unit_price: heading } })).rejects.toThrow(
      'total of a line',
    );
    await run('orders', file, { defaults, column_map: { line_total: heading } });
    expect((await findOrder(db, tenant.id, 'A')).payments).toMatchObject([{ amount_minor: 1000 }]);
  },
);

it('holds back an order whose state or total is empty or in doubt', async () => {
  const { run, rows } = await openShop(url);
  const { unusable } = await run(
    'orders',
    [
      `${HEADER},Status,Payment status,Order total,Line total,VAT`,
      'A,X,1,2024-03-01,10.00,7,,paid,10.00,,1.74',
      'B,X,1,2024-03-01,10.00,7,fulfilled,,10.00,,1.74',
      'C,X,1,2024-03-01,10.00,7,fulfilled,paid,,,1.74',
      'D,X,1,2024-03-01,10.00,7,fulfilled,partially_refunded,10.00,,1.74',
      'E,X,1,2024-03-01,10.00,7,fulfilled,paid,10.00,8.00,1.74',
    ],
    { defaults },
  );
  const causes = [' status: is empty', 'payment_status: is empty', 'order_total: is empty', 'how much', 'line_total'];
  expect(Object.values(unusable)).toEqual(causes.map((cause) => expect.stringContaining(cause)));
  expect(await rows('orders')).toEqual([]);
});

it('asks what a discount column means, and refuses a wrong default at once', async () => {
  const { run } = await openShop(url);
  const file = [`${HEADER},Discount,VAT`, 'A,X,1,2024-03-01,10.00,7,1.00,1.56'];
  await expect(run('orders', file, { defaults })).rejects.toThrow('Column "Discount"');
  const no_discount = { defaults, column_map: { line_discount: '' } };
  await expect(run('orders', file, no_discount)).rejects.toThrow(/^Column "VAT"[^\n]*$/);
  expect((await run('orders', file, { ...no_discount, ignored_headings: ['vat'] })).unusable).toEqual({});
  await expect(run('orders', SALES, { defaults: { ...defaults, location_id: 'paris' } })).rejects.toThrow('"paris"');
  await expect(run('orders', SALES, { defaults: { ...defaults, channel: 'fax' } })).rejects.toThrow('"fax"');
});

it.runIf(LONG)('gathers each order from a file too long for memory, and refuses one with too many lines', async () => {
  const { run, rows } = await openShop(url);
  const lines = Array.from({ length: ROWS_IN_MEMORY }, (_, index) => `${index % 50},S${index},1,2024-03-01,0.01,7`);
  const tooMany = Array(2001).fill('huge,X,1,2024-03-01,0.01,7');
  expect(await run('orders', [HEADER, ...lines, ...tooMany], { defaults })).toMatchObject({ unusable_rows: 2001 });
  const totals = (await rows('orders')).map(({ document }) => document.payments[0].amount_minor);
  expect(totals).toEqual(Array(50).fill(ROWS_IN_MEMORY / 50));
});
