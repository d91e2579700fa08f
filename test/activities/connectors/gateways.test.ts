import { describe, expect, test } from 'vitest';
import { everyPage } from '../../../activities/connectors/gateways/parts.ts';
import { paymentGateways } from '../../../activities/connectors/payment-gateways.ts';
import { gapsIn } from '../../../activities/services/doctor/gaps.ts';
import { checkPayments } from '../../../activities/services/doctor/payments.ts';
import { readSettings } from '../../../workers/settings.ts';
import { newId, seconds } from '../../support/gateway-books.ts';
import { serve } from '../../support/loopback.ts';
import { useRazorpay } from '../../support/razorpay-server.ts';
import { useStripe } from '../../support/stripe-server.ts';

const [stripe, razorpay] = [await useStripe(), await useRazorpay()];

const providerAt = (account, changes = {}) => paymentGateways(readSettings({ ...account.env(), ...changes }))[0];
const requestFor = ({ provider_ref }, amount_minor, currency = 'EUR') => ({
  key: newId('attempt'),
  payment_ref: provider_ref,
  amount_minor,
  currency,
});
const everyRefund = (provider) => everyPage(provider.listRefunds({ since: new Date(0) }));

let arrived;
const receiver = await serve(({ headers }, body) => {
  arrived = { headers, body };
  return [200, {}];
});
async function asDelivered(account, event, options) {
  await account.deliver(receiver, event, options);
  return arrived;
}

describe.each([
  ['Stripe', stripe, 'STRIPE_SECRET_KEY'],
  ['Razorpay', razorpay, 'RAZORPAY_KEY_SECRET'],
])('%s', (name, server, key_variable) => {
  test.each([0, 100, 205])('reads every page of %i refunds', async (count) => {
    const account = server.open();
    for (let made = 0; made < count; made++) account.refundInDashboard(account.pay(100));
    expect(new Set((await everyRefund(providerAt(account))).map(({ provider_ref }) => provider_ref)).size).toBe(count);
  });

  test("finds our refund behind a page of the payment's others, after its key is forgotten", async () => {
    const account = server.open();
    const [provider, payment] = [providerAt(account), account.pay(20_000)];
    const request = requestFor(payment, 4000);
    const { provider_ref } = await provider.refund(request);
    for (let made = 0; made < 120; made++) account.refundInDashboard(payment, 100);
    account.forgetKeys();
    expect(await provider.findRefund(request)).toEqual({ status: 'settled', provider_ref });
  });

  test('lists none twice when a refund is made between pages', async () => {
    const account = server.open();
    for (let made = 0; made < 101; made++) account.refundInDashboard(account.pay(100));
    const listed = [];
    for await (const refund of providerAt(account).listRefunds({ since: new Date(0) }))
      if (listed.push(refund) === 1) account.refundInDashboard(account.pay(100));
    expect(listed).toHaveLength(101);
  });

  test('never takes a wrong key, a call in flight or a reused idempotency key for a refusal', async () => {
    const account = server.open();
    const [provider, payment] = [providerAt(account), account.pay(10_000)];
    const request = requestFor(payment, 4000);
    await expect(providerAt(account, { [key_variable]: 'wrong' }).refund(request)).rejects.toMatchObject({
      statusCode: 401,
    });
    account.misbehave(payment, '409');
    await expect(provider.refund(request)).rejects.toMatchObject({ statusCode: 409 });
    await provider.refund(request);
    await expect(provider.refund({ ...request, amount_minor: 3000 })).rejects.toMatchObject({ statusCode: 400 });
    expect(account.paid(payment)).toEqual([4000]);
  });

  test('fails a refund of a payment that it does not have', async () => {
    const request = requestFor(server.open().pay(10_000), 4000);
    const provider = providerAt(server.open());
    expect(await provider.findRefund(request)).toBeNull();
    expect(await provider.refund(request)).toMatchObject({ status: 'failed' });
  });

  test('reads a signed webhook, keeps only the refund, and refuses a forged or altered one', async () => {
    const account = server.open();
    const { readWebhook } = providerAt(account);
    const payment = account.pay(10_000);
    const { id } = account.refundInDashboard(payment, 2500);
    const [event] = account.eventsAbout(payment);
    const genuine = await asDelivered(account, event);
    const { payload } = readWebhook(genuine);
    expect(payload).toMatchObject({ refund: { provider_ref: id, key: null, amount_minor: 2500, status: 'settled' } });
    expect(JSON.stringify(payload)).not.toContain('@');

    const altered = { ...genuine, body: Buffer.from(event.body.replace('2500', '9900')) };
    for (const bad of [altered, { ...genuine, headers: {} }, await asDelivered(account, event, { secret: 'guess' })])
      expect(() => readWebhook(bad)).toThrow('signature');
  });

  test('makes one link for a key, finds it after a lost reply, and takes nothing once it is closed', async () => {
    const account = server.open();
    const { links } = providerAt(account);
    const request = { key: newId('link'), amount_minor: 2000, currency: 'INR', description: 'Milk' };
    expect(await links.find(request)).toBeNull();
    account.misbehave('links', 'lose the reply');
    await expect(links.create(request)).rejects.toBeInstanceOf(Error);
    const { link_ref } = await links.find(request);
    expect(account.links).toMatchObject([{ id: link_ref, amount: 2000 }]);

    const payAtOpenPage = account.visit(account.links[0]);
    await links.close(link_ref);
    await links.close(link_ref);
    expect([payAtOpenPage(), await links.paymentOf(link_ref)]).toEqual([null, null]);
  });

  test('is checked by the doctor, which pays nothing and repeats no secret', async () => {
    const account = server.open();
    const tenant = { id: 'shop', demo: false, policy: { currency: 'EUR' } };
    const check = async (changes) =>
      (await checkPayments(readSettings({ ...account.env(), ...changes }), tenant, 'https://shop.example'))[name];
    const healthy = await check();
    expect(new Set(healthy.map(({ status }) => status))).toEqual(new Set(['ok']));
    expect(healthy.at(-1).says).toContain(`https://shop.example/webhooks/${name.toLowerCase()}/shop`);
    expect(account.calls.filter((call) => call.name === 'refund' || call.name === 'link')).toEqual([]);

    const refused = await check({ [key_variable]: 'sk_live_wrong' });
    expect(refused[0]).toMatchObject({ status: 'fault', says: 'The key is refused' });
    expect(JSON.stringify(refused)).not.toContain('sk_live');
    expect(gapsIn(readSettings({ ...account.env(), [key_variable]: '' }))).toEqual([
      { connector: name, missing: [key_variable] },
    ]);
    expect((await check({ [`${name.toUpperCase()}_WEBHOOK_SECRET`]: '' })).at(-1).status).toBe('warning');
    account.down = true;
    expect((await check())[0].status).toBe('fault');
  });
});

