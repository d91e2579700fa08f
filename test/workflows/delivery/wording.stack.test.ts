import { beforeEach, describe, expect, test } from 'vitest';
import { saveFile } from '../../../activities/core/cases/files.ts';
import { withCase } from '../../../activities/core/cases/scope.ts';
import { tellCustomer, tellStaff } from '../../../activities/core/outbox/queue.ts';
import { expireQuestion } from '../../../activities/core/questions/questions.ts';
import { storeInbound } from '../../../activities/core/questions/replies.ts';
import { loadTenant } from '../../../activities/core/tenants/policies.ts';
import { freeText } from '../../../policy/messages/render.ts';
import { useSarvam } from '../../support/sarvam-server.ts';
import { useSmtp } from '../../support/smtp-server.ts';
import { useStack } from '../../support/stack.ts';
import { useTelegram } from '../../support/telegram-server.ts';
import { useTwilio } from '../../support/twilio-server.ts';
import { atLeast, closed, newContact, openReturn, refund, soldOutExchange, step } from './helpers.ts';

const [twilio, smtp, sarvam, telegram] = [await useTwilio(), await useSmtp(), await useSarvam(), await useTelegram()];
const stack = await useStack({ env: { ...twilio.env, ...smtp.env, ...sarvam.env, ...telegram.env } });
const shop = await stack.shop('zipcart', { policy: { returns: { cap_minor: 50_000 } } });

describe('translation', () => {
  beforeEach(() => {
    sarvam.translate = undefined;
    sarvam.requests.length = 0;
  });

  test('Hindi has its own templates, and other Indian languages go through Sarvam', async () => {
    const languages = ['hi', 'ta-IN', 'or', 'ur', 'fr'];
    const cases = await Promise.all(languages.map((language) => refund(shop, newContact({ language }))));
    const told = await Promise.all(cases.map((aCase) => closed(shop, aCase)));
    expect(told.map(({ messages: [{ language, text }] }) => [language, /\[(.*)\]/.exec(text)?.[1]])).toEqual([
      ['hi', undefined],
      ['ta', 'ta-IN'],
      ['or', 'od-IN'],
      ['ur', 'ur-IN'],
      ['en', undefined],
    ]);
    expect(sarvam.requests).toHaveLength(3);
  });

  test.for([
    ['changes the amount', (text) => text.replace('100', '1000')],
    ['drops the amount', (text) => text.replace(/₹\S+/, '')],
    ['is down', () => 'down'],
  ])('the template goes out if Sarvam %s', async ([, translate]) => {
    sarvam.translate = translate;
    const customer = newContact({ language: 'kn' });
    expect((await closed(shop, await refund(shop, customer))).messages).toMatchObject([{ language: 'en' }]);
    expect(twilio.to(customer.phone)).toMatchObject([{ text: expect.stringContaining('₹100.00 to your card') }]);
  });

  test('a reply in Tamil is read in English, unless that changes its number', async () => {
    const customer = newContact({ language: 'ta' });
    const aCase = await soldOutExchange(shop, customer);
    await atLeast(1, () => twilio.to(customer.phone));
    sarvam.translate = (text) => ({ 'விருப்பம் 2': 'Option 1', 'பணத்தைத் திருப்பித் தாருங்கள்': 'A refund, please' })[text];
    await twilio.write(stack, shop, customer.phone, 'விருப்பம் 2');
    expect(await shop.read(aCase)).toMatchObject({ outcome: null });
    await twilio.write(stack, shop, customer.phone, 'பணத்தைத் திருப்பித் தாருங்கள்');
    expect(await shop.read(aCase)).toMatchObject({ outcome: 'refunded' });
  });

  test('a reply that came in time counts, although its translation came after the deadline', async () => {
    const customer = newContact({ language: 'ta' });
    const aCase = await soldOutExchange(shop, customer);
    await atLeast(1, () => twilio.to(customer.phone));
    sarvam.translate = async (text) => {
      if (!text.startsWith('ப')) return undefined;
      await withCase(stack.db, aCase.id, async (scope) => {
        const [question] = await scope
          .trx('questions')
          .where({ case_id: aCase.id })
          .update({ expires_at: scope.now }, '*');
        await expireQuestion(scope, question);
      });
      return 'A refund, please';
    };
    await twilio.write(stack, shop, customer.phone, 'பணத்தைத் திருப்பித் தாருங்கள்');
    expect(await shop.read(aCase)).toMatchObject({ outcome: 'refunded' });
  });

  test('free text is translated too, and never asks for an opt-out word', async () => {
    const customer = newContact({ language: 'hi' });
    await step(stack, shop, await openReturn(shop, customer), async (scope) => {
      await tellCustomer(scope, freeText('Due at 7:45. Reply CANCEL to cancel.'), { topic: null });
      await tellCustomer(scope, freeText('धन्यवाद', 'hi-IN'), { topic: null });
    });
    expect((await atLeast(3, () => twilio.to(customer.phone))).slice(1).map(({ text }) => text)).toEqual([
      'Due at 7:45. Reply PLEASE CANCEL to cancel. [hi-IN]',
      'धन्यवाद',
    ]);
  });
});

