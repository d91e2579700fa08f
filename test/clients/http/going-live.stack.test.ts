import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { stockDemoShop } from '../../../activities/services/admin/demo-shops.ts';
import { requestRun } from '../../../activities/services/import/uploaded.ts';
import { csvOf, shopifyOrder } from '../../activities/services/import/exports.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { pendingApproval, settledMinor } from '../../support/shop.ts';
import { useSmtp } from '../../support/smtp-server.ts';
import { useStack } from '../../support/stack.ts';
import { csvOf as exportOf, DAY, line } from '../../workflows/sweeps/exports.ts';
import { usePrinter } from '../../workflows/sweeps/printer.ts';

const [smtp, printer] = await Promise.all([useSmtp(), usePrinter()]);
const stack = await useStack({
  batches: true,
  env: {
    LIVE_SMTP_URL: smtp.env.SMTP_URL,
    LIVE_SMTP_FROM: smtp.env.SMTP_FROM,
    LIVE_LABEL_PRINTERS: `utrecht=${printer.address}`,
  },
});

async function upload(shop, lines, who = 'admin') {
  const { id } = await shop.call(
    who,
    'POST',
    '/v1/imports?name=export.csv',
    Buffer.isBuffer(lines) ? lines : lines.join('\n'),
    'text/csv',
  );
  const url = `/v1/imports/${id}`;
  const ended = () =>
    eventually(
      () => shop.get(url),
      ({ status }) => !['checking', 'running'].includes(status),
      30_000,
    );
  return {
    id,
    url,
    ended,
    preview: () => shop.get(`${url}/preview`),
    choose: (options) => shop.put(`${url}/options`, options),
    run: (dry_run = false) => shop.call(who, 'POST', `${url}/runs`, { dry_run }).then(ended),
  };
}

describe.concurrent('an uploaded file', () => {
  test('is previewed, checked and imported, and its order is then found without its #', async () => {
    const shop = await stack.shop();
    const file = await upload(
      shop,
      csvOf([
        ...shopifyOrder('#1001', { Taxes: '4.00', Total: '44.00', 'Receipt Number': 'R-9' }, [
          'Belt',
          1,
          '40.00',
          'BELT',
        ]),
        ...shopifyOrder('#1002', { Total: '41.00' }, ['=Belt', 1, '40.00', 'BELT']),
      ]),
    );
    expect(await file.preview()).toMatchObject({
      taken_for: 'Shopify orders',
      records: [{ name: 'orders', rows: [{ id: '#1001', total: 4400, location: 'Webshop' }] }],
      remarks: [{ line: 3 }],
    });
    expect(await file.run(true)).toMatchObject({ status: 'checked', report: { unusable_rows: 1 } });
    expect((await shop.send('admin', 'GET', '/v1/orders/1001')).status).toBe(404);
    expect(await file.run()).toMatchObject({ status: 'done', progress: 1, remarks: [{ line: 3 }] });

    const unused = parse(await shop.get(`${file.url}/unused`), { bom: true, columns: true });
    expect(unused).toMatchObject([
      { Name: '#1002', 'Lineitem name': "'=Belt", 'Why not used': expect.stringContaining('add up to') },
    ]);
    const corrected = await upload(shop, csvOf([{ ...unused[0], Total: '40.00' }]));
    expect((await corrected.run()).report.unusable_rows).toBe(0);
    expect((await shop.get('/v1/orders/1002')).lines[0].name).toBe('=Belt');

    for (const search of ['1001', '# 1001', 'R-9'])
      expect((await shop.get(`/v1/orders?search=${encodeURIComponent(search)}`)).items).toMatchObject([
        { id: '#1001' },
      ]);
    expect(settledMinor(await shop.bringBack({ id: '1001', lines: [{ sku: 'BELT' }] }))).toBe(4400);
  });

  test('is read as the last one with its headings was, but for the defaults and the encoding', async () => {
    const shop = await stack.shop();
    const first = await upload(shop, Buffer.from('Code;Wat;Euro\nA;Crème;1,50', 'latin1'));
    expect((await first.preview()).refusal.fields).toEqual(['encoding']);
    const column_map = { sku: 'Code', name: 'Wat', price: 'Euro' };
    await first.choose({ encoding: 'windows-1252', kind: 'products', column_map, defaults: { category: 'dairy' } });
    expect((await first.run()).report.saved.products.created).toBe(1);

    const second = await upload(shop, ['Code;Wat;Euro', 'B;Thé;2,00']);
    expect(await second.preview()).toMatchObject({
      is_remembered: true,
      records: [{ rows: [{ name: 'Thé', price: 200, category: null }] }],
    });
    expect((await (await upload(await stack.shop(), ['Code;Wat;Euro', 'B;Thé;2,00'])).preview()).is_remembered).toBe(
      false,
    );
  });

  test('runs although its workflow was never started, and goes with an erasure', async () => {
    const shop = await stack.shop();
    const file = await upload(shop, ['Customer ID,Email', 'c1,one@example.com', 'c2,two at example.com']);
    await requestRun(stack.db, { tenant_id: shop.id, id: 'admin', role: 'admin' }, file.id, false);
    await stack.db('imports').where({ id: file.id }).update({ relay_at: new Date() });
    expect(await file.ended()).toMatchObject({ status: 'done', has_file: true, remarks: [{ line: 3 }] });

    await shop.call('admin', 'DELETE', '/v1/customers/c1');
    expect(await shop.get(file.url)).toMatchObject({ has_file: false, remarks: [] });
    expect(await stack.db('import_files').where({ import_id: file.id })).toEqual([]);
  });

  test("cannot make a system's key an admin", async () => {
    const shop = await stack.shop();
    const file = await upload(shop, ['User name,Role', 'integration,admin'], 'integration');
    await expect(file.run()).rejects.toThrow('403');
  });
});

