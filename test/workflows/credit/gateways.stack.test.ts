import { describe, expect, test, vi } from 'vitest';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { reconcile } from '../../../clients/cli/reconcile.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { prefixed } from '../../support/gateway-books.ts';
import { useMcpRetailers } from '../../support/mcp-retailer.ts';
import { useRazorpay } from '../../support/razorpay-server.ts';
import { exchangeOf, stockProduct } from '../../support/shoes.ts';
import { pendingApproval } from '../../support/shop.ts';
import { numberOf, useShopify } from '../../support/shopify-server.ts';
import { useStack } from '../../support/stack.ts';
import { useStripe } from '../../support/stripe-server.ts';
import { bulkOf, openStore } from '../issues/store.ts';
import { openDarkStore, toldCustomer } from '../substitutions/shelves.ts';

const servers = { stripe: await useStripe(), razorpay: await useRazorpay(), shopify: await useShopify() };
const retailers = await useMcpRetailers();

// Settings are read once, so every tenant and its account are named beforehand.
const prefixOf = (id) => `${id.toUpperCase().replace('-', '_')}_`;
const unused = Object.entries({ stripe: 6, razorpay: 5, shopify: 1 }).flatMap(([provider, count]) =>
  Array.from({ length: count }, () => unique('shop')).map((id) => {
    const account = servers[provider].open(provider === 'shopify' ? id : {});
    return { provider, id, account, env: account.env(prefixOf(id)) };
  }),
);
const MCP_TENANT = unique('shop');
const mcp_env = prefixed(prefixOf(MCP_TENANT), { ...retailers.env, MCP_PAYS: 'card' });
const stack = await useStack({ batches: true, env: Object.assign(mcp_env, ...unused.map(({ env }) => env)) });
const { db } = stack;

const tenant_ids = [];

const closed = (shop, aCase) => shop.until(aCase, ({ status }) => status === 'closed');
const flagged = (shop, aCase, flag) =>
  shop.until(aCase, ({ status, attention }) => status === 'waiting' && attention.includes(flag));
const choose = (shop, aCase, way, who = 'supervisor') => shop.tryEvent(aCase, 'pay_another_way', { way }, who);
const lastTold = (aCase) => toldCustomer(aCase).at(-1);
const openDifferences = async (shop) => (await shop.get('/v1/payment-differences?status=open')).items;

async function reconciled(shop) {
  await shop.send('supervisor', 'POST', '/v1/reconciliations');
  await stack.services.temporal.workflow.getHandle(`${shop.id}-reconciliation`).result();
  return (await shop.get('/v1/reconciliations')).items[0];
}

/** A tenant with an account of its own. It is in the demo only so that its messages need no transport. */
async function connected(provider, open = (options) => stack.shop('sallie', options)) {
  const [{ id, account, env }] = unused.splice(
    unused.findIndex((one) => one.provider === provider),
    1,
  );
  const shop = await open({ id });
  tenant_ids.push(id);
  const address = `${stack.url}/webhooks/${provider}/${id}`;
  async function deliver(...events) {
    for (const event of events) {
      expect(await account.deliver(address, event)).toBe(200);
      await eventually(
        () => db('provider_events').where({ tenant_id: id, handled_at: null }),
        ({ length }) => length === 0,
      );
    }
  }
  return {
    shop,
    account,
    env,
    address,
    deliver,
    /** Two lines of 40.00. */
    sell: async (...faults) => {
      const payment = account.pay(8000, { currency: 'EUR' });
      account.misbehave(payment, ...faults);
      const lines = [{ unit_price_minor: 4000 }, { unit_price_minor: 4000 }];
      return { payment, order: await shop.sell({ lines, payments: [payment] }) };
    },
  };
}

const gateways = { stripe: await connected('stripe'), razorpay: await connected('razorpay') };

