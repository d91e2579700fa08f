import { describe, expect, test } from 'vitest';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { verifyLedger } from '../../activities/services/books/verify.ts';
import { importFile } from '../../activities/services/import/index.ts';
import { orderInput } from '../../policy/contracts/retail.ts';
import { unique } from '../support/database.ts';
import { useMcpRetailers } from '../support/mcp-retailer.ts';
import { daysAgo, pendingApproval } from '../support/shop.ts';
import { useShopifyShops } from '../support/shopify-shops.ts';
import { product, tendersOf } from './helpers.ts';

const retailers = await useMcpRetailers();
const mcp_env = Object.fromEntries(Object.entries(retailers.env).map(([name, value]) => [`TILLS_${name}`, value]));
const { stack, connected } = await useShopifyShops({ sallie: 1 }, mcp_env);
const [plain, tills, shopify] = await Promise.all([stack.shop(), stack.shop('sallie', { id: 'tills' }), connected()]);

const line = (sku, unit_price_minor, fields = {}) => ({ sku, unit_price_minor, ...fields });
const paid = (method, amount_minor) => ({ payments: [{ method, amount_minor }] });
const ONLINE = { channel: 'online', shipping_minor: 500 };
const TILL = { sourceName: 'pos', shippingAddress: null };
const extra = (name, price) => ({ sku: null, name, price, requiresShipping: false });

/** Each as our order, as Shopify has it, what comes back in turn, and what each of those returns pays. */
const SALES = {
  'cash that was rounded down': {
    order: { lines: [line('A', 4997)], rounding_minor: -2, ...paid('cash', 4995) },
    shopify: { ...TILL, lines: [{ sku: 'A', price: 49.97 }], payments: [{ gateway: 'cash', rounding: -0.02 }] },
    returns: [['A', ['cash 4995']]],
  },
  'cash that was rounded up, in parts': {
    order: { lines: [line('A', 1999), line('B', 1998), line('C', 1002)], rounding_minor: 1, ...paid('cash', 5000) },
    shopify: {
      ...TILL,
      lines: [
        { sku: 'A', price: 19.99 },
        { sku: 'B', price: 19.98 },
        { sku: 'C', price: 10.02 },
      ],
      payments: [{ gateway: 'cash', rounding: 0.01 }],
    },
    returns: [
      ['A', ['cash 2000']],
      ['C', ['cash 1000']],
      ['B', ['cash 2000']],
    ],
  },
  'a card, which is never rounded': {
    order: { lines: [line('A', 1999), line('B', 1000)], ...paid('card', 2999) },
    shopify: {
      lines: [
        { sku: 'A', price: 19.99 },
        { sku: 'B', price: 10 },
      ],
    },
    returns: [['A', ['card 1999']]],
  },
  'a tip': {
    order: { lines: [line('A', 2000), line('TIP', 200, { kind: 'tip' })], ...paid('card', 2200) },
    shopify: { lines: [{ sku: 'A', price: 20 }, extra('Tip', 2)] },
    returns: [['A', ['card 2000']]],
  },
  // Shopify has no line below zero.
  empties: {
    order: { lines: [line('A', 500), line('B', 500), line('CRATE', -150, { kind: 'deposit' })], ...paid('card', 850) },
    returns: [
      ['A', ['store_credit 150', 'card 350']],
      ['B', ['card 500']],
    ],
  },
  'a coupon that covers some of the shipping': {
    order: {
      ...ONLINE,
      lines: [line('A', 2000)],
      discount_minor: 1000,
      shipping_discount_minor: 300,
      ...paid('card', 1200),
    },
    shopify: { lines: [{ sku: 'A', price: 20, discounts: [10] }], shipping: { price: 2 } },
    returns: [['A', ['card 1200']]],
  },
  'one discount that is larger than the goods': {
    order: { ...ONLINE, lines: [line('A', 2000)], discount_minor: 2300, ...paid('card', 200) },
    shopify: { lines: [{ sku: 'A', price: 20, discounts: [20] }], shipping: { price: 2 } },
    returns: [['A', ['card 200']]],
  },
  'a payment fee': {
    order: { ...ONLINE, lines: [line('A', 2000), line('FEE', 99, { kind: 'fee' })], ...paid('pay_later', 2599) },
    shopify: {
      lines: [{ sku: 'A', price: 20 }, extra('Payment fee', 0.99)],
      shipping: { price: 5 },
      payments: [{ gateway: 'Klarna' }],
    },
    returns: [['A', ['pay_later 2500']]],
  },
  'a gift card': {
    order: { lines: [line('A', 2500, { kind: 'gift_card' })], ...paid('paypal', 2500) },
    shopify: { lines: [{ sku: 'A', price: 25, isGiftCard: true }], payments: [{ gateway: 'paypal' }] },
    returns: [['A', ['paypal 2500'], 'gift_card']],
  },
  'two of a "2+1"': {
    order: {
      lines: ['A', 'B', 'C'].map((sku) => line(sku, 6000, { offer_id: 'o', discount_minor: sku === 'C' ? 6000 : 0 })),
      ...paid('card', 12_000),
    },
    shopify: {
      lines: ['A', 'B', 'C'].map((sku) => ({ sku, price: 60, offer: true, discounts: [sku === 'C' ? 60 : 0] })),
    },
    returns: [
      ['A', ['card 4000']],
      ['B', ['card 4000']],
    ],
  },
  'a part of a bundle': {
    order: {
      lines: [line('A', 9000, { offer_id: 'b' }), line('B', 3000, { offer_id: 'b', discount_minor: 2000 })],
      ...paid('ideal', 10_000),
    },
    shopify: {
      lines: [
        { sku: 'A', price: 90 },
        { sku: 'B', price: 30, discounts: [20] },
      ].map((part) => ({ ...part, lineItemGroup: { id: 'gid://shopify/LineItemGroup/1' } })),
      payments: [{ paymentDetails: { __typename: 'LocalPaymentMethodsPaymentDetails', paymentMethodName: 'ideal' } }],
    },
    returns: [['A', ['ideal 7500']]],
  },
};

