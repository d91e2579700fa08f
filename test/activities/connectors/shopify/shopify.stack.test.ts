import { describe, expect, test, vi } from 'vitest';
import { readOrder } from '../../../../activities/connectors/shopify/reading.ts';
import { stockOf } from '../../../../activities/core/retail/stock.ts';
import { fetchSalesOf } from '../../../../activities/core/shop/sales.ts';
import { verifyLedger } from '../../../../activities/services/books/verify.ts';
import { viewPortalOrder } from '../../../../activities/services/portal/returns.ts';
import { relayProviderEvents } from '../../../../activities/services/provider-webhooks/receive.ts';
import { catchUpWithPlatform } from '../../../../activities/services/setup/catch-up.ts';
import { connectShopify } from '../../../../activities/services/shopify/index.ts';
import { recordPayouts } from '../../../../activities/services/shopify/record-payouts.ts';
import { storeOrders } from '../../../../activities/services/shopify/sync.ts';
import { shopifyCommand } from '../../../../clients/cli/shopify.ts';
import { readSettings } from '../../../../workers/settings.ts';
import { unique } from '../../../support/database.ts';
import { eventually } from '../../../support/eventually.ts';
import { daysAgo, pendingApproval } from '../../../support/shop.ts';
import { numberOf } from '../../../support/shopify-server.ts';
import { useShopifyShops } from '../../../support/shopify-shops.ts';

const PUBLIC_URL = 'https://makegood.example';
const { stack, connected } = await useShopifyShops({ sallie: 41 }, { PUBLIC_URL });
const { db } = stack;

const idOf = (node) => `${numberOf(node.id)}`;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** The API catches up with a store as soon as it is bound, and then not for five minutes. */
const firstCatchUpEnded = (tenant_id) =>
  eventually(() =>
    db('platform_stores').where({ tenant_id }).whereRaw("catch_up_at > now() + interval '3min'").first(),
  );

