import { describe, expect, test } from 'vitest';
import { useStack } from '../../support/stack.ts';
import { KETTLE, lastAnswer, openDesk, toolCalls } from './desk.ts';

const stack = await useStack();
const help_articles = [{ title: 'Gift wrapping', text: 'We wrap any gift for free. Tick the box at checkout.' }];
const desk = await openDesk(stack, { policy: { conversations: { help_articles } } });

const line = (name, qty = 1) => ({ sku: name.toUpperCase(), name, qty, unit_price_minor: 2000 });
const OUTFIT = { lines: [line('Shirt'), line('Jeans'), line('Scarf')] };
const asked = ({ state }) => state.reply.confirm.join('\n');
const proposed = ({ state }) => state.writes.filter(({ status }) => status === 'proposed').map(({ tool }) => tool);

async function page({ id }, body) {
  const { link_token } = await stack.db('cases').where({ id }).first();
  const response = await fetch(`${stack.url}/v1/customer/case${body ? '/events' : ''}`, {
    headers: { authorization: `Bearer ${link_token}`, ...(body && { 'content-type': 'application/json' }) },
    ...(body && { method: 'POST', body: JSON.stringify({ event_id: crypto.randomUUID(), ...body }) }),
  });
  return { status: response.status, ...(await response.json()) };
}
async function codeFor({ id }) {
  const { message_id } = await stack
    .db('verification_codes')
    .where({ case_id: id })
    .orderBy('position', 'desc')
    .first();
  return (await stack.db('messages').where({ id: message_id }).first()).params.code;
}

describe.concurrent('the offline agent', () => {
  test('leaves out what is to be kept, also across the code', async () => {
    const order = await desk.order(OUTFIT);
    const chat = await desk.chat(null, `Return the shirt and jeans of order ${order.id} but keep the scarf`);
    for (const aCase of [
      await desk.say(chat, await codeFor(chat)),
      await desk.chat(await desk.order(OUTFIT), 'Return everything except the scarf'),
    ]) {
      expect(asked(aCase)).toMatch(/Shirt.*Jeans/);
      expect(asked(aCase)).not.toContain('Scarf');
    }
  });

  test('offers the items by number, and takes several', async () => {
    const chat = await desk.chat(await desk.order(OUTFIT), 'I want to return something');
    expect(lastAnswer(chat)).toContain('1. Shirt\n2. Jeans\n3. Scarf\n4. All of them');
    const answer = asked(await desk.say(chat, '1 and 3'));
    expect([/Shirt.*Scarf/.test(answer), answer.includes('Jeans')]).toEqual([true, false]);
  });

  test('asks which order and how many, and takes neither answer for the other', async () => {
    const first = await desk.order({ lines: [line('Mug', 4), KETTLE] });
    await desk.order({ customer_id: first.customer_id, lines: [line('Mug')], days: 9 });
    const chat = await desk.chat(first, 'I want to return a mug');
    expect(chat.state.reply.choices).toHaveLength(2);
    expect((await desk.say(chat, '1')).state.reply.choices).toEqual(['1 × Mug', '2 × Mug', '3 × Mug', '4 × Mug']);
    expect(asked(await desk.say(chat, '3'))).toMatch(/\$60\.00.*3 × Mug/);
  });

  test.each(['It is busted', "It doesn't light up"])('asks why, after %j', async (words) => {
    const chat = await desk.chat(await desk.order(), `I want to return my kettle. ${words}`);
    expect([proposed(chat), chat.state.reply.choices]).toEqual([[], ['It is faulty or damaged', 'I changed my mind']]);
    expect(asked(await desk.say(chat, '1'))).toContain('free return label');
  });

  test('cancels no whole order for a part of it', async () => {
    const order = await desk.order({ status: 'placed', lines: [line('Mug', 2), KETTLE] });
    const chat = await desk.chat(order, 'Cancel just the mugs');
    expect([proposed(chat), chat.state.reply.choices]).toEqual([[], ['Cancel the whole order', 'Talk to a person']]);
    expect(proposed(await desk.say(chat, '1'))).toEqual(['cancel_order']);
  });

  test.each(['Cancel my return', 'I need my return label again'])('shows the open return for %j', async (words) => {
    const order = await desk.order();
    await desk.order({ customer_id: order.customer_id, status: 'placed' });
    const earlier = await desk.say(await desk.chat(order, 'I want to return my kettle of order ' + order.id), 'yes');
    const chat = await desk.chat(order, words);
    expect([chat.state.writes, chat.state.shown_return_ids]).toEqual([[], earlier.state.return_case_ids]);
    expect(await page(chat)).toMatchObject({
      returns: [{ token: expect.any(String) }],
      documents: [{ kind: 'label' }],
    });
  });

  test('asks whether an unshipped order moves too, and keeps the whole address', async () => {
    const order = await desk.order({ status: 'placed' });
    const chat = await desk.chat(
      order,
      "I've moved, please change my delivery address to Apt 4, 12-14 Elm St, Boston, MA 02118",
    );
    expect(lastAnswer(chat)).toContain(`${order.id} has yet to ship`);
    const both = await desk.say(chat, '1');
    expect(proposed(both)).toEqual(['change_order_address', 'change_customer_address']);
    expect(asked(both)).toContain('12-14 Elm St, Apt 4, Boston');
  });

  test.each([
    ['Please ship my order to Dorpsstraat 5, 1234 AB Delft', 'Dorpsstraat 5, Delft'],
    ['Send it to 12 Elm St, Boston, MA 02118', '12 Elm St, Boston'],
  ])('reads the address in "%s"', async (text, shown) => {
    const chat = await desk.chat(await desk.order({ status: 'placed' }), text);
    expect(proposed(chat)).toEqual(['change_order_address']);
    for (const part of shown.split(', ')) expect(asked(chat)).toContain(part);
  });

  test('takes an order number for no code', async () => {
    const chat = await desk.chat(null, 'I want a refund, my email is someone@example.com');
    expect(JSON.stringify((await desk.say(chat, 'My order number is 482913')).timeline)).not.toContain('A wrong code');
  });

  test('answers from a help article, and says so', async () => {
    expect(lastAnswer(await desk.chat(null, 'Can you do gift wrapping for me?'))).toMatch(
      /wrap any gift[^]*Our help pages: Gift wrapping/,
    );
  });
});

