import { parse } from 'csv-parse/sync';
import { extractText } from 'unpdf';
import { describe, expect, test } from 'vitest';
import { takeRefundNews } from '../../activities/core/payments/refund-news.ts';
import { openTable } from '../../activities/files/table/index.ts';
import { verifyLedger } from '../../activities/services/books/verify.ts';
import { seriesOn } from '../../policy/books/credit-note.ts';
import { localDate } from '../../policy/time.ts';
import { unique } from '../support/database.ts';
import { exchangeOf, uploadPhotos } from '../support/shoes.ts';
import { daysAgo, pendingApproval } from '../support/shop.ts';
import { useSmtp } from '../support/smtp-server.ts';
import { useStack } from '../support/stack.ts';
import { DELIVERED_TO } from '../support/webshop.ts';
import { byAccount, journalOf, notesOf, product, readAll } from './helpers.ts';

const smtp = await useSmtp();
const stack = await useStack({ env: { MAILS_SMTP_URL: smtp.env.SMTP_URL, MAILS_SMTP_FROM: smtp.env.SMTP_FROM } });
const shop = await stack.shop();
const day = (days_ago) => localDate(new Date(daysAgo(days_ago)), 'Europe/Amsterdam');
const read = (at, path) => at.call('finance', 'GET', path);
const textOf = async (pdf) => (await extractText(new Uint8Array(pdf), { mergePages: true })).text;
const at = (rate_pct, net_minor, tax_minor) => ({ rate_pct, net_minor, tax_minor });
const RATED = { lines: [{ unit_price_minor: 12_100, tax_rate_pct: 21 }] };

const failLate = async (of, { remedies: [{ id }] }) => {
  const [{ id: key, provider_ref, amount_minor }] = await stack.db('payment_attempts').where({ remedy_id: id });
  await takeRefundNews(stack.db, of.id, 'sandbox', {
    key,
    provider_ref,
    amount_minor,
    payment_refs: [],
    currency: 'EUR',
    status: 'failed',
  });
};

/** Makes all that has happened so far a day older. */
const passADay = ({ id }) =>
  stack.db.transaction(async (trx) => {
    await trx.raw('set local session_replication_role = replica');
    const dated = {
      payment_attempts: 'settled_at',
      credit_notes: 'issued_at',
      credit_entries: 'at',
      policies: 'created_at',
    };
    for (const [table, column] of Object.entries(dated))
      await trx.raw(`update ${table} set ${column} = ${column} - interval '1 day' where tenant_id = ?`, [id]);
  });

