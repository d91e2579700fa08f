import fc from 'fast-check';
import { expect, test } from 'vitest';
import { balanceOf } from '../../../policy/ledger/accounts.ts';
import { claimItems, lowered } from '../../../policy/ledger/claims.ts';
import { remedyStatusOf } from '../../../policy/ledger/tenders.ts';
import { splitUnit } from '../../../policy/ledger/whole-units.ts';
import { extendedPrice, prorate, sum } from '../../../policy/money.ts';
import { orderProblems } from '../../../policy/orders/check-order.ts';
import { orderTotal } from '../../../policy/orders/paid-lines.ts';
import { draw, ledgerOf, orderOf, policyWith } from '../orders.ts';

const policy = policyWith();
const take = (ledger, ...items) => draw(ledger, claimItems(ledger, items, policy).claim);
const amounts = (list) => list.map(({ amount_minor }) => amount_minor);

const METHODS = ['card', 'cash', 'gift_card', 'store_credit', 'upi'];
const percent = fc.integer({ min: 0, max: 100 });
const anyLine = fc
  .record({
    sku: fc.constantFrom('A', 'B', 'C'),
    qty: fc.oneof(
      fc.integer({ min: 1, max: 7 }),
      fc.integer({ min: 1, max: 3000 }).map((grams) => grams / 1000),
    ),
    unit_price_minor: fc.integer({ min: 0, max: 50_000 }),
    tax_minor: fc.integer({ min: 0, max: 999 }),
    off: percent,
  })
  .map(({ off, ...line }) => ({
    ...line,
    discount_minor: Math.floor((extendedPrice(line.unit_price_minor, line.qty) * off) / 100),
  }));
const anyOrder = fc
  .record({
    lines: fc.array(anyLine, { minLength: 1, maxLength: 5 }),
    off: percent,
    shipping_minor: fc.integer({ min: 0, max: 999 }),
    weights: fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: METHODS.length }),
  })
  .map(({ lines, off, shipping_minor, weights }) => {
    const net = sum(lines.map((line) => extendedPrice(line.unit_price_minor, line.qty) - line.discount_minor));
    const order = orderOf(lines, { channel: 'online', shipping_minor, discount_minor: Math.floor((net * off) / 100) });
    const parts = prorate(orderTotal(order), weights);
    return { ...order, payments: parts.map((amount_minor, index) => ({ method: METHODS[index], amount_minor })) };
  });
const anySteps = fc.array(fc.record({ line: fc.nat(), share: percent, release: fc.option(fc.nat(), { freq: 2 }) }));

test('however an order comes back, in parts and with some released, each payment gets back exactly what it paid', () => {
  fc.assert(
    fc.property(anyOrder, anySteps, (order, steps) => {
      expect(orderProblems(order, 'EUR')).toEqual([]);
      const ledger = ledgerOf(order);
      const claims = [];
      const gramsLeft = ({ line_id, qty }) => {
        const taken = claims.flatMap(({ lines }) => lines).filter((line) => line.line_id === line_id);
        return Math.round((qty - sum(taken.map((line) => line.qty))) * 1000);
      };
      const bringBack = ({ sku, line_id }, grams) =>
        grams > 0 && claims.push(take(ledger, { sku, line_id, qty: grams / 1000 }));

      for (const { line: index, share, release } of steps) {
        const line = order.lines[index % order.lines.length];
        bringBack(line, Math.ceil((gramsLeft(line) * share) / 100));
        if (release !== null && claims.length > 0) draw(ledger, claims.splice(release % claims.length, 1)[0], -1);
      }
      for (const line of order.lines) bringBack(line, gramsLeft(line));

      for (const claim of claims) {
        expect(sum(amounts(claim.lines)) + claim.shipping_minor).toBe(claim.amount_minor);
        expect(sum(amounts(claim.sources))).toBe(claim.amount_minor);
        expect(Math.min(...amounts(claim.lines))).toBeGreaterThanOrEqual(0);
      }
      const sources = claims.flatMap((claim) => claim.sources);
      const paidBack = order.payments.map(({ method }) => sum(amounts(sources.filter((s) => s.method === method))));
      expect(paidBack).toEqual(amounts(order.payments));
      expect(sum(claims.map((claim) => claim.shipping_minor))).toBe(order.shipping_minor);
      expect(balanceOf(ledger).refundable_minor).toBe(0);
    }),
    { seed: 2, numRuns: 300 },
  );
});