describe.concurrent.each(Object.entries(gateways))(
  'a refund at %s',
  (name, { shop, account, address, sell, deliver }) => {
    test('is looked up after a lost reply, though its key is forgotten', async () => {
      const { order, payment } = await sell('lose the reply');
      const opened = await shop.bringBack(order);
      account.forgetKeys();
      expect((await closed(shop, opened)).remedies).toMatchObject([
        { tenders: [{ paid_by: name, status: 'settled' }] },
      ]);
      expect([account.callsAbout(payment), account.paid(payment)]).toEqual([['list', 'refund', 'list'], [4000]]);
    });

    test('is ours even if its webhook comes before its reply', async () => {
      const { order, payment } = await sell(() => deliver(...account.eventsAbout(payment)));
      await closed(shop, await shop.bringBack(order));
      expect((await shop.balance(order)).refunded_minor).toBe(4000);
    });

    test('that is pending settles by a signed webhook alone, whatever follows it', async () => {
      const { order, payment } = await sell('pending');
      const waiting = await shop.bringBack(order);
      // The provider's list stays behind, so that polling cannot settle it.
      account.finish({ ...account.refundsOf(payment)[0] }, 'settled');
      const [settled, ...earlier] = account.eventsAbout(payment).toReversed();
      expect(await account.deliver(address, settled, { secret: 'forged' })).toBe(401);
      expect((await shop.read(waiting)).waiting_for).toBe('settlement');

      await deliver(settled, ...earlier, settled);
      expect((await closed(shop, waiting)).outcome).toBe('refunded');
      expect(await shop.balance(order)).toMatchObject({ refunded_minor: 4000, reserved_minor: 0 });
    });

    test('that is pending settles by polling when no webhook comes', async () => {
      const { order, payment } = await sell('pending');
      const waiting = await shop.bringBack(order);
      account.finish(account.refundsOf(payment)[0], 'settled');
      await closed(shop, waiting);
      expect(account.paid(payment)).toEqual([4000]);
    });

    test('that is refused stays owed, and a supervisor may send it again under a new key', async () => {
      const { order, payment } = await sell('refuse');
      const failed = await flagged(shop, await shop.bringBack(order), 'payment_failed');
      expect(failed.remedies[0].tenders).toMatchObject([{ status: 'failed', code: expect.any(String) }]);
      for (const who of ['associate', 'integration'])
        expect((await choose(shop, failed, 'original', who)).status).toBe(403);

      const both = await Promise.all([1, 2].map(() => choose(shop, failed, 'original')));
      expect(both.map(({ status }) => status)).toEqual(expect.arrayContaining([200, 409]));
      expect((await closed(shop, failed)).outcome).toBe('refunded');
      expect(account.paid(payment)).toEqual([4000]);
    });

    test('by chargeback is not paid again as store credit or by hand, unless the shop wins it', async () => {
      const { order, payment } = await sell('refuse');
      const disputed = (how) => {
        account.dispute(payment, how);
        return deliver(account.eventsAbout(payment).at(-1));
      };
      await disputed('inquiry');
      const failed = await flagged(shop, await shop.bringBack(order), 'payment_failed');
      await disputed('open');
      await flagged(shop, failed, 'payment_held');
      expect((await shop.tryEvent(failed, 'paid_out')).status).toBe(409);
      const rest = shop.returnBody(order, { items: [{ sku: 'SKU-2', qty: 1 }], resolution: 'store_credit' });
      expect((await shop.send('associate', 'POST', '/v1/returns', rest)).status).toBe(422);

      await disputed('won');
      await choose(shop, failed, 'original');
      await closed(shop, failed);
      expect(await shop.balance(order)).toMatchObject({ refunded_minor: 4000, refundable_minor: 4000 });
    });

    test('made in its dashboard enters the ledger once, and every later remedy needs a person', async () => {
      const { order, payment } = await sell();
      account.refundInDashboard(payment, 1500);
      await deliver(...account.eventsAbout(payment), ...account.eventsAbout(payment));
      expect(await shop.balance(order)).toMatchObject({ refunded_minor: 1500, refundable_minor: 6500 });
      const quote = await shop.call('associate', 'POST', '/v1/returns/quote', shop.returnBody(order));
      expect(quote).toMatchObject({ route: 'approval', reasons: ['outside_refund'] });

      const asked = await shop.bringBack(order);
      expect(pendingApproval(asked)).toMatchObject({
        reasons: ['outside_refund'],
        policy_lines: [expect.stringContaining('15.00')],
      });
      await closed(shop, await shop.decide(asked, 'approve', { amount_minor: 2500 }));
      expect(account.paid(payment)).toEqual([1500, 2500]);
    });
  },
);