describe.concurrent('the page', () => {
  test('has Yes and No for a question, and a button of an earlier one does nothing', async () => {
    const chat = await desk.chat(await desk.order(OUTFIT), 'Return the shirt');
    expect(lastAnswer(chat)).toMatch(/^I am the automated assistant of [^]*Our returns policy: \w/);
    expect(lastAnswer(chat)).not.toMatch(/\.md|version/);
    const { quick_replies: old } = await page(chat);
    expect(old.labels).toEqual(['Yes', 'No']);
    expect(lastAnswer(await desk.say(chat, 'Return the jeans instead'))).not.toContain('automated');
    const tap = ({ question_id }) => page(chat, { type: 'choice', question_id, value: 'Yes' });
    expect((await tap(old)).status).toBe(409);
    await tap((await page(chat)).quick_replies);
    await desk.until(chat, ({ state }) => state.return_case_ids.length === 1);
  });

  test('shows when a person takes over, who can find the shopper and send a code', async () => {
    const email = `${crypto.randomUUID()}@example.com`;
    const order = await desk.order({ customer: { name: 'Ida Moss', email, phone: '+1 617 555 0142' } });
    const chat = await desk.say(await desk.chat(null, 'I want to return my kettle'), 'Let me talk to a person');
    for (const search of [email.toUpperCase(), '(617) 555-0142', `#${order.id}`])
      expect(
        (await desk.call('specialist', 'GET', `/v1/customers?search=${encodeURIComponent(search)}`)).items,
      ).toMatchObject([{ id: order.customer_id }]);
    await desk.act(chat, 'reply', { text: 'Hello, I can help.' });
    await desk.act(chat, 'send_code', { customer_id: order.customer_id });
    const code = await codeFor(chat);
    const verified = await desk.say(chat, code);
    expect(verified.state.handoff.facts.join()).toContain(order.id);

    const queued = (await desk.get('/v1/handoffs?limit=100')).items.find((item) => item.case.id === chat.id);
    expect(queued).toMatchObject({ customer_name: 'Ida Moss', request: 'I want to return my kettle' });
    expect(JSON.stringify([queued, verified.messages])).not.toContain(code);
    expect((await page(chat)).messages.filter(({ by_person }) => by_person)).toMatchObject([
      { text: 'A person from our team is answering you now.\nHello, I can help.' },
    ]);
  });
});

test('a plain "where is my order" needs no agent, and is counted', async () => {
  const own = await openDesk(stack);
  const order = await own.order({ status: 'shipped' });
  const plain = await own.chat(order, 'Waar is mijn bestelling?', { language: 'nl' });
  expect(lastAnswer(plain)).toContain(`Uw bestelling ${order.id} (1 × Electric kettle) is verzonden.`);
  expect([plain.model_calls.map(({ tier }) => tier), toolCalls(plain)]).toEqual([['economy'], ['track_shipment: ok']]);
  const more = await own.chat(order, 'Where is my order? It is a week late');
  expect(more.model_calls.map(({ tier }) => tier)).toContain('top');
  expect((await own.get('/v1/reports/support')).turns_from_record_share).toBe(0.5);
});
