import { expect, test } from 'vitest';
import { PACKED, placeOrder } from '../support/dark-store.ts';
import { daysAgo, pendingApproval } from '../support/shop.ts';
import { useSmtp } from '../support/smtp-server.ts';
import { useStack } from '../support/stack.ts';
import { openDesk } from '../workflows/conversations/desk.ts';
import { atLeast } from '../workflows/delivery/helpers.ts';
import { inspect, MARKUP, useBrowser } from './browser.ts';

const smtp = await useSmtp();
const stack = await useStack({ env: { ...smtp.env, PUBLIC_URL: 'https://care.example' } });
const { visit, visitAs } = await useBrowser(stack);
const [shoes, groceries, desk] = await Promise.all([stack.shop(), stack.shop('zipcart'), openDesk(stack)]);

const follow = (text) => visit(/\/c#\S+/.exec(text)[0], { size: 'phone' });
const click = (page, name) => page.getByRole('button', { name, exact: true }).click();

test.for([
  ['en', 'Cancel my order', 'Yes, cancel it'],
  ['nl', 'Annuleer mijn bestelling', 'Ja, annuleren'],
  ['hi', 'मेरा ऑर्डर रद्द करें', 'हाँ, रद्द करें'],
])("a late order is cancelled from its email's link, in %s", async ([language, cancel, yes]) => {
  const email = `late-${language}@example.com`;
  const order = await placeOrder(groceries, 30, { customer: { phone: null, email, language } });
  const aCase = await order.report(PACKED);
  const page = await follow((await atLeast(1, () => smtp.to(email)))[0].text);
  await click(page, cancel);
  await inspect(page, `customer-cancel-${language}`, ['phone']);
  expect((await groceries.read(aCase)).state.cancellation).toBeNull();
  await click(page, yes);
  await page.getByRole('button', { name: yes }).waitFor({ state: 'detached' });
  expect(await groceries.get(`/v1/orders/${order.id}`)).toMatchObject({ status: 'cancelled' });
});

test('a chat that has ended is rated on its page', async () => {
  const chat = await desk.say(await desk.chat(await desk.order(), 'Where is my order?'), 'Thanks, that is all');
  const page = await follow(chat.customer_url);
  await page.getByRole('group', { name: /How did we do/ }).waitFor();
  await inspect(page, 'customer-rating', ['phone']);
  await click(page, '4');
  await page.getByText('Thank you for your rating.').waitFor();
  expect((await desk.read(chat)).state.rating).toBe(4);
  expect(await page.getByRole('group', { name: /How did we do/ }).count()).toBe(0);
});

test("a supervisor's words reach the customer's email and page, and their note does not", async () => {
  const email = 'rejected@example.com';
  const aCase = await shoes.bringBack(
    await shoes.sell({ placed_at: daysAgo(400), customer: { email, language: 'en' } }),
  );
  const queue = await visitAs(shoes, 'supervisor', `/queue/${aCase.id}/${pendingApproval(aCase).id}`);
  await queue.getByLabel('Note').fill('A serial returner');
  await queue.getByLabel('Words for the customer').fill(MARKUP);
  await inspect(queue, 'queue-rejection');
  await click(queue, 'Reject');
  await queue.getByText(`For the customer: ${MARKUP}`).waitFor();

  const [, { text }] = await atLeast(2, () => smtp.to(email));
  const page = await follow(text);
  await page.getByText(MARKUP).waitFor();
  await inspect(page, 'customer-rejected', ['phone']);
  for (const read of [text, await page.locator('body').innerText()]) {
    expect(read).toMatch(/We accept returns for \d+ days, and this was day 400/);
    expect(read).toContain(MARKUP);
    expect(read).not.toContain('serial');
  }
});
