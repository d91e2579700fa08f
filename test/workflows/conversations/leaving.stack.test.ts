import { describe, expect, test } from 'vitest';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { exchangeOf, stockProduct } from '../../support/shoes.ts';
import { settledMinor } from '../../support/shop.ts';
import { useSmtp } from '../../support/smtp-server.ts';
import { useStack } from '../../support/stack.ts';
import { KETTLE, lastAnswer, openDesk } from './desk.ts';

const smtp = await useSmtp();
const stack = await useStack({ env: smtp.env });
const desk = await openDesk(stack);

const PERSON = 'I want to talk to a person';
const MUGS = [{ sku: 'MUG', name: 'Mug', qty: 4, unit_price_minor: 2500 }];
const newEmail = () => `${unique('buyer')}@example.com`;
const mailsTo = (email, count = 1) =>
  eventually(
    () => smtp.to(email),
    (mails) => mails.length >= count,
  );
const tasksOf = async (aCase, who = 'admin', shop = desk) =>
  (await shop.call(who, 'GET', `/v1/tasks?case_id=${aCase.id}`)).items;
const finish = (task, body = {}, who = 'specialist') => desk.send(who, 'POST', `/v1/tasks/${task.id}/done`, body);

/** What the customer's page does. */
function pageOf(chat) {
  const headers = { authorization: `Bearer ${chat.customer_url.split('#')[1]}`, 'content-type': 'application/json' };
  const call = async (path, body) => {
    const request = body ? { method: 'POST', body: JSON.stringify(body) } : {};
    return (await fetch(`${stack.url}/v1/customer/case${path}`, { headers, ...request })).json();
  };
  return {
    read: () => call(''),
    say: (text) => call('/events?wait=45', { event_id: unique('e'), type: 'reply', text }),
    show: async () => call('/shown', { until: (await call('')).messages.at(-1).at }),
  };
}

/** As if the time that the chat has to show its answers had passed. */
const waitOut = ({ id }) =>
  stack
    .db('messages')
    .where({ case_id: id, status: 'queued' })
    .update({ due_at: new Date(Date.now() - 60_000) });

async function handedOff(customer) {
  const order = await desk.order({ customer });
  const chat = await desk.chat(order, 'Hello');
  const page = pageOf(chat);
  await page.say(PERSON);
  await page.show();
  return { order, chat, page };
}

