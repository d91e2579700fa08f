import { expect, test } from 'vitest';
import { drawShoePhoto } from '../../clients/cli/demo/photos.ts';
import { unique } from '../support/database.ts';
import { eventually } from '../support/eventually.ts';
import { settledMinor } from '../support/shop.ts';
import { useStack } from '../support/stack.ts';
import { openWebshop, told } from '../support/webshop.ts';
import { inspect, MARKUP, useBrowser } from './browser.ts';

const stack = await useStack();
const { visit, visitAs } = await useBrowser(stack);
const LOGO = `data:image/svg+xml;base64,${btoa('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4.5" cy="4.5" r="4" fill="#e0457b"/></svg>')}`;
const return_terms = '{"fee_minor": method == "post" ? 395 : 0, "bonus_minor": 0, "keep_item": false, "review": false}';
const shop = await openWebshop(stack, {
  policy: { rules: { return_terms }, customer_page: { colour: '#ff8fb8', logo: LOGO } },
});
await shop.hire('cashier', { role: 'associate', location_ids: ['utrecht'] });

const BOTH = ['phone', 'tablet'];
const click = (page, name) => page.getByRole('button', { name, exact: true }).click();
const scan = (page, code) => page.keyboard.type(`${code}\n`);
const returnOf = async (order) => shop.read((await shop.returnsOf(order))[0]);

async function enter(page, order) {
  await page.getByLabel('Order or receipt number').fill(` #${order.id}`);
  await page.getByLabel('Email address or postcode').fill(order.email.toUpperCase());
  await click(page, 'Send me a code');
  await page.getByLabel('Code', { exact: true }).fill(await shop.codeTo(order.email));
  await click(page, 'Continue');
}

test('a shopper goes from the portal through a label and a short, worn parcel to the right refund and stock', async () => {
  const order = await shop.order({
    lines: [
      { name: 'Runner 42', unit_price_minor: 8000 },
      { name: MARKUP, unit_price_minor: 2000 },
    ],
  });
  const [runner, socks] = order.lines;
  const page = await visit(`/returns/${shop.id}`, { size: 'phone' });
  await page.getByRole('heading', { name: 'Start a return' }).waitFor();
  await inspect(page, 'portal-find', BOTH);
  await enter(page, order);
  for (const name of ['Runner 42', MARKUP]) await page.getByRole('checkbox', { name }).check();
  await page.reload();
  await page.getByLabel('Why?').first().selectOption('It does not fit');
  await inspect(page, 'portal-items', BOTH);
  await click(page, 'Continue');
  await page.getByText('€96.05').waitFor();
  await inspect(page, 'portal-review', BOTH);
  await page.getByRole('button', { name: 'Confirm my return' }).dblclick();
  await page.getByRole('heading', { name: 'We are waiting for your return' }).waitFor();
  const [label] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Download your return label' }).click(),
  ]);
  expect(label.suggestedFilename()).toMatch(/^label-.*pdf$/);
  await inspect(page, 'portal-return', BOTH);
  expect(await shop.returnsOf(order)).toHaveLength(1);

  const dock = await visitAs(shop, 'packer', '/receiving', { size: 'tablet' });
  await dock.getByLabel('Label, slip or order').waitFor();
  await scan(dock, 'NO-SUCH-PARCEL');
  await dock.getByText('No return expects goods').waitFor();
  await scan(dock, (await returnOf(order)).state.label.tracking_number);
  await dock.getByLabel('Scan an item of the parcel').waitFor();
  await scan(dock, runner.sku);
  await dock.getByRole('radiogroup', { name: 'Condition of Runner 42' }).getByText('Worn', { exact: true }).click();
  await dock.getByText('Not in the parcel, and not paid for').waitFor();
  await inspect(dock, 'receiving-count', BOTH);
  await click(dock, 'Receive the goods');
  await dock.getByText(`1 × ${runner.sku} quarantined at warehouse`).waitFor();
  await inspect(dock, 'receiving-quarantine', BOTH);

  const queue = await visitAs(shop, 'supervisor', '/queue');
  await queue.getByLabel('Lower the amount to').fill('60');
  await queue.getByLabel('Words for the customer').fill('The soles are scuffed');
  await queue.getByRole('button', { name: /^Approve/ }).click();
  await page.getByRole('heading', { name: 'This is finished' }).waitFor();
  await page.getByText('The soles are scuffed').waitFor();
  expect([settledMinor(await returnOf(order)), await shop.stockOf(runner.sku), await shop.stockOf(socks.sku)]).toEqual([
    6000,
    [0, 1],
    [0, 0],
  ]);

  await click(dock, 'Restock');
  await dock.getByRole('dialog').getByRole('button', { name: 'Restock' }).click();
  await dock.getByText('Nothing is in quarantine here.').waitFor();
  expect(await shop.stockOf(runner.sku)).toEqual([1, 0]);
});

