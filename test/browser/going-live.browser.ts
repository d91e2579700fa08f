import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { verifyLedger } from '../../activities/services/books/verify.ts';
import { csvOf, SHOPIFY_PRODUCTS, shopifyOrder } from '../activities/services/import/exports.ts';
import { eventually } from '../support/eventually.ts';
import { makegood } from '../support/processes.ts';
import { useSmtp } from '../support/smtp-server.ts';
import { useStack } from '../support/stack.ts';
import { inspect, MARKUP, useBrowser } from './browser.ts';

const smtp = await useSmtp();
const stack = await useStack({ batches: true, env: smtp.env });
const { visit, visitAs } = await useBrowser(stack);

const fileOf = (name, lines) => ({
  name,
  mimeType: 'text/csv',
  buffer: Buffer.isBuffer(lines) ? lines : Buffer.from(lines.join('\n')),
});
const button = (page, name) => page.getByRole('button', { name, exact: true });

async function acceptInvitation(url) {
  const page = await visit(url);
  await page.getByLabel('Password', { exact: true }).fill('plum kettle harbour');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Dismiss' }).click();
  return page;
}

test('a new shop gets from init to a refund by the screens alone', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'makegood-init-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  const init =
    'init --tenant polder --name Polder --currency EUR --time-zone Europe/Amsterdam --locale nl-NL --dir'.split(' ');
  const { stdout } = await makegood([...init, dir], { DATABASE_URL: stack.database_url, PUBLIC_URL: stack.url });
  const page = await acceptInvitation(/http\S+invitation#\S+/.exec(stdout)[0]);
  async function step(name) {
    await page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name: 'Getting started' }).click();
    await page.getByRole('main').getByRole('link', { name, exact: true }).first().click();
  }
  async function fill(fields, within = page) {
    for (const [label, text] of Object.entries(fields)) await within.getByLabel(label).first().fill(text);
  }
  await page.getByText(/^\d of 11 steps are done/).waitFor();
  await inspect(page, 'getting-started');

  await step('Shop details');
  const address = { 'Street and number': 'Singel 1', Postcode: '2311 AB', City: 'Leiden', Country: 'nl' };
  await fill({
    'Legal name': 'Polder B.V.',
    'VAT number': 'NL000099998B57',
    'Email for admin': 'boss@example.com',
    ...address,
  });
  await button(page, 'Save').click();
  await page.getByText('Saved').waitFor();
  await inspect(page, 'shop');

  await step('Locations');
  await button(page, 'Add a location').click();
  await fill({ Name: 'Leiden', 'Time zone': 'Leiden', ...address }, page.getByRole('dialog'));
  await button(page, 'Save').click();
  await page.getByText('Time zone: must be a time zone').waitFor();
  await inspect(page, 'location');
  await page.getByRole('dialog').getByLabel('Time zone').first().fill('');
  await page.getByRole('dialog').getByLabel('Name').press('Enter');
  await button(page, 'Leiden').waitFor();

  const cells = {
    Subtotal: '119.70',
    'Discount Amount': '13.30',
    Shipping: '4.95',
    Taxes: '21.63',
    'Tax 1 Name': 'BTW 21%',
    Total: '124.65',
  };
  const orders = csvOf(
    shopifyOrder(
      '#1001',
      { ...cells, Source: 'pos', 'Payment Method': 'Cash' },
      ['Polder boot - 41 / Tan', 1, '120.00'],
      ['Shoe brush', 2, '6.50'],
    ),
  );
  for (const { kind, lines, shown } of [
    { kind: 'products', lines: SHOPIFY_PRODUCTS, shown: 'POL-40' },
    { kind: 'orders', lines: orders, shown: '#1001' },
  ]) {
    await step(`Import ${kind}`);
    await page.getByLabel('File to import').setInputFiles(fileOf(`${kind}_export.csv`, lines));
    await page.getByRole('heading', { name: `Taken for Shopify ${kind}` }).waitFor();
    await page.getByRole('cell', { name: shown, exact: true }).waitFor();
    await inspect(page, `import-${kind}`);
    await button(page, 'Import').click();
    await page.getByRole('heading', { name: 'What was imported' }).waitFor();
  }

  await step('Policy');
  await page.getByLabel('Cap', { exact: true }).fill('150');
  await button(page, 'Review and save').click();
  await page
    .getByRole('dialog')
    .getByText(/\+ €\s150,00/)
    .waitFor();
  await button(page, 'Save as a new version').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  await step('Staff');
  await button(page, 'Add someone').click();
  await fill({ 'User name': 'jet', 'Full name': 'Jet' });
  await button(page, 'Save').click();
  await button(page, 'Make an invitation').click();
  const till = await acceptInvitation(await page.getByLabel('Invitation link').inputValue());

  await till.getByLabel('Receipt, order or ticket').fill('1001');
  await till.keyboard.press('Enter');
  await till.getByRole('checkbox', { name: /Polder boot/ }).check();
  // A tenth off the boots, and no shipping while the brushes are kept.
  await till.getByRole('button', { name: /^Refund €\s108,00/ }).click();
  await till.getByRole('button', { name: /paid/i }).click();
  const withNotes = () => smtp.to('mila@example.com').filter(({ attachments }) => attachments.length > 0);
  const [mail] = await eventually(withNotes, ({ length }) => length > 0);
  expect([mail.text, mail.attachments[0].filename]).toEqual([
    expect.stringMatching(/108,00/),
    expect.stringMatching(/^CN/),
  ]);
  expect(await verifyLedger(stack.db, 'polder')).toEqual({ payments: 1, findings: [] });
  expect(await stack.db('stock').where({ tenant_id: 'polder' })).toMatchObject([{ location_id: 'leiden', on_hand: 1 }]);

  await page.goto('/start');
  await page.getByRole('region', { name: 'Make a first refund' }).getByText('Done').waitFor();
  await page.getByRole('region', { name: 'Reach your staff' }).getByRole('button', { name: 'Send a test' }).click();
  await page.getByText('Sent. See that it has arrived.').waitFor();
  await page.getByRole('link', { name: 'Look up' }).click();
  await page.getByRole('searchbox').fill('mila@example.com');
  await page
    .getByRole('region', { name: 'Order #1001' })
    .getByText(/108,00/)
    .first()
    .waitFor();
  await inspect(page, 'look-up');
});

