import { expect, test } from 'vitest';
import { insertInbound } from '../../activities/core/inbox/rows.ts';
import { useStack } from '../support/stack.ts';
import { KETTLE, lastAnswer, openDesk } from '../workflows/conversations/desk.ts';
import { inspect, loseNextAnswer, MARKUP, useBrowser } from './browser.ts';

const stack = await useStack();
const { visitAs } = await useBrowser(stack);
const desk = await openDesk(stack);
const click = (page, name) => page.getByRole('button', { name, exact: true }).click();

test('a specialist claims a hand-off, replies, makes one exception within their limit, and hands back', async () => {
  await desk.hire('mira', { role: 'specialist', limit_minor: 5000 });
  const order = await desk.order({ days: 71, customer: { name: 'Dana Reyes', email: 'dana@example.com' } });
  const chat = await desk.chat(order, 'I want to return my kettle for a refund');
  const page = await visitAs(desk, 'mira', '/inbox');
  await page.getByRole('link', { name: chat.reference }).click();
  await page.getByText(chat.state.handoff.recommendation).waitFor();
  await click(page, 'Claim');
  await page.getByText('Claimed by you').waitFor();

  await page.getByLabel('Reply').fill(MARKUP);
  await page.getByRole('button', { name: 'Send reply' }).dblclick();
  await page.getByRole('log').getByText(MARKUP).waitFor();
  await desk.say(chat, 'It was a gift that I only just opened');
  await page.getByRole('log').getByText('only just opened').waitFor();
  await inspect(page, 'inbox');

  await click(page, 'Make an exception');
  await page.getByLabel('Order or receipt').fill(MARKUP);
  await page.getByLabel('Order or receipt').fill(order.id);
  await page.getByLabel(KETTLE.name).fill('1');
  await page.getByLabel('When').selectOption('Now');
  await page.getByLabel('Note for the record').fill(MARKUP);
  await click(page, 'Grant the exception');
  await page.getByRole('dialog').getByRole('alert').getByText('limit').waitFor();
  await inspect(page, 'inbox-exception', ['desktop']);
  await page.getByLabel('Lower amount').fill('45');
  await click(page, 'Grant the exception');
  await page.getByText('Refund of $45.00').waitFor();
  await click(page, 'Hand back');
  await page.getByText('Nobody is waiting').waitFor();

  const { remedies, messages, state } = await desk.read(chat);
  expect(remedies).toMatchObject([{ status: 'settled', amount_minor: 4500 }]);
  expect(messages.filter(({ text }) => text.includes(MARKUP))).toHaveLength(1);
  expect(state.claimed_by).toBeNull();
});

test('an exception whose answer was lost is not granted again with other terms', async () => {
  const order = await desk.order({ days: 71, lines: [{ ...KETTLE, qty: 3, unit_price_minor: 1000 }] });
  const chat = await desk.chat(order, 'I want to return my kettle for a refund');
  const page = await visitAs(desk, 'supervisor', `/inbox/${chat.id}`);
  await click(page, 'Claim');
  await click(page, 'Make an exception');
  await page.getByLabel('Order or receipt').fill(order.id);
  await page.getByLabel(KETTLE.name).fill('1');
  await page.getByLabel('When').selectOption('Now');
  await loseNextAnswer(page, '**/actions?*');
  await click(page, 'Grant the exception');
  await page.getByText('could not be reached').waitFor();
  await page.getByLabel(KETTLE.name).fill('2');
  await click(page, 'Grant the exception');
  await page.getByText('Your earlier try had gone through').waitFor();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect((await desk.balance(order)).refunded_minor).toBe(1000);
  await click(page, 'Hand back');
  await page.getByText('Nobody is waiting').waitFor();
});