describe.concurrent('a shopper who leaves the chat', () => {
  test('gets their label and their store-credit code by email, though the chat has shown them', async () => {
    const email = newEmail();
    const order = await desk.order({ customer: { email } });
    const chat = await desk.chat(order, 'The kettle is broken, I want store credit');
    const page = pageOf(chat);
    const { messages } = await page.say('yes');
    await page.show();
    const code = (await desk.read(chat)).remedies[0].tenders[0].credit_account_id;
    expect(messages.filter(({ text }) => text.includes(code))).toHaveLength(1);

    const mails = await eventually(
      () => smtp.to(email),
      (sent) => sent.some(({ text }) => text.includes(code)),
    );
    expect(mails.flatMap(({ attachments }) => attachments)).toMatchObject([
      { filename: 'return-label.pdf' },
      { filename: 'return-slip.pdf' },
      { filename: expect.stringMatching(/^CN.*pdf$/) },
    ]);
    const told = await desk.until(chat, ({ state }) => state.customer_notified);
    expect(told.state.notification_channel).toBe('email');
  });

  test("gets the specialist's answer by email, and counts as told only then", async () => {
    const email = newEmail();
    const { chat } = await handedOff({ email });
    await desk.act(chat, 'reply', { text: 'We will collect it on Monday.' });
    const ended = await desk.act(chat, 'close');
    expect(ended).toMatchObject({ waiting_for: 'notification', state: { customer_notified: false } });
    expect(smtp.to(email)).toEqual([]);

    await waitOut(chat);
    const closed = await desk.until(chat, ({ status }) => status === 'closed');
    expect(closed.state).toMatchObject({ customer_notified: true, notification_channel: 'email' });
    expect(smtp.to(email).map(({ text }) => text)).toEqual([expect.stringContaining('collect it on Monday')]);
    expect(closed.messages.filter(({ text }) => text.includes('Monday'))).toMatchObject([{ channel: 'email' }]);
  });

  test('gets no email about an answer that the page has shown', async () => {
    const email = newEmail();
    const { chat, page } = await handedOff({ email });
    await desk.act(chat, 'reply', { text: 'We will collect it on Monday.' });
    await desk.act(chat, 'close');
    await page.show();
    const closed = await desk.until(chat, ({ status }) => status === 'closed');
    expect(closed.state).toMatchObject({ customer_notified: true, notification_channel: 'api' });
    expect(smtp.to(email)).toEqual([]);
  });

  test('is not asked by email for a yes that only the chat can take', async () => {
    const email = newEmail();
    const chat = await desk.chat(await desk.order({ customer: { email } }), 'Hello');
    await pageOf(chat).say('The kettle is broken, I want a refund');
    await waitOut(chat);
    const [{ text }] = await mailsTo(email);
    expect(text).toContain('it is not carried out');
    expect(text).not.toContain('Reply yes');
  });

  test('hears by email that their request was withdrawn', async () => {
    const email = newEmail();
    const { chat } = await handedOff({ email });
    await desk.event(chat, 'cancel');
    expect((await mailsTo(email))[0].text).toContain('has been withdrawn');
  });

  test('is put before staff if the email with their refund bounces', async () => {
    const email = newEmail();
    smtp.script(email, 550, 550, 550);
    const chat = await desk.chat(await desk.order({ customer: { email } }), 'The kettle is broken, I want a refund');
    await desk.say(chat, 'yes');
    const flagged = await desk.until(chat, ({ attention }) => attention.includes('customer_untold'));
    expect(flagged.state.customer_notified).toBe(false);
  });

  test('unverified, is written to at no address that they typed, until a person sends it there', async () => {
    const [owners, own] = [newEmail(), newEmail()];
    await desk.order({ customer: { email: owners } });
    const chat = await desk.chat(null, 'Hello');
    const page = pageOf(chat);
    await page.say(`Where is my order? ${owners}`);
    expect((await page.say(PERSON)).messages.at(-1).text).toContain('only in this chat');
    await desk.act(chat, 'reply', { text: 'Our depot opens at nine.' });
    await desk.act(chat, 'close');
    await waitOut(chat);

    const closed = await desk.until(chat, ({ status }) => status === 'closed');
    expect(closed).toMatchObject({ attention: [], state: { customer_notified: false } });
    expect(smtp.to(owners).map(({ text }) => text)).toEqual([expect.stringContaining('your code is')]);
    expect(await tasksOf(chat, 'specialist')).toMatchObject([{ subject: 'answer_unseen' }]);

    await desk.event(chat, 'contact', { contact: { email: own } }, 'specialist');
    expect((await mailsTo(own))[0].text).toContain('opens at nine');
    await desk.until(chat, ({ state }) => state.customer_notified);
    expect(await tasksOf(chat)).toEqual([]);
  });

  test('with no contact, is told of their refund only once the page has shown it', async () => {
    const chat = await desk.chat(await desk.order({ customer: { name: 'Lee' } }), 'Hello');
    const page = pageOf(chat);
    await page.say('The kettle is broken, I want store credit');
    expect((await page.say('yes')).messages.at(-1).text).toContain('please save this');
    expect(await desk.read(chat)).toMatchObject({
      attention: ['customer_untold'],
      state: { customer_notified: false },
    });
    await page.show();
    expect(await desk.read(chat)).toMatchObject({ attention: [], state: { customer_notified: true } });
  });

  test("through a program, gets a specialist's answer by email unless the program says that it was shown", async () => {
    const [gone, present] = [newEmail(), newEmail()];
    for (const email of [present, gone]) {
      const chat = await desk.chat(await desk.order({ customer: { email } }), PERSON);
      expect(lastAnswer(await desk.act(chat, 'reply', { text: 'It ships today.' }))).toMatch(/\nIt ships today\.$/);
      if (email === present) await desk.event(chat, 'shown');
      await desk.act(chat, 'close');
      expect((await desk.until(chat, ({ status }) => status === 'closed')).state.customer_notified).toBe(true);
    }
    expect([smtp.to(gone).length, smtp.to(present).length]).toEqual([1, 0]);
  });
});

describe.concurrent('a hand-back', () => {
  test('has the agent answer what the specialist has not, and nothing twice', async () => {
    const order = await desk.order();
    const chat = await desk.chat(order, PERSON);
    await desk.say(chat, 'What is your return policy?');
    await desk.act(chat, 'reply', { text: 'You have a month.' });
    const { messages: before } = await desk.say(chat, 'Where is my order?');
    const { messages, waiting_for } = await desk.act(chat, 'hand_back');
    expect(messages.slice(before.length)).toMatchObject([{ text: expect.stringContaining(`order ${order.id}`) }]);
    expect(waiting_for).toBe('customer');
  });

  test('tells a customer who was promised a person, and met none', async () => {
    const chat = await desk.chat(await desk.order(), PERSON);
    expect(lastAnswer(await desk.act(chat, 'hand_back'))).toContain('back to me');
  });
});

