import { DateTime } from 'luxon';
import { describe, expect, test } from 'vitest';
import { pauseAfter } from '../../../activities/core/delivery/plan.ts';
import { saveFile } from '../../../activities/core/cases/files.ts';
import { tellCustomer, tellSupplier } from '../../../activities/core/outbox/queue.ts';
import { freeText } from '../../../policy/messages/render.ts';
import { eventually } from '../../support/eventually.ts';
import { useSmtp } from '../../support/smtp-server.ts';
import { useStack } from '../../support/stack.ts';
import { useTwilio } from '../../support/twilio-server.ts';
import { atLeast, attemptsOf, closed, newContact, openReturn, refund, step } from './helpers.ts';

const [twilio, smtp] = [await useTwilio(), await useSmtp()];
const stack = await useStack({
  env: { ...twilio.env, ...smtp.env, IMPATIENT_MESSAGE_TIMEOUT: '1s', PATIENT_MESSAGE_TIMEOUT: '20s' },
});
const shop = await stack.shop();
const impatient = await stack.shop('sallie', { id: 'impatient' });
const say = (text, options) => (scope) => tellCustomer(scope, freeText(text), { topic: null, ...options });

describe.concurrent('channels', () => {
  test('the first channel of the policy carries the message, in the customer’s language', async () => {
    const customer = newContact({ phone: '06 1234 5678', language: 'nl' });
    const aCase = await refund(shop, customer);
    expect(aCase).toMatchObject({
      status: 'closed',
      state: { customer_notified: true, notification_channel: 'sms' },
      messages: [{ channel: 'sms', transport: 'twilio', status: 'sent' }],
    });
    expect(twilio.to('+31612345678')).toMatchObject([{ text: expect.stringMatching(/€\s100,00 op uw kaart/) }]);
    expect(smtp.to(customer.email)).toEqual([]);
  });

  test('a refusal falls back to the next channel, and the case shows one message', async () => {
    const customer = newContact();
    twilio.script(customer.phone, { status: 400, code: 21614 });
    const { status, messages } = await refund(shop, customer);
    expect([status, messages]).toMatchObject(['closed', [{ channel: 'email', status: 'sent' }]]);
    expect(await attemptsOf(stack, messages[0])).toEqual(['sms failed 21614', 'email sent']);
    expect(smtp.to(customer.email)[0].text.trim()).toBe(messages[0].text);
  });

  test('when every channel fails, staff are asked, and may have the same addresses tried again', async () => {
    const customer = newContact();
    twilio.script(customer.phone, { status: 401 });
    smtp.script(customer.email, 550);
    const aCase = await refund(shop, customer);
    expect(aCase).toMatchObject({
      waiting_for: 'notification',
      attention: ['customer_untold'],
      state: { customer_notified: false },
      messages: [{ status: 'failed' }],
    });
    expect(aCase.timeline.at(-1).summary).toContain('could not be reached');
    expect(await shop.event(aCase, 'contact', { contact: customer })).toMatchObject({ status: 'closed' });
    expect(twilio.to(customer.phone)).toHaveLength(1);
  });

  test('a 429 is waited out on the same channel', async () => {
    const customer = newContact();
    twilio.script(customer.phone, { status: 429 });
    const { messages } = await closed(shop, await refund(shop, customer));
    expect(await attemptsOf(stack, messages[0])).toEqual(['sms busy 20429', 'sms sent']);
  });

  test('a provider that stays busy gives way to the next channel', async () => {
    const customer = newContact();
    twilio.script(customer.phone, { status: 503 }, { status: 429 }, { status: 503 });
    const { messages } = await closed(shop, await refund(shop, customer));
    expect((await attemptsOf(stack, messages[0])).slice(2)).toEqual(['sms busy 20503', 'email sent']);
  });

  test('staff hear of an outage while it is still being tried, and a new address goes out at once', async () => {
    const customer = newContact({ phone: null });
    smtp.script(customer.email, ...Array(20).fill(451));
    const aCase = await shop.until(await refund(shop, customer), ({ attention }) => attention.length > 0);
    expect(aCase).toMatchObject({ attention: ['customer_untold'], messages: [{ status: 'queued' }] });
    expect(await shop.event(aCase, 'contact', { contact: newContact() })).toMatchObject({ status: 'closed' });
  });

  test('a text too long for Twilio goes whole by email', async () => {
    const customer = newContact();
    const { messages } = await step(stack, shop, await openReturn(shop, customer), say('word '.repeat(400)));
    expect(await attemptsOf(stack, messages.at(-1))).toEqual(['sms failed too_long', 'email sent']);
  });

  test('one number serves one tenant outside the demo', async () => {
    const [first, second] = [await stack.shop('sallie', { demo: false }), await stack.shop('sallie', { demo: false })];
    expect((await openReturn(first, newContact())).messages).toMatchObject([{ channel: 'sms' }]);
    const { messages } = await openReturn(second, newContact());
    expect(await attemptsOf(stack, messages[0])).toEqual(['sms failed serves_another_tenant', 'email sent']);
    await stack.db('claimed_addresses').delete();
  });
});

