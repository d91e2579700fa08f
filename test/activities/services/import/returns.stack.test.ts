import { describe, expect, test } from 'vitest';
import { creditNotesThatMayCover } from '../../../../activities/core/retail/credit-notes.ts';
import { customerIdsByContact, guestId } from '../../../../activities/core/retail/customers.ts';
import { findOrder } from '../../../../activities/core/retail/orders.ts';
import { loadTenant } from '../../../../activities/core/tenants/policies.ts';
import { sql as guestMigration } from '../../../../activities/db/migrations/081-guest-customers.ts';
import { verifyLedger } from '../../../../activities/services/books/verify.ts';
import { importFile } from '../../../../activities/services/import/index.ts';
import { daysAgo, pendingApproval, settledMinor } from '../../../support/shop.ts';
import { useStack } from '../../../support/stack.ts';

const stack = await useStack();
const { db } = stack;
const SOLD = daysAgo(3);

async function openShop() {
  const shop = await stack.shop();
  const tenant = await loadTenant(db, shop.id);
  const bring = (id, sku) => shop.returnBody({ id, lines: [{ sku }] });
  return {
    ...shop,
    tenant,
    /** Returns the causes of the rows that were not used. */
    async load(kind, lines, options = {}) {
      const unusable = [];
      const defaults = kind === 'orders' ? { location_id: 'webshop', payment_method: 'card' } : {};
      await importFile({ db, tenant, options: { defaults, ...options } }, kind, Buffer.from(lines.join('\n')), {
        unusable: ({ text }) => unusable.push(text),
      });
      return unusable;
    },
    /** What a return of one unit comes to: the amount paid, `supervisor`, or the status of its refusal. */
    async pays(id, sku) {
      const { status, body } = await shop.send('associate', 'POST', '/v1/returns?wait=45', bring(id, sku));
      if (status !== 200) return `refused ${status}`;
      return pendingApproval(body) ? 'supervisor' : settledMinor(body);
    },
  };
}