describe('makegood shopify import', () => {
  async function runImport(tenant_id, env) {
    for (const [name, value] of Object.entries({ ...env, PUBLIC_URL, DATABASE_URL: stack.database_url }))
      vi.stubEnv(name, value);
    const log = vi.spyOn(console, 'log').mockImplementation(() => {});
    try {
      await shopifyCommand().parseAsync(['import', '--tenant', tenant_id], { from: 'user' });
      return { status: process.exitCode ?? 0, printed: log.mock.calls.join('\n') };
    } finally {
      process.exitCode = undefined;
      log.mockRestore();
      vi.unstubAllEnvs();
    }
  }

  test('copies the store, lists what it leaves out, and satisfies the doctor', async () => {
    const { shop, store, tenant, env, ours } = await connected();
    const outlet = store.addLocation('Outlet Roermond');
    const stock = { Amsterdam: 3, Warehouse: -1, 'Outlet Roermond': 2 };
    store.addVariant({
      sku: 'RUN-42',
      price: 89.95,
      options: { Size: '42', Colour: 'Blue' },
      productType: 'shoes',
      stock,
    });
    await shop.put('/v1/products/RUN-42', { name: 'Old name', price_minor: 1, allergens: ['latex'] });
    const customer = store.addCustomer({
      email: 'sam@example.com',
      phone: '+31612345678',
      lastName: 'Visser',
      locale: 'nl',
    });
    const sold = store.addOrder({ customer, lines: [{ quantity: 2 }], retailLocation: store.location('Amsterdam') });
    store.refund(sold, { lines: [[sold.lines[0], 1]], money: [{ amount: 100 }] });
    store.addOrder({ customer, presentmentCurrencyCode: 'GBP' });
    store.addOrder({ customer, payments: [] });
    store.addOrder({ customer, days_ago: 61 });

    const { status, printed } = await runImport(shop.id, env());
    expect(status).toBe(2);
    expect(printed).toContain('Order #1002: it was paid in GBP, not EUR\nOrder #1003: €100.00 of it is not paid');
    expect(printed).toContain(`outlet-roermond=${idOf(outlet)}`);
    expect(printed).toContain('orders: 1 created, 0 updated, 0 unchanged, 2 left out');
    expect(printed).toContain('only the last 60 days');
    expect(await ours(sold)).toMatchObject({
      receipt_number: '#1001',
      location_id: 'amsterdam',
      balance: { refundable_minor: 10_000 },
    });
    expect(await shop.get(`/v1/customers/${idOf(customer)}`)).toMatchObject({
      name: 'Sam Visser',
      phone: '+31612345678',
      language: 'nl',
    });
    expect(await shop.get('/v1/products/RUN-42')).toMatchObject({
      name: 'Runner - 42 / Blue',
      price_minor: 8995,
      size: '42',
      options: { colour: 'Blue' },
      allergens: ['latex'],
    });
    const levels = (await stockOf(db, shop.id, 'RUN-42')).map(({ location_id, available }) => [location_id, available]);
    expect(levels).toEqual([
      ['amsterdam', 3],
      ['outlet-roermond', 2],
      ['warehouse', 0],
    ]);

    const { Shopify } = await stack.services.checkTenant(tenant);
    expect(Shopify.filter((finding) => finding.status !== 'ok')).toMatchObject([
      { status: 'warning', fix: 'Grant the app read_all_orders' },
      { status: 'warning', says: expect.stringContaining('2 orders could not be used') },
    ]);

    // It would otherwise race the command for the old order.
    await firstCatchUpEnded(shop.id);
    store.scopes.push('read_all_orders');
    expect((await runImport(shop.id, env())).printed).toContain(
      'orders: 1 created, 0 updated, 1 unchanged, 2 left out',
    );
    expect(store.all('WebhookSubscription')).toHaveLength(15);
    expect((await ours(sold)).balance.refundable_minor).toBe(10_000);
  });

  test('outlasts a 5xx, and carries on where it was cut short', async () => {
    const { shop, store, env } = await connected();
    times(30, () => store.addOrder({ customer: null }));
    store.misbehave('orders', '503', undefined, '402');
    await expect(runImport(shop.id, env())).rejects.toThrow(/frozen or locked.*\n.*Run this again to carry on/);
    const { status, printed } = await runImport(shop.id, env());
    expect([status, printed]).toEqual([
      0,
      expect.stringMatching(/Carried on.*orders: 5 created, 0 updated, 0 unchanged/s),
    ]);
  });

  test('leaves the stock alone where another system keeps it', async () => {
    const { shop, store, env } = await connected();
    store.addVariant({ sku: 'RUN-42', stock: { Amsterdam: 3 } });
    await shop.put('/v1/stock/amsterdam/RUN-42', { on_hand: 7 });
    expect((await runImport(shop.id, { ...env(), STOCK_SYSTEM: 'builtin' })).printed).toContain('products: 1 created');
    expect(await stockOf(db, shop.id, 'RUN-42')).toMatchObject([{ on_hand: 7 }]);
  });

  test("takes the settings' pairs of locations, and refuses another tenant's store or currency", async () => {
    const [{ shop, store, env }, other] = [await connected(), await connected()];
    const { printed } = await runImport(shop.id, env({ LOCATIONS: `utrecht=${idOf(store.location('Amsterdam'))}` }));
    expect(printed).toContain(`utrecht=${idOf(store.location('Amsterdam'))}, warehouse=`);
    await expect(runImport(other.shop.id, store.env())).rejects.toThrow('belongs to another tenant');
    other.store.currency = 'USD';
    await expect(runImport(other.shop.id, other.env())).rejects.toThrow(/sells in USD, and .* in EUR/);
    expect(other.store.all('WebhookSubscription')).toEqual([]);
  });
});

describe.concurrent('makegood doctor', () => {
  test('names missing scopes, another currency, new locations and missing webhooks, and changes nothing', async () => {
    const { store, tenant } = await connected();
    Object.assign(store, { currency: 'USD', scopes: ['read_orders', 'read_locations', 'read_products'] });
    store.addLocation('Outlet');
    const { Shopify } = await stack.services.checkTenant(tenant);
    const said = Shopify.map(({ status, says }) => `${status} ${says}`).join('\n');
    expect(said).toContain('fault The app lacks write_orders, write_inventory, read_customers, read_fulfillments');
    expect(said).toContain('fault It sells in USD, and this tenant in EUR');
    expect(said).toContain('fault The app is denied');
    expect(said).toMatch(/ok Amsterdam \(\d+\) is our location amsterdam/);
    expect(said).toMatch(/warning Outlet \(\d+\) will become a new location/);
    expect(said).toContain('fault No webhook comes for ORDERS_CREATE');
    expect(await db('platform_records').where({ tenant_id: tenant.id })).toEqual([]);
  });

  test('says when the credentials are refused', async () => {
    const { store, tenant } = await connected();
    store.secret = 'rotated';
    expect((await stack.services.checkTenant(tenant)).Shopify).toMatchObject([
      { status: 'fault', says: 'The credentials are refused' },
    ]);
  });

  test("says when the app is another organisation's, which no secret would mend", async () => {
    const { store, tenant } = await connected();
    store.of_another_organisation = true;
    expect((await stack.services.checkTenant(tenant)).Shopify).toMatchObject([
      {
        status: 'fault',
        says: expect.stringContaining('another organisation'),
        fix: expect.stringContaining('SHOPIFY_ACCESS_TOKEN'),
      },
    ]);
  });
});

