import { afterEach, describe, expect, test } from 'vitest';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { pendingApproval } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { offered, openDarkStore, toldCustomer, toldFloor } from './shelves.ts';

const stack = await useStack();
const shop = await openDarkStore(stack);
afterEach(shop.expectSoundLedger);

/** The milk is swapped for the first of `prices`. */
async function swapAt(prices, order_fields = {}) {
  const [milk, ...others] = await shop.shelve(
    prices.map((price_minor, index) => ({ price_minor, name: index ? 'Valley milk' : 'Hillside milk' })),
  );
  const order = await shop.order(milk, order_fields);
  return { order, others, swapped: await shop.reply(await shop.pickFail(order), 'hillside') };
}

async function worthOnReturn(order, sku) {
  const { return_id: _, ...quote } = shop.returnBody(order, { items: [{ sku, qty: 1 }] });
  const { status, body } = await shop.send('associate', 'POST', '/v1/returns/quote', quote);
  return status === 200 ? body.amount_minor : body.detail;
}

describe('a skipped line', () => {
  test('refunds what was paid, leaves the promotion on the rest, and can never be refunded again', async () => {
    const order = await shop.order('LOOSE', { discount_minor: 3000 });
    const closed = await shop.decide(await shop.pickFail(order));
    expect(closed).toMatchObject({
      status: 'closed',
      outcome: 'skipped',
      remedies: [{ status: 'settled', amount_minor: 8000 }],
    });
    expect(toldCustomer(closed).at(-1)).toContain('₹80.00 by UPI');
    await shop.setStatus(order, 'delivered');
    expect(await worthOnReturn(order, 'TEA')).toBe(4000);
    expect(await worthOnReturn(order, 'LOOSE')).toContain('0 is returnable');
  });

  test('is priced by weight', async () => {
    const order = await shop.order('LOOSE', { line: { qty: 1.5, unit_price_minor: 18_000 } });
    expect(pendingApproval(await shop.pickFail(order, { qty: 0.35 })).amount_minor).toBe(6300);
  });

  test('that was a free gift needs no manager', async () => {
    const order = await shop.order('LOOSE', { line: { discount_minor: 10_000 } });
    expect(await shop.pickFail(order)).toMatchObject({ status: 'closed', outcome: 'skipped', approvals: [] });
  });

  test('waits for a person whatever the cap, and neither a rejection nor a cancellation erases it', async () => {
    const trusting = await openDarkStore(stack, { policy: { returns: { cap_minor: 1_000_000 } } });
    const order = await trusting.order('LOOSE');
    const rejected = await trusting.decide(await trusting.pickFail(order), 'reject');
    expect(pendingApproval(rejected)).toMatchObject({ reason: 'owed', amount_minor: 10_000 });
    expect((await trusting.tryEvent(rejected, 'cancel')).status).toBe(409);
    await trusting.decide(rejected);
    expect((await trusting.balance(order)).refunded_minor).toBe(10_000);
  });
});

describe('a later report', () => {
  test('is paid while an earlier refund still waits to be handed over', async () => {
    const payments = [
      { method: 'cash', amount_minor: 10_000 },
      { method: 'upi', amount_minor: 15_000 },
    ];
    const order = await shop.order('LOOSE', { line: { qty: 2 }, payments });
    expect((await shop.decide(await shop.pickFail(order))).waiting_for).toBe('settlement');
    const decided = await shop.decide(await shop.pickFail(order, { qty: 2 }));
    expect(decided).toMatchObject({
      waiting_for: 'settlement',
      remedies: [{ status: 'submitted' }, { status: 'settled' }],
    });
  });

  test('cannot be rejected away once the order is cancelled', async () => {
    const order = await shop.order('LOOSE', { line: { qty: 2 } });
    await shop.decide(await shop.pickFail(order));
    const joined = await shop.pickFail(order, { qty: 2 });
    await shop.setStatus(order, 'cancelled');
    expect(pendingApproval(await shop.decide(joined, 'reject'))).toMatchObject({ owed: true, amount_minor: 10_000 });
  });
});

describe('cash on delivery', () => {
  test('the amount due falls once approved, and only what was collected can come back', async () => {
    const order = await shop.order('LOOSE', { method: 'cash_on_delivery' });
    const waiting = await shop.pickFail(order);
    expect((await shop.reread(order)).amount_due_minor).toBe(15_000);

    const closed = await shop.decide(waiting);
    expect(closed).toMatchObject({
      status: 'closed',
      remedies: [{ status: 'settled', tenders: [{ paid_by: 'door' }] }],
    });
    expect(toldCustomer(closed).at(-1)).toContain('You now pay ₹50.00 at the door');
    expect(toldFloor(closed).at(-1)).toContain('collect ₹50.00');
    const nothing = { paid_minor: 0, refunded_minor: 0, reserved_minor: 0, refundable_minor: 0 };
    expect(await shop.reread(order)).toMatchObject({ amount_due_minor: 5000, balance: nothing });
    expect(await shop.setStatus(order, 'delivered')).toMatchObject({
      amount_due_minor: 0,
      balance: { ...nothing, paid_minor: 5000, refundable_minor: 5000 },
    });
  });

  test('a reduction approved after the door is refunded instead', async () => {
    const order = await shop.order('LOOSE', { method: 'cash_on_delivery' });
    const waiting = await shop.pickFail(order);
    await shop.setStatus(order, 'delivered');
    const approved = await shop.decide(waiting);
    expect(approved).toMatchObject({ waiting_for: 'settlement', remedies: [{ tenders: [{ paid_by: 'person' }] }] });
    expect((await shop.event(approved, 'paid_out')).status).toBe('closed');
    expect(await shop.balance(order)).toMatchObject({
      paid_minor: 15_000,
      refunded_minor: 10_000,
      refundable_minor: 5000,
    });
  });

  test('with part paid in advance, the cash due goes first and the rest is refunded', async () => {
    const payments = [
      { method: 'upi', amount_minor: 12_000 },
      { method: 'cash_on_delivery', amount_minor: 3000 },
    ];
    const order = await shop.order('LOOSE', { payments });
    expect((await shop.decide(await shop.pickFail(order))).remedies[0].tenders).toMatchObject([
      { paid_by: 'door', amount_minor: 3000 },
      { method: 'upi', amount_minor: 7000 },
    ]);
    expect(await shop.reread(order)).toMatchObject({ amount_due_minor: 0, balance: { refundable_minor: 5000 } });
  });
});

