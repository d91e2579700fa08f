import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { MAX_MEDIA_BYTES } from '../../../../activities/connectors/twilio/media.ts';
import { askCustomer } from '../../../../activities/core/questions/questions.ts';
import { withinPixelBudget } from '../../../../activities/files/pixel-budget.ts';
import { drawShoePhoto } from '../../../../clients/cli/demo/photos.ts';
import { freeText } from '../../../../policy/messages/render.ts';
import { eventually } from '../../../support/eventually.ts';
import { serve } from '../../../support/loopback.ts';
import { useSmtp } from '../../../support/smtp-server.ts';
import { useStack } from '../../../support/stack.ts';
import { useTelegram } from '../../../support/telegram-server.ts';
import { newPhone, useTwilio } from '../../../support/twilio-server.ts';
import {
  atLeast,
  attemptsOf,
  newContact,
  openReturn,
  refund,
  soldOutExchange,
  step,
} from '../../../workflows/delivery/helpers.ts';

const [twilio, smtp, telegram] = [await useTwilio(), await useSmtp(), await useTelegram()];
const strays = [];
const elsewhere = await serve((request) => (strays.push(request.url), [200, {}]));
const stack = await useStack({ env: { ...twilio.env, ...smtp.env, ...telegram.env } });
const shop = await stack.shop();
const chatty = await stack.shop('sallie', { policy: { messages: { channels: ['whatsapp', 'sms'] } } });
const photos = await Promise.all([0, 1, 2].map((angle) => drawShoePhoto({ angle })));

const write = (phone, text, fields, to = shop) => twilio.write(stack, to, phone, text, fields);
const inboxOf = async (phone, of = shop) => (await of.get('/v1/messages')).items.filter(({ from }) => from === phone);
const settledInbox = (phone) =>
  eventually(
    () => inboxOf(phone),
    (items) => items.every(({ status }) => status !== 'new'),
  );
const answersOf = ({ id }) => stack.db('questions').where({ case_id: id }).orderBy('position').pluck('answer');
const defect = async (customer) => shop.bringBack(await shop.sell({ customer }), { reason: 'defect' });
const ask = (of, aCase, ...labels) =>
  step(stack, of, aCase, (scope) =>
    askCustomer(scope, {
      subject: 'test',
      options: labels.map((label, index) => ({ value: `option-${index + 1}`, label: freeText(label) })),
      news: (options) => freeText(`Which would you like?\n${options}`),
      expires_at: new Date(Date.now() + 3_600_000),
    }),
  );

