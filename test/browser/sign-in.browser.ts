import { expect, test } from 'vitest';
import { createDemoLink } from '../../activities/services/access/sign-in.ts';
import { useStack } from '../support/stack.ts';
import { inspect, MARKUP, useBrowser } from './browser.ts';

const stack = await useStack();
const { visit } = await useBrowser(stack);
const shop = await stack.shop('sallie', { id: 'sallie' });

test('someone invited sets a password, signs out, and signs in again on the page that they asked for', async () => {
  await shop.put('/v1/staff/noor', { role: 'associate', name: MARKUP });
  const page = await visit((await shop.call('admin', 'POST', '/v1/staff/noor/invitation')).url);
  await page.getByLabel('Password', { exact: true }).fill('plum kettle harbour');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: `Account: ${MARKUP}` }).click();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();

  await page.goto('/cases');
  await page.getByLabel('Shop').fill(shop.id);
  await page.getByLabel('User name').fill('noor');
  await page.getByLabel('Password', { exact: true }).fill(MARKUP);
  await page.keyboard.press('Enter');
  await page.getByText('The shop, name or password is wrong').waitFor();
  await inspect(page, 'sign-in');
  await page.getByLabel('Password', { exact: true }).fill('plum kettle harbour');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Cases' }).waitFor();
  expect(await page.getByRole('link', { name: 'Settings' }).count()).toBe(0);
});

test('the demo link signs in, says what is not real, and can change role', async () => {
  const page = await visit(await createDemoLink(stack.db, stack.url, shop.id));
  await page.getByText('Sandbox payments').waitFor();
  await page.getByText('Offline model').waitFor();
  expect(page.url()).not.toContain('#');
  await page.getByRole('button', { name: /^Account/ }).click();
  await page.getByLabel('Demo role').selectOption('purchasing');
  await page.getByRole('button', { name: /^Account: .*purchasing/i }).waitFor();
  await inspect(page, 'shell');
});