test('a test message that the mail server puts off says so', async () => {
  const page = await visitAs(await stack.shop('sallie', { demo: false }), 'admin', '/start');
  smtp.script('busy@example.com', ...Array(20).fill(451));
  await page.getByRole('region', { name: 'Reach your customers' }).getByLabel('Email to').fill('busy@example.com');
  await page.keyboard.press('Enter');
  await page.getByText(/^It has not gone yet \(.+\)\. Makegood keeps trying/).waitFor();
  expect(smtp.to('busy@example.com')).toEqual([]);
});

test('a file that nothing knows is mapped by hand, checked, and imported while its tab is closed', async () => {
  const shop = await stack.shop();
  const page = await visitAs(shop, 'admin', '/import');
  const rows = [
    'Bon;Dag;Filiaal;SKU;Omschrijving;Aantal;Prijs;Retourpunt',
    'B1;2026-03-01;F2;A;Crème;1;1,50;',
    `B2;2026-03-01;F2;B;${MARKUP.replaceAll('"', '')};1;gratis;`,
  ];
  await page.getByLabel('File to import').setInputFiles(fileOf('kassa.csv', Buffer.from(rows.join('\r\n'), 'latin1')));
  await page.getByText(/not UTF-8 text/).waitFor();
  await page.getByLabel('Encoding').selectOption('windows-1252');
  await page.getByText(/not UTF-8 text/).waitFor({ state: 'detached' });
  async function choose(label, option) {
    await page.getByLabel(label, { exact: true }).selectOption(option);
    await eventually(async () => (await page.getByLabel(label, { exact: true }).inputValue()) === option);
  }
  await choose('It holds', 'orders');
  await choose('Heading for Order', 'Bon');
  await choose('Heading for Placed at', 'Dag');
  await choose('Default for Payment method', 'cash');
  await button(page, 'Leave that column out').click();
  await page
    .getByText(/"F2" is not one of/)
    .first()
    .waitFor();
  await page.getByLabel("the file's word").fill('F2');
  await page.getByLabel('means', { exact: true }).selectOption('utrecht');
  await button(page, 'Add').click();
  await page.getByRole('row', { name: /B1.*Utrecht.*Crème.*1,50/ }).waitFor();

  await button(page, 'Check the whole file').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download the unused rows' }).click(),
  ]);
  expect(await readFile(await download.path(), 'utf8')).toMatch(/^3,.*gratis.* is not an amount.*,B2,/m);
  await inspect(page, 'import-mapping');
  await stack.stopWorker();
  await button(page, 'Import').click();
  await page.getByRole('progressbar').waitFor({ state: 'attached' });
  await page.goto('about:blank');
  await stack.startWorker();
  await eventually(async () => (await shop.send('admin', 'GET', '/v1/orders/B1')).status === 200);
  await page.goto('/import');
  await page.getByRole('row', { name: /kassa.csv.*Imported in part/ }).waitFor();
  await inspect(page, 'imports');
});

