import { describe, expect, test } from 'vitest';
import { shopifyClient } from '../../../../activities/connectors/shopify/client.ts';
import { toOrder } from '../../../../activities/connectors/shopify/mapping/order.ts';
import { refundsOf } from '../../../../activities/connectors/shopify/mapping/refunds.ts';
import { readOrder } from '../../../../activities/connectors/shopify/reading.ts';
import { shopifySettings } from '../../../../activities/connectors/shopify/settings.ts';
import { orderInput } from '../../../../policy/contracts/retail.ts';
import { balanceOf } from '../../../../policy/ledger/accounts.ts';
import { toDecimal } from '../../../../policy/money.ts';
import { orderProblems } from '../../../../policy/orders/check-order.ts';
import { paidLines } from '../../../../policy/orders/paid-lines.ts';
import { readSettings } from '../../../../workers/settings.ts';
import { numberOf, useShopify } from '../../../support/shopify-server.ts';

const store = (await useShopify()).open('mapping');
const { run } = shopifyClient(shopifySettings(readSettings(store.env())));

/** `frozen` is the order as we stored it earlier, where it may no longer change. */
async function read(given, frozen) {
  const theirs = await readOrder(run, `${numberOf(given.id)}`);
  const order = frozen ?? orderInput.parse(toOrder(theirs, 'webshop'));
  return {
    order,
    problems: orderProblems(order, order.currency),
    paid: paidLines({ ...order, amendments: [] }).map(({ qty, paid_minor }) => [qty, paid_minor]),
    payments: order.payments.map(({ method, amount_minor }) => [method, amount_minor]),
    refunds: refundsOf(theirs, order),
  };
}

describe('what was paid', () => {
  test('has added tax once, on the discounted price', async () => {
    const lines = [{ price: 50, quantity: 2, discounts: [10], tax: 7.2 }];
    const order = store.addOrder({ taxesIncluded: false, lines, shipping: { price: 5, tax: 0.4 } });
    expect(await read(order)).toMatchObject({
      problems: [],
      paid: [[2, 9720]],
      order: { shipping_minor: 540 },
      payments: [['card', 10_260]],
    });
  });

  test('does not have included tax added again', async () => {
    const order = store.addOrder({ lines: [{ price: 121, tax: 21 }], shipping: { price: 4.95, tax: 0.86 }, duties: 3 });
    expect(await read(order)).toMatchObject({ problems: [], paid: [[1, 12_100]], order: { shipping_minor: 795 } });
  });

  test("keeps each line's share of every discount", async () => {
    const order = store.addOrder({
      lines: [
        { price: 120, discounts: [12] },
        { sku: 'B', price: 80, discounts: [8, 0.07] },
      ],
    });
    expect(await read(order)).toMatchObject({
      problems: [],
      paid: [
        [1, 10_800],
        [1, 7193],
      ],
    });
  });

  test.each([
    ['JPY', 2400, 2400, '2400'],
    ['KWD', 1.005, 1005, '1.005'],
    ['USD', 8.2, 820, '8.20'],
  ])('is in the minor units of %s', async (currency, price, minor, decimal) => {
    const { paid } = await read(store.addOrder({ presentmentCurrencyCode: currency, lines: [{ price }] }));
    expect([paid, toDecimal(minor, currency)]).toEqual([[[1, minor]], decimal]);
  });

  test('names goods that have no SKU', async () => {
    const variant = store.addVariant();
    const order = store.addOrder({
      lines: [
        { sku: '', variant },
        { sku: null, variant: null },
      ],
    });
    expect((await read(order)).order.lines.map(({ sku }) => sku)).toEqual([
      `variant-${numberOf(variant.id)}`,
      `custom-${numberOf(order.lines[1].id)}`,
    ]);
  });
});