async function expectHeldOncePaid(at, findOut) {
  const { shop, account, sell, deliver } = at;
  const { order, payment } = await sell();
  const aCase = await closed(shop, await shop.bringBack(order));
  const [refund] = account.refundsOf(payment);
  account.finish(refund, 'failed');
  await deliver(...account.eventsAbout(payment));
  await flagged(shop, aCase, 'payment_failed');
  account.finish(refund, 'settled');
  await findOut(at, aCase, payment);
  await flagged(shop, aCase, 'payment_held');
  expect((await shop.tryEvent(aCase, 'paid_out')).status).toBe(409);
  await choose(shop, aCase, 'outside_refund');
  await closed(shop, aCase);
  expect([account.paid(payment), (await shop.balance(order)).refunded_minor]).toEqual([[4000], 4000]);
}

describe.concurrent('money that cannot go as planned', () => {
  const { shop, account, sell, deliver } = gateways.stripe;

  test.each([
    ['store_credit', 'as store credit', []],
    ['original', 'to your card', [4000]],
  ])('reopens a closed case when its refund fails, and is then paid as %s', async (way, words, paid) => {
    const { order, payment } = await sell();
    const done = await closed(shop, await shop.bringBack(order));
    account.finish(account.refundsOf(payment)[0], 'failed');
    await deliver(...account.eventsAbout(payment).toReversed());
    const reopened = await flagged(shop, done, 'payment_failed');
    expect(lastTold(reopened)).toContain('still yours');
    expect(await shop.balance(order)).toMatchObject({ refunded_minor: 0, reserved_minor: 4000 });
    expect((await shop.send('associate', 'POST', '/v1/returns', shop.returnBody(order))).status).toBe(422);

    await choose(shop, reopened, way);
    expect(lastTold(await closed(shop, done))).toMatch(new RegExp(`still owed you: .*40.00 ${words}`));
    expect(await shop.balance(order)).toMatchObject({ refunded_minor: 4000, reserved_minor: 0 });
    expect(account.paid(payment)).toEqual(paid);
  });

  test('is counted once when staff mend a failure in the dashboard', async () => {
    const { order, payment } = await sell('refuse');
    const failed = await flagged(shop, await shop.bringBack(order), 'payment_failed');
    expect((await choose(shop, failed, 'outside_refund')).body.detail).toContain('cover €0.00 of €40.00');
    account.refundInDashboard(payment, 4000);
    await deliver(...account.eventsAbout(payment));
    expect((await flagged(shop, failed, 'payment_held')).attention).toEqual(['payment_held']);
    expect((await shop.tryEvent(failed, 'paid_out')).status).toBe(409);
    await choose(shop, failed, 'outside_refund');
    await closed(shop, failed);
    expect(await shop.balance(order)).toMatchObject({ refunded_minor: 4000, refundable_minor: 4000 });

    const rest = await shop.bringBack(order, { items: [{ sku: 'SKU-2', qty: 1 }] });
    expect(rest.approvals).toEqual([]);
  });

  test.each([
    ['outside_refund', [4000]],
    ['original', [4000, 4000]],
  ])('is held when the lookup finds a dashboard refund, until a person chooses %s', async (way, paid) => {
    const { order, payment } = await sell();
    account.refundInDashboard(payment, 4000);
    const held = await flagged(shop, await shop.bringBack(order), 'payment_held');
    expect(lastTold(held)).toContain('already had a refund');
    expect((await shop.tryEvent(held, 'paid_out')).status).toBe(409);
    expect(account.paid(payment)).toEqual([4000]);

    await choose(shop, held, way);
    await closed(shop, held);
    expect(account.paid(payment)).toEqual(paid);
    expect((await shop.balance(order)).refunded_minor).toBe(4000 * paid.length);
  });

  test('is not sent again by a supervisor who has not seen that it is held', async () => {
    const { order, payment } = await sell('refuse');
    const failed = await flagged(shop, await shop.bringBack(order), 'payment_failed');
    account.refundInDashboard(payment, 4000);
    await deliver(...account.eventsAbout(payment));
    const stale = await shop.tryEvent(failed, 'pay_another_way', { way: 'original', seen: 'failed' }, 'supervisor');
    expect([stale.status, stale.body.detail]).toEqual([409, expect.stringContaining('since you looked')]);
    expect(account.paid(payment)).toEqual([4000]);
  });

  test.each([
    [[4000], 'payment_failed', [4000]],
    [[3000, 1000], 'payment_held', [1000, 4000]],
  ])('is owed again when the first of the dashboard refunds %j that paid it fails', async (parts, flag, paid) => {
    const { order, payment } = await sell('refuse');
    const aCase = await flagged(shop, await shop.bringBack(order), 'payment_failed');
    const [first] = parts.map((amount) => account.refundInDashboard(payment, amount));
    await deliver(...account.eventsAbout(payment));
    await choose(shop, aCase, 'outside_refund');
    await closed(shop, aCase);

    account.finish(first, 'failed');
    await deliver(account.eventsAbout(payment).at(-1));
    await flagged(shop, aCase, flag);
    expect(await shop.balance(order)).toMatchObject({ refunded_minor: 4000 - parts[0], reserved_minor: 4000 });
    await choose(shop, aCase, 'original');
    await closed(shop, aCase);
    expect(account.paid(payment)).toEqual(paid);
  });

  test.each([
    ['a new try', [], (at, aCase) => choose(at.shop, aCase, 'original')],
    ['a webhook', [], (at, _aCase, payment) => at.deliver(at.account.eventsAbout(payment).at(-1))],
    ['a reconciliation', ['paid_after_failing'], (at) => reconciled(at.shop)],
  ])('is held when %s shows that the try that had failed is paid', async (_, differences, findOut) => {
    const at = differences.length > 0 ? await connected('stripe') : gateways.stripe;
    await expectHeldOncePaid(at, findOut);
    expect((await openDifferences(at.shop)).map(({ kind }) => kind)).toEqual(differences);
  });

  test('is mended for its card in the dashboard, and its cash is still handed over', async () => {
    const card = account.pay(4000);
    account.misbehave(card, 'refuse');
    const order = await shop.sell({
      lines: [{ unit_price_minor: 7000 }],
      payments: [{ method: 'cash', amount_minor: 3000 }, card],
    });
    const aCase = await flagged(shop, await shop.bringBack(order), 'payment_failed');
    account.refundInDashboard(card, 4000);
    await deliver(...account.eventsAbout(card));
    await choose(shop, aCase, 'outside_refund');
    await choose(shop, aCase, 'original');
    await closed(shop, await shop.event(aCase, 'paid_out', { amount_minor: 3000 }));
    expect([account.paid(card), (await shop.balance(order)).refunded_minor]).toEqual([[4000], 7000]);
  });

  test('needs a person if its dashboard refund was heard of before its order', async () => {
    const card = account.pay(10_000);
    account.refundInDashboard(card, 4000);
    await deliver(...account.eventsAbout(card));
    const order = await shop.sell({ lines: [{ qty: 2, unit_price_minor: 5000 }], payments: [card] });
    expect((await shop.balance(order)).refunded_minor).toBe(4000);
    const asked = await shop.bringBack(order, { resolution: 'store_credit' });
    expect(pendingApproval(asked).reasons).toContain('outside_refund');
  });

  test('leaves it to a supervisor to hand over an exchange whose order has been refunded meanwhile', async () => {
    const card = account.pay(10_000);
    const order = await shop.sell({ payments: [card] });
    const aCase = await shop.bringBack(order, exchangeOf(order, await stockProduct(shop, { amsterdam: 1 })));
    account.refundInDashboard(card, 10_000);
    await deliver(...account.eventsAbout(card));
    const refused = await shop.tryEvent(aCase, 'collected');
    expect([refused.status, refused.body.detail]).toEqual([409, expect.stringContaining('€100.00 of this order')]);
    expect((await shop.event(aCase, 'collected', {}, 'supervisor')).state.exchange.collected_at).toBeTruthy();
  });

  test('is held when staff refund by hand during an outage', async () => {
    const { order, payment } = await sell('503', '503', '503', '503', '503');
    const waiting = await shop.bringBack(order);
    account.refundInDashboard(payment, 4000);
    await flagged(shop, waiting, 'payment_held');
    expect(account.paid(payment)).toEqual([4000]);
  });

  test('is held before cash is handed over, and before store credit that was approved earlier', async () => {
    const card = account.pay(4000);
    const lines = [{ unit_price_minor: 4000 }, { unit_price_minor: 4000 }];
    const order = await shop.sell({ lines, payments: [{ method: 'cash', amount_minor: 4000 }, card] });
    const cash = await shop.bringBack(order);
    const credit = await shop.bringBack(order, {
      items: [{ sku: 'SKU-2', qty: 1 }],
      resolution: 'store_credit',
      condition: 'worn',
    });
    account.refundInDashboard(card, 4000);
    await deliver(...account.eventsAbout(card));
    await flagged(shop, cash, 'payment_held');
    expect((await shop.decide(credit)).attention).toEqual(['payment_held']);
    expect((await shop.get(`/v1/credit-accounts?customer_id=${order.customer_id}`)).items).toEqual([]);

    await choose(shop, credit, 'outside_refund');
    await choose(shop, cash, 'original');
    await closed(shop, await shop.event(cash, 'paid_out'));
    expect(await shop.balance(order)).toMatchObject({ refunded_minor: 8000, reserved_minor: 0 });
  });

  test('is paid by a person outside the demo, with no provider and never by the sandbox', async () => {
    const real = await stack.shop('sallie', { demo: false });
    const opened = await real.bringBack(await real.sell({ payments: [account.pay(10_000)] }));
    expect(opened.remedies[0].tenders).toMatchObject([{ paid_by: 'person', status: 'awaiting_person' }]);
    expect((await real.event(opened, 'paid_out', { told_in_person: true })).remedies[0].status).toBe('settled');
    expect(await db('sandbox_refunds').where({ tenant_id: real.id })).toEqual([]);
  });
});

