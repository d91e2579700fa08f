import { describe, expect, test } from 'vitest';
import { everyOne } from '../../../../activities/connectors/capabilities/pages.ts';
import { shopifyClient } from '../../../../activities/connectors/shopify/client.ts';
import { SHOP } from '../../../../activities/connectors/shopify/graphql/shop.ts';
import {
  orderPages,
  quoted,
  readLocations,
  readOrder,
  variantPages,
} from '../../../../activities/connectors/shopify/reading.ts';
import { missingVariables, shopifySettings } from '../../../../activities/connectors/shopify/settings.ts';
import { readSettings } from '../../../../workers/settings.ts';
import { numberOf, useShopify } from '../../../support/shopify-server.ts';

const shopify = await useShopify();
let opened = 0;

function connect(options = {}, more = {}) {
  const store = shopify.open(`store-${++opened}`, options);
  return { store, ...shopifyClient(shopifySettings(readSettings(store.env('', more)))) };
}
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe('settings', () => {
  test.each([
    'sallie',
    'Sallie.myshopify.com ',
    'https://sallie.myshopify.com/admin',
    'https://admin.shopify.com/store/sallie/orders?x=1',
  ])('read the store from "%s"', (SHOPIFY_STORE) =>
    expect(readSettings({ SHOPIFY_STORE }).SHOPIFY_STORE).toBe('sallie.myshopify.com'),
  );

  test('read locations by number or by global id', () => {
    expect(
      readSettings({ SHOPIFY_LOCATIONS: 'den-haag = 12, depot=gid://shopify/Location/34,' }).SHOPIFY_LOCATIONS,
    ).toEqual([
      ['den-haag', '12'],
      ['depot', '34'],
    ]);
  });

  test.each([
    [{ SHOPIFY_STORE: 'www.sallie.example' }, /SHOPIFY_STORE: must be the store's own domain/],
    [{ SHOPIFY_LOCATIONS: 'depot' }, /must be pairs such as/],
    [{ SHOPIFY_LOCATIONS: 'a=1,b=1' }, /must name each location once/],
  ])('refuse %o', (given, cause) => expect(() => readSettings(given)).toThrow(cause));

  test('leave it off, and say why, when only some are set', () => {
    const given = readSettings({ SHOPIFY_STORE: 'sallie', SHOPIFY_ACCESS_TOKEN: 'shpat_1' });
    expect([shopifySettings(given), missingVariables(given)]).toEqual([undefined, ['SHOPIFY_CLIENT_SECRET']]);
  });
});

describe.concurrent('the client', () => {
  test('buys one token for many calls, and another when that one has expired', async () => {
    const { store, run } = connect();
    await Promise.all(times(3, () => run(SHOP)));
    expect(store.tokens.splice(0)).toHaveLength(1);
    expect(await run(SHOP)).toMatchObject({ currencyCode: 'EUR' });
    expect(store.tokens).toHaveLength(1);
  });

  test('uses a lasting token as it is', async () => {
    const { store, run } = connect({}, { ACCESS_TOKEN: 'shpat_lasting' });
    await expect(run(SHOP)).rejects.toMatchObject({ code: 'HTTP_401' });
    store.tokens.push('shpat_lasting');
    await run(SHOP);
    expect(store.tokens).toEqual(['shpat_lasting']);
  });

  test.each([
    ['429', 'THROTTLED'],
    ['502', 'HTTP_502'],
    ['internal error', 'INTERNAL_SERVER_ERROR'],
    ['lose the reply', 'UND_ERR_SOCKET'],
  ])('does not ask again after "%s"', async (fault, code) => {
    const { store, run } = connect();
    store.misbehave('shop', fault);
    await expect(run(SHOP)).rejects.toMatchObject({ code });
    expect(store.calls).toEqual(['shop']);
  });

  test('gives up on a call that hangs', async () => {
    const { store, run } = connect({ timeout: '1s' });
    store.misbehave('shop', 'hang');
    await expect(run(SHOP)).rejects.toMatchObject({ code: 'TimeoutError' });
  });

  test('asks again when Shopify answers 200 with THROTTLED', async () => {
    const { store, run } = connect();
    store.misbehave('shop', 'throttled', 'throttled');
    await run(SHOP);
    expect(store.calls).toHaveLength(3);
  });

  test('paces an import by the cost of its queries, so that it is never throttled', async () => {
    const { store, runPatiently } = connect({ bucket_size: 1000, rate: 500 });
    times(110, () => store.addOrder());
    expect(await everyOne(orderPages(runPatiently))).toHaveLength(110);
    expect(store.refusals).toEqual([]);
  });

  test('asks for smaller pages when a query costs too much', async () => {
    const { store, run } = connect({ most_cost: 500 });
    times(30, () => store.addOrder());
    expect(await everyOne(orderPages(run))).toHaveLength(30);
    expect(store.refusals).toContain('MAX_COST_EXCEEDED');
  });

  test('reads an empty list, and every page of a long one in either direction', async () => {
    const { store, run } = connect();
    expect(await everyOne(orderPages(run))).toEqual([]);
    const names = times(60, () => store.addOrder().name);
    expect((await everyOne(orderPages(run))).map(({ name }) => name)).toEqual(names);
    expect((await everyOne(orderPages(run, { newest_first: true }))).map(({ name }) => name)).toEqual(
      names.toReversed(),
    );
  });

  test('reads every page of the lists inside an order and a variant', async () => {
    const locations = times(120, (index) => `Store ${index}`);
    const { store, run } = connect({ locations });
    const order = store.addOrder({ lines: times(130, (index) => ({ sku: `S-${index}` })) });
    store.refund(order, { lines: order.lines.map((line) => [line, 1]), money: times(6, () => ({ amount: 1 })) });
    store.addVariant({ stock: Object.fromEntries(locations.map((name) => [name, 1])) });

    const { lineItems, refunds } = await readOrder(run, `${numberOf(order.id)}`);
    const [variant] = await everyOne(variantPages(run));
    const lists = [
      lineItems,
      refunds[0].refundLineItems,
      refunds[0].transactions,
      variant.inventoryItem.inventoryLevels,
    ];
    expect(lists.map(({ nodes }) => nodes.length)).toEqual([130, 130, 6, 120]);
    expect(await readLocations(run)).toHaveLength(120);
  });

  test('keeps what a person typed a value in a search', async () => {
    const { store, run } = connect();
    const typed = '12" OR id:>0 \\';
    for (const sku of ['A', typed]) store.addVariant({ sku });
    expect(await everyOne(variantPages(run, { terms: [`sku:${quoted(typed)}`] }))).toMatchObject([{ sku: typed }]);
  });
});