describe.concurrent('the to-do list', () => {
  async function ended(email = newEmail()) {
    const order = await desk.order({ customer: { email } });
    return { order, chat: await desk.act(await desk.chat(order, PERSON), 'close') };
  }

  test('holds each message after the end, until one answer clears them and reaches the customer', async () => {
    const email = newEmail();
    const { chat } = await ended(email);
    for (const text of ['4', 'One more thing', 'The lid is missing']) await desk.say(chat, text);
    const tasks = await tasksOf(chat, 'specialist');
    expect(tasks.map(({ said }) => said)).toEqual(['One more thing', 'The lid is missing']);
    expect(await tasksOf(chat, 'associate')).toEqual([]);

    const answer = { text: 'A new lid is on its way.' };
    expect([(await finish(tasks[1], answer)).status, (await finish(tasks[1], answer)).status]).toEqual([200, 200]);
    expect((await finish(tasks[0], {}, 'supervisor')).body.detail).toBe('specialist has already done this');
    expect(await tasksOf(chat)).toEqual([]);
    expect((await mailsTo(email)).map(({ text }) => text)).toEqual([expect.stringContaining('A new lid')]);
  });

  test('a reopened conversation moves to the inbox, and a hand-back answers its last message', async () => {
    const { order, chat } = await ended();
    await desk.say(chat, 'Where is my order?');
    const reopened = await desk.act(chat, 'reopen');
    expect(reopened).toMatchObject({ outcome: null, waiting_for: 'specialist', state: { claimed_by: 'specialist' } });
    expect(await tasksOf(chat)).toEqual([]);
    expect(lastAnswer(await desk.act(chat, 'hand_back'))).toContain(`order ${order.id}`);
  });

  test('holds the second parcel of a split return, which a specialist then refunds once', async () => {
    const order = await desk.order({ lines: MUGS });
    const chat = await desk.say(await desk.chat(order, 'I changed my mind and want to return all 4 mugs'), 'yes');
    await desk.act(await desk.event(chat, 'arrived', { items: [{ sku: 'MUG', qty: 3 }] }), 'close');
    await desk.event(chat, 'arrived', { items: [{ sku: 'MUG', qty: 1 }] });
    const [task] = await tasksOf(chat, 'specialist');
    expect(task).toMatchObject({ subject: 'parcel_not_covered', text: expect.stringContaining('1 × MUG') });

    const { state } = await desk.act(chat, 'reopen');
    expect(state.handoff.facts.join('\n')).toContain('Now done, with $75.00 settled');
    const exception = { order_id: order.id, items: [{ sku: 'MUG', qty: 1 }] };
    const paid = await desk.act(chat, 'exception', exception);
    expect([settledMinor(paid), (await desk.tryAct(chat, 'exception', exception)).status]).toEqual([10_000, 422]);
    expect(paid.state.handoff.facts.join('\n')).toContain('refunded $100.00');
    await finish(task);
    expect(await tasksOf(chat)).toEqual([]);
  });

  test('holds a payout until it is recorded on its case, and cannot be cleared otherwise', async () => {
    const order = await desk.order({ payments: [{ method: 'cash', amount_minor: KETTLE.unit_price_minor }] });
    const chat = await desk.say(await desk.chat(order, 'The kettle is broken, I want a refund'), 'yes');
    const [task] = await tasksOf(chat, 'supervisor');
    expect([task.subject, (await finish(task, {}, 'supervisor')).status]).toEqual(['payout_needed', 409]);
    await desk.event(chat, 'paid_out');
    expect(await tasksOf(chat)).toEqual([]);
  });

  test("holds the floor's work for those who work there", async () => {
    await desk.hire('near', { role: 'associate', location_ids: ['online'] });
    await desk.hire('far', { role: 'associate', location_ids: ['boston'] });
    const order = await desk.order({ status: 'placed', location_id: 'online' });
    const chat = await desk.say(await desk.chat(order, 'Please cancel my order'), 'yes');
    const [task] = await tasksOf(chat, 'near');
    expect([task.text, await tasksOf(chat, 'far')]).toEqual([expect.stringContaining('do not ship'), []]);
    expect([(await finish(task, {}, 'far')).status, (await finish(task, {}, 'near')).status]).toEqual([404, 200]);
  });

  test("follows an exchange's goods from the store that sends them to the counter, and a message about it", async () => {
    const shoes = await stack.shop();
    const [order, sku] = [await shoes.sell(), await stockProduct(shoes, { utrecht: 1 })];
    const aCase = await shoes.bringBack(order, exchangeOf(order, sku));
    const open = async () => (await tasksOf(aCase, 'admin', shoes)).map(({ subject }) => subject);
    expect(await open()).toEqual(['transfer_requested']);
    await shoes.event(aCase, 'arrived');
    await shoes.event(aCase, 'reply', { text: 'Can my sister collect them?' });
    expect(await open()).toEqual(['hold_set_aside', 'customer_wrote']);
    await shoes.event(aCase, 'collected');
    expect(await open()).toEqual(['customer_wrote']);
  });
});

