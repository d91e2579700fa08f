import { describe, expect, it } from 'vitest';
import { findOrder } from '../../../../activities/core/retail/orders.ts';
import { saveOrder } from '../../../../activities/core/shop/save-order.ts';
import { allPresets } from '../../../../activities/services/import/presets.ts';
import { previewImport } from '../../../../activities/services/import/preview.ts';
import { importerOf } from '../../../../activities/services/import/recognise.ts';
import { orderInput } from '../../../../policy/contracts/retail.ts';
import { ledgerLines, shippingPaid } from '../../../../policy/orders/paid-lines.ts';
import { useDatabase } from '../../../support/database.ts';
import { csvOf, SHOPIFY_PRODUCTS, shopifyOrder, SOLD_ON } from './exports.ts';
import { counts, openShop } from './shop.ts';

const { url } = await useDatabase();

/** Imports the rows with no kind and no mapping. `paid` gives what each line and the shipping cost the customer. */
async function imported(lines, options = {}, shop = null) {
  shop ??= await openShop(url);
  const report = await shop.run(undefined, lines, options);
  const order = (id) => findOrder(shop.db, shop.tenant.id, id);
  const paid = async (id) => [
    ...ledgerLines(await order(id)).map(({ paid_minor }) => paid_minor),
    shippingPaid(await order(id)),
  ];
  return { ...shop, ...report, rows: shop.rows, order, paid, again: () => shop.run(undefined, lines, options) };
}

it('every preset names only columns that its kind has', async () => {
  const { db, tenant } = await openShop(url);
  expect(allPresets().length).toBeGreaterThan(8);
  for (const { kind, column_map, defaults = {}, row_kinds = [] } of allPresets()) {
    const { columns } = await importerOf(kind, { db, tenant, options: {} });
    const named = [...Object.keys({ ...column_map, ...defaults }), ...row_kinds.flatMap((one) => one.columns)];
    expect(Object.keys(columns)).toEqual(expect.arrayContaining(named));
  }
});

