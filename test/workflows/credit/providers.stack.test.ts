import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { takeRefundNews } from '../../../activities/core/payments/refund-news.ts';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { watchCases } from '../../../clients/background/watchdog.ts';
import { prorate, sum } from '../../../policy/money.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { useProvider } from '../../support/payment-provider.ts';
import { daysAgo, pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';

const provider = await useProvider();
const stack = await useStack({ adjust: provider.adjust });
const shop = await stack.shop();

const closed = (aCase, at = shop) => at.until(aCase, ({ status }) => status === 'closed');
const operations = (card) => provider.callsAbout(card).map(({ operation }) => operation);
const refundTo = async (card, at = shop) =>
  at.bringBack(await at.sell({ lines: [{ unit_price_minor: card.amount_minor }], payments: [card] }));

describe.concurrent('a provider that has forgotten our keys', () => {
  test.each([
    ['JPY', 2400, '¥2,400'],
    ['EUR', 2400, '€24.00'],
    ['KWD', 2405, '2.405'],
  ])('receives %s in its own minor units', async (currency, amount_minor, shown) => {
    const card = provider.card(amount_minor);
    const done = await refundTo(card, await stack.shop('sallie', { policy: { currency } }));
    expect(provider.callsAbout(card)).toMatchObject([{ operation: 'refund', amount_minor, currency }]);
    expect(done).toMatchObject({ status: 'closed', remedies: [{ tenders: [{ paid_by: 'acquirer' }] }] });
    expect(done.messages.at(-1).text).toContain(shown);
  });

  test('pays once when its reply is lost, because the refund is looked up and not sent again', async () => {
    const card = provider.card(4000, 'lose the reply');
    const done = await closed(await refundTo(card));
    expect(provider.paid(card)).toEqual([4000]);
    expect(operations(card)).toEqual(['refund', 'find']);
    expect(done.timeline.map(({ type }) => type)).toContain('remedy.unknown');
    expect(settledMinor(done)).toBe(4000);
  });

  test('is asked again under the same key when it never got the request', async () => {
    const card = provider.card(4000, 'drop the request');
    await closed(await refundTo(card));
    expect(provider.paid(card)).toEqual([4000]);
    expect(operations(card)).toEqual(['refund', 'find', 'refund']);
    expect(new Set(provider.callsAbout(card).map(({ key }) => key)).size).toBe(1);
  });

  test('may leave a refund pending: it is not called done, paid by hand or cancelled meanwhile', async () => {
    const card = provider.card(4000, 'leave pending');
    const waiting = await refundTo(card);
    expect(waiting).toMatchObject({ waiting_for: 'settlement', outcome: null, remedies: [{ status: 'submitted' }] });
    expect(waiting.messages).toMatchObject([{ text: expect.stringContaining('asked your bank') }]);
    for (const type of ['paid_out', 'cancel']) expect((await shop.tryEvent(waiting, type)).status).toBe(409);

    provider.finishPending(card, 'settled');
    expect((await closed(waiting)).messages.at(-1).text).toContain('complete');
    expect(provider.paid(card)).toEqual([4000]);
  });

  test.each(['refuse', 'leave pending'])(
    'may fail a refund (%s): it stays owed until a person pays it',
    async (how) => {
      const card = provider.card(4000, how);
      const opened = await refundTo(card);
      provider.finishPending(card, 'failed');
      const failed = await shop.until(opened, ({ status, attention }) => status === 'waiting' && attention.length > 0);
      expect(failed).toMatchObject({ attention: ['payment_failed'], remedies: [{ status: 'failed' }] });
      expect(failed.messages.at(-1).text).toContain('still yours');
      expect(await shop.balance({ id: failed.order_id })).toMatchObject({ refunded_minor: 0, reserved_minor: 4000 });

      const done = await shop.event(failed, 'paid_out');
      expect(done).toMatchObject({ status: 'closed', attention: [], remedies: [{ tenders: [{ paid_by: 'person' }] }] });
      expect(provider.paid(card)).toEqual([]);
    },
  );

  test('may leave a refund unconfirmed: a person looks, and the customer is not told that it failed', async () => {
    const card = provider.card(4000, 'leave unconfirmed');
    const flagged = await shop.until(await refundTo(card), ({ attention }) => attention.includes('payment_failed'));
    expect(flagged.messages.at(-1).text).toContain('we have asked your bank');
    expect(await shop.event(flagged, 'paid_out')).toMatchObject({ status: 'closed', attention: [] });
    expect(provider.callsAbout(card).filter(({ operation }) => operation !== 'find')).toHaveLength(1);
  });

  test('keeps a refund unconfirmed when an outside refund holds it, so that it can still be marked as paid', async () => {
    const card = provider.card(4000, 'leave unconfirmed');
    const flagged = await shop.until(await refundTo(card), ({ attention }) => attention.includes('payment_failed'));
    const outside = { key: null, provider_ref: `re_${card.provider_ref}`, payment_refs: [card.provider_ref] };
    const money = { amount_minor: 500, currency: 'EUR', status: 'settled' };
    await takeRefundNews(stack.db, shop.id, flagged.remedies[0].tenders[0].paid_by, { ...outside, ...money });
    const held = await shop.until(flagged, ({ attention }) => attention.includes('payment_held'));
    expect(held.remedies[0].tenders).toMatchObject([{ status: 'held', code: 'unconfirmed' }]);
    await shop.event(held, 'paid_out');
    expect([(await closed(held)).attention, provider.paid(card)]).toEqual([[], []]);
  });

  test('may fail its part while staff hand over the cash part, which then does not count as both', async () => {
    const card = provider.card(4000, 'leave pending');
    const waiting = await shop.bringBack(await shop.sell({ payments: [card, { method: 'cash', amount_minor: 6000 }] }));
    provider.finishPending(card, 'failed');
    await shop.until(waiting, ({ attention }) => attention.includes('payment_failed'));

    const { status, body } = await shop.tryEvent(waiting, 'paid_out', { amount_minor: 6000 });
    expect([status, body.detail]).toEqual([
      409,
      expect.stringMatching(/100.00 is to be paid out in all, and not .*60.00/),
    ]);
    expect(await shop.balance({ id: waiting.order_id })).toMatchObject({ refunded_minor: 0 });
    expect(settledMinor(await shop.event(waiting, 'paid_out', { amount_minor: 10_000 }))).toBe(10_000);
  });

  test("is followed to the end when the case's workflow is terminated, and pays nothing again", async () => {
    const card = provider.card(4000, 'leave pending');
    const waiting = await refundTo(card);
    await stack.services.temporal.workflow.getHandle(waiting.id).terminate();
    provider.finishPending(card, 'settled');
    expect((await closed(waiting)).outcome).toBe('refunded');
    expect(provider.paid(card)).toEqual([4000]);
  });

  test("is followed to the end when the payment's own workflow is terminated", async () => {
    const card = provider.card(4000, 'leave pending');
    const waiting = await refundTo(card);
    await stack.services.temporal.workflow.getHandle(waiting.remedies[0].id).terminate();
    provider.finishPending(card, 'settled');
    await eventually(async () => {
      await watchCases(stack.services, { every: '1ms' });
      return settledMinor(await shop.read(waiting));
    });
    expect((await closed(waiting)).outcome).toBe('refunded');
    expect(provider.paid(card)).toEqual([4000]);
  });
});

const anyMove = fc.record({
  line: fc.nat(1),
  qty: fc.integer({ min: 1, max: 2 }),
  resolution: fc.constantFrom('refund', 'refund', 'store_credit'),
  condition: fc.constantFrom('unworn', 'worn'),
  answers: fc.array(fc.constantFrom('approve', 'lower', 'reject', 'cancel'), { minLength: 1, maxLength: 2 }),
  percent: fc.integer({ min: 0, max: 99 }),
});
const anyStory = fc.record({
  prices: fc.array(fc.integer({ min: 1000, max: 9000 }), { minLength: 2, maxLength: 2 }),
  discount_minor: fc.nat(999),
  shipping_minor: fc.nat(999),
  weights: fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 3, maxLength: 3 }),
  behaviours: fc.array(fc.constantFrom('settle', 'lose the reply', 'drop the request', 'refuse'), { maxLength: 3 }),
  rounds: fc.array(fc.array(anyMove, { minLength: 2, maxLength: 3 }), { minLength: 2, maxLength: 3 }),
});

