import { describe, expect, test } from 'vitest';
import { tellCustomer } from '../../../activities/core/outbox/queue.ts';
import { loadTenant } from '../../../activities/core/tenants/policies.ts';
import { freeText } from '../../../policy/messages/render.ts';
import { PACKED, placeOrder } from '../../support/dark-store.ts';
import { unique } from '../../support/database.ts';
import { useSarvam } from '../../support/sarvam-server.ts';
import { useSmtp } from '../../support/smtp-server.ts';
import { useStack } from '../../support/stack.ts';
import { newPhone, useTwilio } from '../../support/twilio-server.ts';
import { openDarkStore, toldCustomer } from '../substitutions/shelves.ts';
import { atLeast, attemptsOf, closed, openReturn, soldOutExchange, step } from './helpers.ts';

const [twilio, smtp, sarvam] = [await useTwilio(), await useSmtp(), await useSarvam()];
const env = { ...twilio.env, ...smtp.env, ...sarvam.env };
const linking = await useStack({ env: { ...env, PUBLIC_URL: 'https://care.example' } });
linking.public_url = 'https://care.example';
const linkless = await useStack({ env });

const newEmail = () => `${unique('buyer')}@example.com`;
const inIndia = () => newPhone('+9198');
const firstText = async (read) => (await atLeast(1, read))[0].text;
const REPLY = /\breply\b|antwoord (met|dan)|जवाब दें/i;

async function pickFail(shop, customer) {
  const [milk] = await shop.shelve([{}]);
  return shop.pickFail(await shop.order(milk, { customer }));
}

describe.concurrent('with a link', async () => {
  const [shoes, groceries] = await Promise.all([linking.shop(), openDarkStore(linking)]);

  /** As the page does that the message ends with. */
  async function chooseOnPage(text, index) {
    const headers = { authorization: `Bearer ${/\/c#(\S+)\s*$/.exec(text)[1]}`, 'content-type': 'application/json' };
    const { question } = await (await fetch(`${linking.url}/v1/customer/case`, { headers })).json();
    const choice = { event_id: 'tap', type: 'choice', question_id: question.id, value: question.options[index].value };
    await fetch(`${linking.url}/v1/customer/case/events?wait=45`, {
      method: 'POST',
      headers,
      body: JSON.stringify(choice),
    });
  }

  test.for([
    ['en', 'please use this page:'],
    ['nl', 'Gebruik daarom deze pagina:'],
    ['hi', 'इस पेज का इस्तेमाल करें:'],
  ])('an email in %s asks for no reply, and its page takes the answer', async ([language, pointer]) => {
    const email = newEmail();
    const aCase = await soldOutExchange(shoes, { email, language });
    const text = await firstText(() => smtp.to(email));
    expect(text).not.toMatch(REPLY);
    expect(text).toContain(`${pointer}\n${aCase.customer_url}`);
    await chooseOnPage(text, 1);
    expect(await closed(shoes, aCase)).toMatchObject({ outcome: 'refunded' });
  });

  test('an SMS asks for a reply, except in India', async () => {
    const [dutch, indian] = [newPhone(), inIndia()];
    const [, aCase] = [await pickFail(groceries, { phone: dutch }), await pickFail(groceries, { phone: indian })];
    expect(await firstText(() => twilio.to(dutch))).toContain('Reply with one number');
    const text = await firstText(() => twilio.to(indian));
    expect(text).not.toMatch(REPLY);
    await chooseOnPage(text, 0);
    expect((await groceries.read(aCase)).state).toMatchObject({ picker_instruction: 'swap' });
  });

  test('a conversation on WhatsApp that falls back to an SMS in India asks for its rating by link', async () => {
    const shop = await linking.shop('zipcart', { policy: { messages: { unprompted: 'conversation' } } });
    const phone = inIndia();
    await twilio.write(linking, shop, phone, 'What is your returns policy?', { channel: 'whatsapp' });
    await atLeast(1, () => twilio.to(phone));
    twilio.script(phone, { status: 400, code: 63_024 });
    await twilio.write(linking, shop, phone, 'Thanks, that is all', { channel: 'whatsapp' });
    const [, { channel, text }] = await atLeast(2, () => twilio.to(phone));
    expect([channel, text]).toEqual([
      'sms',
      expect.stringMatching(/How did we do, from 1 .*\n.*use this page:\nhttps/),
    ]);
  });

  test('it is the wording with the link that is translated', async () => {
    const phone = inIndia();
    const aCase = await pickFail(groceries, { phone, language: 'ta' });
    expect(await firstText(() => twilio.to(phone))).toContain(aCase.customer_url);
    const { language, original } = await linking
      .db('messages')
      .where({ case_id: aCase.id, audience: 'customer' })
      .first();
    expect([language, original.text]).toEqual(['ta', expect.stringContaining('Without your choice')]);
  });

  test('a question whose SMS is refused is reworded for the email that follows', async () => {
    const customer = { phone: newPhone(), email: newEmail() };
    twilio.script(customer.phone, { status: 400, code: 21_211 });
    await soldOutExchange(shoes, customer);
    expect(await firstText(() => smtp.to(customer.email))).toContain('Please choose:');
  });
});