describe('Shopify', () => {
  const BOOT = ['Polder boot - 40 / Tan', 1, '121.00', 'POL-40'];
  const BRUSHES = ['Shoe brush', 2, '6.05', 'BRUSH'];

  it('variants keep their style, size, category, cost and barcode, and an order without SKUs finds them', async () => {
    const shop = await imported(SHOPIFY_PRODUCTS);
    expect(shop).toMatchObject({
      taken_for: 'Shopify products',
      unusable: {},
      saved: { products: counts(4, 0, 0), suppliers: counts(1, 0, 0) },
    });
    const products = Object.fromEntries((await shop.rows('products')).map((product) => [product.name, product]));
    const style = {
      style_id: 'polder',
      category: 'Boots',
      supplier_id: 'klomp-co',
      options: { colour: 'Tan' },
      price_minor: 12_000,
    };
    expect(products).toMatchObject({
      'Polder boot - 40 / Tan': { ...style, sku: 'POL-40', size: '40', barcode: '0871000000040', cost_minor: 4800 },
      'Polder boot - 41 / Tan': { ...style, size: '41' },
      'Shoe brush': { size: null, category: 'Care' },
      Voucher: { category: 'gift-cards' },
    });
    expect((await shop.again()).saved).toEqual({ products: counts(0, 0, 4) });

    const names = ['Polder boot - 40 / Tan', 'Polder boot - 41 / Tan'];
    const { order } = await imported(
      csvOf(shopifyOrder('#1', { Total: '240.00' }, ...names.map((name) => [name, 1, '120.00']))),
      {},
      shop,
    );
    expect((await order('#1')).lines.map(({ sku }) => sku)).toEqual(names.map((name) => products[name].sku));
  });

  it.for([
    [
      'tax in the prices',
      { Shipping: '4.84', Taxes: '23.94', 'Tax 1 Name': 'BTW 21%', Total: '137.94' },
      [12_100, 1210, 484],
    ],
    ['tax on top of the goods', { Shipping: '5.00', Taxes: '13.31', Total: '151.41' }, [13_310, 1331, 500]],
    [
      'tax on top of the shipping too',
      { Shipping: '5.00', Taxes: '13.81', 'Tax 1 Name': 'State 10%', Total: '151.91' },
      [13_310, 1331, 550],
    ],
    [
      'a discount on the goods',
      { Subtotal: '119.79', 'Discount Amount': '13.31', Shipping: '5.00', Total: '124.79' },
      [10_890, 1089, 500],
    ],
    [
      'a code for free shipping',
      { Subtotal: '133.10', 'Discount Amount': '5.00', Shipping: '5.00', Total: '133.10' },
      [12_100, 1210, 0],
    ],
  ])('the total tells apart %s', async ([, cells, expected]) => {
    const { unusable, paid, again } = await imported(csvOf(shopifyOrder('#1', cells, BOOT, BRUSHES)));
    expect([unusable, await paid('#1')]).toEqual([{}, expected]);
    expect((await again()).saved.orders).toEqual(counts(0, 0, 1));
  });

  it('orders arrive as what they are', async () => {
    const one = (name, cells) => shopifyOrder(name, { Total: '121.00', ...cells }, BOOT);
    const { order, unusable, rows } = await imported(
      csvOf([
        ...one('#1', { Taxes: '21.00', 'Tax 1 Name': 'BTW 21%', 'Payment Method': 'Mollie - iDEAL' }),
        ...one('#2', { 'Financial Status': 'partially_refunded', 'Refunded Amount': '20.00' }),
        ...one('#3', {
          'Financial Status': 'voided',
          'Fulfillment Status': '',
          'Cancelled at': `${SOLD_ON} 10:00:00 +0100`,
        }),
        ...one('#4', { 'Financial Status': 'pending', 'Payment Method': 'Bank Deposit' }),
        ...one('#5', { 'Payment Method': 'Gift Card + Shopify Payments' }),
        ...one('#6', { 'Payment Method': 'A new wallet' }),
        ...shopifyOrder('#7', { Total: '111.00', Subtotal: '111.00', 'Discount Amount': '10.00' }, [
          ...BOOT,
          { 'Lineitem discount': '10.00' },
        ]),
        ...shopifyOrder(
          '#8',
          { Total: '123.00', Source: 'pos', Location: 'Leiden Breestraat', 'Payment Method': 'Cash' },
          BOOT,
          ['Tip', 1, '2.00'],
        ),
      ]),
    );
    expect(unusable).toEqual({ 5: expect.stringContaining('is not paid in full') });
    expect(await order('#1')).toMatchObject({
      location_id: 'webshop',
      channel: 'online',
      delivered_at: new Date(Date.parse(`${SOLD_ON}T11:00Z`) + 2 * 86_400_000).toISOString(),
      shipping_address: { postal_code: '2311 AB' },
      lines: [{ tax_rate_pct: 21, tax_minor: 0 }],
      payments: [{ method: 'ideal' }],
    });
    expect(await order('#2')).toMatchObject({ refunded_minor: 2000, payments: [{ method: 'card' }] });
    expect(await order('#3')).toMatchObject({ status: 'cancelled', refunded_minor: 12_100 });
    for (const id of ['#5', '#6'])
      expect((await order(id)).payments).toEqual([{ method: 'other', amount_minor: 12_100 }]);
    expect(await order('#7')).toMatchObject({ discount_minor: 0, lines: [{ discount_minor: 1000 }] });
    expect(await order('#8')).toMatchObject({
      location_id: 'leiden-breestraat',
      channel: 'store',
      lines: [{}, { kind: 'tip' }],
    });
    expect(await rows('customers')).toHaveLength(1);
  });

  it('an order that the connector has brought is not stored again', async () => {
    const shop = await openShop(url);
    const payments = [{ method: 'card', amount_minor: 12_100, provider_ref: 'shopify:1:1' }];
    const lines = [{ line_id: '9', sku: 'POL-40', qty: 1, unit_price_minor: 12_100 }];
    const copy = {
      location_id: 'webshop',
      channel: 'online',
      currency: 'EUR',
      status: 'delivered',
      placed_at: `${SOLD_ON}T08:00:00Z`,
      receipt_number: '#1',
      lines,
      payments,
    };
    await shop.db.transaction((trx) => saveOrder(trx, shop.tenant, '1', orderInput.parse(copy)));
    await imported(csvOf(shopifyOrder('#1', { Total: '121.00' }, BOOT)), {}, shop);
    expect(await shop.rows('orders')).toMatchObject([{ id: '1', document: { payments } }]);
  });

  it('customers have clean numbers and addresses, and stock skips what is not stocked', async () => {
    const customer = {
      'First Name': 'Mila',
      'Last Name': 'Vos',
      'Accepts Email Marketing': 'no',
      'Total Spent': '0.00',
    };
    const shop = await imported(
      csvOf([
        {
          'Customer ID': "'81",
          ...customer,
          Email: 'mila@example.com',
          Phone: "'+31612340000",
          'Default Address Address1': 'Singel 4',
          'Default Address City': 'Leiden',
          'Default Address Zip': "'2311 AB",
          'Default Address Country Code': 'NL',
        },
      ]),
    );
    expect(await shop.rows('customers')).toMatchObject([
      { id: '81', name: 'Mila Vos', phone: '+31612340000', address: { postal_code: '2311 AB', country: 'NL' } },
    ]);

    const level = (Location, available) => ({
      Handle: 'polder',
      Title: 'Polder boot',
      SKU: 'POL-40',
      Location,
      'Available (not editable)': available,
      'On hand (current)': available === '3' ? '5' : available,
    });
    const { unusable } = await imported(
      csvOf([level('Utrecht', '3'), level('Rotterdam', '-1'), level('Zwolle', 'not stocked')]),
      {},
      shop,
    );
    expect(unusable).toEqual({});
    expect((await shop.rows('stock')).map(({ location_id, on_hand }) => `${location_id} ${on_hand}`)).toEqual([
      'rotterdam 0',
      'utrecht 3',
    ]);
  });
});