// The figures of these were worked out by hand, and not by the code.
describe.concurrent('worked examples', () => {
  test('two rates under one order discount', async () => {
    // 15.00 off 150.00 leaves 108.00 and 27.00, which hold 18.74 and 2.23. The shipping holds 0.86.
    const order = await shop.sell({
      channel: 'online',
      lines: [
        { qty: 2, unit_price_minor: 6000, tax_rate_pct: 21 },
        { unit_price_minor: 3000, tax_rate_pct: 9 },
      ],
      discount_minor: 1500,
      shipping_minor: 495,
      shipping_tax_rate_pct: 21,
    });
    await shop.bringBack(order);
    await shop.bringBack(order, { items: ['SKU-1', 'SKU-2'].map((sku) => ({ sku, qty: 1 })) });
    expect(await notesOf(shop, order)).toMatchObject([
      { total_minor: 5400, taxes: [at(21, 4463, 937)] },
      { total_minor: 8595, taxes: [at(21, 4872, 1023), at(9, 2477, 223)] },
    ]);
    expect(byAccount(await journalOf(shop, order))).toEqual({
      returns: 11_403,
      shipping: 409,
      tax: 2183,
      card: -13_995,
    });
  });

  test("three for 10.00 at their product's rate give back its 1.74", async () => {
    const sku = await product(shop, { tax_rate_pct: 21 });
    const order = await shop.sell({ lines: [{ sku, qty: 3, unit_price_minor: 400, discount_minor: 200 }] });
    await shop.put(`/v1/products/${sku}`, { name: 'Dearer by law', price_minor: 400, tax_rate_pct: 25 });
    for (let unit = 0; unit < 3; unit++) await shop.bringBack(order);
    expect((await notesOf(shop, order)).map(({ taxes }) => taxes[0])).toEqual([
      at(21, 275, 58),
      at(21, 276, 58),
      at(21, 275, 58),
    ]);
  });

  test('tax that was added on top', async () => {
    const order = await shop.sell({ lines: [{ qty: 2, unit_price_minor: 2000, tax_minor: 355, tax_rate_pct: 8.875 }] });
    for (let unit = 0; unit < 2; unit++) await shop.bringBack(order);
    expect((await notesOf(shop, order)).map(({ taxes }) => taxes[0])).toEqual([
      at(8.875, 2000, 178),
      at(8.875, 2000, 177),
    ]);
  });

  test('store credit less a fee, with a bonus', async () => {
    const return_terms = '{"fee_minor": 395, "bonus_minor": 500, "keep_item": false, "review": false}';
    const own = await stack.shop('sallie', { policy: { rules: { return_terms } } });
    const order = await own.sell(RATED);
    await own.bringBack(order, { resolution: 'store_credit' });
    expect(await notesOf(own, order)).toMatchObject([{ total_minor: 11_705, taxes: [at(21, 9674, 2031)] }]);
    expect(byAccount(await journalOf(own, order))).toEqual({
      returns: 10_000,
      fees: -326,
      tax: 2031,
      credit_bonus: 500,
      store_credit: -12_205,
    });
  });

  test('a refund that was lowered, and cash that was rounded', async () => {
    const lowered = await shop.sell(RATED);
    await shop.decide(await shop.bringBack(lowered, { condition: 'worn' }), 'approve', { amount_minor: 6050 });
    expect(await notesOf(shop, lowered)).toMatchObject([{ total_minor: 6050, taxes: [at(21, 5000, 1050)] }]);
    const rounded = await shop.sell({
      lines: [{ unit_price_minor: 4997, tax_rate_pct: 21 }],
      rounding_minor: -2,
      payments: [{ method: 'cash', amount_minor: 4995 }],
    });
    await shop.event(await shop.bringBack(rounded), 'paid_out');
    expect(byAccount(await journalOf(shop, rounded))).toEqual({ returns: 4130, tax: 867, rounding: -2, cash: -4995 });
  });

  test('an exchange for cheaper goods at another rate, which then come back', async () => {
    const cheaper = await product(shop, { price_minor: 5450, tax_rate_pct: 9 }, 1);
    const order = await shop.sell(RATED);
    await shop.event(await shop.bringBack(order, exchangeOf(order, cheaper)), 'collected');
    expect(await notesOf(shop, order)).toMatchObject([{ total_minor: 6650, taxes: [at(21, 5496, 1154)] }]);
    expect(byAccount(await journalOf(shop, order))).toEqual({
      returns: 10_000,
      tax: 1650,
      exchange_sales: -5000,
      card: -6650,
    });
    expect(new Set((await journalOf(shop, order)).map(({ location_id }) => location_id))).toEqual(
      new Set([shop.location_id]),
    );
    await shop.bringBack(order, { items: [{ sku: cheaper, qty: 1 }] });
    expect(byAccount(await journalOf(shop, order))).toEqual({
      returns: 15_000,
      tax: 2100,
      exchange_sales: -5000,
      card: -12_100,
    });
  });
});