test.concurrent("a batch's bulk approval leaves out an order that was refunded, and its failures are mended one by one", async () => {
  const { shop, account, deliver } = await connected('razorpay', (options) => stack.shop('zipcart', options));
  const store = await openStore(shop);
  const payments = [1, 2, 3].map(() => account.pay(17_000));
  const issues = [];
  for (const payment of payments) issues.push(await store.issue('milk is missing', { payments: [payment] }));
  for (const payment of payments.slice(0, 2)) account.misbehave(payment, 'refuse');
  account.refundInDashboard(payments[2], 100);
  await deliver(...account.eventsAbout(payments[2]));

  const batch = await store.batch();
  expect(batch.approvals).toMatchObject([{ entry_count: 2 }, { reasons: ['outside_refund'] }]);
  await store.decide(bulkOf(batch).id);
  await shop.until(batch, ({ remedies }) => remedies.filter(({ status }) => status === 'failed').length === 2);
  expect((await choose(shop, batch, 'original')).status).toBe(422);
  await shop.event(batch, 'pay_another_way', { way: 'original', entry_id: issues[1].entry_id }, 'supervisor');
  await eventually(
    () => store.read(issues[1]),
    ({ status }) => status === 'resolved',
  );
  expect(payments.map(account.paid)).toEqual([[], [8000], [100]]);
  expect((await shop.read(batch)).attention).toEqual(['payment_failed']);
});