it("WooCommerce's variations take their parent's category, and its orders their tax on top", async () => {
  const variation = (ID, SKU, Parent, size) => ({
    ID,
    Type: 'variation',
    SKU,
    Name: `Cap - ${size}`,
    'Regular price': '20',
    'Sale price': size === 'S' ? '15' : '',
    Parent,
    'Attribute 1 name': 'Size',
    'Attribute 1 value(s)': size,
  });
  const shop = await imported(
    csvOf([
      { ID: 5, Type: 'variable', Name: 'Cap', Categories: 'Hats' },
      { ID: 6, Type: 'simple', SKU: 'PIN', Name: 'Pin', 'Regular price': '2', Categories: 'Small' },
      variation(7, 'CAP-S', 'id:5', 'S'),
      variation(8, 'CAP-M', 'id:5', 'M'),
    ]),
  );
  expect(await shop.rows('products')).toMatchObject([
    { sku: 'CAP-M', size: 'M', category: 'Hats', style_id: 'id:5', price_minor: 2000 },
    { sku: 'CAP-S', size: 'S', category: 'Hats', price_minor: 1500 },
    { sku: 'PIN', category: 'Small' },
  ]);

  // 3 × 19.95 with 21% in them, and 4.95 for shipping.
  const sale = (number, status) => ({
    'Order Number': number,
    'Order Status': status,
    'Order Date': `${SOLD_ON} 10:15`,
    'Payment Method Title': 'Credit card (Stripe)',
    'Cart Discount Amount': '0',
    'Order Subtotal Amount': '49.46',
    'Order Shipping Amount': '4.09',
    'Order Refund Amount': '0',
    'Order Total Amount': '64.80',
    'Order Total Tax Amount': '11.25',
    SKU: 'CAP-M',
    'Item Name': 'Cap - M',
    'Quantity (- Refund)': 3,
    'Item Cost': '16.49',
    'Discount Amount': '',
  });
  const { paid, unusable, order, taken_for } = await imported(
    csvOf([sale(31, 'Completed'), sale(32, 'On hold'), sale(33, 'Refunded')]),
    {},
    shop,
  );
  expect([taken_for, Object.keys(unusable), await paid('31')]).toEqual(['WooCommerce orders', ['3'], [5985, 495]]);
  expect((await order('33')).refunded_minor).toBe(6480);
});

