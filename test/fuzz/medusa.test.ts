import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toMedusaCustomer, toMedusaVariant, toSale } from '../../activities/services/medusa/mapping.ts';
import { ORDERS, VARIANTS } from '../../activities/services/medusa/records.ts';
import { refundsIn } from '../../activities/services/medusa/refunds.ts';
import { stockLevel } from '../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../policy/contracts/parse.ts';
import { customerInput, orderInput, productInput } from '../../policy/contracts/retail.ts';
import { Refusal } from '../../policy/refusal.ts';
import { holds, unstorableIn } from './fuzz.ts';
import { pathsOf, replace } from './requests.ts';
import { oddText } from './values.ts';

const { variant, ...orders } = JSON.parse(
  readFileSync(new URL('../medusa/fixtures/recorded.json', import.meta.url), 'utf8'),
);

const ODD = {
  string: oddText,
  number: fc.constantFrom(0, -1, -100, 0.001, 1 / 3, 1e-9, 2 ** 31, 1e21),
  boolean: fc.boolean(),
  object: fc.constantFrom(null, []),
};
/** Its database holds these as timestamps. */
const oddTime = fc.constantFrom(
  null,
  '1970-01-01T00:00:00.000Z',
  '0026-01-01T00:00:00.000Z',
  '9999-12-31T23:59:59.999Z',
);

/** A recorded answer with a few fields changed, as far as we would still read it. */
function changed(listing, name, recorded) {
  const read = (node) => listing.answer.safeParse({ [name]: [node] }).data?.[0];
  const good = read(recorded);
  const change = fc.constantFrom(...pathsOf(good)).chain((path) => {
    const was = path.reduce((value, key) => value[key], good);
    return (path.at(-1).endsWith('_at') ? oddTime : (ODD[typeof was] ?? oddText)).map((odd) => ({ path, odd }));
  });
  const isWithin = (node, path) => path.slice(0, -1).reduce((value, key) => value?.[key], node) instanceof Object;
  return fc
    .array(change, { minLength: 1, maxLength: 4 })
    .map((all) =>
      read(all.reduce((node, { path, odd }) => (isWithin(node, path) ? replace(node, path, odd) : node), good)),
    )
    .filter(Boolean);
}

/** A refusal leaves one record out. Any other error would stop the import at that record. */
function unlessRefused(map) {
  try {
    return map();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return undefined;
  }
}

test('an odd order is refused, or is storable with refunds in whole minor units', () => {
  let taken = 0;
  holds(
    fc.oneof(...Object.values(orders).map((order) => changed(ORDERS, 'orders', order))),
    (order) => {
      const customer = order.customer && toMedusaCustomer(order.customer, order.shipping_address);
      const sale = unlessRefused(() => parseOrRefuse(orderInput, toSale(order, 'webshop')));
      expect(unstorableIn([sale, unlessRefused(() => parseOrRefuse(customerInput, customer?.fields))])).toEqual([]);
      if (!sale) return;
      taken++;
      const amounts = (unlessRefused(() => refundsIn(order, sale)) ?? []).map(({ amount_minor }) => amount_minor);
      expect(amounts.filter((amount) => !Number.isInteger(amount))).toEqual([]);
    },
    500,
  );
  expect(taken).toBeGreaterThan(200);
});

test('an odd variant is refused or storable, and so is its stock', () => {
  holds(
    changed(VARIANTS, 'variants', variant),
    (node) => {
      const read = toMedusaVariant(node, () => true);
      expect(unstorableIn(unlessRefused(() => parseOrRefuse(productInput, read.productIn('EUR'))))).toEqual([]);
      expect(read.levels.filter(({ available }) => !stockLevel.safeParse(Math.max(0, available)).success)).toEqual([]);
    },
    500,
  );
});
