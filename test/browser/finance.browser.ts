import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { useStack } from '../support/stack.ts';
import { inspect, loseNextAnswer, MARKUP, useBrowser } from './browser.ts';

const stack = await useStack();
const { visit, visitAs } = await useBrowser(stack);

async function downloaded(page, link) {
  const [download] = await Promise.all([page.waitForEvent('download'), link.click()]);
  return readFile(await download.path());
}

test('an accountant reads the month, finds the unknown rate and downloads the books', async () => {
  const shop = await stack.shop();
  const lines = [{ name: MARKUP, unit_price_minor: 12_100, tax_rate_pct: 21 }];
  const paid = await shop.event(
    await shop.bringBack(await shop.sell({ lines, payments: [{ method: 'cash', amount_minor: 12_100 }] })),
    'paid_out',
    {},
    'associate',
  );
  await shop.bringBack(await shop.sell({ id: MARKUP }), { resolution: 'store_credit' });

  const page = await visitAs(shop, 'finance', '/');
  await page
    .getByRole('region', { name: 'Tax by rate' })
    .getByRole('row', { name: /Total.*21,00/ })
    .waitFor();
  await inspect(page, 'finance');
  await page.getByRole('link', { name: 'See which' }).click();
  await page.getByRole('cell', { name: /21,00 \(21%\)/ }).waitFor();
  await inspect(page, 'finance-notes');
  await page.getByLabel('Only with an unknown rate').check();
  await page.getByRole('cell', { name: /21%/ }).waitFor({ state: 'detached' });
  expect(String(await downloaded(page, page.getByRole('link', { name: /^UBL of/ })))).toContain('CreditNoteTypeCode');

  await page.getByRole('tab', { name: 'Journal' }).click();
  expect(String(await downloaded(page, page.getByRole('link', { name: 'CSV of Journal' })))).toMatch(
    /tax,21\.00,0\.00,21%/,
  );
  await inspect(page, 'finance-journal');
  await page.getByRole('tab', { name: 'Store credit' }).click();
  await page
    .getByRole('button', { name: /^Store credit \d/ })
    .first()
    .click();
  await page
    .getByRole('region', { name: /^Statement/ })
    .getByRole('cell', { name: 'Issued' })
    .waitFor();
  await inspect(page, 'finance-credit');
  await page.getByLabel('Month').selectOption({ index: 1 });
  await page.getByText('Nothing in this period').waitFor();

  const customer = await visit(paid.customer_url, { size: 'phone' });
  expect(String(await downloaded(customer, customer.getByRole('button', { name: /credit note/ })))).toMatch(/^%PDF/);
});

test('a till spends a code once though its answer is lost, and a supervisor puts it back', async () => {
  const shop = await stack.shop();
  await shop.hire('lead', { role: 'supervisor', location_ids: ['amsterdam'] });
  const code = (await shop.bringBack(await shop.sell(), { resolution: 'store_credit' })).remedies[0].tenders[0]
    .credit_account_id;
  const page = await visitAs(shop, 'lead', '/till');
  const credit = page.getByRole('region', { name: 'Store credit' });
  async function type(label, text) {
    await credit.getByLabel(label).fill(text);
    await credit.getByLabel(label).press('Enter');
  }
  await type('Credit code', 'nonsense');
  await credit.getByText('No store credit or gift card has this code').waitFor();
  await type('Credit code', code.toLowerCase().replaceAll(/(.{4})/g, '$1 '));
  await type('Amount to spend', '100,01');
  await credit.getByText(/exceeds the balance/).waitFor();
  await loseNextAnswer(page, '**/spend');
  await type('Amount to spend', '30');
  await credit.getByText(/exceeds the balance/).waitFor({ state: 'detached' });
  await credit.getByRole('alert').waitFor();
  await credit.getByRole('button', { name: 'Spend' }).click();
  await credit.getByText(/70,00/).waitFor();
  await inspect(page, 'till-credit');
  await credit.getByRole('button', { name: 'Put back' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Put back' }).click();
  await credit.getByText(/and put back/).waitFor();
  expect((await shop.get(`/v1/credit-accounts/${code}`)).balance_minor).toBe(10_000);

  const books = await visitAs(shop, 'admin', '/finance');
  await books.getByRole('tab', { name: 'Store credit' }).click();
  await books
    .getByRole('row', { name: /A sale at the till.*30,00/ })
    .first()
    .waitFor();
});
