import { describe, expect, test } from 'vitest';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { PACKED, placeOrder, remediesOf, textsTo } from '../../support/dark-store.ts';
import { exchangeOf, stockProduct } from '../../support/shoes.ts';
import { pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { openDesk } from '../conversations/desk.ts';
import { MILK, openStore } from '../issues/store.ts';
import { openDarkStore } from '../substitutions/shelves.ts';

// The same goods are worth the same at every door that draws on the ledger.

const stack = await useStack({ batches: true });
const [till, desk, dark] = await Promise.all([stack.shop(), openDesk(stack), openDarkStore(stack)]);

const MUG = { sku: 'MUG', name: 'Mug', unit_price_minor: 6000 };
const SAMPLE = { sku: 'SAMPLE', name: 'Tea sample', unit_price_minor: 0 };
const secondOff = (line, discount_minor) => [line, { ...line, discount_minor }];
const one = (sku, qty = 1) => ({ items: [{ sku, qty }] });
const quote = (order, fields) => till.send('associate', 'POST', '/v1/returns/quote', till.returnBody(order, fields));
const agree = async (order, text) => desk.say(await desk.chat(order, text), 'yes');
const SAYS_PAID = /refunded|€0\.00|\$0\.00/i;

describe.concurrent('the unit that was paid least for comes back first', () => {
  test('at the till and in its quote, whatever the order of the lines', async () => {
    for (const lines of [secondOff(MUG, 3000), secondOff(MUG, 3000).toReversed()]) {
      const order = await till.sell({ lines });
      expect((await quote(order)).body.amount_minor).toBe(3000);
      expect(settledMinor(await till.bringBack(order))).toBe(3000);
      expect(settledMinor(await till.bringBack(order))).toBe(6000);
    }
  });

  test('in a chat, and in a parcel that holds only one of the two', async () => {
    const proposed = await desk.chat(await desk.order({ lines: secondOff(MUG, 3000) }), 'I want to return one mug');
    expect(remediesOf(proposed)).toEqual(['refund reserved 3000']);
    const waiting = await agree(await desk.order({ lines: secondOff(MUG, 3000) }), 'I want to return two mugs');
    expect(settledMinor(await desk.event(waiting, 'arrived', one('MUG')))).toBe(3000);
  });

  test('in a pick-fail and in a complaint', async () => {
    const picking = await dark.order('MUG', { lines: secondOff(MUG, 3000) });
    expect(pendingApproval(await dark.pickFail(picking)).amount_minor).toBe(3000);

    const store = await openStore(dark);
    await store.issue('one milk is missing', { lines: secondOff(MILK, 4000) });
    expect(remediesOf(await store.batch())).toEqual(['refund reserved 4000']);
  });
});

describe.concurrent('a return that pays nothing', () => {
  test('goes to a supervisor if it is worth nothing, and is not called a refund', async () => {
    const order = await till.sell({ lines: secondOff(MUG, 6000) });
    expect((await quote(order)).body).toMatchObject({ route: 'approval', reasons: ['nothing_to_refund'] });
    const asked = await till.bringBack(order);
    expect(pendingApproval(asked)).toMatchObject({ reasons: ['nothing_to_refund'], amount_minor: 0 });
    const accepted = await till.decide(asked);
    expect(accepted).toMatchObject({ status: 'closed', outcome: 'accepted_unpaid' });
    expect(textsTo(accepted).join()).not.toMatch(SAYS_PAID);
    expect(settledMinor(await till.bringBack(order))).toBe(6000);
  });

  test.each(['refund', 'store_credit'])('is not called a %s if it was approved at 0', async (resolution) => {
    const asked = await till.bringBack(await till.sell(), { condition: 'worn', resolution });
    const accepted = await till.decide(asked, 'approve', { amount_minor: 0 });
    expect(accepted).toMatchObject({ status: 'closed', outcome: 'accepted_unpaid' });
    expect(textsTo(accepted).join()).toContain('approved €0.00 instead of €100.00');
    expect(textsTo(accepted).at(-1)).not.toMatch(SAYS_PAID);
  });

  test('goes to a specialist from a chat', async () => {
    const chat = await desk.chat(await desk.order({ lines: [MUG, SAMPLE] }), 'I want a refund for the tea sample');
    expect(chat).toMatchObject({ waiting_for: 'specialist', remedies: [] });
    expect(textsTo(chat).join()).not.toMatch(SAYS_PAID);
  });

  test('may be exchanged by policy, but goes to a supervisor if that ends in money', async () => {
    const sku = await stockProduct(till, {});
    const order = await till.sell({ lines: secondOff({ sku, unit_price_minor: 6000 }, 6000) });
    const offered = await till.bringBack(order, { ...exchangeOf(order, sku), reason: 'other' });
    expect(offered).toMatchObject({ waiting_for: 'customer', approvals: [] });
    const asked = await till.event(offered, 'reply', { text: 'refund' });
    expect(pendingApproval(asked).reasons).toEqual(['nothing_to_refund']);
    expect((await till.decide(asked)).outcome).toBe('accepted_unpaid');
  });

  test('ends a late order with an apology, or with word that no refund follows', async () => {
    const late = await (await placeOrder(dark, 40)).report({ ...PACKED, delivered_at: 39 });
    const uncredited = await dark.decide(late, 'approve', { amount_minor: 0 });
    expect(await stack.db('messages').where({ case_id: uncredited.id }).pluck('template')).toContain('late_delivered');

    const stopped = await dark.event(await (await placeOrder(dark, 22)).report(PACKED), 'cancel');
    const made_good = await dark.decide(stopped, 'reject', { made_good: 'Cash at the door' });
    expect(textsTo(made_good).at(-1)).toContain('no refund follows');
  });
});

describe.concurrent('a free sample does not keep the shipping', () => {
  const sale = { channel: 'online', shipping_minor: 500, lines: [{ ...MUG, unit_price_minor: 4000 }, SAMPLE] };

  test('at the till or in a pick-fail', async () => {
    const order = await till.sell(sale);
    expect((await quote(order, one('SAMPLE'))).body.amount_minor).toBe(0);
    expect(settledMinor(await till.bringBack(order))).toBe(4500);
    expect(pendingApproval(await dark.pickFail(await dark.order('MUG', sale))).amount_minor).toBe(4500);
  });

  test('in a chat, even if it was announced and is not in the parcel', async () => {
    for (const text of ['I want to return the mug', 'I want to return the mug and the tea sample']) {
      const waiting = await agree(await desk.order(sale), text);
      expect(settledMinor(await desk.event(waiting, 'arrived', one('MUG')))).toBe(4500);
    }
  });
});

describe.concurrent('half a pair', () => {
  const WHOLE = { status: 422, body: { detail: expect.stringContaining('sold by the unit') } };

  test('is refused at the till and in its quote, unless the product is sold by weight', async () => {
    const order = await till.sell();
    expect(await quote(order, one('SKU-1', 0.5))).toMatchObject(WHOLE);
    expect(
      await till.send('associate', 'POST', '/v1/returns', till.returnBody(order, one('SKU-1', 0.5))),
    ).toMatchObject(WHOLE);

    const sku = await stockProduct(till, {}, { sold_by: 'weight' });
    expect((await till.get(`/v1/products/${sku}`)).sold_by).toBe('weight');
    expect(settledMinor(await till.bringBack(await till.sell({ lines: [{ sku, qty: 2 }] }), one(sku, 0.5)))).toBe(5000);
  });

  test('is not found without a receipt either', async () => {
    const email = 'half@example.com';
    await till.sell({ customer: { email } });
    const asked = await till.bringBack(null, { ...one('SKU-1', 0.5), lookup: { email } });
    expect(asked).toMatchObject({ waiting_for: 'approval', remedies: [] });
  });

  test('is refused in a parcel, in an exception and in a pick-fail', async () => {
    const order = await desk.order({ lines: [{ ...MUG, qty: 2 }] });
    const waiting = await agree(order, 'I want to return one mug');
    expect(await desk.tryEvent(waiting, 'arrived', one('MUG', 0.5))).toMatchObject(WHOLE);
    const exception = { order_id: order.id, ...one('MUG', 0.5), note: 'Chipped' };
    expect(await desk.tryAct(waiting, 'exception', exception)).toMatchObject(WHOLE);
    expect(await dark.tryPickFail(await dark.order('MUG'), { qty: 0.5 })).toMatchObject(WHOLE);
  });
});

test('the ledger is sound after all of these', async () => {
  for (const { id } of [till, desk, dark]) expect((await verifyLedger(stack.db, id)).findings).toEqual([]);
});

test('cash beside an exchange is quoted as it is handed over', async () => {
  const exchange_sku = await stockProduct(till, { amsterdam: 1 }, { price_minor: 9999 });
  const lines = [9999, 749, 2000].map((unit_price_minor) => ({ unit_price_minor }));
  const order = await till.sell({ lines, payments: [{ method: 'cash', amount_minor: 12_748 }] });
  const [boot, wax] = order.lines.map(({ sku }) => ({ sku, qty: 1 }));
  const items = [{ ...boot, resolution: 'exchange', exchange_sku }, wax];
  const cash = ({ tenders }) =>
    tenders.filter(({ method }) => method === 'cash').map(({ amount_minor }) => amount_minor);
  expect(cash((await quote(order, { items })).body)).toEqual([750]);
  const { remedies } = await till.bringBack(order, { items });
  expect(remedies.flatMap(cash)).toEqual([750]);
});