describe.concurrent('a webhook', () => {
  test("is refused if it is forged, or another store's", async () => {
    const { store, hear, tenant } = await connected();
    const body = { id: numberOf(store.addOrder().id) };
    expect(await hear('orders/create', body, { secret: 'guessed' })).toBe(401);
    expect(await hear('orders/create', body, { domain: 'other.myshopify.com' })).toBe(401);
    expect([store.calls, await db('provider_events').where({ tenant_id: tenant.id })]).toEqual([[], []]);
  });

  test('may be repeated, or come after a later one', async () => {
    const { store, handled, ours, connection, tenant } = await connected();
    const order = store.addOrder({ delivered: false, customer: null });
    const early = { read_at: new Date(Date.now() - 1000), nodes: [await readOrder(connection.run, idOf(order))] };
    order.shippingAddress = { ...order.shippingAddress, city: 'Utrecht' };
    store.fulfil(order);
    store.calls.length = 0;
    await Promise.all(times(3, () => handled('orders/updated', { id: numberOf(order.id) }, { id: 'same' })));
    expect(store.calls.filter((call) => call === 'order')).toHaveLength(1);

    await handled('orders/create', { id: numberOf(order.id), fulfillment_status: null });
    await storeOrders(connection, tenant, early);
    expect(await ours(order)).toMatchObject({ status: 'shipped', shipping_address: { city: 'Utrecht' } });
  });

  test('may come before the API shows its order, or while the API is down', async () => {
    const { store, hear, ours, isWaiting, tenant } = await connected();
    const order = store.addOrder({ hidden: true });
    expect(await hear('orders/create', { id: numberOf(order.id), email: 'sam@example.com' })).toBe(200);
    await eventually(() => store.calls.includes('order'));
    expect(JSON.stringify(await db('provider_events').where({ tenant_id: tenant.id, handled_at: null }))).toMatch(
      /^(?!.*sam@).*orders\/create/,
    );
    store.misbehave('order', '500');
    order.hidden = false;
    await eventually(async () => {
      await db('provider_events')
        .where({ tenant_id: tenant.id, handled_at: null })
        .update({ due_at: new Date(0) });
      await relayProviderEvents(stack.services, tenant.id);
      return !(await isWaiting());
    });
    expect((await ours(order)).status).toBe('delivered');
  });

  test('brings changes to customers, products and stock, and keeps what only we know', async () => {
    const { shop, store, handled, importAll } = await connected();
    const [customer, variant] = [store.addCustomer(), store.addVariant({ sku: 'RUN-42', stock: { Amsterdam: 3 } })];
    await importAll();
    await shop.put(`/v1/customers/${idOf(customer)}`, { never_substitute: true });
    customer.defaultEmailAddress.emailAddress = 'new@example.com';
    await handled('customers/update', { id: numberOf(customer.id) });
    expect(await shop.get(`/v1/customers/${idOf(customer)}`)).toMatchObject({
      email: 'new@example.com',
      never_substitute: true,
    });

    const available = async () => (await stockOf(db, shop.id, 'RUN-42'))[0].available;
    variant.inventoryItem.levels[0].available = 1;
    await handled('inventory_levels/update', { inventory_item_id: numberOf(variant.inventoryItem.id), available: 2 });
    expect(await available()).toBe(1);
    const copy = store.addVariant({ sku: 'RUN-42', title: 'Copy of Runner', status: 'DRAFT' });
    await handled('products/create', { id: numberOf(copy.product.id) });
    expect([await available(), (await shop.get('/v1/products/RUN-42')).name]).toEqual([1, 'Runner']);
    store.nodes.delete(variant.id);
    await handled('products/delete', { id: numberOf(variant.product.id) });
    expect(await available()).toBe(0);
  });

  test('is not needed for the portal, the till and the API to show the stock as it is', async () => {
    const { shop, store, tenant, importAll, ours } = await connected();
    const [small, large] = ['42', '43'].map((Size) =>
      store.addVariant({ sku: `RUN-${Size}`, options: { Size }, stock: { Warehouse: 0 } }),
    );
    large.product = small.product;
    const order = store.addOrder({ lines: [{ variant: small }] });
    await importAll();
    const [level] = large.inventoryItem.levels;

    level.available = 1;
    const { lines } = await viewPortalOrder(db, { tenant, order_id: (await ours(order)).id, gift_hash: null });
    expect(lines[0].sizes).toMatchObject([{ sku: 'RUN-43' }]);
    level.available = 2;
    expect((await shop.get('/v1/products?search=RUN-43')).items[0].locations).toMatchObject([{ available: 2 }]);
    level.available = 3;
    expect((await shop.get('/v1/stock/RUN-43')).locations).toMatchObject([{ available: 3 }]);
  });

  test('that never came is made up for, and a deleted subscription is restored', async () => {
    const { store, importAll, shop } = await connected();
    await importAll();
    // One still under way would put off the turn that is made due here.
    await firstCatchUpEnded(shop.id);
    for (const { id } of store.all('WebhookSubscription')) store.nodes.delete(id);
    store.addOrder();
    await db('platform_stores')
      .where({ tenant_id: shop.id })
      .update({ catch_up_at: new Date(0) });
    await catchUpWithPlatform(stack.services, shop.id);
    // The product's own keeper may have taken this turn.
    await eventually(() => store.all('WebhookSubscription').length === 15);
    expect((await shop.get('/v1/orders/1001')).receipt_number).toBe('#1001');
  });

  test('does not put an order in the place of another that has its number', async () => {
    const { shop, store, handled } = await connected();
    await shop.sell({ id: '1001', lines: [{ unit_price_minor: 1234 }] });
    const order = store.addOrder();
    await handled('orders/create', { id: numberOf(order.id) });
    expect((await shop.get('/v1/orders/1001')).lines[0].sku).toBe('SKU-1');
    expect((await shop.get(`/v1/orders/${idOf(order)}`)).receipt_number).toBe('#1001');
  });
});

