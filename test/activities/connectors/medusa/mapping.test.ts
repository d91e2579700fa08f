import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { partsInMinor, toMinor } from '../../../../activities/services/medusa/amounts.ts';
import {
  paymentsIn,
  toMedusaCustomer,
  toMedusaVariant,
  toSale,
} from '../../../../activities/services/medusa/mapping.ts';
import { ORDERS, VARIANTS } from '../../../../activities/services/medusa/records.ts';
import { amountToSend, refundsIn } from '../../../../activities/services/medusa/refunds.ts';
import { orderInput } from '../../../../policy/contracts/retail.ts';
import { sum } from '../../../../policy/money.ts';
import { orderProblems } from '../../../../policy/orders/check-order.ts';

// Answers of Medusa 2.21.2. `RECORD=1 npm run test:medusa -- facts` records them again.
const { variant, ...answers } = JSON.parse(
  readFileSync(new URL('../../../medusa/fixtures/recorded.json', import.meta.url), 'utf8'),
);
const read = (name) => ORDERS.answer.parse({ orders: [answers[name]] })[0];
function saleOf(order) {
  const sale = orderInput.parse(toSale(order, 'webshop'));
  return { ...sale, lines: sale.lines.toSorted((a, b) => a.sku.localeCompare(b.sku)) };
}

test.each(Object.keys(answers).filter((name) => name !== 'by_hand'))('%s adds up to what Medusa charged', (name) => {
  const sale = saleOf(read(name));
  expect(orderProblems(sale, 'EUR')).toEqual([]);
  expect(sale.payments[0].amount_minor).toBe(Math.round(answers[name].payment_collections[0].amount * 100));
});

test('carries the discount, the tax and its rate, added or included', () => {
  expect(saleOf(read('tax_added'))).toMatchObject({
    status: 'delivered',
    shipping_minor: 599,
    shipping_tax_rate_pct: 21,
    lines: [
      { sku: 'CUP', qty: 3, unit_price_minor: 1999, discount_minor: 600, tax_minor: 1134, tax_rate_pct: 21 },
      { sku: 'NIB' },
    ],
    payments: [{ method: 'card', amount_minor: 7492 }],
  });
  expect(saleOf(read('tax_included')).lines[0]).toMatchObject({
    unit_price_minor: 1999,
    discount_minor: 600,
    tax_minor: 0,
    tax_rate_pct: 19,
  });
});

test('a return changes nothing of what was sold, and unrounded refunds add up', () => {
  const [before, after] = [saleOf(read('tax_added')), read('returned_and_refunded')];
  expect(saleOf(after)).toEqual(before);
  expect(refundsIn(after, before).map(({ amount_minor }) => amount_minor)).toEqual([2177, 2177, 2177]);
  const [payment] = paymentsIn(after);
  expect([100, 961, 962].map((minor) => amountToSend(payment, minor, 'EUR'))).toEqual([1, 9.61587, null]);
});

test("a manual payment counts once it is captured and is no card's, and a cancellation has refunded", () => {
  const by_hand = read('by_hand');
  expect(saleOf(by_hand).payments).toEqual([]);
  paymentsIn(by_hand)[0].captures = [{ amount: 100 }];
  expect(saleOf(by_hand)).toMatchObject({
    status: 'placed',
    payments: [{ method: 'other', provider_ref: expect.stringMatching(/^medusa-manual:/) }],
  });
  const cancelled = read('cancelled');
  expect([saleOf(cancelled).status, refundsIn(cancelled, saleOf(cancelled))]).toMatchObject([
    'cancelled',
    [{ key: null, amount_minor: 10_000 }],
  ]);
});

test('a new refund that its payment collection does not count yet may still fail', () => {
  const order = read('cancelled');
  Object.assign(order.payment_collections[0], { refunded_amount: 0 });
  const isUndecided = (age_ms) => {
    paymentsIn(order)[0].refunds[0].created_at = new Date(Date.now() - age_ms).toISOString();
    return refundsIn(order, saleOf(order))[0].is_undecided;
  };
  expect([1000, 600_000].map(isUndecided)).toEqual([true, false]);
});

test('a guest has the name on their parcel, and a kit the stock of its scarcest part', () => {
  const { customer, shipping_address } = read('tax_added');
  expect(toMedusaCustomer(customer, shipping_address).fields.name).toBe('Ada Bos');
  const [cup] = VARIANTS.answer.parse({ variants: [variant] });
  expect(toMedusaVariant(cup, () => true).productIn('EUR')).toMatchObject({ price_minor: 1999, size: '42' });
  const part = (required_quantity, available_quantity) => ({
    required_quantity,
    inventory: { location_levels: [{ location_id: 'here', available_quantity }] },
  });
  expect(toMedusaVariant({ ...cup, inventory_items: [part(1, 9), part(4, 9)] }, () => true).levels).toEqual([
    { location_id: 'here', available: 2 },
  ]);
});

test('any basket of unrounded prices becomes an order that adds up', () => {
  const template = read('tax_added');
  const line = fc.record({
    micros: fc.integer({ min: 0, max: 5e6 }),
    quantity: fc.integer({ min: 1, max: 9 }),
    off: fc.integer({ min: 0, max: 100 }),
    rate: fc.constantFrom(0, 5.5, 8.875, 21),
    is_tax_inclusive: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 8 }), (lines) => {
      const items = lines.map(({ micros, off, rate, ...rest }, at) => {
        const unit_price = micros / 1e4;
        const adjustments = [
          { amount: (unit_price * rest.quantity * off) / 100, is_tax_inclusive: rest.is_tax_inclusive },
        ];
        return { ...template.items[0], ...rest, id: `item-${at}`, unit_price, tax_lines: [{ rate }], adjustments };
      });
      const payments = [{ ...paymentsIn(template)[0], amount: 1e6 }];
      expect(orderProblems(saleOf({ ...template, items, payment_collections: [{ payments }] }), 'EUR')).toEqual([]);
      const prices = items.map(({ unit_price }) => unit_price);
      expect(sum(partsInMinor(prices, 'eur'))).toBe(toMinor(sum(prices), 'eur'));
    }),
    { seed: 23, numRuns: 200 },
  );
});