describe.concurrent('answers', () => {
  test('a reply settles its question once, however often it is delivered', async () => {
    const customer = newContact();
    const aCase = await soldOutExchange(shop, customer);
    const sent = await Promise.all([1, 2, 3].map(() => write(customer.phone, ' Refund. ', { MessageSid: 'SM1' })));
    expect(sent).toMatchObject(Array.from({ length: 3 }, () => ({ status: 200, text: /<Response\/>/ })));

    const { status, outcome, messages } = await shop.read(aCase);
    expect([status, outcome]).toEqual(['closed', 'refunded']);
    expect(messages.filter(({ direction }) => direction === 'in')).toMatchObject([{ channel: 'sms' }]);
    expect(await inboxOf(customer.phone)).toMatchObject([{ status: 'routed', case_id: aCase.id }]);
  });

  test('an unsigned reply, one from another number and one to another tenant answer nothing', async () => {
    const customer = newContact();
    const aCase = await soldOutExchange(shop, customer);
    const body = new URLSearchParams({ MessageSid: 'SM2', From: customer.phone, Body: '1' });
    expect((await fetch(`${stack.url}/webhooks/twilio/${shop.id}`, { method: 'POST', body })).status).toBe(401);
    await write(newPhone(), `${aCase.reference} 1`);
    await write(customer.phone, '1', {}, chatty);
    expect(await answersOf(aCase)).toEqual([null]);
  });

  test('a customer is answered on the channel that they wrote on, and a late answer honestly', async () => {
    const customer = newContact();
    const aCase = await soldOutExchange(shop, customer);
    await write(customer.phone, 'refund', { channel: 'whatsapp' });
    expect((await shop.read(aCase)).state.notification_channel).toBe('whatsapp');

    await write(customer.phone, 'store credit', { channel: 'whatsapp' });
    expect((await atLeast(3, () => twilio.to(customer.phone)))[2].text).toContain('changes nothing');
    expect(await shop.read(aCase)).toMatchObject({ outcome: 'refunded' });
  });

  test('a reply that staff pass on by API does not move the customer off their own channel', async () => {
    const aCase = await shop.event(await soldOutExchange(shop, newContact()), 'reply', { text: 'refund' });
    expect(aCase.state.notification_channel).toBe('sms');
  });

  test('with two questions open we ask which, and the letter delivers the first reply', async () => {
    const customer = newContact();
    const [first, second] = [await soldOutExchange(shop, customer), await soldOutExchange(shop, customer)];
    await write(customer.phone, 'refund');
    const which = (await atLeast(3, () => twilio.to(customer.phone)))[2].text;
    expect(which).toMatch(new RegExp(`\\nA\\. ${first.reference}: .*\\nB\\. ${second.reference}: `));
    expect([await answersOf(first), await answersOf(second)]).toEqual([[null], [null]]);

    await write(customer.phone, ' b.');
    expect([await answersOf(first), await answersOf(second)]).toEqual([[null], ['refund']]);
  });

  test('we ask which only once, and staff get what is never cleared up', async () => {
    const [unclear, silent] = [newContact(), newContact()];
    for (const customer of [unclear, silent]) {
      await Promise.all([soldOutExchange(shop, customer), soldOutExchange(shop, customer)]);
      await write(customer.phone, '1');
    }
    await write(unclear.phone, '1');
    expect(await inboxOf(unclear.phone)).toMatchObject([{ status: 'for_staff' }, { status: 'for_staff' }]);

    await stack.db('inbox').where({ sender: silent.phone }).update({ due_at: new Date() });
    await eventually(
      () => inboxOf(silent.phone),
      ([{ status }]) => status === 'for_staff',
    );
  });

  test('a reference or a quoted message tells two questions apart', async () => {
    const customer = newContact();
    const cases = [];
    while (cases.length < 3) cases.push(await soldOutExchange(shop, customer));
    await write(customer.phone, `${cases[2].reference.toLowerCase()}: refund`);
    const OriginalRepliedMessageSid = twilio.to(customer.phone)[1].sid;
    await write(customer.phone, 'refund', { OriginalRepliedMessageSid });
    expect(await Promise.all(cases.map(answersOf))).toEqual([[null], ['refund'], ['refund']]);
  });

  test('a message that a crash left unrouted is routed by the relay', async () => {
    const customer = newContact();
    await write(customer.phone, 'refund');
    const aCase = await soldOutExchange(shop, customer);
    await stack.db('inbox').where({ sender: customer.phone }).update({ status: 'new', due_at: new Date() });
    expect((await shop.until(aCase, ({ outcome }) => outcome !== null)).outcome).toBe('refunded');
  });
});

describe.concurrent('WhatsApp', () => {
  const hello = (phone, to = chatty) => write(phone, 'Hello', { channel: 'whatsapp' }, to);

  test('outside the window, it needs an approved template, or the next channel is used', async () => {
    const lapsed = newContact();
    await hello(lapsed.phone);
    await stack
      .db('inbox')
      .where({ sender: lapsed.phone })
      .update({ received_at: new Date(Date.now() - 86_400_000) });
    const { messages } = await refund(chatty, lapsed);
    expect(await attemptsOf(stack, messages[0])).toEqual(['whatsapp failed window_closed', 'sms sent']);

    const return_paid = { sid: twilio.addTemplate('Paid by {{1}}: {{2}}.'), variables: ['shop', 'tenders'] };
    const any = { sid: twilio.addTemplate('News: {{1}} Thank you.'), variables: ['text'] };
    const whatsapp_templates = { en: { return_paid, default: any } };
    const approved = await stack.shop('sallie', {
      policy: { messages: { channels: ['whatsapp'], whatsapp_templates } },
    });
    const customer = newContact();
    await refund(approved, customer);
    await soldOutExchange(approved, customer);
    expect(twilio.to(customer.phone)).toMatchObject([
      { text: 'Paid by Sallie: €100.00 to your card.', outside_window: false },
      { text: expect.stringMatching(/^News: .* 1\. .* 2\. /), outside_window: false },
    ]);
  });

  test('if Twilio finds the window closed after all, the message goes by SMS', async () => {
    const customer = newContact();
    await hello(customer.phone);
    const aCase = await refund(chatty, customer);
    await twilio.receipt(twilio.to(customer.phone)[0], 'undelivered', 63016);
    const { messages } = await chatty.read(aCase);
    expect(await attemptsOf(stack, messages[0])).toEqual(['whatsapp failed 63016', 'sms sent']);
  });

  test('a button answers its own question, and not the one that has replaced it', async () => {
    const customer = newContact();
    await hello(customer.phone);
    const aCase = await ask(chatty, await openReturn(chatty, customer), 'Cancel', 'A very long name {{1}} for a shoe');
    const buttons = twilio.to(customer.phone).at(-1);
    expect(buttons.buttons.map(({ title }) => title)).toEqual(['1. Cancel', '2. A very long name…']);
    await ask(chatty, aCase, 'Red', 'Green', 'Blue', 'Skip it');
    const list = twilio.to(customer.phone).at(-1);

    await twilio.tap(stack, chatty, buttons, 1);
    await twilio.tap(stack, chatty, { ...list, phone: newPhone() }, 1);
    expect(await answersOf(aCase)).toEqual([null, null]);
    await twilio.tap(stack, chatty, list, 4);
    expect(await answersOf(aCase)).toEqual([null, 'option-4']);
    expect(JSON.stringify(twilio.content_requests)).not.toContain('Green');
  });

  test('a layout that was deleted at Twilio is made anew', async () => {
    const customer = newContact();
    await hello(customer.phone);
    const aCase = await ask(chatty, await openReturn(chatty, customer), 'A', 'B', 'C');
    twilio.contents.delete(twilio.to(customer.phone).at(-1).form.ContentSid);
    await ask(chatty, aCase, 'D', 'E', 'F');
    expect((await atLeast(3, () => twilio.to(customer.phone)))[2].buttons).toHaveLength(3);
  });
});