describe.concurrent('an imported order', () => {
  const HEADER =
    'Order,Date,SKU,Qty,Price,Financial Status,Fulfillment Status,Taxes,Total,Cancelled at,Refunded Amount';
  const column_map = {
    payment_status: 'Financial Status',
    status: 'Fulfillment Status',
    order_tax: 'Taxes',
    order_total: 'Total',
    refunded: 'Refunded Amount',
  };
  const sale = (id, rest) => `${id},${SOLD},LAMP,1,30.00,${rest}`;
  const shade = (id) => `${id},${SOLD},SHADE,1,10.00,,,,,,`;

  test('pays what its customer is still out of, with the tax', async () => {
    const shop = await openShop();
    const file = [
      HEADER,
      sale('refunded', 'refunded,fulfilled,0,30.00,,30.00'),
      sale('voided', `voided,unfulfilled,0,30.00,${SOLD},0.00`),
      sale('unpaid', 'pending,fulfilled,0,30.00,,0.00'),
      sale('cancelled', `paid,unfulfilled,0,30.00,${SOLD},0.00`),
      sale('included', 'paid,fulfilled,5.21,30.00,,0.00'),
      sale('added', 'paid,fulfilled,4.00,44.00,,0.00'),
      shade('added'),
      sale('partly', 'partially_refunded,fulfilled,0,40.00,,10.00'),
      shade('partly'),
    ];
    for (const _ of ['first', 'again'])
      expect(await shop.load('orders', file, { column_map })).toEqual([expect.stringContaining('not paid in full')]);

    const expected = {
      refunded: 'refused 422',
      voided: 'refused 422',
      unpaid: 'refused 404',
      cancelled: 'supervisor',
      included: 3000,
      added: 3300,
      partly: 'supervisor',
    };
    for (const [id, outcome] of Object.entries(expected))
      expect([id, await shop.pays(id, 'LAMP')]).toEqual([id, outcome]);
    expect(await shop.balance({ id: 'partly' })).toMatchObject({ refunded_minor: 1000 });
    expect((await verifyLedger(db, shop.id)).findings).toEqual([]);
  });

  test('takes a later export’s refunds, counts ours once, and loses none to an older export', async () => {
    const shop = await openShop();
    const load = (state, refunded, options) =>
      shop.load('orders', [HEADER, sale('A', `${state},fulfilled,0,40.00,,${refunded}`), shade('A')], {
        column_map,
        ...options,
      });
    const refunded = async () => (await shop.balance({ id: 'A' })).refunded_minor;
    await load('paid', '0.00');
    expect(await shop.pays('A', 'SHADE')).toBe(1000);
    expect([await load('partially_refunded', '10.00'), await refunded()]).toEqual([[], 1000]);
    expect([await load('refunded', '40.00'), await refunded()]).toEqual([[], 4000]);
    expect([await load('paid', '0.00'), await refunded()]).toEqual([[], 4000]);
    expect(await shop.pays('A', 'LAMP')).toBe('refused 422');

    await load('partially_refunded', '10.00', { overwrite: true });
    expect(await shop.pays('A', 'LAMP')).toBe(3000);
    expect((await verifyLedger(db, shop.id)).findings).toEqual([]);
  });

  test('stops cash that staff were about to hand over, once a file says that it was refunded', async () => {
    const shop = await openShop();
    const options = { column_map, defaults: { location_id: 'amsterdam', payment_method: 'cash' } };
    await shop.load('orders', [HEADER, sale('A', 'paid,fulfilled,0,30.00,,')], options);
    const waiting = await shop.bringBack({ id: 'A', lines: [{ sku: 'LAMP' }] });
    await shop.load('orders', [HEADER, sale('A', 'refunded,fulfilled,0,30.00,,30.00')], options);
    expect((await shop.read(waiting)).attention).toContain('payment_held');
  });

  test('may give line totals, and a refund under the sale’s own number', async () => {
    const shop = await openShop();
    const file = [
      'Transaction ID,Date,SKU,Qty,Gross Sales,Discounts,Tax,Event Type',
      `T1,${SOLD},CUP,4,20.00,-4.00,1.60,Payment`,
      `T2,${SOLD},JUG,1,15.00,0.00,1.50,Payment`,
      `T2,${SOLD},CUP,1,5.00,0.00,0.50,Payment`,
      `T2,${daysAgo(1)},JUG,-1,-15.00,0.00,-1.50,Refund`,
    ];
    const mapped = { line_total: 'Gross Sales', line_discount: 'Discounts', added_tax: 'Tax', type: 'Event Type' };
    expect(await shop.load('orders', file, { column_map: mapped })).toEqual([]);
    expect(await shop.pays('T1', 'CUP')).toBe(440);
    expect([await shop.pays('T2', 'JUG'), await shop.pays('T2', 'CUP')]).toEqual(['refused 422', 550]);
  });

  test('may come by the API with its refunded units, which a resync without them keeps', async () => {
    const shop = await openShop();
    const order = await shop.sell({ lines: [{ qty: 2, unit_price_minor: 2000, refunded_qty: 1 }] });
    const lines = [{ qty: 2, unit_price_minor: 2000 }];
    await shop.sell({ id: order.id, customer_id: order.customer_id, lines });
    expect([await shop.pays(order.id, 'SKU-1'), await shop.pays(order.id, 'SKU-1')]).toEqual([2000, 'refused 422']);
    const too_much = await shop.send('admin', 'PUT', '/v1/orders/B', shop.orderBody({ refunded_minor: 10_001 }));
    expect(too_much.status).toBe(422);
  });
});