describe.concurrent("a substitute's extra charge", () => {
  async function approveDearer(provider, { policy, faults = [] } = {}) {
    const at = await connected(provider, (options) => openDarkStore(stack, { ...options, policy }));
    const { shop, account } = at;
    account.misbehave('links', ...faults);
    const [milk, substitute] = await shop.shelve([{ price_minor: 12_000 }]);
    const order = await shop.order(milk, { payments: [account.pay(15_000, { currency: 'INR' })] });
    const aCase = await shop.decide(await shop.reply(await shop.pickFail(order), 'hillside'));
    const reaches = (wanted) =>
      shop.until(aCase, ({ status, state }) => status === 'closed' && wanted(state.surcharge));
    return { ...at, order, substitute, reaches };
  }

  test.each(['stripe', 'razorpay'])('is paid by one link at %s, and comes back with a return', async (provider) => {
    const { shop, account, deliver, order, substitute, reaches } = await approveDearer(provider, {
      faults: ['lose the reply'],
    });
    const sent = await reaches(({ payment_url }) => payment_url);
    expect(account.links).toMatchObject([{ amount: 2000 }]);
    expect(lastTold(sent)).toContain(account.links[0].url ?? account.links[0].short_url);
    expect((await shop.reread(order)).amount_due_minor).toBe(0);

    const extra = account.visit(account.links[0])();
    await deliver(...account.eventsAbout(extra), ...account.eventsAbout(extra));
    expect(lastTold(await reaches(({ status }) => status === 'charged'))).toContain('received your ₹20.00');

    await shop.setStatus(order, 'delivered');
    const items = [substitute, 'TEA'].map((sku) => ({ sku, qty: 1 }));
    const back = await shop.bringBack(order, { items });
    await closed(shop, pendingApproval(back) ? await shop.decide(back) : back);
    expect([account.paid(order.payments[0]), account.paid(extra)]).toEqual([[15_000], [2000]]);
  });

  test('is found by polling when no webhook comes', async () => {
    const { account, reaches } = await approveDearer('razorpay');
    account.visit(account.links[0])();
    expect((await reaches(({ status }) => status !== 'awaiting_payment')).state.surcharge.status).toBe('charged');
  });

  test('falls to the store when its link expires, and can then no longer be paid', async () => {
    const { account, reaches } = await approveDearer('stripe', { policy: { payments: { link_expires_after: '3s' } } });
    expect(lastTold(await reaches(({ status }) => status === 'absorbed'))).toMatch(
      /nothing (more|extra)|not .*charge/i,
    );
    expect(account.links.filter(({ active }) => active)).toEqual([]);
  });

  test('is collected at the door if the provider will make no link', async () => {
    const { shop, order, reaches } = await approveDearer('stripe', { faults: ['refuse'] });
    await reaches(({ status }) => status === 'charged');
    expect((await shop.reread(order)).amount_due_minor).toBe(2000);
  });
});

