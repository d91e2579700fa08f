import { describe, expect, test } from 'vitest';
import { eventually } from '../../support/eventually.ts';
import { useStack } from '../../support/stack.ts';
import { newPhone, useTwilio } from '../../support/twilio-server.ts';
import { KETTLE, openDesk } from './desk.ts';

const twilio = await useTwilio();
const stack = await useStack({ env: { ...twilio.env, PUBLIC_URL: 'https://care.example' } });
stack.public_url = 'https://care.example';
const desk = await openDesk(stack, {
  policy: { messages: { channels: ['whatsapp', 'sms'], unprompted: 'conversation' } },
});

const write = (phone, text) => twilio.write(stack, desk, phone, text, { channel: 'whatsapp' });
const sentTo = (phone, words, number = 1) =>
  eventually(() => twilio.to(phone).filter(({ text }) => words.test(text))[number - 1]);
const titles = ({ buttons }) => buttons.map(({ title }) => title);

/** A customer who has asked for a return on WhatsApp, and has given the code. */
async function verified(request, lines = [KETTLE]) {
  const phone = newPhone();
  const order = await desk.order({ customer: { phone }, lines });
  await write(phone, request);
  await write(phone, /code is (\d{6})/.exec((await sentTo(phone, /code is/)).text)[1]);
  async function writes() {
    const [chat] = (await desk.get(`/v1/cases?kind=conversation&customer_id=${order.customer_id}`)).items;
    return (await desk.read(chat)).state.writes.map(({ status }) => status);
  }
  return { phone, order, writes };
}

describe.concurrent('on WhatsApp', () => {
  test('someone with a username is answered there, and no SMS is tried when that fails', async () => {
    const user = 'NL.13491208655302741918';
    await write(user, 'Where is my order?');
    const answer = await sentTo(user, /automated assistant/);
    expect(answer.form.To).toBe(`whatsapp:${user}`);

    twilio.script(user, { status: 400, code: 63_003 });
    await write(user, 'Hello?');
    await eventually(() =>
      stack.db('messages').where({ status: 'failed' }).whereRaw("recipient ->> 'phone' = ?", [user]).first(),
    );
    expect(twilio.requestsTo(user).map(({ channel }) => channel)).toEqual(['whatsapp', 'whatsapp']);
  });

  test("Yes and No are buttons, and an earlier question's Yes confirms nothing", async () => {
    const mug = { sku: 'MUG', name: 'Mug', unit_price_minor: 1200 };
    const { phone, order, writes } = await verified('The kettle is broken, I want a refund', [KETTLE, mug]);
    const earlier = await sentTo(phone, /89\.50.*Shall I go ahead/s);
    expect(titles(earlier)).toEqual(['1. Yes', '2. No']);
    await twilio.tap(stack, desk, earlier, 2);
    await eventually(writes, (statuses) => !statuses.includes('proposed'));
    await write(phone, 'The mug is broken, I want a refund for the mug');
    const about_the_mug = /12\.00.*Shall I go ahead/s;
    await sentTo(phone, about_the_mug);

    await twilio.tap(stack, desk, earlier, 1);
    const latest = await sentTo(phone, about_the_mug, 2);
    expect([(await writes()).at(-1), (await desk.balance(order)).refunded_minor]).toEqual(['proposed', 0]);

    await twilio.tap(stack, desk, latest, 1);
    expect((await sentTo(phone, /You have received/)).text).toContain('$12.00');
    expect((await desk.balance(order)).refunded_minor).toBe(1200);
  });

  test('many choices are a list whose items have their whole words, and a tap picks one', async () => {
    const names = ['Electric kettle', 'Mug', 'Toaster', 'Hand-blown glass teapot with strainer'];
    const lines = names.map((name, index) => ({ sku: `ITEM-${index}`, name, unit_price_minor: 2000 }));
    const { phone, order, writes } = await verified('I changed my mind and want to return something', lines);
    const list = await eventually(() => twilio.to(phone).find((sent) => sent.list));
    const descriptions = list.buttons.map(({ description }) => description);
    expect(descriptions).toEqual(expect.arrayContaining(names.map((name) => expect.stringContaining(name))));

    await twilio.tap(stack, desk, list, descriptions.findIndex((words) => words.includes('teapot')) + 1);
    const question = await sentTo(phone, /Shall I go ahead/);
    expect(names.filter((name) => question.text.includes(name))).toEqual([names[3]]);

    await twilio.tap(stack, desk, question, 2);
    await eventually(writes, (statuses) => !statuses.includes('proposed'));
    expect((await desk.get(`/v1/cases?kind=return&order_id=${order.id}`)).items).toEqual([]);
  });
});