test("a specialist sends the co-pilot's draft, verifies the customer and closes", async () => {
  const { customer_id, id: order_id } = await desk.order();
  const chat = await desk.chat(null, 'Where is my order?', { mode: 'copilot' });
  const page = await visitAs(desk, 'specialist', `/inbox/${chat.id}`);
  await page.getByLabel('Email, phone or order number').fill(MARKUP);
  await page.getByText('No customer has that').waitFor();
  await inspect(page, 'inbox-draft', ['desktop']);
  await click(page, 'Send the draft');
  await expect.poll(async () => lastAnswer(await desk.read(chat))).toBe(chat.state.draft.text);

  await page.getByLabel('Email, phone or order number').fill(order_id);
  await click(page, 'Mark as verified');
  await page.getByText('Verified', { exact: true }).waitFor();
  await click(page, 'Close conversation');
  await click(page, 'Yes, close it');
  await page.getByText('Conversation closed').waitFor();
  expect(await desk.read(chat)).toMatchObject({ status: 'closed', customer_id });
});

test('a parcel is counted in, and only what came is refunded', async () => {
  const order = await desk.order({ lines: [{ sku: 'MUG', name: 'Mug', qty: 4, unit_price_minor: 2500 }] });
  const chat = await desk.say(await desk.chat(order, 'I changed my mind and want to return all 4 mugs'), 'yes');
  const page = await visitAs(desk, 'specialist', `/cases/${chat.id}`);
  await page.getByLabel('Counted').fill('3');
  await inspect(page, 'case-parcel');
  await click(page, 'Receive the goods');
  await page.getByText('Settled', { exact: true }).waitFor();
  expect((await desk.balance(order)).refunded_minor).toBe(7500);
});

test('a text message that no case has taken up is answered from the inbox', async () => {
  const from = { tenant_id: desk.id, channel: 'sms', sender: '+16175550142', sender_key: 'sender' };
  const at = { received_at: new Date(), due_at: new Date() };
  await insertInbound(desk.db, { ...from, ...at, id: desk.id, text: MARKUP, media_urls: [], status: 'for_staff' });
  const page = await visitAs(desk, 'specialist', '/inbox');
  await page.getByLabel('Answer, in English').fill(MARKUP);
  await inspect(page, 'inbox-texts');
  await click(page, 'Send the answer');
  await page.getByText(/^No .* is waiting/).waitFor();
  expect((await desk.get(`/v1/messages/${desk.id}`)).answer.text).toContain(MARKUP);
});

test('a message after the end stands under To do, where it is answered, and a late parcel is made good', async () => {
  const shop = await openDesk(stack);
  const order = await shop.order({ lines: [{ sku: 'MUG', name: 'Mug', qty: 4, unit_price_minor: 2500 }] });
  const chat = await shop.say(await shop.chat(order, 'I changed my mind and want to return all 4 mugs'), 'yes');
  await shop.act(await shop.event(chat, 'arrived', { items: [{ sku: 'MUG', qty: 3 }] }), 'close');
  await shop.say(chat, `The last mug follows ${MARKUP}`);
  await shop.event(chat, 'arrived', { items: [{ sku: 'MUG', qty: 1 }] });

  const page = await visitAs(shop, 'specialist', '/tasks');
  await page.getByText(`The last mug follows ${MARKUP}`).waitFor();
  await inspect(page, 'tasks');
  await page.getByLabel('Answer, in English').fill('It has come');
  await click(page, 'Send the answer');
  await page.getByLabel('Answer, in English').waitFor({ state: 'detached' });
  expect(lastAnswer(await shop.read(chat))).toBe('It has come');

  await page.getByRole('link', { name: 'Open the conversation' }).click();
  await click(page, 'Reopen');
  await click(page, 'Make an exception');
  await page.getByRole('dialog').getByLabel('Mug').fill('1');
  await page.getByLabel('When').selectOption('Now');
  await click(page, 'Grant the exception');
  await page.getByText('Refund of $25.00').waitFor();
  await inspect(page, 'inbox-reopened', ['desktop']);
  await click(page, 'Mark as done');
  await page.getByRole('link', { name: 'To do' }).click();
  await page.getByText('Nothing to do').waitFor();
});