describe('Stripe alone', () => {
  test.each([
    ['JPY', 2400, 2400],
    ['EUR', 2400, 2400],
    ['KWD', 2400, 2400],
    ['ISK', 2400, 240_000],
    ['MGA', 2400, 24],
  ])('receives %s %i as %i, and reports it back the same', async (currency, amount_minor, sent) => {
    const account = stripe.open();
    const [provider, payment] = [providerAt(account), account.pay(1_000_000, { currency })];
    await provider.refund(requestFor(payment, amount_minor, currency));
    expect(account.paid(payment)).toEqual([sent]);
    expect(await everyRefund(provider)).toMatchObject([{ amount_minor, currency }]);
  });

  test('replays a 500 under its key, behind which the lookup finds the refund', async () => {
    const account = stripe.open();
    const [provider, payment] = [providerAt(account), account.pay(10_000)];
    const request = requestFor({ provider_ref: account.chargeOf(payment) }, 4000);
    account.misbehave(payment, '500');
    for (const _ of [1, 2]) await expect(provider.refund(request)).rejects.toMatchObject({ statusCode: 500 });
    expect(await provider.findRefund(request)).toMatchObject({ status: 'settled' });
    expect(account.paid(payment)).toEqual([4000]);
  });

  test('refuses a webhook that was signed ten minutes ago', async () => {
    const account = stripe.open();
    account.refundInDashboard(account.pay(100));
    const stale = await asDelivered(account, account.events[0], { at: seconds() - 600 });
    expect(() => providerAt(account).readWebhook(stale)).toThrow('signature');
  });

  test('needs a secret key, which may read what the connector uses', async () => {
    expect(() => readSettings({ STRIPE_SECRET_KEY: 'pk_live_1' })).toThrow('publishable');
    const account = stripe.open({ key: 'rk_test_1' });
    account.forbidden.push('/v1/payment_links');
    const { Stripe } = await checkPayments(readSettings(account.env()), { policy: { currency: 'EUR' } });
    expect(Stripe.filter(({ status }) => status !== 'ok').map(({ says }) => says)).toEqual([
      'The key may not read payment links',
      expect.stringContaining('test key'),
    ]);
  });
});

test.each([
  ['under one rupee', 99, 0, 'amount_too_small'],
  ['of a payment from a year ago', 4000, 365, 'failed'],
  ['of more than was paid', 10_001, 0, 'already_refunded'],
])('Razorpay fails a refund %s', async (_what, amount_minor, days_ago, code) => {
  const account = razorpay.open();
  const payment = account.pay(10_000, { days_ago });
  expect(await providerAt(account).refund(requestFor(payment, amount_minor, 'INR'))).toMatchObject({
    status: 'failed',
    code,
  });
  expect(account.paid(payment)).toEqual([]);
});