describe.concurrent('timeouts', () => {
  test('after a timeout nothing is sent again, and a receipt settles what happened', async () => {
    const customer = newContact({ email: null });
    twilio.script(customer.phone, 'hang');
    const aCase = await impatient.until(await refund(impatient, customer), ({ attention }) => attention.length > 0);
    expect(aCase).toMatchObject({ state: { customer_notified: false }, messages: [{ status: 'unknown' }] });

    await twilio.receipt(twilio.to(customer.phone)[0], 'delivered');
    expect(await impatient.read(aCase)).toMatchObject({ status: 'closed', messages: [{ status: 'delivered' }] });
    expect(twilio.requestsTo(customer.phone)).toHaveLength(1);
  });

  test('a mail server that goes silent is asked again only if it cannot have the mail', async () => {
    const [early, late] = [newContact({ phone: null }), newContact({ phone: null })];
    smtp.script(early.email, 'hang early');
    smtp.script(late.email, 'hang');
    const [retried, unknown] = await Promise.all([refund(impatient, early), refund(impatient, late)]);
    await closed(impatient, retried);
    await impatient.until(unknown, ({ messages }) => messages[0].status === 'unknown');
    expect([smtp.to(early.email).length, smtp.to(late.email).length]).toEqual([1, 1]);
  });

  test('a slow provider does not keep the case running, and a later message waits its turn', async () => {
    const patient = await stack.shop('sallie', { id: 'patient' });
    const customer = newContact();
    let answer;
    twilio.script(customer.phone, () => new Promise((resolve) => (answer = resolve)));
    const aCase = await openReturn(patient, customer);
    expect(aCase).toMatchObject({ waiting_for: 'approval', messages: [{ status: 'queued' }] });

    expect(await patient.decide(aCase)).toMatchObject({ waiting_for: 'notification' });
    expect(twilio.requestsTo(customer.phone)).toHaveLength(1);
    answer();
    expect((await closed(patient, aCase)).messages).toMatchObject([{ status: 'sent' }, { status: 'sent' }]);
  });
});

test("a breaker's pause is cut short while another channel is left to try, and a provider's own is not", () => {
  const [down, limited] = ['provider_down', '429'].map((code) => ({ status: 'busy', code, retry_after_ms: 90_000 }));
  expect(pauseAfter(down, 1, 2)).toBe(10_000);
  expect([pauseAfter(down, 3, 2), pauseAfter(down, 1, 1), pauseAfter(limited, 1, 2)]).toEqual([90_000, 90_000, 90_000]);
});

test('receipts for a locked case take three connections, and leave the rest to other tenants and to texts', async () => {
  const customer = newContact();
  const aCase = await refund(shop, customer);
  const trx = await stack.db.transaction();
  await trx('cases').where({ id: aCase.id }).forUpdate();
  const receipts = Array.from({ length: 30 }, () => twilio.receipt(twilio.to(customer.phone)[0], 'delivered'));
  const blocked = async () =>
    (await stack.db('pg_stat_activity').whereRaw("datname = current_database() and wait_event_type = 'Lock'")).length;
  await eventually(blocked, (count) => count >= 3);
  expect((await refund(await stack.shop(), newContact())).status).toBe('closed');
  await twilio.write(stack, shop, newContact().phone, 'STOP');
  expect(await blocked()).toBeLessThanOrEqual(3);
  await trx.rollback();
  await Promise.all(receipts);
  expect((await shop.read(aCase)).messages).toMatchObject([{ status: 'delivered' }]);
});