describe.concurrent('credit notes', () => {
  test('are numbered without a gap when many settle at once, and one that rolls back takes no number', async () => {
    const own = await stack.shop();
    const orders = await Promise.all(Array.from({ length: 12 }, () => own.sell(RATED)));
    const waiting = await own.bringBack(await own.sell(), { condition: 'worn' });
    await own.bringBack(orders.pop());
    const { position: _, number: __, ...first } = await stack.db('credit_notes').where({ tenant_id: own.id }).first();
    const lost = stack.db.transaction(async (trx) => {
      await trx('credit_notes').insert({ ...first, remedy_id: waiting.remedies[0].id, serial: null });
      await trx.raw('set constraints all immediate');
      throw new Error('Crashed');
    });
    await expect(lost).rejects.toThrow('Crashed');
    await Promise.all(orders.map((order) => own.bringBack(order)));
    const numbers = (await readAll(own, '/v1/credit-notes', 5)).map(({ number }) => number);
    expect(numbers.toSorted()).toEqual(
      Array.from({ length: 12 }, (_each, n) => `CN${day(0).slice(0, 4)}-${String(n + 1).padStart(6, '0')}`),
    );
    for (const change of [{ total_minor: 1 }, { serial: 99 }])
      await expect(stack.db('credit_notes').where({ tenant_id: own.id }).update(change)).rejects.toThrow(/append/i);
  });

  test('name the seller, the sale and the buyer, reach the customer, and outlast an erasure', async () => {
    const own = await stack.shop('sallie', { id: 'mails', demo: false });
    const customer = { name: 'Ada <b>&', email: `${unique('ada')}@example.com` };
    const order = await own.sell({ ...RATED, customer, receipt_number: 'R-77', shipping_address: DELIVERED_TO });
    const aCase = await own.until(
      await own.bringBack(order, { resolution: 'store_credit' }),
      ({ status }) => status === 'closed',
    );
    const [note] = await notesOf(own, order);
    const pdf = await read(own, note.pdf_url);
    expect(await textOf(pdf)).toMatch(
      /Sallie Schoenen B\.V\..*NL000099998B57.*Ada <b>&, Kade 1.*R-77.*100,00.*21%.*21,00.*121,00/s,
    );
    expect(String(await read(own, note.ubl_url))).toMatch(
      /TypeCode>381<.*R-77.*Ada &lt;b&gt;&amp;.*TaxAmount currencyID="EUR">21\.00<.*PayableAmount currencyID="EUR">121\.00</s,
    );
    expect(smtp.to(customer.email).flatMap(({ attachments }) => attachments)).toMatchObject([
      { filename: `${note.number}.pdf`, content: pdf },
    ]);

    const { link_token } = await stack.db('cases').where({ id: aCase.id }).first();
    const open = (number) =>
      fetch(`${stack.url}/v1/customer/case/documents/${number}`, {
        headers: { authorization: `Bearer ${link_token}` },
      });
    const other = await own.sell({ ...RATED, customer: null });
    await own.bringBack(other, { resolution: 'store_credit' });
    expect([(await open(note.number)).status, (await open((await notesOf(own, other))[0].number)).status]).toEqual([
      200, 404,
    ]);

    await own.patchPolicy({ name: 'Renamed', books: { seller: { legal_name: 'Another' } } });
    const erasure = await own.call('admin', 'DELETE', `/v1/customers/${order.customer_id}`);
    expect(erasure).toMatchObject({ status: 'erased', kept: expect.stringContaining('Credit notes') });
    expect((await read(own, note.pdf_url)).equals(pdf)).toBe(true);
  });

  test("do not name the buyer to someone else, and never reach a gift's recipient", async () => {
    const own = await stack.shop();
    const order = await own.sell({
      lines: [{ qty: 2, unit_price_minor: 1000 }],
      customer: { name: 'Buyer Name', email: 'buyer@example.com' },
    });
    const contact = { email: 'other@example.com' };
    await own.bringBack(order, { contact });
    expect(await textOf(await read(own, (await notesOf(own, order))[0].pdf_url))).not.toContain('Buyer Name');
    const gift = await own.bringBack(order, { contact, gift: true, resolution: 'store_credit' });
    const headers = { authorization: `Bearer ${gift.customer_url.split('#')[1]}` };
    expect((await (await fetch(`${stack.url}/v1/customer/case`, { headers })).json()).documents).toEqual([]);
  });

  test('show an unknown rate as unknown, and list it', async () => {
    const own = await stack.shop();
    const [known, unknown] = [await own.sell(RATED), await own.sell()];
    for (const order of [known, unknown]) await own.bringBack(order);
    const listed = await readAll(own, '/v1/credit-notes?unknown_rate=true');
    expect(listed).toMatchObject([{ order_id: unknown.id, taxes: [at(null, 10_000, 0)] }]);
    expect(await textOf(await read(own, listed[0].pdf_url))).toContain('unknown');
    expect((await read(own, '/v1/books')).unknown_rates).toBe(1);
  });

  test.each([
    ['KA', /Karnataka \(29\).*CGST SGST.*₹9\.00 ₹9\.00/s],
    ['Tamil Nadu', /Tamil Nadu \(33\).*IGST.*₹18\.00/s],
  ])('have the GST fields in India, for goods sent to %s', async (region, fields) => {
    const own = await stack.shop('zipcart');
    const order = await own.sell({
      lines: [{ unit_price_minor: 11_800, tax_rate_pct: 18 }],
      shipping_address: { ...DELIVERED_TO, region, country: 'IN' },
    });
    await own.decide(await own.bringBack(order));
    const [{ number, pdf_url }] = await notesOf(own, order);
    expect(number).toMatch(/^CN\d{4}-000001$/);
    const text = await textOf(await read(own, pdf_url));
    expect([text, text]).toEqual([expect.stringContaining('GSTIN 29AAAAA0000A1Z5'), expect.stringMatching(fields)]);
    const policy = await own.get('/v1/policy');
    expect(['2027-03-31', '2027-04-01'].map((date) => seriesOn(date, policy).prefix)).toEqual(['CN2627-', 'CN2728-']);
  });

  test('can be turned off, and the journal still has the tax', async () => {
    const own = await stack.shop('sallie', { policy: { books: { credit_notes: false } } });
    const order = await own.sell(RATED);
    await own.bringBack(order);
    expect([await notesOf(own, order), await readAll(own, '/v1/refunds')]).toMatchObject([
      [],
      [{ credit_note_number: null }],
    ]);
    expect(byAccount(await journalOf(own, order))).toEqual({ returns: 10_000, tax: 2100, card: -12_100 });
  });
});