test.concurrent('a sweep takes a column map and an encoding, now and each night', async () => {
  const shop = await stack.shop('zipcart');
  const text = exportOf([line({ name: 'Crème' })]).replace('batch_id', 'Partij');
  const file_id = await shop.upload(Buffer.from(text, 'latin1'), 'text/csv');
  const sweep = (format) =>
    shop.send('admin', 'POST', '/v1/sweeps?wait=45', { location_id: 'blr-01', sweep_date: DAY, file_id, ...format });
  expect((await sweep({ encoding: 'windows-1252' })).body.errors).toMatchObject([{ field: 'column_map.batch_id' }]);

  const format = { encoding: 'windows-1252', column_map: { batch_id: 'Partij' } };
  expect((await shop.get(`/v1/cases/${(await sweep(format)).body.id}/entries`)).items).toMatchObject([
    { name: 'Crème', batch_id: line().batch_id },
  ]);
  expect(await shop.put('/v1/locations/blr-01/batch-export', { file_id, ...format })).toMatchObject(format);
});

test.concurrent('someone who is removed has no way in, frees their conversation and keeps their name on record', async () => {
  const shop = await stack.shop('harborline');
  await shop.hire('kim', { role: 'specialist', name: 'Kim', email: 'kim@example.com' });
  await shop.hire('lee', { role: 'specialist', deputy_id: 'kim' });
  await shop.call('admin', 'POST', '/v1/staff/kim/invitation');
  expect((await shop.get('/v1/staff')).items.find(({ id }) => id === 'kim').sign_in).toEqual(['invitation']);
  const chat = await shop.call('integration', 'POST', '/v1/conversations?wait=45', {
    conversation_id: 'c',
    text: 'Let me talk to a person',
  });
  const claim = (who) =>
    shop.send(who, 'POST', `/v1/conversations/${chat.id}/actions?wait=45`, {
      event_id: unique('event'),
      type: 'claim',
    });
  expect([(await claim('kim')).status, (await claim('lee')).status]).toEqual([200, 409]);

  for (const _twice of [1, 2]) await shop.call('admin', 'DELETE', '/v1/staff/kim');
  expect([(await claim('kim')).status, (await claim('lee')).status]).toEqual([401, 200]);
  expect((await shop.get('/v1/staff')).items.filter(({ id, deputy_id }) => [id, deputy_id].includes('kim'))).toEqual(
    [],
  );
  expect((await shop.get('/v1/names')).staff.kim).toBe('Kim');
  expect((await shop.send('admin', 'DELETE', '/v1/staff/admin')).status).toBe(409);
});