test('a shopper withdraws in two steps, is acknowledged, and says that the parcel has gone', async () => {
  const order = await shop.order({
    days: 5,
    lines: [{ name: 'Boot 41', unit_price_minor: 17_900 }],
    shipping_minor: 495,
  });
  const page = await visit(`/returns/${shop.id}`, { size: 'phone' });
  await click(page, 'Withdraw from contract here');
  await page.getByLabel('Your name').fill('Noor de Wit');
  await inspect(page, 'portal-withdraw', BOTH);
  await enter(page, order);
  await page.getByRole('checkbox', { name: 'Boot 41' }).waitFor();
  await click(page, 'Continue');
  await page.getByText('€183.95').waitFor();
  expect(await shop.returnsOf(order)).toEqual([]);
  await click(page, 'Confirm withdrawal');
  await page.getByLabel('Tracking number').fill('3SABC');
  await inspect(page, 'portal-withdrawal', BOTH);
  await click(page, 'I have sent the parcel');
  await page.getByText('Your parcel is noted as sent.').waitFor();
  expect(told(await returnOf(order))).toMatch(/we received your withdrawal from order .*1 × Boot 41[^]*Noor de Wit/);
});

test('a shopper is asked to retake a photo of a defect, and exchanges for a size in stock', async () => {
  const style_id = unique('style');
  const [sku, bigger, biggest] = ['42', '43', '44'].map((size) => `${style_id}-${size}`);
  for (const each of [sku, bigger, biggest])
    await shop.put(`/v1/products/${each}`, { name: `Trail ${each.slice(-2)}`, price_minor: 10_000, style_id });
  await shop.put(`/v1/stock/warehouse/${bigger}`, { on_hand: 1 });
  const order = await shop.order({ lines: [{ sku, name: 'Trail 42' }] });
  const page = await visit(`/returns/${shop.id}`, { size: 'phone' });
  await enter(page, order);
  await page.getByRole('checkbox', { name: 'Trail 42' }).check();
  await page.getByLabel('Why?').selectOption('It is faulty');
  const buffer = await drawShoePhoto({ angle: 1, blurred: true });
  await page.getByLabel('Take or choose photos').setInputFiles({ name: 'photo.jpg', mimeType: 'image/jpeg', buffer });
  await page.getByText('Blurred. Hold still and retake.').waitFor();
  await page.getByLabel('What would you like?').selectOption('An exchange');
  expect(await page.getByLabel('Exchange for').locator('option').allTextContents()).toEqual(['…', 'Trail 43']);
  await page.getByLabel('Exchange for').selectOption('Trail 43');
  await inspect(page, 'portal-defect', BOTH);
  await click(page, 'Continue');
  await click(page, 'Confirm my return');
  await page.getByRole('heading', { name: 'We need some photos' }).waitFor();
});