describe.concurrent('a reconciliation', () => {
  test('is clean after a Shopify order has been returned and refunded, and then reports a refund in its admin', async () => {
    const { shop, account: store, address } = await connected('shopify');
    store.addVariant({ sku: 'RUN-42', stock: { Amsterdam: 3 } });
    const order = store.addOrder({ lines: [{ price: 50, quantity: 2, discounts: [10] }] });
    await store.deliver(address, 'orders/create', { id: numberOf(order.id) });
    const { body: ours } = await eventually(
      () => shop.send('admin', 'GET', '/v1/orders/1001'),
      ({ status }) => status === 200,
    );
    await closed(shop, await shop.bringBack(ours));
    expect(store.refunded(order)).toEqual([45]);
    const clean = await reconciled(shop);
    expect([clean.comparisons[0], clean.open_differences]).toEqual([{ provider: 'shopify', refunds: 1 }, 0]);

    store.refund(order, { money: [{ amount: 5 }] });
    await reconciled(shop);
    expect(await openDifferences(shop)).toMatchObject([
      { kind: 'outside_refund', order_id: '1001', provider_minor: 500 },
    ]);

    order.processedAt = new Date(Date.now() - 61 * 86_400_000).toISOString();
    expect((await reconciled(shop)).comparisons[0]).toEqual({ provider: 'shopify', refunds: 0 });
  });

  test('reports each planted difference once, to staff, until a person resolves it', async () => {
    const { shop, account, sell } = await connected('stripe');
    const [_right, lost, wrong, failed, twice] = await Promise.all(
      [1, 2, 3, 4, 5].map(async () => {
        const { order, payment } = await sell();
        const aCase = await closed(shop, await shop.bringBack(order));
        return { order, payment, aCase, refund: account.refundsOf(payment)[0] };
      }),
    );
    expect((await reconciled(shop)).open_differences).toBe(0);
    const alerts = () => db('messages').where({ tenant_id: shop.id, template: 'differences_open' });
    expect(await alerts()).toEqual([]);

    account.refunds.splice(account.refunds.indexOf(lost.refund), 1);
    wrong.refund.amount = 4500;
    account.finish(failed.refund, 'failed');
    account.refundInDashboard(twice.payment, 4000).metadata = twice.refund.metadata;
    const unheard = await sell();
    account.refundInDashboard(unheard.payment, 700);
    account.refundInDashboard(account.pay(900));
    await reconciled(shop);
    const found = Object.fromEntries((await openDifferences(shop)).map((one) => [one.kind, one]));
    expect(found).toEqual({
      missing_at_provider: expect.objectContaining({ case_id: lost.aCase.id, ledger_minor: 4000, provider_minor: 0 }),
      amount_differs: expect.objectContaining({ order_id: wrong.order.id, ledger_minor: 4000, provider_minor: 4500 }),
      failed_at_provider: expect.objectContaining({ case_id: failed.aCase.id }),
      paid_twice: expect.objectContaining({ order_id: twice.order.id }),
      outside_refund: expect.objectContaining({ order_id: unheard.order.id, provider_minor: 700 }),
      unknown_payment: expect.objectContaining({ order_id: null, provider_minor: 900 }),
    });
    expect(await alerts()).toMatchObject([
      { recipient: { role: 'supervisor' }, text: expect.stringContaining(': 6.') },
    ]);
    await flagged(shop, failed.aCase, 'payment_failed');

    const resolve = ({ id }, resolution, who = 'supervisor') =>
      shop.send(who, 'POST', `/v1/payment-differences/${id}/resolution`, { resolution, note: 'Asked Stripe' });
    await shop.hire('elsewhere', { role: 'supervisor', location_ids: ['utrecht'] });
    expect((await resolve(found.amount_differs, 'accepted', 'elsewhere')).status).toBe(404);
    expect((await resolve(found.amount_differs, 'still_owed')).status).toBe(422);
    expect((await resolve(found.amount_differs, 'accepted')).body.status).toBe('resolved');
    await resolve(found.missing_at_provider, 'still_owed');
    await flagged(shop, lost.aCase, 'payment_failed');
    expect((await reconciled(shop)).open_differences).toBe(4);
  });

  test('asks a provider that cannot list about each of our refunds', async () => {
    const shop = await stack.shop('sallie', { id: MCP_TENANT });
    const { retailer } = retailers.of(MCP_TENANT);
    const order = await shop.sell();
    retailer.sales.set(order.id, { id: order.id, order, customer: null });
    await closed(shop, await shop.bringBack(order));
    expect((await reconciled(shop)).comparisons[0]).toEqual({ provider: 'mcp', refunds: 1 });
    expect(await openDifferences(shop)).toEqual([]);
    retailer.findOperation = () => ({ status: 'not_found' });
    await reconciled(shop);
    expect(await openDifferences(shop)).toMatchObject([{ kind: 'missing_at_provider', provider: 'mcp' }]);
  });
});

test('makegood reconcile lists the differences, and fails while any is open or a provider cannot be read', async () => {
  const { shop, account, env } = await connected('razorpay');
  async function run() {
    for (const [name, value] of Object.entries({ ...env, DATABASE_URL: stack.database_url })) vi.stubEnv(name, value);
    const log = vi.spyOn(console, 'log').mockImplementation(() => {});
    try {
      await reconcile({ tenant: shop.id });
      return [process.exitCode ?? 0, log.mock.calls.join('\n')];
    } finally {
      process.exitCode = undefined;
      log.mockRestore();
      vi.unstubAllEnvs();
    }
  }
  expect(await run()).toEqual([0, expect.stringMatching(/razorpay, refunds compared: 0.*no differences/)]);
  const { id } = account.refundInDashboard(account.pay(900));
  expect(await run()).toEqual([1, expect.stringContaining(`unknown_payment: razorpay, ${id}`)]);
  account.down = true;
  expect(await run()).toEqual([1, expect.stringMatching(/razorpay could not be read.*provider_unreachable/s)]);
});

test('none of this has left a ledger unsound', async () => {
  for (const id of tenant_ids) expect((await verifyLedger(db, id)).findings).toEqual([]);
});