const twoLinesOfOneSku = () =>
  ledgerOf(
    orderOf([
      { sku: 'A', unit_price_minor: 3000 },
      { sku: 'A', unit_price_minor: 1000, qty: 2 },
    ]),
  );

test('without a line_id, the units that were paid least for come first', () => {
  expect(take(twoLinesOfOneSku(), { sku: 'A', qty: 2 }).lines).toMatchObject([
    { line_id: '2', qty: 2, amount_minor: 2000 },
  ]);
});

test('an item that names its line gets it, even when it is listed after one that does not', () => {
  expect(take(twoLinesOfOneSku(), { sku: 'A', qty: 1 }, { sku: 'A', qty: 2, line_id: '2' }).amount_minor).toBe(5000);
});

test('an order of nothing but free goods gets its shipping back with the last of them', () => {
  const ledger = ledgerOf(
    orderOf([{ sku: 'A', qty: 2, unit_price_minor: 0 }], { channel: 'online', shipping_minor: 500 }),
  );
  expect(amounts([take(ledger, { sku: 'A', qty: 1 }), take(ledger, { sku: 'A', qty: 1 })])).toEqual([0, 500]);
});

test.each([
  [2, undefined, 0, 0.5, false],
  [2, 'weight', 0, 0.5, true],
  [1.5, undefined, 0, 0.35, true],
  [1.5, 'unit', 0, 0.35, false],
  [2, 'unit', 0.5, 1.5, true],
  [2, 'unit', 0.5, 0.25, false],
])('of %d sold by %s, with %d made good, %d may come back: %s', (sold, sold_by, gone, qty, allowed) => {
  const ledger = ledgerOf(orderOf([{ sku: 'A', qty: sold, unit_price_minor: 1000 }]));
  if (gone > 0) take(ledger, { sku: 'A', qty: gone });
  expect(splitUnit(ledger, [{ sku: 'A', qty }], new Map([['A', { sold_by }]])) === null).toBe(allowed);
});

test('one SKU listed twice cannot take more than was sold', () => {
  const twice = [
    { sku: 'A', qty: 2 },
    { sku: 'A', qty: 2 },
  ];
  expect(claimItems(twoLinesOfOneSku(), twice, policy).problem).toEqual({
    field: 'items.1.qty',
    cause: '2 asked, but 1 is returnable',
  });
});

test('policy says which tender is paid back first, and lowering takes from the last', () => {
  const payments = [
    { method: 'gift_card', amount_minor: 3000 },
    { method: 'card', amount_minor: 7000 },
  ];
  const ledger = ledgerOf(orderOf([{ unit_price_minor: 10_000 }], { payments }));
  const { claim } = claimItems(
    ledger,
    [{ sku: 'SKU-1', qty: 1 }],
    policyWith({ payments: { refund_first: ['card'] } }),
  );
  expect(lowered(claim, 8000).sources).toMatchObject([
    { method: 'card', amount_minor: 7000 },
    { method: 'gift_card', amount_minor: 1000 },
  ]);
});

test.each([
  [['settled', 'settled'], 'settled'],
  [['settled', 'pending'], 'submitted'],
  [['settled', 'awaiting_person'], 'submitted'],
  [['pending', 'unknown'], 'unknown'],
  [['unknown', 'failed'], 'failed'],
])('tenders that are %j make a remedy %s', (attempts, status) => {
  expect(remedyStatusOf(attempts)).toBe(status);
});