it("Square's lines have a total and no price, and its refunds stand under the sale's number", async () => {
  const row = (id, Time, Item, Qty, gross, Discounts, Tax, payment, type = 'Payment') => ({
    Date: SOLD_ON,
    Time,
    Item,
    Qty,
    'Price Point Name': 'Regular',
    SKU: '',
    'Gross Sales': gross,
    Discounts,
    'Net Sales': '',
    Tax,
    'Transaction ID': id,
    'Payment ID': payment,
    'Event Type': type,
    Location: 'Utrecht',
  });
  const shop = await imported(
    csvOf([
      { Token: 'T1', 'Item Name': 'Vase', 'Variation Name': 'Regular', SKU: 'VASE', Price: '10.00' },
      { Token: 'T2', 'Item Name': 'Apron', 'Variation Name': 'Large', Price: '9.00' },
      { Token: 'T3', 'Item Name': 'Repair', Price: 'variable' },
    ]),
  );
  expect(await shop.rows('products')).toMatchObject([
    { name: 'Apron - Large', size: 'Large', style_id: 'Apron' },
    { sku: 'VASE' },
  ]);

  const { order, paid, unusable } = await imported(
    csvOf([
      row('A', '10:00:00', 'Vase', '3.0', '€30.00', '-€3.00', '€2.70', 'P1'),
      row('B', '11:00:00', 'Vase', '1.0', '€10.00', '€0.00', '€1.00', 'P2'),
      row('B', '11:10:00', 'Vase', '-1.0', '-€10.00', '€0.00', '-€1.00', 'P3', 'Refund'),
    ]),
    {},
    shop,
  );
  expect([unusable, await paid('A')]).toEqual([{}, [2970, 0]]);
  expect(await order('A')).toMatchObject({ lines: [{ sku: 'VASE', name: 'Vase' }], payments: [{ method: 'other' }] });
  expect(await order('B')).toMatchObject({ refunded_minor: 1100, lines: [{ refunded_qty: 1 }] });

  await imported(csvOf([row('A', '15:00:00', 'Vase', '-1.0', '-€10.00', '€1.00', '-€0.90', 'P4', 'Refund')]), {}, shop);
  expect((await shop.rows('credit_note_lines')).map(({ order_id }) => order_id)).toEqual(['A', 'B']);
});

it("WooCommerce's prices are after the coupon, and its quantities after refunds", async () => {
  const sale = (number, [discount, shipping, refund, total], ...items) =>
    items.map(([SKU, kept, cost]) => ({
      'Order Number': number,
      'Order Status': 'Completed',
      'Order Date': `${SOLD_ON} 10:00`,
      'Payment Method Title': 'Credit Card (Stripe)',
      'Cart Discount Amount': discount,
      'Order Shipping Amount': shipping,
      'Order Refund Amount': refund,
      'Order Total Amount': total,
      'Order Total Tax Amount': '0',
      SKU,
      'Quantity (- Refund)': kept,
      'Item Cost': cost,
    }));
  const { unusable, paid, order, again } = await imported(
    csvOf([
      ...sale('1', ['0', '0', '20', '60'], ['BOWL', '2', '20']),
      ...sale('2', ['6', '5', '0', '59'], ['BOWL', '3', '18']),
      ...sale('3', ['10', '0', '0', '50'], ['BOWL', '3', '16.67']),
      ...sale('4', ['20', '0', '0', '40'], ['BOWL', '3', '13.33']),
      ...sale('5', ['0', '0', '7', '27'], ['BOWL', '1', '20'], ['MUG', '0', '7']),
      ...sale('6', ['0', '0', '5', '20'], ['BOWL', '1', '20']),
      ...sale('7', ['0', '0', '20', '60'], ['BOWL', '1', '20'], ['JUG', '1', '20']),
    ]),
  );
  expect(unusable).toEqual({ 9: expect.stringContaining('which goods'), 10: expect.stringContaining('which goods') });
  expect(await Promise.all(['2', '3', '4'].map(paid))).toEqual([
    [5400, 500],
    [5000, 0],
    [4000, 0],
  ]);
  expect(await Promise.all(['1', '5', '6'].map(order))).toMatchObject([
    { refunded_minor: 2000, lines: [{ qty: 3, refunded_qty: 1 }] },
    { refunded_minor: 700, lines: [{ qty: 1 }, { qty: 1, refunded_qty: 1 }] },
    { refunded_minor: 500, lines: [{ qty: 1 }] },
  ]);
  expect((await again()).saved.orders).toEqual(counts(0, 0, 6));
});