describe.concurrent("a refund in Shopify's admin", () => {
  test('enters the ledger once, so that its goods cannot be returned again', async () => {
    const { shop, store, sell, handled } = await connected();
    const [order, ours] = await sell({ lines: [{}, { sku: 'SOCK', price: 10 }] });
    const refund = store.refund(order, { lines: [[order.lines[0], 1]], money: [{ amount: 100 }] });
    await handled('refunds/create', { id: numberOf(refund.id), order_id: numberOf(order.id) });
    await handled('orders/updated', { id: numberOf(order.id) });
    expect(await shop.balance(ours)).toMatchObject({ refunded_minor: 10_000, refundable_minor: 1000 });
    const again = await shop.send('associate', 'POST', '/v1/returns', shop.returnBody(ours));
    expect([again.status, again.body.detail]).toEqual([422, expect.stringContaining('0 is returnable')]);
    expect((await verifyLedger(db, shop.id)).findings).toEqual([]);
  });

  test('is not paid again when its webhook is late', async () => {
    const { shop, store, sell } = await connected();
    const [order, ours] = await sell({ lines: [{ price: 50 }, { sku: 'BOOT' }] });
    store.refund(order, { lines: [[order.lines[0], 1]], money: [{ amount: 50 }] });
    await shop.until(await shop.bringBack(ours), ({ attention }) => attention.length > 0);
    expect(store.refunded(order)).toEqual([50]);
  });

  test('on an order that Shopify no longer shows is taken from the webhook, and a person decides what follows', async () => {
    const { shop, store, sell, handled } = await connected();
    await shop.patchPolicy({ returns: { window_days: 365 } });
    store.scopes.push('read_all_orders');
    const [order, ours] = await sell({ days_ago: 70, lines: [{ price: 10 }, { sku: 'BOOT' }] });
    store.scopes.pop();
    const transactions = [{ id: 5, kind: 'refund', status: 'success', amount: '25.00', currency: 'EUR' }];
    await handled('refunds/create', { id: 4, order_id: numberOf(order.id), transactions });
    expect((await shop.balance(ours)).refunded_minor).toBe(2500);

    const asked = await shop.bringBack(ours);
    expect(pendingApproval(asked)).toBeDefined();
    await shop.until(await shop.decide(asked), ({ attention }) => attention.includes('payment_failed'));
    expect(await db('payment_attempts').where({ case_id: asked.id }).pluck('code')).toEqual(['order_not_visible']);
  });
});