describe('a swap', () => {
  test('for something cheaper keeps the discount, and the new line is worth what is left', async () => {
    const { order, others, swapped } = await swapAt([9000], { discount_minor: 3000 });
    expect(swapped).toMatchObject({ waiting_for: 'approval', state: { picker_instruction: 'swap' } });
    expect(pendingApproval(swapped)).toMatchObject({ reason: 'cheaper_substitute', amount_minor: 1000, owed: true });
    expect(await shop.level(others[0])).toMatchObject({ held: 1, available: 9 });
    expect(await shop.decide(swapped)).toMatchObject({ status: 'closed', outcome: 'swapped' });
    await shop.setStatus(order, 'delivered');
    expect(await worthOnReturn(order, others[0])).toBe(7000);
    expect(await worthOnReturn(order, order.lines[0].sku)).toContain('0 is returnable');
  });

  test('that the store absorbs can be returned for no more than was paid', async () => {
    const { order, others, swapped } = await swapAt([10_800]);
    expect(pendingApproval(swapped)).toMatchObject({ reason: 'absorbed_difference', amount_minor: 800 });
    await shop.decide(swapped);
    expect(await shop.reread(order)).toMatchObject({ amount_due_minor: 0, amendments: [{}, { absorbed_minor: 800 }] });
    expect(await worthOnReturn(order, others[0])).toBe(10_000);
  });

  test('for something dearer is charged at the door once approved', async () => {
    const { order, others, swapped } = await swapAt([12_500]);
    expect(pendingApproval(swapped)).toMatchObject({ reason: 'extra_charge', amount_minor: 2500 });
    expect((await shop.reread(order)).amount_due_minor).toBe(0);
    expect(toldCustomer(await shop.decide(swapped)).at(-1)).toContain('You now pay ₹25.00 at the door');
    expect(await shop.reread(order)).toMatchObject({ amount_due_minor: 2500, balance: { paid_minor: 15_000 } });
    expect((await shop.setStatus(order, 'delivered')).balance.paid_minor).toBe(17_500);
    expect(await worthOnReturn(order, others[0])).toBe(12_500);
  });

  test.each([
    ['reject', 'placed', 'dropped'],
    ['approve', 'delivered', 'absorbed'],
    ['approve', 'cancelled', 'dropped'],
  ])('is not charged after "%s" on a %s order', async (decision, order_status, status) => {
    const { order, swapped } = await swapAt([12_500]);
    await shop.setStatus(order, order_status);
    const closed = await shop.decide(swapped, decision);
    expect(closed).toMatchObject({ status: 'closed', state: { surcharge: { status } } });
    expect(toldCustomer(closed).at(-1)).toContain('nothing extra');
    expect(await shop.reread(order)).toMatchObject({ amount_due_minor: 0, balance: { paid_minor: 15_000 } });
  });
});

describe('a substitute that the picker cannot find either', () => {
  test('drops its pending charge, and the next choice is priced against what was paid', async () => {
    const { order, others, swapped } = await swapAt([12_500, 9500]);
    const next = await shop.pickFail(order, { sku: others[0] });
    expect(offered(next)).toEqual([others[1]]);
    expect(await shop.read(swapped)).toMatchObject({ status: 'closed', approvals: [{ status: 'withdrawn' }] });
    await shop.decide(await shop.reply(next, '1'));
    expect(await shop.reread(order)).toMatchObject({ amount_due_minor: 0, balance: { refunded_minor: 500 } });
  });

  test('is skipped when no choice is left, which undoes an approved charge too', async () => {
    const { order, others, swapped } = await swapAt([12_500]);
    await shop.decide(swapped);
    const skipped = await shop.pickFail(order, { sku: others[0] });
    expect(skipped.state).toMatchObject({ picker_instruction: 'skip', reason: 'substitute_missing' });
    await shop.decide(skipped);
    expect(await shop.reread(order)).toMatchObject({ amount_due_minor: 0, balance: { refunded_minor: 10_000 } });
  });
});

test.each([
  [{ waived_minor: 100 }, 'the amount due was not lowered by exactly what was approved'],
  [{ absorbed_minor: 100 }, 'a price difference was booked without approval'],
  [{ repriced: [], payment: { amount_minor: 100 } }, 'a price difference was booked without approval'],
])('the audit finds the forged amendment %j', async (document, check) => {
  const forged = await openDarkStore(stack);
  const { id } = await forged.order('LOOSE');
  await stack.db('order_amendments').insert({ tenant_id: forged.id, order_id: id, document });
  expect((await verifyLedger(stack.db, forged.id)).findings).toEqual([{ check, id }]);
});
