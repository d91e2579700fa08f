import { expect, test } from 'vitest';
import { createDemoLink } from '../../activities/services/access/sign-in.ts';
import { stockDemoShop } from '../../activities/services/admin/demo-shops.ts';
import { useIdentityProvider } from '../support/identity-provider.ts';
import { useStack } from '../support/stack.ts';
import { inspect, MARKUP, useBrowser } from './browser.ts';

const identity = await useIdentityProvider();
const stack = await useStack({ env: identity.env });
identity.admit(stack.url);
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

test('single sign-on lets in the person who has that email, and nobody else', async () => {
  await shop.put('/v1/staff/ivo', { role: 'associate', name: 'Ivo', email: 'Ivo@example.com' });
  identity.accounts.set('ivo', { email: 'ivo@example.com', email_verified: true });
  identity.accounts.set('unverified', { email: 'ivo@example.com', email_verified: false });
  identity.accounts.set('successor', { email: 'ivo@example.com', email_verified: true });

  async function signInAs(account) {
    const page = await visit('/cases');
    await page.getByLabel('Shop').fill('Sallie');
    await page.getByRole('link', { name: 'Use single sign-on' }).click();
    await page.getByPlaceholder('Enter any login').fill(account);
    await page.getByPlaceholder('and password').fill('any');
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Continue' }).click();
    await page.getByRole('heading', { name: /^(Cases|Sign in)$/ }).waitFor();
    return (await page.getByText(/That account is not known/).count()) === 0 && page.url();
  }
  expect([await signInAs('unverified'), await signInAs('ivo'), await signInAs('successor')]).toEqual([
    false,
    `${stack.url}/cases`,
    false,
  ]);
  await shop.call('admin', 'DELETE', '/v1/staff/ivo/sign-in');
  expect(await signInAs('ivo')).toBe(false);

  const stray = await visit('/sso/callback?code=a&state=b');
  await stray.getByText('Single sign-on did not finish').waitFor();
});

test('the demo has an order to return in the portal, with the code from its mailbox', async () => {
  await stockDemoShop(stack.db, 'sallie');
  const page = await visit(await createDemoLink(stack.db, stack.url, shop.id));
  await page.getByRole('row', { name: /WEB-7005.*noor@demo.example/ }).waitFor();
  await inspect(page, 'demo');
  const [portal] = await Promise.all([
    page.context().waitForEvent('page'),
    page.getByRole('link', { name: /Returns portal/ }).click(),
  ]);
  await portal.getByRole('textbox').first().fill('WEB-7005');
  await portal.getByRole('textbox').nth(1).fill('noor@demo.example');
  await portal.keyboard.press('Enter');

  await page.getByRole('link', { name: /^Demo mailbox What/ }).click();
  const [code] = /\b\d{6}\b/.exec(
    await page
      .getByRole('article')
      .getByText(/\b\d{6}\b/)
      .first()
      .textContent(),
  );
  await inspect(page, 'mailbox');
  await portal.getByRole('textbox').fill(code);
  await portal.keyboard.press('Enter');
  await portal.getByText('Gracht sneaker 40').first().waitFor();
  expect(await portal.getByRole('checkbox').count()).toBeGreaterThan(0);
});