test.concurrent('getting started says what is left, sends tests, and shows no demo to a real tenant', async () => {
  const shop = await stack.shop('sallie', { id: 'live', demo: false });
  const left = async () => (await shop.get('/v1/getting-started')).steps.flatMap(({ id, done }) => (done ? [] : id));
  expect(await left()).toEqual(['products', 'orders', 'customers', 'alerts', 'payments', 'first_refund']);
  await shop.sell();
  await shop.patchPolicy({
    books: { seller: null },
    messages: { staff_channels: { admin: { email: 'boss@example.com' } } },
  });
  expect(await left()).toEqual(['shop', 'products', 'customers', 'payments', 'first_refund']);

  for (const to of [{ audience: 'customer', email: 'me@example.com' }, { audience: 'staff' }]) {
    const { id } = await shop.call('admin', 'POST', '/v1/test-messages', {
      test_id: unique('test'),
      channel: 'email',
      ...to,
    });
    await eventually(async () => (await shop.get(`/v1/test-messages/${id}`)).status === 'sent');
  }
  expect(['me', 'boss'].map((name) => smtp.to(`${name}@example.com`).length)).toEqual([1, 1]);

  expect([(await shop.get('/v1/printers')).items, printer.received]).toEqual([
    [{ location_id: 'utrecht', answers: true }],
    '',
  ]);
  await shop.call('admin', 'POST', '/v1/printers/utrecht/test');
  printer.on = false;
  expect([(await shop.get('/v1/printers')).items[0].answers, printer.labels().length]).toEqual([false, 1]);

  for (const path of ['/v1/demo', '/v1/demo/mailbox']) expect((await shop.send('admin', 'GET', path)).status).toBe(404);
  const chat = await fetch(`${stack.url}/chat/live`);
  expect([chat.status, chat.headers.get('content-type')]).toEqual([404, expect.stringContaining('text/html')]);
});

test.concurrent.each(['sallie', 'harborline', 'zipcart'])(
  '%s has sales to try, and what it sends is in its mailbox',
  async (id) => {
    const shop = await stack.shop(id, { id });
    for (const _twice of [1, 2]) await stockDemoShop(stack.db, id);
    const [first] = (await shop.get('/v1/demo')).sales;
    const order = await shop.get(`/v1/orders/${first.number}`);
    const opened = await shop.bringBack(order);
    expect(settledMinor(pendingApproval(opened) ? await shop.decide(opened) : opened)).toBe(
      order.lines[0].unit_price_minor,
    );
    expect((await shop.get('/v1/demo/mailbox')).items).toContainEqual(
      expect.objectContaining({ to: first.email, customer_url: expect.stringContaining('/c#') }),
    );
    expect((await fetch(`${stack.url}/chat/${id}`)).status).toBe(200);
  },
);

test.concurrent('a refusal names money as money, and an approver may give a receipt number', async () => {
  const shop = await stack.shop();
  const order = await shop.sell({ receipt_number: 'R-77', customer: null });
  const waiting = await shop.bringBack(order, { order_id: null, lookup: { email: 'nobody@example.com' } });
  expect(pendingApproval(waiting).subject).toBe('sale');
  expect((await shop.tryDecide(waiting, 'approve', { order_id: 'R-77', amount_minor: 10_001 })).body.detail).toContain(
    'lowered from €100.00',
  );
  expect(settledMinor(await shop.decide(waiting, 'approve', { order_id: 'R-77' }))).toBe(10_000);
});

test.concurrent('a draft is warned of a rule that exceeds its limit', async () => {
  const shop = await stack.shop('zipcart');
  const warnings = async (patch) => (await shop.call('admin', 'POST', '/v1/policy/check', patch)).warnings;
  expect(await warnings({})).toEqual([]);
  expect(await warnings({ payments: { goodwill_limit_minor: 100 }, sweep: { max_markdown_pct: 10 } })).toMatchObject([
    { field: 'rules.goodwill_band', cause: expect.stringContaining('limit of ₹1.00') },
    { field: 'rules.markdown_ladder', cause: expect.stringContaining('limit of 10%') },
  ]);
});