/** As a Dutch till writes it, with the minus of empties before the quantity. */
function asFile(id, order) {
  const euros = (minor) => (minor ? (minor / 100).toFixed(2).replace('.', ',') : '');
  const rows = order.lines.map(({ sku, kind, unit_price_minor: price, discount_minor, offer_id }) => [
    [
      id,
      daysAgo(2),
      'Amsterdam',
      order.channel,
      order.payments[0].method.replace('_', ' '),
      sku,
      kind,
      Math.sign(price),
      euros(Math.abs(price)),
      euros(discount_minor),
      offer_id,
      '21%',
    ],
    [order.discount_minor, order.shipping_minor, order.shipping_discount_minor, order.rounding_minor].map(euros),
  ]);
  const headings =
    'Order;Date;Store;Channel;Payment;SKU;Kind;Qty;Price;Line discount;Offer;VAT rate;Order discount;Shipping;Shipping discount;Cash rounding';
  return Buffer.from([headings, ...rows.map((row) => row.flat().join(';'))].join('\r\n'));
}

const WAYS_IN = {
  API: async ({ order }) => [plain, await plain.sell(order)],
  async file({ order }) {
    const [id, tenant] = [unique('sale'), await loadTenant(stack.db, plain.id)];
    await importFile({ db: stack.db, tenant, options: {} }, 'orders', asFile(id, order), {
      unusable: ({ text }) => expect.fail(text),
    });
    return [plain, await plain.get(`/v1/orders/${id}`)];
  },
  MCP({ order }) {
    const sale = { id: unique('sale'), order: orderInput.parse(tills.orderBody(order)), customer: null };
    retailers.of('tills').retailer.sales.set(sale.id, sale);
    return [tills, { id: sale.id, ...sale.order }];
  },
  Shopify: async (sale) => [shopify.shop, (await shopify.sell(sale.shopify))[1]],
};

