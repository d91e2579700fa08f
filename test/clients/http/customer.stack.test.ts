import { describe, expect, test } from 'vitest';
import { tellCustomer } from '../../../activities/core/outbox/queue.ts';
import { askCustomer } from '../../../activities/core/questions/questions.ts';
import { drawShoePhoto } from '../../../clients/cli/demo/photos.ts';
import { freeText } from '../../../policy/messages/render.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { historyText } from '../../support/history-text.ts';
import { useSmtp } from '../../support/smtp-server.ts';
import { useStack } from '../../support/stack.ts';
import { newPhone, useTwilio } from '../../support/twilio-server.ts';
import { openDesk } from '../../workflows/conversations/desk.ts';
import { atLeast, newContact, openReturn, refund, soldOutExchange, step } from '../../workflows/delivery/helpers.ts';

const [twilio, smtp] = [await useTwilio(), await useSmtp()];
// Only the stand-in for Twilio is told this address, and nothing calls it.
const stack = await useStack({ env: { ...twilio.env, ...smtp.env, PUBLIC_URL: 'https://care.example' } });
const shop = await stack.shop();
const desk = await openDesk(stack, { policy: { customer_page: { embed_origins: ['https://shop.example'] } } });

async function send(token, path, body) {
  const type = Buffer.isBuffer(body) ? 'image/jpeg' : 'application/json';
  const response = await fetch(`${stack.url}/v1${path}`, {
    headers: { authorization: `Bearer ${token}`, ...(body && { 'content-type': type }) },
    ...(body && { method: 'POST', body: Buffer.isBuffer(body) ? body : JSON.stringify(body) }),
  });
  const is_json = response.headers.get('content-type').includes('json');
  return { status: response.status, body: await (is_json ? response.json() : response.text()) };
}
const tokenOf = ({ customer_url }) => customer_url.split('#')[1];
const read = (token) => send(token, '/customer/case');
const act = (token, event) => send(token, '/customer/case/events?wait=45', { event_id: unique('e'), ...event });
const startChat = (of, body) => send('', `/customer/shops/${of.id}/chats`, { chat_id: crypto.randomUUID(), ...body });

describe.concurrent('a link', () => {
  test('opens its own case, without what is meant for staff or for someone else', async () => {
    const aCase = await openReturn(shop, newContact());
    await step(stack, shop, aCase, (scope) =>
      tellCustomer(scope, freeText('PRIVATE'), { to: newContact(), topic: null }),
    );
    const waiting = (await read(tokenOf(aCase))).body;
    expect(waiting).toMatchObject({ reference: aCase.reference, stage: 'review', paid: [] });
    expect(waiting.messages).toHaveLength(1);
    expect(Object.keys(waiting.messages[0]).toSorted()).toEqual(['at', 'by_person', 'direction', 'language', 'text']);

    await shop.decide(aCase, 'approve', { note: 'PRIVATE' });
    const { body } = await read(tokenOf(aCase));
    expect(body.stage).toBe('done');
    expect(body.paid).toEqual([{ kind: 'refund', amount_minor: 90_000 }]);
    expect(JSON.stringify(body)).not.toMatch(new RegExp(`PRIVATE|supervisor:|${aCase.customer_id}`));
  });

  test('is no key, and a key is no link', async () => {
    const aCase = await refund(shop, newContact());
    expect((await send(tokenOf(aCase), `/cases/${aCase.id}`)).status).toBe(401);
    for (const token of ['', shop.keys.admin, 'A'.repeat(22)]) {
      const replies = await Promise.all([
        read(token),
        act(token, { type: 'reply', text: 'Hello' }),
        send(token, '/customer/case/photos', Buffer.from('photo')),
        send(token, '/customer/case/documents/any'),
      ]);
      expect(replies.map(({ status }) => status)).toEqual([401, 401, 401, 401]);
    }
    expect((await shop.call('purchasing', 'GET', `/v1/cases/${aCase.id}`)).customer_url).toBeNull();
    for (const type of ['paid_out', 'collected']) expect((await act(tokenOf(aCase), { type })).status).toBe(422);
    expect((await act(tokenOf(aCase), { type: 'cancel' })).status).toBe(409);
  });

  test.each(['sweep', 'issue_batch', 'supplier_claim'])('never opens a %s', async (kind) => {
    const aCase = await refund(shop, newContact());
    await stack.db('cases').where({ id: aCase.id }).update({ kind });
    expect((await read(tokenOf(aCase))).status).toBe(401);
    expect((await shop.get(`/v1/cases/${aCase.id}`)).customer_url).toBeNull();
  });

  test('expires after its case closes, and is replaced when the contact is corrected', async () => {
    const [closed, open] = [await refund(shop, newContact()), await openReturn(shop, newContact())];
    const closeAgo = (days) =>
      stack
        .db('cases')
        .where({ id: closed.id })
        .update({ closed_at: new Date(Date.now() - days * 86_400_000) });
    await closeAgo(13);
    expect((await read(tokenOf(closed))).status).toBe(200);
    await closeAgo(15);
    expect((await read(tokenOf(closed))).status).toBe(401);

    const corrected = await shop.event(open, 'contact', { contact: newContact() });
    expect([(await read(tokenOf(open))).status, (await read(tokenOf(corrected))).status]).toEqual([401, 200]);
  });

  test("serves its case's label and no other file", async () => {
    const labelled = async () => desk.say(await desk.chat(await desk.order(), 'My kettle is broken, refund it'), 'Yes');
    const [mine, theirs] = await Promise.all([labelled(), labelled()]);
    const download = ({ state }) => send(tokenOf(mine), `/customer/case/documents/${state.labels[0].file_id}`);
    expect((await download(mine)).body).toMatch(/^%PDF-/);
    expect((await download(theirs)).status).toBe(404);
  });
});

