import { describe, expect, it } from 'vitest';
import { customerIdsByContact } from '../../../../activities/core/retail/customers.ts';
import { useDatabase } from '../../../support/database.ts';
import { counts, openShop } from './shop.ts';

const { url } = await useDatabase();

describe('products', () => {
  it('updates the columns that a file has, and keeps the rest', async () => {
    const { run, rows } = await openShop(url);
    const file = ['sku;name;price;category;allergens;ean', 'M1;Milk;1,09;dairy;milk, soy;8712345678906'];
    expect((await run('products', file)).saved.products).toEqual(counts(1, 0, 0));
    expect((await run('products', file)).saved.products).toEqual(counts(0, 0, 1));

    const report = await run('products', ['sku,price,ean', 'M1,1.19,', 'M2,2.00,'], { defaults: { category: 'misc' } });
    expect(report).toMatchObject({
      saved: { products: counts(0, 1, 0) },
      unusable: { 3: 'a new product needs a name' },
    });
    expect(await rows('products')).toMatchObject([
      { name: 'Milk', price_minor: 119, category: 'dairy', allergens: ['milk', 'soy'], barcode: '8712345678906' },
    ]);
  });

  it('gives products and stock the same SKUs, whatever the order of the rows', async () => {
    const { run, rows } = await openShop(url);
    const header = 'category,name,price,weight (g),available quantity,quantity';
    const lines = [
      'Grains,Rice,250,500,3,1',
      'Grains,Rice,450,1000,0,1',
      'Offers,RICE ,250,500,3,1',
      'Oils,घी,900,0,2,1',
    ];
    const options = { derive_skus: true, minor_units: true };

    expect(await run('products', [header, ...lines, 'Grains,Rice,999,500,3,1'], options)).toMatchObject({
      saved: { products: counts(3, 0, 0) },
      repeated_rows: 1,
      unusable: { 6: 'repeats line 2 with another price' },
    });
    await run('stock', [header, ...lines.toReversed()], { ...options, defaults: { location_id: 'webshop' } });

    const onHand = new Map((await rows('stock')).map(({ sku, on_hand }) => [sku, on_hand]));
    const products = (await rows('products')).toSorted((a, b) => a.price_minor - b.price_minor);
    expect(products.map((product) => [product.category, product.pack_size, onHand.get(product.sku)])).toEqual([
      ['Grains', '500 g', 3],
      ['Grains', '1000 g', 0],
      ['Oils', null, 2],
    ]);
    // Stored orders and stock refer to it, so the rule that derives it must never change.
    expect(products[0].sku).toBe('RICE-61465396A5');
  });
});

describe('stock', () => {
  it('adds up batches, and leaves holds alone', async () => {
    const { db, tenant, run, rows } = await openShop(url);
    await run('stock', ['sku,store,qty', 'A,webshop,9']);
    await db('stock').where({ tenant_id: tenant.id }).update({ held: 1 });
    const file = ['sku,store,qty,batch', 'A,webshop,0.1,b1', 'A,Den Haag,4,b1', 'A,Webshop,0.2,b2', 'A,webshop,0.2,b2'];
    expect(await run('stock', file)).toMatchObject({ saved: { 'stock levels': counts(1, 1, 0) }, repeated_rows: 1 });
    expect(await rows('stock')).toMatchObject([
      { location_id: 'den-haag', on_hand: 4 },
      { location_id: 'webshop', on_hand: 0.3, held: 1 },
    ]);
  });

  it('lists what it cannot use, and stores no partial sum', async () => {
    const { run, rows } = await openShop(url);
    const file = ['sku,store,qty,batch', 'A,webshop,2,b1', 'A,webshop,many,b2', 'B,paris,1,', 'C,webshop,-1,'];
    expect((await run('stock', file)).unusable).toEqual({
      2: 'line 3 of the same item cannot be used',
      3: 'qty "many" is not a number',
      4: expect.stringContaining('"paris" is not one of'),
      5: expect.stringContaining('on_hand'),
    });
    expect(await rows('stock')).toEqual([]);
  });
});

describe('customers', () => {
  it('makes them searchable, and keeps the fields that a later file lacks', async () => {
    const { db, tenant, run, rows } = await openShop(url);
    const report = await run('customers', [
      'id,first name,last name,e-mail,never substitute',
      '7,Ann,de Vries,Ann@Example.com,yes',
      '8,Bo,,not an address,',
    ]);
    expect(report.unusable).toEqual({ 3: 'email: must be one email address' });

    const file = ['customer id,first name,mobile', '7.0,Ann,06 12345678'];
    expect((await run('customers', file)).saved.customers).toEqual(counts(0, 1, 0));
    expect((await run('customers', file)).saved.customers).toEqual(counts(0, 0, 1));
    expect(await rows('customers')).toMatchObject([
      { name: 'Ann de Vries', email_key: 'ann@example.com', never_substitute: true },
    ]);
    expect(await customerIdsByContact(db, tenant, { phone: '+31612345678' })).toEqual(['7']);
  });
});