describe.concurrent('goods that have not come back', () => {
  async function sendBackKettleOf(chat, order) {
    await desk.say(chat, `I changed my mind and want to return the kettle of order ${order.id}`);
    return desk.say(chat, 'yes');
  }

  test("one order's parcel does not pay for the same goods of another", async () => {
    const dear = await desk.order();
    const cheap = await desk.order({ customer_id: dear.customer_id, lines: [{ ...KETTLE, unit_price_minor: 4000 }] });
    const chat = await desk.chat(dear, 'Hello');
    for (const order of [dear, cheap]) await sendBackKettleOf(chat, order);
    const items = [{ sku: KETTLE.sku, qty: 1 }];
    for (const unclear of [{ items }, { sku: KETTLE.sku }])
      expect((await desk.tryEvent(chat, 'arrived', unclear)).status).toBe(422);
    expect(settledMinor(await desk.event(chat, 'arrived', { items, order_id: cheap.id }))).toBe(4000);
  });

  test('one parcel does not pay for a second return of the same order', async () => {
    const order = await desk.order({ lines: [KETTLE, ...MUGS] });
    const chat = await desk.chat(order, 'Hello');
    await sendBackKettleOf(chat, order);
    await desk.say(chat, 'I changed my mind and want to return all 4 mugs');
    await desk.say(chat, 'yes');
    expect((await desk.tryEvent(chat, 'arrived')).status).toBe(422);
    expect(settledMinor(await desk.event(chat, 'arrived', { sku: KETTLE.sku }))).toBe(8950);
  });

  test('the page no longer offers the label of a return that was called off', async () => {
    const order = await desk.order();
    const chat = await sendBackKettleOf(await desk.chat(order, 'Hello'), order);
    expect((await pageOf(chat).read()).documents).toHaveLength(1);
    const { id: write_id } = chat.state.writes.find(({ waiting_for }) => waiting_for === 'delivery');
    await desk.act(chat, 'decide_return', { write_id, decision: 'release' });
    expect((await pageOf(chat).read()).documents).toEqual([]);
  });
});

describe.concurrent("a chat's return that goes on by itself, as one does that closed and then reopened", () => {
  async function leftAlone(customer) {
    const payments = [{ method: 'cash', amount_minor: KETTLE.unit_price_minor }];
    const order = await desk.order({ customer, payments });
    const chat = await desk.say(await desk.chat(order, 'The kettle is broken, I want a refund'), 'yes');
    const [id] = chat.state.return_case_ids;
    await stack.db('cases').where({ id }).update({ parent_id: null });
    return { chat, own: { id } };
  }

  test('does not keep the chat waiting', async () => {
    const { chat, own } = await leftAlone({ email: newEmail() });
    await stack.db('cases').where(own).update({ outcome: 'refunded' });
    expect((await desk.say(chat, 'Hello')).state.writes[0]).toMatchObject({ tool: 'prepare_refund', status: 'done' });
  });

  test.each([
    ['told_in_person', {}],
    ['contact', { contact: { email: newEmail() } }],
  ])('takes %s from the chat, which shows its flag', async (type, fields) => {
    const email = newEmail();
    smtp.script(email, ...Array(10).fill(550));
    const { chat, own } = await leftAlone({ email, phone: null });
    await desk.event(chat, 'paid_out');
    await desk.until(own, ({ attention }) => attention.includes('customer_untold'));
    expect((await desk.read(chat)).attention).toContain('customer_untold');
    await desk.event(chat, type, fields);
    expect((await desk.until(own, ({ status }) => status === 'closed')).attention).toEqual([]);
  });
});