it.for([
  ['one file', [[0, 1, 2]]],
  ['later files', [[0], [1], [2]]],
  ['files that overlap', [[0, 1], [1, 2], [2], [0]]],
  ['files before the sale', [[2], [1], [0]]],
])("Square's refunds reach the ledger once, from %s", async ([, files]) => {
  const rows = [3, -1, -1].map((qty, index) => ({
    Date: SOLD_ON,
    Time: `1${index}:00:00`,
    Item: 'Mug',
    Qty: qty,
    SKU: 'MUG',
    'Gross Sales': (qty * 12).toFixed(2),
    Tax: (qty * 0.96).toFixed(2),
    'Transaction ID': 'A',
    'Payment ID': `P${index}`,
    'Event Type': qty > 0 ? 'Payment' : 'Refund',
    Location: 'Utrecht',
  }));
  const shop = await openShop(url);
  for (const file of files)
    expect((await shop.run(undefined, csvOf(file.map((index) => rows[index])))).unusable).toEqual({});
  const settled = Object.fromEntries(
    (await shop.rows('ledger_accounts')).map((account) => [account.name, account.settled]),
  );
  expect(settled).toMatchObject({ 'units:1': 2000, 'payment:0': 2592 });
});

it("Lightspeed's Sale and Payment rows describe the order, with its split, its change and its rounding", async () => {
  const row = (number, type, cells) => ({
    Date: `${SOLD_ON} 12:00:00`,
    'Receipt Number': number,
    'Line Type': type,
    'Customer Code': 'WALKIN',
    Quantity: '',
    'Sales Tax': '',
    Discount: '',
    Total: '',
    Paid: '',
    Details: '',
    Status: '',
    Sku: '',
    ...cells,
  });
  const sale = (number, Status, ...payments) => [
    row(number, 'Sale', { Quantity: 3, Total: '60.48', Details: '2 X Belt + 1 X Lace', Status }),
    row(number, 'Sale Line', { Quantity: 2, 'Sales Tax': '10.08', Total: '58.08', Details: 'Belt', Sku: 'BELT' }),
    row(number, 'Sale Line', { Quantity: 1, Total: '2.40', Details: 'Lace', Sku: 'LACE' }),
    ...payments.map(([Details, Paid]) => row(number, 'Payment', { Details, Paid })),
  ];
  const lines = csvOf([
    ...sale('R1', 'CLOSED', ['PIN', '40.00'], ['Cash', '50.00'], ['Cash', '-29.50'], ['Rounding', '-0.02']),
    ...sale('R2', 'LAYBY', ['Cash', '10.00']),
    ...sale('R3', 'CLOSED', ['Cash', '6.48']),
  ]);
  await expect(imported(lines)).rejects.toThrow('no column location_id');

  const { order, unusable } = await imported(lines, { defaults: { location_id: 'utrecht' } });
  expect(await order('R1')).toMatchObject({
    lines: [{ sku: 'BELT', unit_price_minor: 2904, tax_rate_pct: 21 }, { sku: 'LACE' }],
    rounding_minor: 2,
    payments: [
      { method: 'card', amount_minor: 4000 },
      { method: 'cash', amount_minor: 2050 },
    ],
  });
  expect((await order('R1')).customer_id).toBeUndefined();
  expect(Object.keys(unusable)).toHaveLength(8);
  expect([unusable[10], unusable[14]]).toEqual([
    expect.stringContaining('is not paid'),
    expect.stringContaining('adds up to €6.48'),
  ]);
});

