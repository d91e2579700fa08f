import { expect, test } from 'vitest';
import { ISSUE_SCENES } from '../../clients/cli/demo/issues.ts';
import { Stage } from '../../clients/cli/demo/stage.ts';
import { daysAgo } from '../support/shop.ts';
import { useStack } from '../support/stack.ts';
import { bulkOf, minutesAgo, openStore } from '../workflows/issues/store.ts';
import { csvOf, DAY, entriesOf, line, manyLines } from '../workflows/sweeps/exports.ts';
import { inspect, MARKUP, useBrowser } from './browser.ts';

const stack = await useStack({ batches: true });
const { visitAs } = await useBrowser(stack);
const shop = await stack.shop('zipcart');
const latest = async (kind) => shop.read((await shop.get(`/v1/cases?kind=${kind}`)).items[0]);

async function openTab(name) {
  const page = await visitAs(shop, 'supervisor', '/store');
  await page.getByRole('tab', { name }).click();
  return page;
}

test('a manager uploads 2,000 lines, approves two of them, and gets their labels', async () => {
  const page = await openTab('Expiry sweep');
  await page.getByLabel('Sweep date').fill(DAY);
  const upload = (text) =>
    page
      .getByLabel('Export file')
      .setInputFiles({ name: 'export.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });
  await upload('sku,name\nA,Curd');
  await page
    .getByRole('alert')
    .getByText(/batch_id/)
    .waitFor();

  const first = ['Paneer 200 g', MARKUP].map((name) => line({ name, batch_id: 'B1', shelf_zone: '0' }));
  await upload(csvOf([...first, ...manyLines(1998)]));
  await page.getByLabel('Pick Paneer 200 g B1').check({ timeout: 60_000 });
  await page.getByLabel(`Pick ${MARKUP} B1`).check();
  expect(await page.getByRole('row').count()).toBeLessThan(40);
  await inspect(page, 'store-sweep');

  await page.getByRole('button', { name: 'Approve 2 picked' }).dblclick();
  const labels = await page.getByRole('link', { name: 'Print 2 labels' }).getAttribute('href', { timeout: 60_000 });
  expect((await shop.get(labels)).subarray(0, 4).toString()).toBe('%PDF');
  const applied = (await entriesOf(shop, await latest('sweep'))).filter(({ status }) => status === 'applied');
  expect(applied.map(({ name }) => name)).toEqual(first.map(({ name }) => name));
}, 150_000);

test('a late order and a substitution appear without a reload', async () => {
  const page = await openTab('Live orders');
  await page.getByText('No order is running late').waitFor();
  const ago = (minutes) => daysAgo(minutes / 1440);
  const { id: order_id } = await shop.sell({
    status: 'placed',
    channel: 'online',
    placed_at: ago(40),
    lines: [{ name: MARKUP }, {}],
  });
  await shop.call('integration', 'POST', '/v1/order-events', {
    event_id: 'late',
    order_id,
    placed_at: ago(40),
    promised_window: { from: ago(35), to: ago(30) },
  });
  await shop.call('integration', 'POST', '/v1/pick-fails', { order_id, sku: 'SKU-1', qty: 1 });

  await page.getByRole('cell', { name: 'Pick queue' }).waitFor();
  expect(await page.getByRole('row', { name: /Skip/ }).textContent()).toContain(MARKUP);
  await inspect(page, 'store-live');
});

test('issues are decided in bulk and singly, and their cluster shows on the heat map', async () => {
  // The demo's day of complaints, up to the point where it would decide them.
  const stage = new Stage({ url: stack.url, keys: { [shop.id]: shop.keys } }, shop.id);
  const reached_batch = new Error('The manager takes over');
  Object.assign(stage, { say() {}, post: () => Promise.reject(reached_batch) });
  await expect(ISSUE_SCENES[0].play(stage)).rejects.toBe(reached_batch);
  const { id: order_id } = await shop.sell({ location_id: 'blr-02' });
  await shop.call('integration', 'POST', '/v1/issues', { issue_id: 'markup', order_id, customer_text: MARKUP });

  const page = await openTab('Issues');
  await page.getByLabel('Store', { exact: true }).selectOption('blr-02');
  await page.getByRole('button', { name: 'Run a batch now' }).click();
  await page.getByRole('row', { name: /P-1 Cluster/ }).waitFor();
  await page.getByRole('article', { name: 'Issue markup' }).getByText(MARKUP).waitFor();
  await inspect(page, 'store-issues');

  await page.getByRole('button', { name: /^Approve all/ }).click();
  await page.getByRole('button', { name: /^Approve all/ }).waitFor({ state: 'detached' });
  const ghee = page.getByRole('article').filter({ hasText: 'ghee' });
  await ghee.getByRole('button', { name: 'Approve' }).click();
  await ghee.waitFor({ state: 'detached' });
  const { remedies, approvals } = await latest('issue_batch');
  expect(remedies.filter(({ status }) => status === 'settled')).toHaveLength(8);
  expect(approvals.filter(({ status }) => status === 'pending')).toHaveLength(2);
});

test('a reading is corrected, and cash is then handed to one customer and not the other', async () => {
  const store = await openStore(shop);
  const by_cash = { payments: [{ method: 'cash_on_delivery', amount_minor: 17_000 }] };
  const [unclear, clear] = [await store.issue('not happy', by_cash), await store.issue('milk missing', by_cash)];
  const batch = await store.decide(bulkOf(await store.batch()).id);
  const page = await openTab('Issues');
  await page.getByLabel('Store', { exact: true }).selectOption(store.location_id);
  await page.getByRole('button', { name: 'Say what it is about' }).click();
  await page.getByLabel('What went wrong').selectOption('Missing item');
  await page.getByLabel('Farm Eggs').fill('1');
  await inspect(page, 'store-correction');
  await page.getByRole('button', { name: 'Propose again' }).click();
  await page.getByRole('article').filter({ hasText: '₹90.00' }).getByRole('button', { name: 'Approve' }).click();

  const payOut = page.getByRole('group', { name: `Pay out ₹90.00 on order ${unclear.order_id}` });
  await payOut.getByRole('button').click();
  await payOut.waitFor({ state: 'detached' });
  await shop.read(batch);
  expect([(await store.read(unclear)).status, (await store.read(clear)).status]).toEqual(['resolved', 'approved']);
});

test('an unread complaint is read from the queue, which offers no way to approve it first', async () => {
  const store = await openStore(shop);
  await store.issue('the white stuff had turned into lumps');
  const batch = await store.batch();
  const page = await visitAs(shop, 'supervisor', `/queue/${batch.id}/${batch.approvals[0].id}`);
  await page.getByRole('button', { name: 'Say what it is about' }).waitFor();
  expect(await page.getByRole('button', { name: /^Approve/ }).count()).toBe(0);
  await inspect(page, 'queue-unread');
  await page.getByRole('button', { name: 'Say what it is about' }).click();
  await page.getByLabel('What went wrong').selectOption('Quality');
  await page.getByLabel('Toned Milk 1 L').fill('1');
  await page.getByRole('button', { name: 'Propose again' }).click();
  await shop.until(batch, ({ approvals }) => approvals.at(-1).amount_minor === 8000);
});

test('a complaint is listed until a batch takes it, and then shows what was given for it', async () => {
  const store = await openStore(shop);
  const issues = [await store.issue('I think the milk is missing?'), await store.issue('Maybe the milk is missing?')];
  const page = await openTab('Issues');
  await page.getByLabel('Store', { exact: true }).selectOption(store.location_id);
  await page.getByText('2 complaints. Nobody gets an answer until a batch has run.').waitFor();

  const [lowered, zeroed] = await store.entries(await store.batch());
  await store.decide(lowered.approval_id, 'approve', { amount_minor: 3450 });
  await store.decide(zeroed.approval_id, 'approve', { amount_minor: 0 });
  const [first, second] = issues.map(({ order_id }) => page.getByRole('row').filter({ hasText: order_id }));
  await second.getByText('Declined').waitFor();
  expect(await first.textContent()).toMatch(/₹34\.50₹80\.00 proposedApplied/);
  expect(await second.textContent()).toMatch(/Nothing₹80\.00 proposedDeclined/);
  await inspect(page, 'store-granted');
});

test('a late order shows the goodwill that was given, and none after a rejection', async () => {
  const store = await openStore(shop);
  const page = await openTab('Live orders');
  await page.getByLabel('Store', { exact: true }).selectOption(store.location_id);
  for (const [decision, fields, shown] of [
    ['reject', {}, 'None given'],
    ['approve', { amount_minor: 1250 }, '₹12.50 given'],
  ]) {
    const late = await store.track(await store.sell(), { delivered_at: minutesAgo(40) });
    const row = page.getByRole('row').filter({ hasText: late.order_id });
    await row.getByRole('cell', { name: /^₹[\d.]+ proposed$/ }).waitFor();
    await shop.decide(late, decision, fields);
    await row.getByRole('cell', { name: shown, exact: true }).waitFor();
    expect(await row.textContent()).not.toContain('proposed');
  }
  await inspect(page, 'store-goodwill');
});

test('the reports chart what the store did, and download as CSV', async () => {
  await shop.call('integration', 'POST', '/v1/conversations?wait=45', {
    conversation_id: 'report',
    text: 'I want to talk to a person',
  });
  await shop.decide(await shop.bringBack(await shop.sell(), { reason: MARKUP }));
  const page = await visitAs(shop, 'supervisor', '/reports');
  const money = page.getByRole('region', { name: 'Money by kind and reason' });
  await money.getByRole('cell', { name: '₹100.00' }).waitFor();
  await money.locator('.recharts-bar-rectangle').first().waitFor();
  await inspect(page, 'reports');

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    money.getByRole('link', { name: 'CSV' }).click(),
  ]);
  expect((await (await download.createReadStream()).toArray()).join('')).toContain('Amount (INR)');
});