/** Sends a return twice at once, then every answer to it at once, and pays out whatever a person must. */
async function play(at, order, { line, qty, resolution, condition, answers, percent }) {
  const body = at.returnBody(order, { items: [{ sku: order.lines[line].sku, qty }], resolution, condition });
  const replies = await Promise.all([1, 2].map(() => at.send('associate', 'POST', '/v1/returns?wait=45', body)));
  for (const { status } of replies) expect([200, 422]).toContain(status);
  const opened = replies.find(({ status }) => status === 200)?.body;
  if (!opened) return { outcome: 'refused', from_till: 0 };

  const asked = pendingApproval(opened)?.amount_minor;
  const answer = (how) => {
    if (how === 'cancel') return at.tryEvent(opened, 'cancel');
    return how === 'lower'
      ? at.tryDecide(opened, 'approve', { amount_minor: Math.floor((asked * percent) / 100) })
      : at.tryDecide(opened, how, {}, 'admin');
  };
  for (const { status } of await Promise.all(asked === undefined ? [] : answers.map(answer))) {
    expect([200, 409]).toContain(status);
  }

  let from_till = 0;
  const done = await eventually(async () => {
    const aCase = await at.read(opened);
    const tenders = aCase.remedies.flatMap((remedy) => remedy.tenders);
    const due = tenders.filter(({ status }) => status === 'awaiting_person' || status === 'failed');
    if (due.length > 0 && !tenders.some(({ status }) => status === 'unknown')) {
      const tills = await Promise.all([1, 2].map(() => at.tryEvent(opened, 'paid_out')));
      from_till += tills.filter(({ status }) => status === 200).length * sum(due.map((tender) => tender.amount_minor));
    }
    return aCase.status === 'closed' && aCase;
  });
  const lowered = done.timeline.some(({ type }) => type === 'remedy.lowered');
  return { outcome: lowered ? 'lowered' : done.outcome, from_till };
}