test("a large photo is kept though others' photos fill the budget when it comes", async () => {
  const customer = newContact();
  const aCase = await openReturn(shop, customer);
  const url = twilio.addMedia(await sharp(photos[0]).resize(3000, 2000).toBuffer());
  let finish;
  const decoding = new Promise((resolve) => (finish = resolve));
  const flood = Array.from({ length: 13 }, () => withinPixelBudget(60e6, () => decoding));
  await write(customer.phone, '', { media_urls: [url] });
  const row = () => stack.db('inbox').where({ sender: customer.phone });
  const isPutOff = async () => {
    const { tries, due_at } = await row().first();
    return tries === 0 && due_at - Date.now() > 3000;
  };
  for (let rounds = 0; rounds < 4; rounds++) {
    await row().update({ due_at: new Date(0) });
    await eventually(isPutOff);
  }
  finish();
  await Promise.all(flood);
  await row().update({ due_at: new Date(0) });
  expect(await settledInbox(customer.phone)).toMatchObject([{ status: 'routed', case_id: aCase.id }]);
  expect((await shop.read(aCase)).approvals[0].photo_file_ids).toHaveLength(1);
});

describe.concurrent('photos', () => {
  test('an album reaches the case that waits for photos as one set, although a question is open too', async () => {
    const customer = newContact();
    const [aCase, other] = [await defect(customer), await soldOutExchange(shop, customer)];
    expect(aCase.waiting_for).toBe('photos');
    const urls = photos.map((photo) => twilio.addMedia(photo));
    await Promise.all(urls.map((url) => write(customer.phone, '', { channel: 'whatsapp', media_urls: [url] })));

    const { state, messages } = await shop.until(aCase, ({ waiting_for }) => waiting_for === 'approval');
    expect(state.photo_file_ids).toHaveLength(3);
    expect(messages.filter(({ direction }) => direction === 'in')).toHaveLength(1);
    expect(await answersOf(other)).toEqual([null]);
    expect(new Set(twilio.store_authorizations)).toEqual(new Set([undefined]));
  });

  test('a photo that follows once a person has been asked still reaches the return', async () => {
    const customer = newContact();
    const aCase = await openReturn(shop, customer);
    await write(customer.phone, '', { media_urls: [twilio.addMedia(photos[0])] });
    expect(await settledInbox(customer.phone)).toMatchObject([{ status: 'routed', case_id: aCase.id }]);
    expect((await shop.read(aCase)).approvals[0].photo_file_ids).toHaveLength(1);
  });

  test('photos that could be for either of two cases wait for the letter', async () => {
    const customer = newContact();
    const [first, second] = [await defect(customer), await defect(customer)];
    await write(customer.phone, '', { media_urls: photos.map((photo) => twilio.addMedia(photo)) });
    await settledInbox(customer.phone);
    await write(customer.phone, 'A');
    expect([(await shop.read(first)).waiting_for, (await shop.read(second)).waiting_for]).toEqual([
      'approval',
      'photos',
    ]);
  });

  test('a download that fails is tried again', async () => {
    const phone = newPhone();
    await write(phone, 'Look', { media_urls: [twilio.addMedia(photos[0], { failures: 1 })] });
    const row = () => stack.db('inbox').where({ sender: phone });
    await eventually(row, ([{ tries }]) => tries === 1);
    await eventually(
      () => row().update({ due_at: new Date() }).returning('status'),
      ([{ status }]) => status !== 'new',
    );
    expect(await inboxOf(phone)).toMatchObject([{ file_ids: [expect.any(String)], media_problems: [] }]);
  });

  test('only usable media from Twilio’s own hosts is kept, and staff see why the rest was not', async () => {
    const phone = newPhone();
    const media_urls = [
      `${elsewhere}/photo.jpg`,
      twilio.addMedia(photos[0], { redirect: `${elsewhere}/photo.jpg` }),
      twilio.addMedia(Buffer.alloc(MAX_MEDIA_BYTES + 1)),
      twilio.addMedia(photos[0].subarray(0, 300)),
      twilio.addMedia(await drawShoePhoto({ angle: 3 })),
    ];
    await write(phone, 'Broken', { media_urls });
    const [{ status, file_ids, media_problems }] = await settledInbox(phone);
    expect([status, file_ids.length, strays]).toEqual(['for_staff', 1, []]);
    expect(media_problems.join('\n')).toMatch(/1: .*Twilio account\n.*2: .*hosts\n.*3: .*20 MB\n.*4: .*damaged/);
    const statusFor = async (who) => (await shop.send(who, 'GET', `/v1/files/${file_ids[0]}`)).status;
    expect([await statusFor('specialist'), await statusFor('purchasing')]).toEqual([200, 404]);
  });
});