describe.concurrent.each(Object.keys(WAYS_IN))('by %s', (way) => {
  test.each(Object.entries(SALES).filter(([, sale]) => way !== 'Shopify' || sale.shopify))(
    '%s',
    async (_name, sale) => {
      const [shop, order] = await WAYS_IN[way](sale);
      for (const [sku, tenders, reason] of sale.returns) {
        const wish = { items: [{ sku, qty: 1 }] };
        const quote = await shop.call('associate', 'POST', '/v1/returns/quote', shop.returnBody(order, wish));
        let aCase = await shop.bringBack(order, wish);
        expect(pendingApproval(aCase)?.reasons).toEqual(reason && [reason]);
        if (reason) aCase = await shop.decide(aCase);
        if (tenders[0].startsWith('cash')) aCase = await shop.event(aCase, 'paid_out');
        aCase = await shop.until(aCase, ({ remedies }) => remedies[0].status === 'settled');
        expect([tendersOf(aCase), tendersOf({ remedies: [quote] })]).toEqual([tenders, tenders]);
      }
    },
  );
});

test('a free gift at no price is worth what the catalogue asks for it', async () => {
  const gift = await product(plain, { price_minor: 1000 });
  const lines = [line('A', 9000, { offer_id: 'o' }), line(gift, 0, { offer_id: 'o' })];
  const order = await plain.sell({ lines });
  expect(tendersOf(await plain.bringBack(order))).toEqual(['card 8100']);
  await plain.put(`/v1/products/${gift}`, { name: 'Socks', price_minor: 2000, tax_rate_pct: 21 });
  await plain.sell({ id: order.id, customer_id: order.customer_id, lines });
});

test('cash less a fee goes out in whole steps, as quoted', async () => {
  const return_terms = '{"fee_minor": 199, "bonus_minor": 0, "keep_item": false, "review": false}';
  const shop = await stack.shop('sallie', { policy: { rules: { return_terms } } });
  const order = await shop.sell({ lines: [line('A', 3000), line('B', 1000)], ...paid('cash', 4000) });
  expect((await shop.call('associate', 'POST', '/v1/returns/quote', shop.returnBody(order))).amount_minor).toBe(2800);
  expect(tendersOf(await shop.event(await shop.bringBack(order), 'paid_out'))).toEqual(['cash 2800']);
  expect((await verifyLedger(stack.db, shop.id)).findings).toEqual([]);
});

test.each([
  [{ lines: [line('A', -100), line('B', 500)] }, 'lines.0.unit_price_minor', 'fee or deposit'],
  [{ lines: [line('A', 4999)], ...paid('cash', 5000) }, 'payments', 'rounding_minor'],
  [{ ...ONLINE, shipping_discount_minor: 501 }, 'shipping_discount_minor', 'exceeds'],
  [{ lines: [line('A', 100), line('C', -150, { kind: 'deposit' })], payments: [] }, 'lines', 'less than nothing'],
  [{ lines: [line('A', 100, { tax_rate_pct: 121 })] }, 'lines.0.tax_rate_pct', '100'],
])('a sale that makes no sense is refused: %j', async (fields, field, cause) => {
  const { status, body } = await plain.send('admin', 'PUT', '/v1/orders/odd', plain.orderBody(fields));
  expect([status, body.errors]).toEqual([422, [{ field, cause: expect.stringContaining(cause) }]]);
});

test('a return does not pay back a tip', async () => {
  const order = await plain.sell(SALES['a tip'].order);
  const { body } = await plain.send(
    'associate',
    'POST',
    '/v1/returns',
    plain.returnBody(order, { items: [{ sku: 'TIP', qty: 1 }] }),
  );
  expect(body.detail).toContain('is a tip');
});

test('an order with a refund may be sent again with its rate and its real tender, but not with another rate', async () => {
  const order = await plain.sell({ lines: [{ qty: 2, unit_price_minor: 1000 }], ...paid('other', 2000) });
  await plain.bringBack(order, { resolution: 'store_credit' });
  const resend = (tax_rate_pct) =>
    plain.send('admin', 'PUT', `/v1/orders/${order.id}`, {
      ...order,
      lines: [{ ...order.lines[0], kind: 'goods', tax_rate_pct }],
      ...paid('ideal', 2000),
    });
  expect([(await resend(21)).status, (await resend(9)).status]).toEqual([200, 409]);
});

test('the books of all these verify', async () => {
  for (const { id } of [plain, tills, shopify.shop]) expect((await verifyLedger(stack.db, id)).findings).toEqual([]);
});
