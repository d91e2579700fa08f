import { expect, test } from 'vitest';
import { useStack } from '../support/stack.ts';
import { dated, entriesOf, line, openStore } from '../workflows/sweeps/exports.ts';
import { inspect, useBrowser } from './browser.ts';

const stack = await useStack({ batches: true });
const { visitAs } = await useBrowser(stack);
const shop = await stack.shop('zipcart');

test('on a filtered sweep the bulk buttons act on what is shown, and the figures say what was done', async () => {
  const store = await openStore(shop);
  const pulls = [line({ expiry_date: '09/03/2026' }), line({ expiry_date: dated(-1), qty_on_hand: 5 })];
  const sweep = await store.sweep([...pulls, ...['Paneer', 'Tofu', 'Milk'].map((name) => line({ name }))]);
  const statuses = async () => (await entriesOf(shop, await shop.read(sweep))).map(({ status }) => status);
  const page = await visitAs(shop, 'supervisor', '/store');
  await page.getByRole('tab', { name: 'Expiry sweep' }).click();
  const show = (view) => page.getByLabel('Lines to show').getByText(view, { exact: true }).click();
  const figures = page.getByRole('group', { name: 'Figures of the sweep' });
  await page.getByLabel('Store', { exact: true }).selectOption(store.id);
  await page.getByRole('note').getByText('read day-first, so "09/03/2026" on line 2 is 9 March 2026').waitFor();
  await page.getByRole('button', { name: 'Approve all 5 (₹5,500.00)' }).waitFor();

  await show('Pulls');
  await page.getByText('still waiting for a decision: 3 lines (₹3,000.00)').waitFor();
  await page.getByRole('button', { name: 'Reject 2 shown (₹2,500.00)' }).waitFor();
  await inspect(page, 'store-sweep-filtered');
  await page.getByRole('button', { name: 'Approve 2 shown (₹2,500.00)' }).dblclick();
  await figures.getByText('3 still waiting').waitFor();
  expect(await statuses()).toEqual(['applied', 'applied', 'proposed', 'proposed', 'proposed']);

  await show('Markdowns');
  await page.getByLabel('Pick Tofu B1').check();
  await page.getByRole('button', { name: 'Approve 1 picked (₹1,000.00)' }).click();
  await page.getByRole('link', { name: 'Print 1 label' }).waitFor();
  await expect
    .poll(() => figures.textContent())
    .toMatch(/Marked down1Gave away ₹1,000.00Pulled2Worth ₹2,500.00Not done2Rejected or left out/);
  await page.getByRole('row', { name: /Paneer.*Not done: 50% off/ }).waitFor();
  await inspect(page, 'store-sweep-done');
});