test('a shopper announces a return in the chat and walks into a store, whose till completes it', async () => {
  const order = await shop.order({ days: 3, lines: [{ name: 'Sandals', unit_price_minor: 4995 }] });
  const opening = {
    conversation_id: unique('chat'),
    customer_id: order.customer_id,
    text: 'I changed my mind and want to return the sandals',
  };
  const chat = await shop.call('integration', 'POST', '/v1/conversations?wait=45', opening);
  const phone = await visit(chat.customer_url, { size: 'phone' });
  await phone.getByLabel('Your message').fill('yes');
  await click(phone, 'Send');
  await phone.getByRole('link', { name: /^Follow return/ }).click();
  await click(phone, 'I will bring it to a store');
  await phone.getByText('Show this code in any of our stores.').waitFor();

  const till = await visitAs(shop, 'cashier', '/till', { size: 'tablet' });
  await till.getByLabel('Receipt, order or ticket').waitFor();
  await scan(till, await phone.locator('img.qr').getAttribute('alt'));
  await till.getByLabel('Scan an item of the parcel').waitFor();
  await scan(till, order.lines[0].sku);
  await inspect(till, 'till-announced', BOTH);
  await click(till, 'Receive the goods');
  await till.getByText('Settled', { exact: true }).waitFor();
  expect([settledMinor(await shop.read(chat)), await shop.stockOf(order.lines[0].sku, 'utrecht')]).toEqual([
    4995,
    [1, 0],
  ]);
});

test('a till gives store credit for a gift, and tells whoever brought it, not the buyer', async () => {
  const order = await shop.order({ channel: 'store' });
  const till = await visitAs(shop, 'cashier', '/till');
  await till.getByLabel('Receipt, order or ticket').fill(order.id);
  await click(till, 'Find');
  await till.getByLabel('It was a gift').check();
  await till.getByLabel('Email or phone for updates').fill('niece@example.com');
  await till.getByRole('button', { name: /^Give store credit of/ }).click();
  await till.getByText('Settled', { exact: true }).waitFor();
  const { id, remedies } = await returnOf(order);
  expect(remedies).toMatchObject([{ kind: 'store_credit', status: 'settled', amount_minor: 10_000 }]);
  const { recipient } = await eventually(() =>
    stack.db('messages').where({ case_id: id, audience: 'customer' }).first(),
  );
  expect(recipient.email).toBe('niece@example.com');
});

test('a till has a choice beside each item, and goods from two sales become two returns', async () => {
  const lines = (...names) => names.map((name) => ({ sku: unique('S'), name, unit_price_minor: 3000 }));
  const first = await shop.order({ channel: 'store', lines: lines('Clog', 'Mule') });
  const second = await shop.sell({ customer_id: first.customer_id, lines: lines('Pump') });
  const till = await visitAs(shop, 'cashier', '/till', { size: 'tablet' });
  await till.getByLabel('Email').fill(first.email);
  await click(till, 'Search');
  for (const name of ['Clog', 'Mule', 'Pump']) await till.getByRole('checkbox', { name }).check();
  await till.getByLabel('What for Mule').selectOption('Store credit');
  await till.getByText('Pump is from another sale').waitFor();
  await till.getByRole('button', { name: 'Confirm these choices' }).waitFor();
  await inspect(till, 'till-choices', BOTH);
  await click(till, 'Confirm these choices');
  await click(till, 'Go on with it');
  await till.getByRole('button', { name: /^Refund/ }).click();
  await eventually(async () => (await shop.balance(second)).refunded_minor === 3000);
  expect((await returnOf(first)).remedies.map(({ kind, status }) => `${kind} ${status}`)).toEqual([
    'refund settled',
    'store_credit settled',
  ]);
});

test('a shop with no channel promises no code, and shows staff the alert that it could not send', async () => {
  const silent = await stack.shop('sallie', { demo: false });
  const portal = await visit(`/returns/${silent.id}`, { size: 'phone' });
  await portal.getByText('This cannot be done online yet').waitFor();
  expect(await portal.getByRole('textbox').count()).toBe(0);

  const aCase = await silent.bringBack(await silent.sell({ lines: [{ unit_price_minor: 90_000 }] }));
  await silent.until(aCase, ({ attention }) => attention.includes('staff_untold'));
  const page = await visitAs(silent, 'supervisor', `/cases/${aCase.id}`);
  const step = page.getByRole('group', { name: 'Pass this on, because it could not be sent' });
  expect((await step.innerText()).match(/To \w+ .*\(failed\)/g)).toEqual(['To supervisor at amsterdam (failed)']);
});
