import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { drawShoePhoto } from '../../clients/cli/demo/photos.ts';
import { serve } from '../support/loopback.ts';
import { useStack } from '../support/stack.ts';
import { openDesk } from '../workflows/conversations/desk.ts';
import { openDarkStore } from '../workflows/substitutions/shelves.ts';
import { inspect, MARKUP, useBrowser } from './browser.ts';

const stack = await useStack();
const { visit } = await useBrowser(stack);
const [shoes, groceries, desk] = await Promise.all([stack.shop(), openDarkStore(stack), openDesk(stack)]);
const site = () => {
  const page = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Shop</title><h1>Kettles</h1>
    <script src="${stack.url}/embed.js" data-shop="${desk.id}" async></script>`;
  return serve(() => [200, Buffer.from(page), { 'content-type': 'text/html' }]);
};
const [listed, unlisted] = [await site(), await site()];
await desk.patchPolicy({ customer_page: { embed_origins: [listed] } });

const onPhone = (url) => visit(url, { size: 'phone' });
const click = (page, name) => page.getByRole('button', { name }).click();

test('a customer retakes a blurred photo in Dutch, and a lost answer repeats no message', async () => {
  const order = await shoes.sell({ customer: { email: 'anouk@example.com', language: 'nl' } });
  const aCase = await shoes.bringBack(order, { reason: 'defect' });
  const page = await onPhone(aCase.customer_url);
  async function sendPhotos(...shots) {
    const buffers = await Promise.all(shots.map(drawShoePhoto));
    const files = buffers.map((buffer) => ({ name: 'photo.jpg', mimeType: 'image/jpeg', buffer }));
    await page.getByLabel('Foto’s maken of kiezen').setInputFiles(files);
    await page.getByAltText(`Foto ${shots.length}`).waitFor();
    await click(page, 'Foto’s versturen');
  }
  await sendPhotos({ angle: 0 }, { angle: 1, blurred: true }, { angle: 2 });
  await page.getByText('Onscherp. Houd de camera stil.').waitFor();
  await inspect(page, 'customer-photos', ['phone', 'desktop']);
  await sendPhotos({ angle: 1 });
  await page.getByRole('heading', { name: 'Een collega kijkt ernaar' }).waitFor();

  await page.route('**/events', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.getByLabel('Uw bericht').fill(MARKUP);
  await click(page, 'Verstuur');
  await page.getByRole('alert').waitFor();
  await page.reload();
  expect(await page.getByLabel('Uw bericht').inputValue()).toBe(MARKUP);
  await click(page, 'Verstuur');
  await expect.poll(() => page.getByLabel('Uw bericht').inputValue()).toBe('');
  await page.getByRole('log').getByText(MARKUP).waitFor();
  expect((await shoes.read(aCase)).messages.filter(({ text }) => text === MARKUP)).toHaveLength(1);
});

test('a customer picks a substitute in Hindi', async () => {
  const [milk, , second] = await groceries.shelve([
    { name: 'Hillside milk' },
    { name: 'Valley milk', price_minor: 10_500 },
  ]);
  const customer = { phone: '+919812345678', language: 'hi' };
  const aCase = await groceries.pickFail(await groceries.order(milk, { customer }));
  const page = await onPhone(aCase.customer_url);
  await page.getByRole('radio', { name: 'Valley milk' }).check();
  await inspect(page, 'customer-choice', ['phone']);
  await click(page, 'मेरी पसंद पक्की करें');
  await page.getByRole('radio').first().waitFor({ state: 'detached' });
  expect((await groceries.read(aCase)).state.substitute.sku).toBe(second);
  await page.getByLabel('भाषा').selectOption('en');
  await page.getByRole('heading', { name: 'Messages' }).waitFor();
});

test('a customer says yes and saves their label, and a wrong link shows nothing', async () => {
  const chat = await desk.chat(await desk.order(), 'My kettle arrived broken. I want a refund.');
  const page = await onPhone(chat.customer_url);
  await page.getByLabel('Your message').fill('Yes please');
  await page.keyboard.press('Enter');
  const [download] = await Promise.all([page.waitForEvent('download'), click(page, 'Download your return label')]);
  expect(await readFile(await download.path(), 'latin1')).toMatch(/^%PDF-/);
  await page.getByRole('definition').getByText('$89.50').waitFor();
  await inspect(page, 'customer-label', ['phone']);

  await page.goto(`/c#${'A'.repeat(22)}`);
  await page.getByText('has expired').waitFor();
  expect(await page.getByText(chat.reference).count()).toBe(0);
});

test("the chat works in a listed shop's site, follows the visitor, and is refused in any other", async () => {
  const page = await onPhone(listed);
  const chat = page.frameLocator('iframe');
  await click(page, 'Chat');
  await chat.getByLabel('Your message').fill(`I want to talk to a person ${MARKUP}`);
  await click(chat, 'Send');
  await chat.getByText('A colleague is taking this up').waitFor();
  const { items } = await desk.get('/v1/handoffs');
  expect(items).toMatchObject([{ case: { customer_id: null } }]);
  await desk.act(items[0].case, 'reply', { text: 'Hello, how can I help?' });
  await page.reload();
  await click(page, 'Chat');
  await chat.getByText('Hello, how can I help?').waitFor();
  await chat.getByText(MARKUP).waitFor();

  const notified = async () => (await desk.read(items[0].case)).state.customer_notified;
  await expect.poll(notified).toBe(true);
  await click(page, 'Chat');
  await desk.act(items[0].case, 'reply', { text: 'Are you still there?' });
  await chat.getByText('Are you still there?').waitFor({ state: 'attached' });
  expect(await notified()).toBe(false);
  await click(page, 'Chat');
  await expect.poll(notified).toBe(true);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/embed-phone.png` });
  await page.goto(`/chat/${desk.id}`);
  await page.getByLabel('Your message').waitFor();
  await inspect(page, 'embedded-chat', []);

  // A page that the harness does not watch, since the breach is what is expected.
  const elsewhere = await page.context().newPage();
  await elsewhere.goto(unlisted);
  const [refused] = await Promise.all([elsewhere.waitForEvent('requestfailed'), click(elsewhere, 'Chat')]);
  expect(refused.failure().errorText).toContain('ERR_BLOCKED_BY_RESPONSE');
});