describe.concurrent('the journal', () => {
  test('leaves a past day as it was when a refund fails, is paid in another way, and the codes change', async () => {
    const own = await stack.shop('sallie', { policy: { books: { accounts: { card: '1110' } } } });
    const order = await own.sell(RATED);
    const aCase = await own.bringBack(order);
    await passADay(own);
    const ofDay = (days_ago) => readAll(own, `/v1/journal?from=${day(days_ago)}&to=${day(days_ago)}`);
    const [before, notes] = [await ofDay(1), await notesOf(own, order)];
    expect(byAccount(before)).toEqual({ returns: 10_000, tax: 2100, 1110: -12_100 });

    await own.patchPolicy({ books: { accounts: { card: '1120' } } });
    await failLate(own, aCase);
    expect(byAccount(await ofDay(0))).toEqual({ 1120: 12_100, refunds_payable: -12_100 });
    await own.event(aCase, 'pay_another_way', { way: 'store_credit' }, 'supervisor');
    expect(byAccount(await ofDay(0))).toEqual({ 1120: 12_100, store_credit: -12_100 });
    expect([await ofDay(1), await notesOf(own, order)]).toEqual([before, notes]);
    expect(
      (await readAll(own, '/v1/refunds')).map(({ date, method, amount_minor }) => [date, method, amount_minor]),
    ).toEqual([
      [day(1), 'card', 12_100],
      [day(0), 'card', -12_100],
      [day(0), 'store_credit', 12_100],
    ]);
    for (const limit of [1, 2, 5])
      expect(await readAll(own, '/v1/journal', limit)).toEqual(await readAll(own, '/v1/journal'));
    expect((await verifyLedger(stack.db, own.id)).findings).toEqual([]);
  });

  test('has write-offs at cost, and the credit for a claim that is for the cost', async () => {
    const own = await stack.shop();
    await own.put('/v1/suppliers/maker', { email: 'maker@example.com' });
    const [sku, no_cost] = [await product(own, { cost_minor: 4000, supplier_id: 'maker' }), await product(own, {})];
    const order = await own.sell({
      lines: [
        { sku, qty: 2, unit_price_minor: 6050, tax_rate_pct: 21 },
        { sku: no_cost, unit_price_minor: 100 },
      ],
    });
    const items = [sku, no_cost].map((each) => ({ sku: each, qty: 1 }));
    await own.event(await own.bringBack(order, { method: 'drop_off', items }), 'arrived', {
      items: items.map((item) => ({ ...item, disposition: 'write_off' })),
    });

    let faulty = await own.bringBack(order, {
      reason: 'defect',
      fault_description: 'The sole came off',
      photo_file_ids: await uploadPhotos(own, 0, 1, 2),
    });
    while (pendingApproval(faulty)) faulty = await own.decide(faulty);
    const claim = await own.read({ id: faulty.state.supplier_claim_id });
    expect(claim.state.claimed_minor).toBe(4000);
    await own.event(
      await own.event(claim, 'accepted', {}, 'purchasing'),
      'credited',
      { amount_minor: 3500 },
      'purchasing',
    );
    await own.put(`/v1/products/${sku}`, { name: 'Dearer', price_minor: 1, cost_minor: 9999 });
    expect(byAccount(await journalOf(own, order))).toMatchObject({
      write_offs: 4000,
      cost_of_goods: -4000,
      suppliers: 3500,
      supplier_credit: -3500,
    });
    expect((await read(own, '/v1/books')).unknown_costs).toBe(1);
  });

  test('downloads with its figures as numbers and its text as text', async () => {
    const own = await stack.shop();
    await failLate(own, await own.bringBack(await own.sell({ ...RATED, id: '=1+1' })));
    const csv = parse(await read(own, '/v1/books/refunds/csv'), { bom: true, columns: true });
    expect(csv.map((row) => [row.Order, row['Amount (EUR)']])).toEqual([
      ["'=1+1", '121.00'],
      ["'=1+1", '-121.00'],
    ]);
    const columns = { order: { type: 'text' }, date: { type: 'date' }, amount: { type: 'money' } };
    const sheet = await openTable(await read(own, '/v1/books/refunds/xlsx'), {
      columns,
      locale: 'nl-NL',
      zone: 'UTC',
      currency: 'EUR',
    });
    const rows = [];
    for await (const { values } of sheet.rows()) rows.push(values);
    expect(rows).toEqual([12_100, -12_100].map((amount) => ({ order: '=1+1', date: day(0), amount })));
    expect((await own.send('finance', 'GET', '/v1/books/journal/csv?from=2020-02-01&to=2020-01-01')).status).toBe(422);
  });

  test('is not for someone who works at only some locations', async () => {
    await shop.hire('local', { role: 'finance', location_ids: ['utrecht'] });
    expect((await shop.send('local', 'GET', '/v1/journal')).status).toBe(403);
  });
});