describe.concurrent('opt-outs', () => {
  test('STOP keeps us off the number on both channels until START', async () => {
    const customer = newContact();
    await write(customer.phone, ' Stop. ', { channel: 'whatsapp' });
    expect((await refund(shop, customer)).state.notification_channel).toBe('email');
    expect(twilio.requestsTo(customer.phone)).toEqual([]);

    await write(customer.phone, 'START');
    expect((await refund(shop, customer)).state.notification_channel).toBe('sms');
    expect(await inboxOf(customer.phone)).toMatchObject([{ status: 'opted_in' }, { status: 'opted_out' }]);
  });

  test('an opt-out that only Twilio knew of is learnt from its refusal', async () => {
    const customer = newContact({ email: null });
    twilio.block(customer.phone);
    await refund(shop, customer);
    expect(await refund(shop, customer)).toMatchObject({ attention: ['customer_untold'] });
    expect(twilio.requestsTo(customer.phone)).toHaveLength(1);
  });

  test('CANCEL opts out, and a person reads it too', async () => {
    const customer = newContact();
    await write(customer.phone, 'CANCEL');
    expect(await inboxOf(customer.phone)).toMatchObject([{ status: 'for_staff' }]);
    expect((await refund(shop, customer)).state.notification_channel).toBe('email');
  });
});

describe.concurrent('messages that answer nothing', () => {
  test('are shown to the location that last wrote, and staff answer on the same channel', async () => {
    const own = await stack.shop('sallie', { policy: { messages: { unprompted: 'staff' } } });
    await own.put(`/v1/locations/${own.location_id}`, { staff_channels: { supervisor: { telegram: '-71' } } });
    const customer = newContact();
    await refund(own, customer);
    await write(customer.phone, 'Are you open on Sunday?\0', { channel: 'whatsapp' }, own);
    expect((await atLeast(1, () => telegram.to('-71')))[0].text).toContain('Are you open on Sunday?');

    const [{ id, customer_ids }] = (await own.get('/v1/messages?status=for_staff')).items;
    expect(customer_ids).toHaveLength(1);
    const handle = (who, body, of = own) => of.send(who, 'POST', `/v1/messages/${id}/handled`, body);
    const statuses = [];
    statuses.push((await handle('supervisor', {}, shop)).status, (await handle('associate', {})).status);
    for (const text of ['Yes, from noon.', 'Yes, from noon.', 'No.'])
      statuses.push((await handle('supervisor', { text })).status);
    expect(statuses).toEqual([404, 403, 200, 200, 409]);

    await eventually(
      () => own.get(`/v1/messages/${id}`),
      ({ answer }) => answer.status === 'sent',
    );
    expect(twilio.to(customer.phone).slice(1)).toMatchObject([{ channel: 'whatsapp', text: 'Yes, from noon.' }]);
    expect((await own.get('/v1/messages?status=for_staff')).items).toEqual([]);
  });

  test('are all kept, but one sender cannot flood the staff’s channel', async () => {
    const [own, phone] = [await stack.shop(), newPhone()];
    for (let count = 0; count < 7; count++) await write(phone, `Hello ${count}`, {}, own);
    expect(await inboxOf(phone, own)).toHaveLength(7);
    expect(await stack.db('messages').where({ tenant_id: own.id, audience: 'staff' })).toHaveLength(5);
  });
});