it('any file may have its own words, skip rows, carry cells down and give a column for each tender', async () => {
  const { run, db, tenant } = await openShop(url);
  const report = await run(
    'orders',
    [
      'Bon;Date;Store;Stand;SKU;Qty;Price;Card amount;Cash amount',
      `B1;${SOLD_ON};Filiaal 2;klaar;A;1;10,00;12,00;3,00`,
      ';;;;B;1;5,00;;',
      `B2;${SOLD_ON};Filiaal 2;oefening;A;1;10,00;;10,00`,
      ';;;;B;1;5,00;;',
    ],
    {
      column_map: { order_id: 'Bon', status: 'Stand' },
      defaults: { payment_method: 'other', location_id: 'amsterdam' },
      value_map: { status: { KLAAR: 'delivered' }, Store: { 'filiaal 2': 'utrecht' } },
      carry_down: { headings: ['Bon', 'Stand'] },
      skip_rows: { Stand: ['oefen*'] },
    },
  );
  expect(report).toMatchObject({ unusable: {}, rows: 2, notes: [expect.stringContaining('2 rows hold nothing')] });
  expect(await findOrder(db, tenant.id, 'B1')).toMatchObject({
    location_id: 'utrecht',
    lines: [{ sku: 'A' }, { sku: 'B' }],
    payments: [
      { method: 'card', amount_minor: 1200 },
      { method: 'cash', amount_minor: 300 },
    ],
  });
});

it('the preview shows the kind of a location that the file adds', async () => {
  const { db, tenant } = await openShop(url);
  const file = Buffer.from('SKU,Location,On hand\nA,North warehouse,3');
  const { records } = await previewImport({ db, tenant, options: { kind: 'stock', add_missing: true } }, file);
  expect(records.find(({ name }) => name === 'locations').rows).toMatchObject([{ kind: 'warehouse' }]);
});

it('locations, suppliers and staff are told by their headings', async () => {
  const shop = await imported([
    'Store name,Type,Address,Postcode,City,Manager email',
    'Zwolle,Shop,Markt 1,8011 AA,Zwolle,lead@example.com',
    'Den Haag,,,,,',
  ]);
  expect(shop.saved).toEqual({ locations: counts(1, 0, 1) });
  expect((await shop.rows('locations')).find(({ id }) => id === 'zwolle')).toMatchObject({
    address: { country: 'NL' },
    staff_channels: { supervisor: { email: 'lead@example.com' } },
  });

  await imported(['Supplier,Email,Credit %', 'Klomp & Co,claims@example.com,60%'], {}, shop);
  expect(await shop.rows('suppliers')).toMatchObject([{ id: 'klomp-co', claim_terms: { credit_pct: 60 } }]);

  const { unusable } = await imported(
    [
      'Name,Email,Role,Stores,Approval limit',
      'Ivo,Ivo@example.com,Store manager,"Zwolle, Den Haag",250',
      'Jet,,Cashier,Zwole,',
      'Kai,,Boss,,',
    ],
    {},
    shop,
  );
  expect(unusable).toEqual({
    3: expect.stringContaining('"Zwole" is not one of'),
    4: expect.stringContaining('"Boss" is not one of'),
  });
  expect((await shop.rows('staff')).filter(({ name }) => !name.startsWith('Demo'))).toMatchObject([
    { id: 'ivo@example.com', role: 'supervisor', location_ids: ['zwolle', 'den-haag'], limit_minor: 25_000 },
  ]);
});
