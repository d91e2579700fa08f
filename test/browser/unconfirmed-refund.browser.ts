import { expect, test } from 'vitest';
import { useProvider } from '../support/payment-provider.ts';
import { useStack } from '../support/stack.ts';
import { openStore } from '../workflows/issues/store.ts';
import { inspect, useBrowser } from './browser.ts';

const provider = await useProvider();
const stack = await useStack({ adjust: provider.adjust, batches: true });
const { visitAs } = await useBrowser(stack);

test('a supervisor is told to look at the provider before an unconfirmed refund is sent again', async () => {
  const shop = await stack.shop();
  const card = provider.card(10_000, 'leave unconfirmed');
  const opened = await shop.bringBack(await shop.sell({ payments: [card] }));
  await shop.until(opened, ({ attention }) => attention.includes('payment_failed'));

  const page = await visitAs(shop, 'supervisor', `/cases/${opened.id}`);
  await page.getByText('Look at the payment provider before you pay anything').waitFor();
  expect(await page.getByText(/still owed|^Pay out/).count()).toBe(0);
  await inspect(page, 'refund-unconfirmed');
  await page.getByRole('button', { name: 'Try the refund again' }).click();
  await page.getByText('this pays twice').waitFor();
  await page.getByRole('dialog').getByRole('button', { name: 'Try the refund again' }).click();
  await shop.until(opened, ({ status }) => status === 'closed');
  expect(provider.paid(card)).toEqual([10_000]);
});

test("a batch's totals keep what may have been paid apart from what is still owed", async () => {
  const shop = await stack.shop('zipcart');
  const store = await openStore(shop);
  const fates = [['leave unconfirmed'], ['refuse'], ['refuse'], [], [], []];
  for (const fate of fates) await store.issue('milk missing', { payments: [provider.card(17_000, ...fate)] });
  const batch = await shop.decide(await store.batch());

  const page = await visitAs(shop, 'supervisor', `/cases/${batch.id}`);
  for (const total of [/May have been paid\s*₹80\.00/, /Failed, still owed\s*₹160\.00/, /Settled\s*₹240\.00/])
    await page.getByText(total).waitFor();
  expect(await page.getByText('Failed, still owed').count()).toBe(1);
  await inspect(page, 'batch-totals');
});