test.concurrent('store credit has a liability on any day, a statement, and a spend that can be put back once', async () => {
  const own = await stack.shop();
  const code = (await own.bringBack(await own.sell(), { resolution: 'store_credit' })).remedies[0].tenders[0]
    .credit_account_id;
  const post = (who, what, body) => own.send(who, 'POST', `/v1/credit-accounts/${code}/${what}`, body);
  await post('associate', 'spend', { spend_id: 'a', amount_minor: 3000 });
  await passADay(own);
  await post('associate', 'spend', { spend_id: 'b', amount_minor: 500 });
  expect((await post('associate', 'spend-reversal', { spend_id: 'a' })).status).toBe(403);
  await Promise.all([1, 2].map(() => post('supervisor', 'spend-reversal', { spend_id: 'a' })));
  expect((await post('associate', 'spend', { spend_id: 'a', amount_minor: 3000 })).status).toBe(409);

  const liability = async (days_ago) => (await read(own, `/v1/credit-liability?as_of=${day(days_ago)}`)).total_minor;
  expect(await Promise.all([2, 1, 0].map(liability))).toEqual([0, 7000, 9500]);
  const balances = await readAll(own, `/v1/credit-balances?as_of=${day(1)}`);
  const statement = await readAll(own, `/v1/credit-entries?account_number=${balances[0].account_number}`);
  expect([balances[0], ...statement].map(({ type, balance_minor }) => [type, balance_minor])).toEqual([
    [undefined, 7000],
    ['issued', 10_000],
    ['spent', 7000],
    ['spent', 6500],
    ['spend_reversed', 9500],
  ]);
  expect(JSON.stringify([balances, statement, await readAll(own, '/v1/journal')])).not.toContain(code);
  expect((await verifyLedger(stack.db, own.id)).findings).toEqual([]);
});