test('random returns, decisions, cancellations and retries never pay more than was collected', async () => {
  const at = await stack.shop();
  async function tell({ prices, discount_minor, shipping_minor, weights, behaviours, rounds }) {
    const collected = 3 * sum(prices) - discount_minor + shipping_minor;
    const [by_card, by_gift_card, by_cash] = prorate(collected, weights);
    const card = provider.card(by_card, ...behaviours);
    const gift_card = { method: 'gift_card', amount_minor: by_gift_card, provider_ref: unique('gift') };
    const order = await at.sell({
      channel: 'online',
      // Past the right of withdrawal, which nobody may reject or lower.
      placed_at: daysAgo(20),
      lines: prices.map((unit_price_minor) => ({ qty: 3, unit_price_minor })),
      discount_minor,
      shipping_minor,
      payments: [card, gift_card, { method: 'cash', amount_minor: by_cash }],
    });
    const endings = [];
    for (const round of rounds) endings.push(...(await Promise.all(round.map((move) => play(at, order, move)))));

    const { items: accounts } = await at.get(`/v1/credit-accounts?customer_id=${order.customer_id}`);
    const credited = (kind) => sum(accounts.filter((a) => a.kind === kind).map((a) => a.balance_minor));
    const to_card = sum(provider.paid(card));
    const paid = to_card + credited('gift_card') + credited('store_credit') + sum(endings.map((e) => e.from_till));
    expect(paid).toBeLessThanOrEqual(collected);
    expect(to_card).toBeLessThanOrEqual(by_card);
    expect(credited('gift_card')).toBeLessThanOrEqual(by_gift_card);
    expect(await at.balance(order)).toMatchObject({ refunded_minor: paid, reserved_minor: 0 });
    return endings.map(({ outcome }) => outcome);
  }

  const outcomes = await Promise.all(fc.sample(anyStory, { seed: 3, numRuns: 8 }).map(tell));
  expect(new Set(outcomes.flat())).toEqual(
    new Set(['refunded', 'store_credit', 'lowered', 'rejected', 'cancelled', 'refused']),
  );
  expect((await verifyLedger(stack.db, at.id)).findings).toEqual([]);
});