describe.concurrent('receipts', () => {
  test.for([
    ['delivered', 'sent', 'queued'],
    ['read', 'undelivered', 'delivered'],
    ['sent', 'delivered', 'delivered'],
  ])('%s, %s, %s ends as delivered', async (statuses) => {
    const customer = newContact();
    const aCase = await refund(shop, customer);
    for (const status of statuses) await twilio.receipt(twilio.to(customer.phone)[0], status);
    expect(await shop.read(aCase)).toMatchObject({ status: 'closed', messages: [{ status: 'delivered' }] });
    expect(smtp.to(customer.email)).toEqual([]);
  });

  test('undelivered after the case has closed tries the next channel, once', async () => {
    const customer = newContact();
    const aCase = await refund(shop, customer);
    for (const status of ['undelivered', 'sent', 'undelivered'])
      await twilio.receipt(twilio.to(customer.phone)[0], status);
    await shop.read(aCase);
    // A case does not wait long for a slow mail server, so it may rest before it closes.
    const closed = await shop.until(aCase, ({ status }) => status === 'closed');
    expect(closed.state.notification_channel).toBe('email');
    expect(smtp.to(customer.email)).toHaveLength(1);
  });

  test('with no channel left, the case reopens until somebody tells the customer', async () => {
    const customer = newContact({ email: null });
    const aCase = await refund(shop, customer);
    await twilio.receipt(twilio.to(customer.phone)[0], 'undelivered', 30003);
    expect(await shop.read(aCase)).toMatchObject({
      waiting_for: 'notification',
      attention: ['customer_untold'],
      state: { customer_notified: false, closed_at: null },
      remedies: [{ status: 'settled' }],
    });
    expect(await shop.event(aCase, 'told_in_person')).toMatchObject({ status: 'closed' });
  });

  test('a receipt that overtakes the provider’s answer still counts', async () => {
    const customer = newContact();
    twilio.script(customer.phone, (message) => twilio.receipt(message, 'failed', 30006));
    const { messages } = await closed(shop, await refund(shop, customer));
    expect(await attemptsOf(stack, messages[0])).toEqual(['sms failed 30006', 'email sent']);
  });

  test('old news that did not arrive is not sent after newer news', async () => {
    const customer = newContact();
    const aCase = await shop.decide(await openReturn(shop, customer));
    await twilio.receipt(twilio.to(customer.phone)[0], 'undelivered');
    expect(await shop.read(aCase)).toMatchObject({
      status: 'closed',
      messages: [{ status: 'failed' }, { status: 'sent' }],
    });
    expect(smtp.to(customer.email)).toEqual([]);
  });

  test('a receipt with a wrong signature, or sent to another tenant, changes nothing', async () => {
    const customer = newContact();
    const aCase = await refund(shop, customer);
    const form = { MessageSid: twilio.to(customer.phone)[0].sid, MessageStatus: 'delivered' };
    const webhook = (tenant) => `${stack.url}/webhooks/twilio/${tenant.id}`;
    expect((await twilio.post(webhook(shop), form, { token: 'another' })).status).toBe(401);
    expect((await twilio.post(webhook(shop), form, { signed_for: webhook(impatient) })).status).toBe(401);
    expect((await twilio.post(webhook(impatient), form)).status).toBe(200);
    expect((await shop.read(aCase)).messages[0].status).toBe('sent');
    await twilio.post(webhook(shop), form);
    expect((await shop.read(aCase)).messages[0].status).toBe('delivered');
  });
});