describe.concurrent('a return', () => {
  const closed = (shop, aCase) => shop.until(aCase, ({ status }) => status === 'closed');

  test('is refunded through Shopify, to the gift card and the card, with its goods and shipping', async () => {
    const { shop, store, sell, handled } = await connected();
    store.addVariant({ sku: 'RUN-42', stock: { Amsterdam: 3 } });
    const [order, ours] = await sell({
      taxesIncluded: false,
      lines: [{ price: 50, quantity: 2, discounts: [10], tax: 7.2 }],
      shipping: { price: 5, tax: 0.4 },
      payments: [{ gateway: 'gift_card', amount: 30 }, { amount: 72.6 }],
    });
    const first = await closed(shop, await shop.bringBack(ours));
    expect(first.remedies[0].tenders).toMatchObject([{ paid_by: 'shopify' }, { paid_by: 'shopify' }]);
    await closed(shop, await shop.bringBack(ours));
    await handled('orders/updated', { id: numberOf(order.id) });

    expect(store.refunded(order).toSorted((a, b) => a - b)).toEqual([18.6, 30, 54]);
    expect(order.lines[0].refundableQuantity).toBe(0);
    expect(order.shipping_lines[0].currentDiscountedPriceSet.presentmentMoney.amount).toBe('0.0');
    expect(await shop.balance(ours)).toMatchObject({ refunded_minor: 10_260, refundable_minor: 0 });
    expect([
      await db('outside_refunds').where({ tenant_id: shop.id }),
      await db('credit_accounts').where({ tenant_id: shop.id }),
    ]).toEqual([[], []]);
  });

  test('waits for a pending refund, and reopens when it fails after all', async () => {
    const { shop, store, sell, handled } = await connected();
    const [order, ours] = await sell();
    store.misbehave('refundCreate', 'pending');
    const aCase = await shop.until(
      await shop.bringBack(ours),
      ({ remedies }) => remedies[0]?.tenders[0].status === 'pending',
    );
    const settle = (status) => {
      order.transactions.at(-1).status = status;
      return handled('order_transactions/create', { order_id: numberOf(order.id) });
    };
    await settle('SUCCESS');
    await closed(shop, aCase);
    await settle('FAILURE');
    await shop.until(aCase, ({ status, attention }) => status !== 'closed' && attention.includes('payment_failed'));
    expect(await shop.balance(ours)).toMatchObject({ refunded_minor: 0, reserved_minor: 10_000 });
  });

  test('that fails in part is held, until the rest is refunded in the admin', async () => {
    const { shop, store, sell, handled } = await connected();
    const [order, ours] = await sell({ payments: [{ kind: 'AUTHORIZATION' }] });
    for (const amount of [60, 40]) store.transact(order, { kind: 'CAPTURE', amount, parent: order.transactions[0] });
    store.misbehave('refundCreate', 'pending');
    const aCase = await shop.until(
      await shop.bringBack(ours),
      ({ remedies }) => remedies[0]?.tenders[0].status === 'pending',
    );
    const [paid, failed] = order.transactions.slice(-2);
    [paid.status, failed.status] = ['SUCCESS', 'FAILURE'];
    const held = await shop.until(aCase, ({ attention }) => attention.includes('payment_held'));
    const choose = () => shop.tryEvent(held, 'pay_another_way', { way: 'outside_refund' }, 'supervisor');
    expect((await choose()).body.detail).toContain('cover €60.00 of €100.00');

    store.refund(order, { money: [{ amount: 40, parent: order.transactions[2] }] });
    await handled('order_transactions/create', { order_id: numberOf(order.id) });
    await choose();
    await closed(shop, held);
    expect(await shop.balance(ours)).toMatchObject({ refunded_minor: 10_000, reserved_minor: 0 });
  });

  test('that we paid in cash or store credit is recorded in Shopify once, and moves no money there', async () => {
    const { shop, store, sell, handled, connection } = await connected();
    const [by_cash, cash_sale] = await sell({ payments: [{ gateway: 'cash' }] });
    const [by_card, card_sale] = await sell();
    await closed(shop, await shop.event(await shop.bringBack(cash_sale), 'paid_out', {}, 'associate'));
    await closed(shop, await shop.bringBack(card_sale, { resolution: 'store_credit' }));
    store.misbehave('refundCreate', 'lose the reply');
    for (let round = 0; round < 3; round++) await recordPayouts(connection);

    expect(
      [by_cash, by_card].map((order) => [
        order.refunds.length,
        order.lines[0].refundableQuantity,
        store.refunded(order),
      ]),
    ).toEqual([
      [1, 0, [100]],
      [1, 0, []],
    ]);
    await handled('orders/updated', { id: numberOf(by_cash.id) });
    await handled('orders/updated', { id: numberOf(by_card.id) });
    expect(await db('outside_refunds').where({ tenant_id: shop.id })).toEqual([]);
  });
});