test.concurrent('cash is counted by the store and the person that handed it over', async () => {
  const own = await stack.shop();
  await own.hire('noor', { role: 'associate', location_ids: ['amsterdam'] });
  const cashReturn = async () =>
    own.bringBack(await own.sell({ payments: [{ method: 'cash', amount_minor: 10_000 }] }));
  for (let payout = 0; payout < 2; payout++) await own.event(await cashReturn(), 'paid_out', {}, 'noor');
  await own.event(await cashReturn(), 'paid_out', { location_id: 'utrecht' }, 'supervisor');
  await cashReturn();
  expect((await read(own, '/v1/books')).reports.find(({ name }) => name === 'cash')).toMatchObject({
    rows: [
      { date: day(0), location_id: 'amsterdam', staff_id: 'noor', payouts: 2, cash_minor: 20_000 },
      { location_id: 'utrecht', staff_id: 'supervisor', cash_minor: 10_000 },
    ],
    total: { cash_minor: 30_000 },
  });
});

test.concurrent('return rates have their counts, and revenue kept its total', async () => {
  const own = await stack.shop();
  const [small, large] = [
    await product(own, { size: '41', supplier_id: 'maker' }, 1),
    await product(own, { size: '42' }, 1),
  ];
  const order = await own.sell({
    lines: [
      { sku: small, qty: 4, unit_price_minor: 1000 },
      { sku: large, qty: 4, unit_price_minor: 1000 },
      { kind: 'tip', unit_price_minor: 100 },
    ],
  });
  await own.sell({ channel: 'online', location_id: 'webshop', lines: [{ sku: small, qty: 2 }] });
  await own.bringBack(order, {
    items: [
      { sku: small, qty: 2, reason: 'wrong_size' },
      { sku: large, qty: 1, resolution: 'store_credit' },
    ],
  });
  await own.event(await own.bringBack(order, { resolution: 'exchange' }), 'collected');
  const reports = Object.fromEntries((await read(own, '/v1/reports')).reports.map((report) => [report.name, report]));
  const counts = (by) =>
    reports[`returns_by_${by}`].rows.map(({ value, returned, sold }) => `${value} ${returned}/${sold}`);
  expect(['product', 'size', 'supplier', 'reason', 'channel', 'store'].map(counts)).toEqual([
    [`${small} 3/6`, `${large} 1/4`],
    ['41 3/6', '42 1/4'],
    ['maker 3/6', 'Unknown 1/4'],
    ['changed_mind 2/10', 'wrong_size 2/10'],
    ['store 4/8', 'online 0/2'],
    ['amsterdam 4/8', 'webshop 0/2'],
  ]);
  expect(reports.returns_by_reason.total).toMatchObject({ sold: 10, returned: 4, rate: 0.4 });
  expect(reports.revenue_kept.total).toMatchObject({ amount: 4000, kept: 2000, share: 0.5 });
  expect(reports.money.rows).toContainEqual(expect.objectContaining({ kind: 'replacement', amount: 1000 }));
});

test.each([
  ['a settled refund has no credit note for its amount', 'delete from credit_notes'],
  ["a year's credit notes have a gap in their numbers", 'update credit_notes set serial = 2'],
  [
    "a credit note's lines do not add up to it",
    "update credit_notes set content = jsonb_set(content, '{lines,0,gross_minor}', '1')",
  ],
  [
    'more tax was given back than was charged',
    "update credit_notes set content = jsonb_set(content, '{lines,0,tax_minor}', '2101')",
  ],
  [
    'an account of the journal differs from the ledger',
    "update payment_attempts set method = 'store_credit', paid_by = 'books'",
  ],
  ["a payment's dates do not fit its status", 'update payment_attempts set settled_at = null'],
])('verify finds that %s', async (check, damage) => {
  const own = await stack.shop();
  await own.bringBack(await own.sell(RATED));
  await stack.db.transaction(async (trx) => {
    await trx.raw('set local session_replication_role = replica');
    await trx.raw(`${damage} where tenant_id = ?`, [own.id]);
  });
  expect((await verifyLedger(stack.db, own.id)).findings.map((finding) => finding.check)).toContain(check);
});