describe.concurrent('with no link', async () => {
  const [shoes, groceries, patient] = await Promise.all([
    linkless.shop('sallie', { policy: { returns: { offer_window: '4s', photo_deadline: '4s' } } }),
    openDarkStore(linkless, { policy: { substitution: { reply_window: '4s' } } }),
    openDarkStore(linkless, { policy: { substitution: { reply_window: '10m' } } }),
  ]);

  test('a substitute is not offered, and staff are asked to ring while there is time', async () => {
    const aCase = await pickFail(patient, { phone: inIndia() });
    expect(aCase.attention).toEqual(['customer_untold']);
    expect(await attemptsOf(linkless, aCase.messages[0])).toContain('sms failed needs_link');
  });

  test('a customer who was never offered the substitute is not blamed for not answering', async () => {
    const phone = inIndia();
    const aCase = await pickFail(groceries, { phone });
    const skipped = await groceries.until(aCase, ({ waiting_for }) => waiting_for === 'approval');
    expect(skipped.state).toMatchObject({ picker_instruction: 'skip', reason: 'not_asked' });
    expect(twilio.to(phone).map(({ text }) => text)).toEqual([toldCustomer(skipped).at(-1)]);
    expect(toldCustomer(skipped).at(-1)).toContain('is out of stock, and we have left it out');
  });

  test('store credit is not pressed on someone who was never asked', async () => {
    const email = newEmail();
    expect(await closed(shoes, await soldOutExchange(shoes, { email }))).toMatchObject({ outcome: 'refunded' });
    expect(smtp.to(email).map(({ text }) => text)).toEqual([expect.stringContaining('to your card')]);
  });

  test('whoever inspects the goods learns that no photos were asked for', async () => {
    const aCase = await shoes.bringBack(await shoes.sell(), { reason: 'defect' });
    const { approvals } = await shoes.until(aCase, ({ waiting_for }) => waiting_for === 'approval');
    expect(approvals[0].tried).toContain('The request for photos did not reach the customer');
  });

  test('news of a delay still goes out, and points to customer service', async () => {
    const phone = inIndia();
    await (await placeOrder(groceries, 30, { customer: { phone } })).report(PACKED);
    expect(await firstText(() => twilio.to(phone))).toMatch(/running late.* contact our customer service and quote/);
  });

  test('a text that could not carry its label does not count as told', async () => {
    const phone = newPhone();
    const aCase = await step(linkless, shoes, await openReturn(shoes, { phone }), (scope) =>
      tellCustomer(scope, freeText('Your label is attached'), { file_ids: ['label'] }),
    );
    expect(aCase).toMatchObject({ attention: ['customer_untold'], state: { customer_notified: false } });
    expect(twilio.to(phone)).toHaveLength(1);
  });

  test('the doctor says so', async () => {
    const { Customers } = await linkless.services.checkTenant(await loadTenant(linkless.db, shoes.id));
    expect(Customers).toContainEqual(expect.objectContaining({ fix: 'Set PUBLIC_URL to an https address' }));
  });
});
