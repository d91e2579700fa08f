import { expect, test } from 'vitest';
import { localDate } from '../../policy/time.ts';
import { eventually } from '../support/eventually.ts';
import { useStack } from '../support/stack.ts';
import { dated, line, openStore } from '../workflows/sweeps/exports.ts';
import { inspect, MARKUP, useBrowser } from './browser.ts';

const stack = await useStack({ batches: true });
const { visitAs } = await useBrowser(stack);
const button = (page, name) => page.getByRole('button', { name }).first();

test('a supervisor goes from a safety complaint to a recall with refunds', async () => {
  const shop = await stack.shop('zipcart');
  await shop.put('/v1/suppliers/dairy', { name: 'Valley Dairy', email: 'dairy@example.com' });
  await shop.put('/v1/products/YOG', { name: 'Plain yoghurt', price_minor: 6000, supplier_id: 'dairy' });
  await shop.put(`/v1/stock/${shop.location_id}/YOG`, { on_hand: 30 });
  const lines = [{ sku: 'YOG', name: 'Plain yoghurt', unit_price_minor: 6000, batch_id: 'L7' }];
  const orders = [await shop.sell({ lines }), await shop.sell({ lines }), await shop.sell({ lines, customer: null })];
  await shop.call('integration', 'POST', '/v1/issues', {
    issue_id: 'i',
    order_id: orders[0].id,
    customer_text: `Glass in the yoghurt ${MARKUP}`,
  });

  const page = await visitAs(shop, 'supervisor', '/safety');
  await page.getByText('Nobody has taken it').waitFor();
  await inspect(page, 'safety');
  await page.getByRole('region', { name: 'Safety reports' }).getByRole('link').click();
  await button(page, 'I will see to this').click();
  await page.getByRole('region', { name: 'Plain yoghurt' }).getByText('Valley Dairy').waitFor();
  await page.getByRole('region', { name: 'Close the report' }).waitFor();
  await inspect(page, 'safety-report');

  await button(page, 'Start a recall').click();
  expect(await page.getByLabel('Lot', { exact: true }).inputValue()).toBe('L7');
  await page.getByLabel('Reason').fill('It may hold glass');
  await inspect(page, 'start-recall');
  await button(page, 'See whom it affects').click();
  await page
    .getByRole('region', { name: 'Recall these goods?' })
    .getByRole('button', { name: /^Approve/ })
    .click();
  await page.getByLabel('How many did you pull?').fill('12');
  await inspect(page, 'recall');
  await button(page, 'Record the count').click();
  await page
    .getByRole('region', { name: 'Approve 3 entries?' })
    .getByRole('button', { name: /^Approve/ })
    .click();
  await page.getByRole('group', { name: 'Figures of the recall' }).getByText('₹180.00').waitFor();
  await page.getByText('Not reached', { exact: true }).first().click();
  await button(page, 'I have told them').click();
  await page.getByText('0 could not be reached').waitFor();

  expect(await Promise.all(orders.map(async (order) => (await shop.balance(order)).refunded_minor))).toEqual([
    6000, 6000, 6000,
  ]);
  expect((await shop.get('/v1/stock/YOG')).locations[0]).toMatchObject({ on_hand: 18, available: 18 });
});

test('the floor ticks off a long walk-list, and can print it', async () => {
  const shop = await stack.shop('zipcart');
  const today = localDate(new Date(), 'Asia/Kolkata');
  const lines = Array.from({ length: 200 }, (_, at) =>
    line({ name: `Item ${at}`, shelf_zone: `Z${Math.floor(at / 50)}`, expiry_date: dated(at > 197 ? -1 : 1, today) }),
  );
  const sweep = await shop.decide(await (await openStore(shop)).sweep(lines, today));
  const page = await visitAs(shop, 'associate', '/tasks');
  await page.getByRole('link', { name: 'Open the walk-list' }).click();
  await page.getByText('0 of 200 done. 2 pulls left.').waitFor();
  await page.getByText('Pulls', { exact: true }).click();
  for (const name of [/Item 198/, /Item 199/]) await page.getByRole('checkbox', { name }).click();
  await inspect(page, 'walk-list');
  await eventually(
    () => shop.get(`/v1/tasks?case_id=${sweep.id}`),
    ({ items }) => items.length === 0,
  );
  await page.getByText('All', { exact: true }).click();
  await page.emulateMedia({ media: 'print' });
  expect(await page.getByRole('row').count()).toBe(200);
});

test('a count is confirmed and corrected, and a product goes back on sale', async () => {
  const shop = await stack.shop('zipcart');
  await shop.put(`/v1/stock/${shop.location_id}/YOG`, { on_hand: 30 });
  const body = { recall_id: 'r', sku: 'YOG', reason: 'Glass' };
  const recall = await shop.decide(await shop.call('supervisor', 'POST', '/v1/recalls?wait=45', body));
  const page = await visitAs(shop, 'supervisor', `/cases/${recall.id}`);
  await page.getByLabel('How many did you pull?').fill('120');
  await page.getByLabel('It is right, although only 30').check();
  await button(page, 'Record the count').click();
  await button(page, 'Count again').click();
  await page.getByLabel('How many did you pull?').fill('12');
  await inspect(page, 'recall-recount');
  await button(page, 'Record the count').click();
  await button(page, 'Record the count').waitFor({ state: 'detached' });
  await button(page, 'Put it back on sale').click();
  await button(page.getByRole('dialog'), 'Put it back on sale').click();
  await page.getByText('Off sale everywhere', { exact: true }).waitFor({ state: 'detached' });
  expect((await shop.get('/v1/stock/YOG')).locations).toContainEqual(expect.objectContaining({ available: 18 }));
});