describe('tenders', () => {
  test('are a gift card and a card, without the card that was declined', async () => {
    const payments = [
      { gateway: 'gift_card', amount: 30 },
      { amount: 70, status: 'FAILURE' },
      { amount: 70, card: '1881' },
    ];
    expect((await read(store.addOrder({ payments }))).order.payments).toMatchObject([
      { method: 'gift_card', amount_minor: 3000, card_last_four: null },
      { method: 'card', amount_minor: 7000, card_last_four: '1881' },
    ]);
  });

  test('are cash less its change', async () => {
    const payments = [{ gateway: 'cash', amount: 50 }, { gateway: 'cash', amount: 10, kind: 'CHANGE' }, { amount: 60 }];
    expect((await read(store.addOrder({ payments }))).payments).toEqual([
      ['cash', 4000],
      ['card', 6000],
    ]);
  });

  test.each([
    [{ kind: 'AUTHORIZATION' }, 'CAPTURE', 'card'],
    [{ gateway: 'Cash on Delivery (COD)', status: 'PENDING' }, 'SALE', 'cash_on_delivery'],
  ])('stay the same when %o is collected', async (payment, kind, method) => {
    const order = store.addOrder({ payments: [payment] });
    const before = await read(order);
    store.transact(order, { kind, amount: 100, gateway: payment.gateway, parent: order.transactions[0] });
    expect(before.payments).toEqual([[method, 10_000]]);
    expect((await read(order)).order.payments).toEqual(before.order.payments);
  });

  test('leave out a transfer that has not arrived', async () => {
    expect(
      (await read(store.addOrder({ payments: [{ gateway: 'Bank Deposit', status: 'PENDING' }] }))).payments,
    ).toEqual([]);
  });
});

describe('an edited order', () => {
  const twoLines = () =>
    store.addOrder({
      taxesIncluded: false,
      lines: [{ price: 50, quantity: 3, discounts: [15], tax: 13.5 }, { sku: 'B' }],
    });

  test('loses the removed unit, and the refund of it is not counted again', async () => {
    const order = twoLines();
    store.refund(order, { lines: [[order.lines[0], 1]] });
    const expected = {
      problems: [],
      paid: [
        [2, 9900],
        [1, 10_000],
      ],
      payments: [['card', 19_900]],
      refunds: [],
    };
    expect(await read(order)).toMatchObject(expected);
    store.refund(order, { money: [{ amount: 49.5 }] });
    expect(await read(order)).toMatchObject(expected);
    store.refund(order, { money: [{ amount: 5 }] });
    expect((await read(order)).refunds).toMatchObject([{ amount_minor: 500 }]);
  });

  test('has the goods that were swapped in, with what was paid on top', async () => {
    const order = store.addOrder();
    store.refund(order, { lines: [[order.lines[0], 1]] });
    store.addLine(order, { sku: 'DEARER', price: 120 });
    store.transact(order, { amount: 20 });
    expect(await read(order)).toMatchObject({
      problems: [],
      paid: [[1, 12_000]],
      payments: [
        ['card', 10_000],
        ['card', 2000],
      ],
      refunds: [],
    });
  });

  test('gives up the unit in the ledger, where its lines may no longer change', async () => {
    const order = twoLines();
    const { order: frozen } = await read(order);
    store.refund(order, { lines: [[order.lines[0], 1]] });
    store.refund(order, { money: [{ amount: 49.5 }] });
    expect((await read(order, frozen)).refunds).toMatchObject([
      { amount_minor: 0, lines: [{ qty: 1, amount_minor: 4950 }] },
      { amount_minor: 4950 },
    ]);
  });
});