describe.concurrent('what a customer does', () => {
  test('a choice counts once, only for the question that was shown, and leaves no token behind', async () => {
    const aCase = await soldOutExchange(shop, newContact());
    const token = tokenOf(aCase);
    const { question } = (await read(token)).body;
    const choice = { event_id: 'tap', type: 'choice', question_id: question.id, value: 'refund' };
    expect((await act(token, { ...choice, question_id: 'earlier' })).status).toBe(409);
    expect((await act(token, { ...choice, value: 'a pony' })).status).toBe(422);
    const replies = await Promise.all([act(token, choice), act(token, choice)]);
    expect(replies.map(({ status }) => status)).toEqual([200, 200]);
    expect((await act(token, { ...choice, value: 'store_credit' })).status).toBe(409);

    const ended = await shop.read(aCase);
    expect(ended.outcome).toBe('refunded');
    expect(ended.timeline.filter(({ actor }) => actor === 'customer')).toHaveLength(1);
    const traces = [historyText(await stack.history(aCase.id)), ...stack.logged, JSON.stringify(ended.messages)];
    expect(traces.join()).not.toContain(token);
  });

  test('only photos are taken, and only while they are wanted', async () => {
    const upload = (aCase, bytes) => send(tokenOf(aCase), '/customer/case/photos', bytes);
    const photo = await drawShoePhoto({ angle: 1, blurred: true });
    const defect = await shop.bringBack(await shop.sell(), { reason: 'defect' });
    expect((await upload(await openReturn(shop, newContact()), photo)).status).toBe(409);
    expect((await upload(defect, Buffer.from('sku,qty\nA,1'))).status).toBe(422);
    const { id } = (await upload(defect, photo)).body;
    const { body } = await act(tokenOf(defect), { type: 'photos', photo_file_ids: [id] });
    expect(body.photos.retakes).toEqual([{ file_id: id, problem: 'blurred' }]);
  });

  test('past the rate one link is refused, and another is not', async () => {
    const [noisy, quiet] = [await refund(shop, newContact()), await refund(shop, newContact())];
    const write = async (aCase) => (await act(tokenOf(aCase), { event_id: 'same', type: 'reply', text: 'Hi' })).status;
    const statuses = await Promise.all(Array.from({ length: 21 }, () => write(noisy)));
    expect(statuses.filter((status) => status !== 200)).toEqual([429]);
    expect(await write(quiet)).toBe(200);
  });
});