describe('a shopper whose orders carry only a contact', () => {
  const CUSTOMERS = [
    'customer_id,email,phone',
    'ann,ann@example.com,',
    'bob,,06 12345678',
    'cas,cas@example.com,0687654321',
  ];
  const ORDERS = [
    'order,date,sku,qty,price,email,phone',
    `A,${SOLD},LAMP,1,30.00,ANN@example.com,`,
    `B,${SOLD},LAMP,1,30.00,,+31612345678`,
    `D,${SOLD},LAMP,1,30.00,dee@example.com,0687654321`,
  ];
  const CREDITS = [ORDERS[0], `C1,${daysAgo(1)},LAMP,-1,30.00,ann@example.com,`];

  async function expectOneRecordEach({ id, tenant }, from = db) {
    const holders = (contact) => customerIdsByContact(from, tenant, contact);
    expect([await holders({ email: 'ann@example.com' }), await holders({ phone: '0612345678' })]).toEqual([
      ['ann'],
      ['bob'],
    ]);
    const [a, b, d] = await Promise.all(['A', 'B', 'D'].map((order_id) => findOrder(from, id, order_id)));
    // Dee shares a phone with Cas, and is someone else.
    expect([a.customer_id, b.customer_id, d.customer_id]).toEqual([
      'ann',
      'bob',
      guestId(tenant, { email: 'dee@example.com' }),
    ]);
    expect(await creditNotesThatMayCover(from, id, a, ['LAMP'])).toEqual(['C1']);
  }

  test.each([
    ['customers first', [CUSTOMERS, ORDERS, CREDITS]],
    ['orders first', [ORDERS, CREDITS, CUSTOMERS]],
    ['credit notes first', [CREDITS, CUSTOMERS, ORDERS]],
  ])('has one record, with %s', async (_, files) => {
    const shop = await openShop();
    for (const file of [...files, ...files])
      expect(await shop.load(file === CUSTOMERS ? 'customers' : 'orders', file)).toEqual([]);
    await expectOneRecordEach(shop);
  });

  test('keeps their waiting case and their credit when the API makes them a customer', async () => {
    const shop = await openShop();
    await shop.load('orders', ORDERS);
    const lamp = { id: 'A', lines: [{ sku: 'LAMP' }] };
    const waiting = await shop.bringBack(lamp, { condition: 'worn', resolution: 'store_credit' });
    await shop.put('/v1/customers/ann', { email: 'ann@example.com' });
    expect(await shop.decide(waiting)).toMatchObject({ customer_id: 'ann', status: 'closed' });
    expect((await shop.get('/v1/credit-accounts?customer_id=ann')).items).toMatchObject([{ balance_minor: 3000 }]);
    expect(await shop.load('orders', ORDERS)).toEqual([]);
  });

  test('is merged by the migration where a pair was stored before', async () => {
    const shop = await openShop();
    await shop.load('orders', ORDERS);
    await shop.load('orders', [ORDERS[0], `C2,${daysAgo(1)},LAMP,-1,30.00,eve@example.com,`]);
    await shop.load('orders', CREDITS);
    const trx = await db.transaction();
    try {
      const eve = { tenant_id: shop.id, id: guestId(shop.tenant, { email: 'eve@example.com' }) };
      await trx('customers').where(eve).delete();
      const record = (id, email, phone) => ({ id, email, email_key: email, phone, phone_key: phone });
      await trx('customers').insert(
        [
          record('ann', 'ann@example.com', null),
          record('bob', null, '+31612345678'),
          record('cas', 'cas@example.com', '+31687654321'),
          record('eve', 'eve@example.com', null),
        ].map((row) => ({ ...row, tenant_id: shop.id, never_substitute: false })),
      );
      await trx.raw('drop function merge_guest, customer_with_contact, is_guest');
      await trx.raw(guestMigration);
      await expectOneRecordEach(shop, trx);
      const notes = trx('credit_note_lines').where({ tenant_id: shop.id }).orderBy('credit_note_id');
      expect(await notes.pluck('customer_id')).toEqual(['ann', 'eve']);
    } finally {
      await trx.rollback();
    }
  });
});