describe('an earlier refund', () => {
  test('to two tenders carries its goods once', async () => {
    const payments = [{ gateway: 'gift_card', amount: 30 }, { amount: 75 }];
    const order = store.addOrder({ payments, shipping: { price: 5 } });
    const [gift, card] = order.transactions;
    const money = [
      { parent: gift, amount: 30 },
      { parent: card, amount: 75, status: 'PENDING' },
    ];
    store.refund(order, { lines: [[order.lines[0], 1]], shipping: 5, money });
    const { refunds, order: ours } = await read(order);
    const [first, second] = ours.payments.map(({ provider_ref }) => [provider_ref]);
    expect(refunds).toMatchObject([
      {
        key: null,
        status: 'settled',
        amount_minor: 3000,
        payment_refs: first,
        lines: [{ qty: 1, amount_minor: 10_000 }],
        shipping_minor: 500,
      },
      { key: null, status: 'pending', amount_minor: 7500, payment_refs: second, lines: [] },
    ]);
  });

  test('names no goods if it was only money, and has failed if its transaction has', async () => {
    const order = store.addOrder();
    store.refund(order, { money: [{ amount: 10, status: 'FAILURE', errorCode: 'EXPIRED_CARD' }] });
    const [refund] = (await read(order)).refunds;
    expect([refund.lines, refund.status, refund.code]).toEqual([undefined, 'failed', 'expired_card']);
  });

  test("to Shopify's store credit counts, though it follows from no payment", async () => {
    const order = store.addOrder();
    store.refund(order, {
      lines: [[order.lines[0], 1]],
      money: [{ parent: null, gateway: 'shopify_store_credit', amount: 100 }],
    });
    expect((await read(order)).refunds).toMatchObject([
      { amount_minor: 10_000, payment_refs: [], lines: [{ qty: 1 }] },
    ]);
  });
});

describe('status', () => {
  test('follows the parcels', async () => {
    const order = store.addOrder({ delivered: false });
    expect((await read(order)).order.status).toBe('placed');
    store.fulfil(order, { displayStatus: 'DELIVERED', deliveredAt: '2026-03-01T10:00:00Z' });
    store.fulfil(order);
    expect((await read(order)).order).toMatchObject({
      status: 'shipped',
      shipments: [{ status: 'delivered' }, { carrier: 'PostNL', status: 'in_transit' }],
    });
    order.fulfillments[1].deliveredAt = '2026-03-02T10:00:00Z';
    expect((await read(order)).order).toMatchObject({ status: 'delivered', delivered_at: '2026-03-02T10:00:00Z' });
  });

  test('is delivered at once for a sale at the till', async () => {
    const order = store.addOrder({ sourceName: 'pos', shippingAddress: null, delivered: false });
    store.fulfil(order, { displayStatus: 'FULFILLED', trackingInfo: [] });
    expect((await read(order)).order).toMatchObject({ status: 'delivered', channel: 'store' });
  });

  const COD = { gateway: 'Cash on Delivery (COD)', status: 'PENDING' };
  const collect = (order) =>
    store.transact(order, { kind: 'SALE', amount: 100, gateway: COD.gateway, parent: order.transactions[0] });
  function sent(displayStatus, createdAt, fields = {}) {
    const order = store.addOrder({ delivered: false, ...fields });
    store.fulfil(order, { displayStatus, createdAt });
    return order;
  }

  test('is delivered two days after a parcel left that no carrier reports on', async () => {
    expect((await read(sent('FULFILLED', '2026-03-01T10:00:00Z'))).order).toMatchObject({
      status: 'delivered',
      delivered_at: '2026-03-03T10:00:00.000Z',
    });
    expect((await read(sent('FULFILLED', new Date().toISOString()))).order.status).toBe('shipped');
    expect((await read(sent('IN_TRANSIT', '2026-03-01T10:00:00Z'))).order.status).toBe('shipped');
  });

  test.each([
    ['FULFILLED', 'delivered'],
    ['IN_TRANSIT', 'shipped'],
  ])('counts cash on delivery of a %s parcel once it is paid, and no sooner', async (displayStatus, status) => {
    const order = sent(displayStatus, '2026-03-01T10:00:00Z', { payments: [COD] });
    const state = async () => {
      const ours = { ...(await read(order)).order, amendments: [] };
      return [ours.status, balanceOf({ order: ours, drawn: new Map() }).refundable_minor];
    };
    expect(await state()).toEqual(['shipped', 0]);
    collect(order);
    expect(await state()).toEqual([status, 10_000]);
  });

  test('is cancelled with its lines and its money still there to refund', async () => {
    const order = store.addOrder({ delivered: false });
    store.cancel(order);
    expect(await read(order)).toMatchObject({
      problems: [],
      order: { status: 'cancelled' },
      paid: [[1, 10_000]],
      refunds: [],
    });
  });
});