describe.concurrent('the embedded chat', () => {
  test('only listed sites may frame it, and a shop that lists none has none', async () => {
    const framers = async (path) =>
      /frame-ancestors (.*)/.exec((await fetch(stack.url + path)).headers.get('content-security-policy'))[1];
    expect([await framers(`/chat/${desk.id}`), await framers('/c')]).toEqual(['https://shop.example', "'none'"]);
    const real = await stack.shop('sallie', { demo: false });
    expect((await fetch(`${stack.url}/chat/${real.id}`)).status).toBe(404);
    const [closed, unknown] = [
      await startChat(real, { text: 'Hi' }),
      await startChat({ id: 'nobody' }, { text: 'Hi' }),
    ];
    expect(closed.status).toBe(404);
    expect(unknown).toEqual(closed);
    for (const origin of ['*', 'https://*.example', 'https://a.example; script-src *', 'https://a.example/path']) {
      const patch = { customer_page: { embed_origins: [origin] } };
      expect((await desk.send('admin', 'PATCH', '/v1/policy', patch)).status).toBe(422);
    }
  });

  test('a visitor is a stranger until the code, whatever they claim', async () => {
    const customer = newContact({ phone: null });
    const order = await desk.order({ customer });
    expect((await startChat(desk, { text: 'Hi', customer_id: order.customer_id })).status).toBe(422);

    const opening = { chat_id: crypto.randomUUID(), text: 'Where is my order?' };
    const known = await desk.chat(order, opening.text, { conversation_id: opening.chat_id });
    const { token } = (await startChat(desk, opening)).body;
    expect(token).not.toBe(tokenOf(known));
    expect((await startChat(desk, opening)).body).toEqual({ token });
    await eventually(
      () => read(token),
      ({ body }) => !body.busy,
    );

    const asked = await act(token, { type: 'reply', text: customer.email });
    const [mail] = await atLeast(1, () => smtp.to(customer.email));
    const [code] = /\b\d{6}\b/.exec(mail.text);
    expect(mail.text).not.toContain('/c#');
    expect(JSON.stringify(asked.body)).not.toMatch(new RegExp(`${code}|${order.id}`));
    expect((await act(token, { type: 'reply', text: code })).body.messages.at(-1).text).toContain(order.id);
  });
});

describe('messages', () => {
  const sentTo = async (phone, count = 1) => (await atLeast(count, () => twilio.to(phone))).at(-1);

  test('a text and a mail end with the link, unless it would make the text too long', async () => {
    const { phone, email } = newContact();
    const [texted, mailed] = [await openReturn(shop, { phone }), await refund(shop, { email })];
    expect((await sentTo(phone)).text).toBe(`${texted.messages[0].text}\n${texted.customer_url}`);
    expect(smtp.to(email)[0].text.trim()).toBe(`${mailed.messages[0].text}\n\n${mailed.customer_url}`);

    const long = 'a'.repeat(1590);
    await step(stack, shop, texted, (scope) => tellCustomer(scope, freeText(long)));
    expect((await sentTo(phone, 2)).text).toBe(long);
  });

  test('on WhatsApp, a template gets the link only where it has a place for it, and buttons come first', async () => {
    const template = (body, ...variables) => ({ sid: twilio.addTemplate(body), variables });
    const en = { default: template('News: {{1}}.', 'text'), return_paid: template('See {{1}} now.', 'link') };
    const messages = { channels: ['whatsapp'], default_language: 'en', whatsapp_templates: { en } };
    const chatty = await stack.shop('sallie', { policy: { messages } });
    const [paid_phone, phone] = [newPhone(), newPhone()];
    const [paid, open] = [await refund(chatty, { phone: paid_phone }), await openReturn(chatty, { phone })];
    expect((await sentTo(paid_phone)).text).toBe(`See ${paid.customer_url} now.`);
    expect((await sentTo(phone)).text).toBe(`News: ${open.messages[0].text}.`);

    await twilio.write({ url: stack.url, public_url: 'https://care.example' }, chatty, phone, 'Hello', {
      channel: 'whatsapp',
    });
    const ask = async (text) => {
      await step(stack, chatty, open, (scope) =>
        askCustomer(scope, {
          subject: 'test',
          options: [{ value: 'yes', label: freeText('Yes') }],
          news: () => freeText(text),
          expires_at: new Date(Date.now() + 3_600_000),
        }),
      );
      return (await atLeast(1, () => twilio.to(phone).filter((sent) => sent.text.includes(text))))[0];
    };
    const [short, full] = [await ask('Shall we?'), await ask('a'.repeat(1000))];
    expect([short, full].map(({ text, buttons }) => [text.includes(open.customer_url), buttons.length])).toEqual([
      [true, 1],
      [false, 1],
    ]);
  });
});