describe.concurrent('when a message may leave', () => {
  test('a case’s messages arrive in order, although the first has to wait', async () => {
    const customer = newContact();
    const aCase = await openReturn(shop, customer);
    twilio.script(customer.phone, { status: 429 });
    await step(stack, shop, aCase, async (scope) => {
      for (const text of ['one', 'two', 'three']) await say(text)(scope);
    });
    const arrived = await atLeast(4, () => twilio.to(customer.phone));
    expect(arrived.slice(1).map(({ text }) => text)).toEqual(['one', 'two', 'three']);
  });

  test('quiet hours hold back all but urgent messages, and answers to someone who has just written', async () => {
    const clock = (hours) => DateTime.now().setZone('Europe/Amsterdam').plus({ hours }).toFormat('HH:mm');
    const quiet_hours = { from: clock(-2), to: clock(2) };
    const quiet = await stack.shop('sallie', { policy: { messages: { quiet_hours } } });
    const [asleep, awake] = [newContact(), newContact()];
    const aCase = await refund(quiet, asleep);
    expect(aCase).toMatchObject({ waiting_for: 'notification', attention: [], messages: [{ status: 'queued' }] });
    await step(stack, quiet, aCase, say('The rider is at your door', { urgent: true }));
    expect(twilio.to(asleep.phone)).toMatchObject([{ text: 'The rider is at your door' }]);

    await twilio.write(stack, quiet, awake.phone, 'Any news?');
    expect(await refund(quiet, awake)).toMatchObject({ status: 'closed' });
  });

  test('a message is valid at Twilio until it expires, and is not sent after that', async () => {
    const customer = newContact({ email: null });
    const aCase = await openReturn(shop, customer);
    await step(stack, shop, aCase, say('Soon', { expires_at: new Date(Date.now() + 600_000) }));
    const [lasting, brief] = twilio.to(customer.phone).map(({ form }) => Number(form.ValidityPeriod));
    expect([lasting, Math.ceil(brief / 60)]).toEqual([36_000, 10]);

    twilio.script(customer.phone, { status: 429 }, { status: 429 }, { status: 429 });
    await step(stack, shop, aCase, say('Stale', { expires_at: new Date(Date.now() + 900) }));
    await shop.until(aCase, ({ messages }) => messages.at(-1).status === 'dropped');
    expect(twilio.to(customer.phone)).toHaveLength(2);
  });

  test('a receipt that is still unsent is not replaced by later news', async () => {
    const customer = newContact({ email: null });
    twilio.script(customer.phone, { status: 429 }, { status: 429 });
    const order = await shop.sell({ customer });
    const aCase = await shop.bringBack(order, { resolution: 'store_credit' });
    expect(aCase.messages).toMatchObject([{ status: 'queued' }]);
    await step(stack, shop, aCase, say('Later news', { topic: 'status' }));
    await closed(shop, aCase);
    expect(twilio.to(customer.phone).map(({ text }) => text)).toEqual([
      expect.stringMatching(/code \w{16}/),
      'Later news',
    ]);
  });

  test('past the rate for one recipient, a message waits', async () => {
    const sparing = await stack.shop('sallie', { policy: { messages: { rate: { limit: 1, per: '1h' } } } });
    const customer = newContact();
    await refund(sparing, customer);
    expect(await refund(sparing, customer)).toMatchObject({ waiting_for: 'notification', attention: [] });
    expect(twilio.to(customer.phone)).toHaveLength(1);
  });
});

describe.concurrent('email', () => {
  test('a case’s mails form one thread, and a name cannot add a header or a recipient', async () => {
    const customer = newContact({ phone: null, name: 'Ann "x", <b@example.com>\r\nBcc: c@example.com' });
    await shop.decide(await openReturn(shop, customer));
    const [first, second] = smtp.to(customer.email);
    expect(second).toMatchObject({ inReplyTo: first.messageId, references: first.messageId, subject: first.subject });
    expect([first.recipients, first.bcc, first.to.value.length]).toEqual([[customer.email], undefined, 1]);
  });

  test('a message with a file goes by email first, and purchasing hears if a supplier’s is refused', async () => {
    const [customer, supplier] = [newContact(), newContact()];
    const file = { tenant_id: shop.id, id: 'label', name: 'étiquette.pdf', content_type: 'application/pdf' };
    await saveFile(stack.db, { ...file, kind: 'pdf', bytes: Buffer.from('%PDF-') });
    smtp.script(supplier.email, 550);
    const aCase = await step(stack, shop, await openReturn(shop, customer), async (scope) => {
      await say('Your label', { file_ids: ['label'] })(scope);
      await tellSupplier(scope, supplier, freeText('A claim'));
    });
    expect(smtp.to(customer.email)[0].attachments).toMatchObject([
      { filename: 'étiquette.pdf', content: Buffer.from('%PDF-') },
    ]);
    await shop.until(aCase, ({ timeline }) => timeline.some(({ summary }) => /^To purchasing.*supplier/.test(summary)));
  });
});