describe.concurrent('choosing the channel', () => {
  test('a conversation by API is answered on the case, which counts as told outside the demo too', async () => {
    const real = await stack.shop('sallie', { demo: false });
    const aCase = await step(stack, real, await openReturn(real, null), async (scope) => {
      const conversation = { ...scope, case: { ...scope.case, kind: 'conversation' } };
      await storeInbound(conversation, { text: 'Where is my order?', channel: 'api' });
      await tellCustomer(conversation, freeText('On its way.'));
    });
    expect(aCase.state).toMatchObject({ customer_notified: true, notification_channel: 'api' });
  });

  test('one case can write to several customers, each on their own channel', async () => {
    const [first, second] = [newContact(), newContact()];
    await step(stack, shop, await openReturn(shop, newContact()), async (scope) => {
      await tellCustomer(scope, freeText('For the first'), { to: first, topic: 'first' });
      await tellCustomer(scope, freeText('For the second'), { to: second, topic: 'second', channel: 'email' });
    });
    await Promise.all([atLeast(1, () => twilio.to(first.phone)), atLeast(1, () => smtp.to(second.email))]);
    expect([twilio.to(second.phone), smtp.to(first.email)]).toEqual([[], []]);
  });
});

describe.concurrent('staff', () => {
  /** Queues a message that has no case, for the floor of a new location. */
  async function tellFloor(location_id, floor, text, options) {
    await shop.put(`/v1/locations/${location_id}`, { staff_channels: { floor } });
    const tenant = await loadTenant(stack.db, shop.id);
    const id = await stack.db.transaction((trx) => {
      const scope = { trx, tenant, time_zone: 'UTC', now: new Date(), key: `report ${location_id}` };
      return tellStaff(scope, freeText(text), { role: 'floor', location_id, ...options });
    });
    stack.services.deliver({ id, case_id: null, tenant_id: shop.id });
  }

  test('Telegram gets plain text without mentions, once per key, after the wait that it asks for', async () => {
    telegram.script('-1', { retry_after: 2 });
    const started = Date.now();
    for (const _ of [1, 2]) await tellFloor('one', { telegram: '-1' }, '<b>@all</b> /ban ann@example.com 1/2');
    const [{ text, parse_mode, at }] = await atLeast(1, () => telegram.to('-1'));
    expect([text, parse_mode]).toEqual(['<b>@\u2060all</\u2060b> /\u2060ban ann@example.com 1/2', undefined]);
    expect(at - started).toBeGreaterThanOrEqual(2000);
    expect(telegram.to('-1')).toHaveLength(1);
  });

  test('a list too long for Telegram follows whole as a file, with the message’s own files', async () => {
    const file = { tenant_id: shop.id, id: 'labels', name: 'labels.pdf', content_type: 'application/pdf' };
    await saveFile(stack.db, { ...file, kind: 'pdf', bytes: Buffer.from('%PDF-') });
    const list = 'Pull one 🥛\n'.repeat(500);
    await tellFloor('two', { telegram: '-2' }, list, { file_ids: ['labels'] });
    const [, ...documents] = await atLeast(3, () => telegram.to('-2'));
    expect(await Promise.all(documents.map(({ document }) => document.text()))).toEqual(
      expect.arrayContaining([list, '%PDF-']),
    );
  });

  test('what no channel takes goes to the admins, and its case needs attention', async () => {
    const staff_channels = { floor: { telegram: 'nowhere' }, admin: { email: 'admins@example.com' } };
    await shop.put('/v1/locations/five', { staff_channels });
    const aCase = await step(stack, shop, await openReturn(shop, newContact()), (scope) =>
      tellStaff(scope, freeText('Send the pair'), { role: 'floor', location_id: 'five' }),
    );
    await shop.until(aCase, ({ attention }) => attention.includes('staff_untold'));
    await step(stack, shop, aCase, async () => {});
    const [{ text }] = await atLeast(1, () =>
      smtp.to('admins@example.com').filter((mail) => mail.text.includes('No channel took')),
    );
    expect(text).toMatch(/for floor at five.*\nSend the pair/);
    expect(await shop.event(aCase, 'cancel')).toMatchObject({ attention: [] });
  });

  test('a chat that the bot is not in falls back to email, and email can be asked for', async () => {
    await tellFloor('three', { telegram: 'nowhere', email: 'three@example.com' }, 'Fix list');
    const options = { channel: 'email', subject: 'Today' };
    await tellFloor('four', { telegram: '-4', email: 'four@example.com' }, 'Fix list', options);
    await atLeast(1, () => smtp.to('three@example.com'));
    expect(await atLeast(1, () => smtp.to('four@example.com'))).toMatchObject([{ subject: 'Today' }]);
    expect(telegram.to('-4')).toEqual([]);
  });
});