test('an admin adds a supplier, goes back to an earlier policy and removes someone', async () => {
  const shop = await stack.shop();
  await shop.patchPolicy({ returns: { cap_minor: 1 } });
  const page = await visitAs(shop, 'admin', '/settings/suppliers');
  await button(page, 'Add a supplier').click();
  await page.getByRole('dialog').getByLabel('Name').fill(MARKUP);
  await page.keyboard.press('Enter');
  await page.getByRole('row', { name: /None, so claims wait/ }).waitFor();
  await inspect(page, 'suppliers');

  await page.getByRole('tab', { name: 'Policy' }).click();
  await page.getByLabel('Window days').fill('');
  await page.getByText(/Left empty, it is 30/).waitFor();
  await button(page, 'Discard').click();
  await page.getByRole('tab', { name: 'Versions' }).click();
  await page.getByRole('button', { name: /^Version 1/ }).click();
  await button(page, 'Go back to version 1').click();
  await button(page, 'Save as a new version').click();
  await page.getByText('Version 3, in force').waitFor();
  expect(await shop.get('/v1/policy')).toEqual({ ...(await shop.get('/v1/policy?version=1')), version: 3 });

  await page.getByRole('tab', { name: 'Staff and keys' }).click();
  await button(page, 'Demo purchasing').click();
  await button(page, 'Remove Demo purchasing').click();
  await page
    .getByRole('dialog', { name: /^Remove/ })
    .getByRole('button', { name: /^Remove/ })
    .click();
  await button(page, 'Demo purchasing').waitFor({ state: 'detached' });
  expect((await shop.send('purchasing', 'GET', '/v1/session')).status).toBe(401);
});

test('a file that names no store asks which it is from', async () => {
  const page = await visitAs(await stack.shop(), 'admin', '/import');
  const rows = [
    'Date,Receipt Number,Line Type,Quantity,Total,Paid,Details,Status,Sku',
    '2026-03-01 12:00:00,R1,Sale,1,20.00,,1 X Belt,CLOSED,',
    '2026-03-01 12:00:00,R1,Sale Line,1,20.00,,Belt,,BELT',
    '2026-03-01 12:00:00,R1,Payment,,,20.00,PIN,,',
  ];
  await page.getByLabel('File to import').setInputFiles(fileOf('sales.csv', rows));
  const question = page.getByRole('region', { name: 'Which store is this file from?' });
  await question.waitFor();
  expect(await page.getByText('The file has no column').count()).toBe(0);
  await inspect(page, 'import-store');
  await question.getByLabel('Store').selectOption('utrecht');
  await page.getByRole('row', { name: /R1.*Utrecht.*Belt/ }).waitFor();
});

test('someone who works alone is told that nobody can approve their refund', async () => {
  const shop = await stack.shop('sallie', { policy: { returns: { cap_minor: 0 } } });
  const order = await shop.sell();
  await shop.call('admin', 'DELETE', '/v1/staff/supervisor');
  const page = await visitAs(shop, 'admin', '/till');
  await button(page, 'Amsterdam').click();
  await page.getByLabel('Receipt, order or ticket').fill(order.id);
  await page.keyboard.press('Enter');
  await page.getByRole('checkbox', { name: order.lines[0].name }).check();
  const warning = page.getByRole('note', { name: 'Nobody can approve this' });
  await warning.getByRole('link', { name: 'Staff' }).waitFor();
  await inspect(page, 'till-alone');
  await button(page, 'Ask a supervisor').click();
  await warning.getByText(/cancel this case/).waitFor();
  expect(await page.getByRole('note', { name: 'A supervisor has been asked' }).innerText()).not.toMatch(/€\d+\.\d/);
  await page.getByRole('link', { name: 'Open the case' }).click();
  await page.getByText('a colleague must').waitFor();
  await warning.getByRole('link', { name: 'Policy' }).waitFor();

  await shop.hire('mate', { role: 'supervisor' });
  expect((await shop.call('admin', 'GET', '/v1/approvers')).roles).toContain('supervisor');
});