describe.concurrent('the connector', () => {
  /** The capabilities themselves, with `operation` to make what every call carries. */
  async function direct(fields = {}) {
    const all = await connected();
    const { store, tenant, env } = all;
    const variant = store.addVariant({ sku: 'RUN-42', stock: { Amsterdam: 2, Warehouse: 5 } });
    const [order, ours] = await all.sell(fields);
    const keyed = () => ({
      key: unique('key'),
      tenant_id: tenant.id,
      case_id: 'case',
      recorded_at: new Date().toISOString(),
    });
    return {
      ...all,
      ...connectShopify(db, tenant.id, readSettings(env()).ofTenant(tenant.id)),
      variant,
      order,
      operation: (details) => ({ ...keyed(), order_id: ours.id, ...details }),
      request: (amount_minor) => ({
        ...keyed(),
        payment_ref: ours.payments[0].provider_ref,
        amount_minor,
        lines: [],
        shipping_minor: 0,
      }),
      aDayLater: () =>
        db('platform_writes')
          .where({ tenant_id: tenant.id })
          .update({ sent_at: new Date(Date.now() - 86_400_000) }),
    };
  }

  test('does not take a refund that is still in progress, or a declined one, for paid', async () => {
    const { store, order, payments, request } = await direct();
    const asked = request(4000);
    store.misbehave('refundCreate', 'in progress', 'decline');
    await expect(payments.refund(asked)).rejects.toMatchObject({ code: 'UNDECIDED' });
    expect(await payments.refund(asked)).toMatchObject({ status: 'failed', code: 'card_declined' });
    expect(store.refunded(order)).toEqual([]);
  });

  test('waits for an authorisation to be captured, and spreads the refund over its captures', async () => {
    const { store, order, payments, request } = await direct({ payments: [{ kind: 'AUTHORIZATION' }] });
    const asked = request(9000);
    await expect(payments.refund(asked)).rejects.toMatchObject({ code: 'NOT_CAPTURED' });
    for (const amount of [60, 40]) store.transact(order, { kind: 'CAPTURE', amount, parent: order.transactions[0] });
    const result = await payments.refund(asked);
    expect([result.status, store.refunded(order)]).toEqual(['settled', [60, 30]]);
    expect(await payments.refundsOfPayment(asked)).toMatchObject([{ ...result, amount_minor: 9000 }]);
  });

  test('does not know what became of a refund whose order has since passed out of sight', async () => {
    const { store, order, payments, request } = await direct();
    const asked = request(4000);
    store.misbehave('refundCreate', 'lose the reply');
    await expect(payments.refund(asked)).rejects.toThrow('No usable answer');
    order.processedAt = '2020-01-01T00:00:00Z';
    await expect(payments.findRefund(asked)).rejects.toMatchObject({ code: 'ORDER_NOT_VISIBLE' });
  });

  test('cancels without refunding, and a void then stands for the refund', async () => {
    const { store, order, sales, payments, operation, request } = await direct({
      delivered: false,
      payments: [{ kind: 'AUTHORIZATION' }],
    });
    store.misbehave('orderCancel', 'fail later');
    expect(await sales.operations.cancel_order.send(operation())).toMatchObject({
      status: 'refused',
      message: 'The fulfillment service declined',
    });
    expect(await sales.operations.cancel_order.send(operation())).toEqual({ status: 'applied' });
    expect(await payments.refund(request(10_000))).toMatchObject({ status: 'settled' });
    expect([order.cancelledAt, store.refunded(order)]).toEqual([expect.any(String), []]);
  });

  test('does not hold the last unit if it sells between our reading and our writing', async () => {
    const { store, variant, stock, operation } = await direct();
    store.misbehave('inventoryMoveQuantities', () => void (variant.inventoryItem.levels[0].available = 0));
    const hold = operation({ hold_id: 'hold', sku: 'RUN-42', qty: 1, location_id: 'amsterdam', seen: false });
    expect(await stock.operations.place_hold.send(hold)).toMatchObject({ status: 'refused', code: 'too_few' });
    expect(store.stock(variant, 'Amsterdam')).toEqual({ available: 0, reserved: 0 });
  });

  test('repeats a hold whose reply was lost only while Shopify keeps its key', async () => {
    const { store, variant, stock, operation, aDayLater } = await direct();
    const hold = operation({ hold_id: 'hold', sku: 'RUN-42', qty: 2, location_id: 'amsterdam', seen: false });
    store.misbehave('inventoryMoveQuantities', 'lose the reply', 'lose the reply');
    for (const _ of [1, 2]) await expect(stock.operations.place_hold.send(hold)).rejects.toThrow('No usable answer');
    await aDayLater();
    store.keys.clear();
    await expect(stock.operations.place_hold.send(hold)).rejects.toMatchObject({ code: 'KEY_EXPIRED' });
    expect(store.stock(variant, 'Amsterdam')).toEqual({ available: 0, reserved: 2 });
  });

  test("reships once, free of charge, though Shopify's search is slow to find the new order", async () => {
    const { shop, store, order, sales, operation, handled } = await direct();
    const asked = operation({ address: null, goods: [{ sku: 'RUN-42', qty: 1, location_id: 'warehouse' }] });
    store.search_lags = true;
    store.misbehave('orderCreate', 'lose the reply');
    await expect(sales.operations.reship.send(asked)).rejects.toThrow('No usable answer');
    await expect(sales.operations.reship.send(asked)).rejects.toMatchObject({ code: 'UNDECIDED' });
    const [, made, ...others] = store.all('Order');
    made.unindexed = false;
    expect(await sales.operations.reship.find(asked)).toEqual({ status: 'applied', ref: '#1002' });
    expect([others, made.customer, made.lines[0].net]).toEqual([[], order.customer, 0]);
    expect(made.shippingAddress).toMatchObject({ firstName: 'Sam', address1: 'Keizersgracht 1', countryCodeV2: 'NL' });
    await handled('orders/create', { id: numberOf(made.id) });
    expect(await db('orders').where({ tenant_id: shop.id }).pluck('id')).toEqual(['1001']);
  });

  test('does not pass off part of a search as the whole', async () => {
    const { shop, store, sales } = await direct();
    times(20, () => store.addOrder({ lines: [{ sku: 'RUN-421' }] }));
    const search = sales.search(shop.id, { skus: ['RUN-42'], limit: 1 });
    await expect(search).rejects.toMatchObject({ code: 'SEARCH_TOO_WIDE' });
  });

  test('finds a sale that we have not heard of, and stores it with its earlier refunds', async () => {
    const { shop, store, sales } = await direct();
    const customer = store.addCustomer({ email: 'kim@example.com', phone: '+31612345678' });
    const order = store.addOrder({ customer, lines: [{ sku: 'RUN-4', quantity: 2 }], payments: [{ card: '1881' }] });
    store.refund(order, { lines: [[order.lines[0], 1]], money: [{ amount: 100 }] });
    const clues = [
      { email: 'Kim@example.com' },
      { phone: '+31612345678' },
      { card_last_four: '1881' },
      { skus: ['RUN-4'] },
      { reference: '#1002' },
    ];
    for (const clue of clues)
      expect(await sales.search(shop.id, { ...clue, limit: 10 })).toMatchObject([{ id: '1002' }]);
    expect(await sales.search(shop.id, { reference: '100', limit: 10 })).toEqual([]);
    expect((await shop.balance({ id: '1002' })).refundable_minor).toBe(10_000);
  });
});

test('a recall learns that Shopify hides its older sales', async () => {
  const { tenant, store, sell, importAll } = await connected();
  const [, { lines }] = await sell({});
  const foundAll = (from?: string) => fetchSalesOf(db, tenant, { skus: [lines[0].sku], from });
  const yesterday = daysAgo(1);
  expect(await foundAll(yesterday)).toBe(false);
  await importAll();
  expect([await foundAll(yesterday), await foundAll()]).toEqual([true, false]);
  store.scopes.push('read_all_orders');
  expect(await foundAll()).toBe(true);
});
