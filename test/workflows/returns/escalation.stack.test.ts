import { DateTime } from 'luxon';
import { describe, expect, test } from 'vitest';
import { saveCreditNoteLine } from '../../../activities/core/retail/credit-notes.ts';
import { unique } from '../../support/database.ts';
import { stockProduct, uploadPhotos } from '../../support/shoes.ts';
import { daysAgo, pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';

const stack = await useStack();
const shop = await stack.shop('sallie', { policy: { returns: { resolutions: ['refund', 'exchange'] } } });
await shop.put('/v1/products/BESPOKE', { name: 'Bespoke boot', price_minor: 10_000, category: 'Custom-Made' });

const reasonsFor = async (order, fields, at = shop, who = 'associate') =>
  (await at.call(who, 'POST', '/v1/returns/quote', at.returnBody(order, fields))).reasons;

describe.concurrent('what policy does not accept goes to a supervisor', () => {
  test.each([
    ['outside_window', { placed_at: daysAgo(40) }, {}],
    ['worn', {}, { condition: 'worn' }],
    ['ineligible_category', { lines: [{ sku: 'BESPOKE' }] }, {}],
    ['resolution_not_offered', {}, { resolution: 'store_credit' }],
    ['over_cap', { lines: [{ unit_price_minor: 18_000 }] }, {}],
    ['order_cancelled', { status: 'cancelled' }, {}],
    ['not_delivered', { status: 'shipped' }, {}],
  ])('%s', async (reason, sale, request) => {
    const order = await shop.sell(sale);
    const waiting = await shop.bringBack(order, request);
    expect(waiting).toMatchObject({
      waiting_for: 'approval',
      outcome: null,
      approvals: [{ reasons: [reason] }],
      remedies: [{ status: 'reserved' }],
      messages: [{ status: 'sent', text: expect.stringContaining('a supervisor is reviewing') }],
      state: { escalation_reason: reason },
    });

    const done = await shop.decide(waiting, 'approve', { note: 'A regular' });
    expect(done.state).toMatchObject({ cap_authorization: 'supervisor', supervisor_notes: 'A regular' });
    expect(settledMinor(done)).toBe(order.balance.paid_minor);
  });

  test('an item that an imported credit note may cover, unless the note is older or about another sale', async () => {
    const order = await shop.sell();
    const note = (fields) =>
      saveCreditNoteLine(stack.db, shop.id, {
        credit_note_id: unique('C'),
        line_id: '1',
        customer_id: order.customer_id,
        sku: 'SKU-1',
        qty: 1,
        amount_minor: 10_000,
        issued_at: daysAgo(1),
        ...fields,
      });
    for (const fields of [{ issued_at: daysAgo(9) }, { order_id: 'another' }, { sku: 'OTHER' }]) await note(fields);
    expect(await reasonsFor(order)).toEqual([]);
    await note({});
    expect(pendingApproval(await shop.bringBack(order)).reason).toBe('possible_credit_note');
  });

  test('the queue shows every reason, the state, the elapsed time and what was tried', async () => {
    const waiting = await shop.bringBack(await shop.sell({ placed_at: daysAgo(40) }), { condition: 'worn' });
    await stack
      .db('approvals')
      .where({ case_id: waiting.id })
      .update({ requested_at: new Date(Date.now() - 300_000) });
    const { items } = await shop.call('supervisor', 'GET', '/v1/approvals?status=pending');
    const queued = items.find(({ case_id }) => case_id === waiting.id);
    expect(queued).toMatchObject({
      reasons: ['outside_window', 'worn'],
      policy_lines: [expect.stringContaining('30 days'), expect.stringContaining('unworn')],
      tried: [expect.stringContaining('Found the sale')],
      items: [{ sku: 'SKU-1', name: 'Item 1', qty: 1 }],
      case: { id: waiting.id, state: waiting.state },
    });
    expect(queued.elapsed_seconds).toBeGreaterThanOrEqual(300);
  });
});

describe.concurrent('the window', () => {
  // Far from the tenant's own zone, and not about to start a new day while the test runs.
  const zone = ['Pacific/Auckland', 'America/Los_Angeles'].find((name) => DateTime.now().setZone(name).hour < 22);
  const firstMoment = DateTime.now().setZone(zone).minus({ days: 30 }).startOf('day');

  test("counts calendar days in the store's zone", async () => {
    await shop.put('/v1/locations/far', { time_zone: zone });
    const returnOf = async (placed) =>
      shop.bringBack(await shop.sell({ location_id: 'far', placed_at: placed.toISO() }), { location_id: 'far' });
    expect((await returnOf(firstMoment)).outcome).toBe('refunded');
    expect(pendingApproval(await returnOf(firstMoment.minus(1))).policy_lines).toEqual([
      expect.stringMatching(/day 31/),
    ]);
  });

  test('starts at delivery for an online order only', async () => {
    const dates = { placed_at: daysAgo(40), delivered_at: daysAgo(20) };
    expect(await reasonsFor(await shop.sell({ ...dates, channel: 'online' }))).toEqual([]);
    expect(await reasonsFor(await shop.sell({ ...dates, channel: 'store' }))).toEqual(['outside_window']);
  });
});

describe.concurrent('automatic authority', () => {
  test("the cap counts an order's paid and reserved remedies, and not released ones", async () => {
    const order = await shop.sell({ lines: [{ qty: 3, unit_price_minor: 6000 }] });
    await shop.bringBack(order);
    const worn = await shop.bringBack(order, { condition: 'worn' });
    expect(await reasonsFor(order)).toEqual(['over_cap']);
    await shop.decide(worn, 'reject');
    expect(await reasonsFor(order)).toEqual([]);
  });

  test('returns that arrive together cannot slip under the cap together', async () => {
    const order = await shop.sell({ lines: [{ qty: 4, unit_price_minor: 6000 }] });
    const cases = await Promise.all([1, 2, 3, 4].map(() => shop.bringBack(order)));
    expect(cases.map(settledMinor).toSorted((a, b) => a - b)).toEqual([0, 0, 6000, 6000]);
  });

  test.each([
    ['spares an earlier return while it waits for a supervisor', false, { outcome: 'refunded' }],
    ['counts against an earlier return once it is approved', true, { approvals: [{}, { reasons: ['over_cap'] }] }],
  ])('a return above the cap %s', async (_, approved, expected) => {
    const order = await shop.sell({ lines: [{ qty: 3, unit_price_minor: 6000 }] });
    const photo_file_ids = await uploadPhotos(shop, 0, 1, 2);
    const at_inspection = await shop.bringBack(order, { reason: 'defect', photo_file_ids });
    expect(pendingApproval(await shop.bringBack(order, { condition: 'worn' })).reasons).toEqual(['worn']);
    const above = await shop.bringBack(order);
    expect(pendingApproval(above).reasons).toEqual(['over_cap']);
    if (approved) await shop.decide(above);

    expect(await shop.decide(at_inspection)).toMatchObject(expected);
  });

  test('an exchange that becomes a refund counts a later return, which did not count it', async () => {
    const sku = await stockProduct(shop, { amsterdam: 1 }, { price_minor: 14_000 });
    const order = await shop.sell({ lines: [{ sku, unit_price_minor: 14_000 }, { unit_price_minor: 16_000 }] });
    const [defective, unwanted] = order.lines.map((line) => [{ sku: line.sku, qty: 1 }]);
    const photo_file_ids = await uploadPhotos(shop, 0, 1, 2);
    const exchange = { reason: 'defect', resolution: 'exchange', items: defective, photo_file_ids };
    const at_inspection = await shop.bringBack(order, exchange);
    expect(pendingApproval(await shop.bringBack(order, { items: unwanted })).reasons).toEqual(['over_cap']);

    const confirmed = await shop.decide(at_inspection, 'approve', { resolution: 'refund' });
    expect(confirmed.approvals).toMatchObject([{ subject: 'defect' }, { reasons: ['over_cap'] }]);
  });

  test('with a cap of zero a person approves all money', async () => {
    const zipcart = await stack.shop('zipcart');
    expect(await reasonsFor(await zipcart.sell({ lines: [{ unit_price_minor: 1 }] }), {}, zipcart)).toEqual([
      'over_cap',
    ]);
  });

  test('a rolling limit per staff member holds for returns at once, spares colleagues, and rolls', async () => {
    const own = await stack.shop('sallie', {
      policy: { payments: { staff_limit: { amount_minor: 20_000, per: '1h' } } },
    });
    const cases = await Promise.all([1, 2, 3].map(async () => own.bringBack(await own.sell())));
    expect(cases.flatMap(({ approvals }) => approvals)).toMatchObject([{ reason: 'over_staff_limit' }]);

    const next = await own.sell();
    expect(await reasonsFor(next, {}, own, 'integration')).toEqual([]);
    await stack
      .db('remedies')
      .where({ tenant_id: own.id })
      .whereNotNull('authorised_at')
      .update({ authorised_at: daysAgo(1) });
    expect(await reasonsFor(next, {}, own)).toEqual([]);
  });

  test("a rolling limit per customer counts all of that customer's orders", async () => {
    const own = await stack.shop('sallie', {
      policy: { payments: { customer_limit: { amount_minor: 15_000, per: '7d' } } },
    });
    const first = await own.sell();
    await own.bringBack(first);
    const second = await own.bringBack(await own.sell({ customer_id: first.customer_id }));
    expect(pendingApproval(second).reason).toBe('over_customer_limit');
    expect(await reasonsFor(await own.sell(), {}, own)).toEqual([]);
  });
});

describe.concurrent('policy versions', () => {
  test('a patch makes a new version whose prose follows; an invalid one is refused whole', async () => {
    const own = await stack.shop();
    const patched = await own.patchPolicy({ returns: { window_days: 60, require_unworn: false } });
    expect(patched).toMatchObject({ version: 2, returns: { window_days: 60, cap_minor: 15_000 } });
    expect(patched.returns_policy_text).toContain('within 60 days');
    expect(await reasonsFor(await own.sell({ placed_at: daysAgo(40) }), { condition: 'worn' }, own)).toEqual([]);

    const invalid = await own.send('admin', 'PATCH', '/v1/policy', { returns: { window_days: 90, cap_minor: -1 } });
    expect(invalid).toMatchObject({ status: 422, body: { errors: [{ field: 'returns.cap_minor' }] } });
    expect(await own.get('/v1/policy')).toEqual(patched);
    expect((await own.get('/v1/policy?version=1')).returns.window_days).toBe(30);
  });

  test('a case keeps the version that it started with, and its decision is stored with its facts', async () => {
    const own = await stack.shop();
    const waiting = await own.bringBack(undefined, { lookup: { email: 'unknown@example.com' } });
    await own.patchPolicy({ returns: { cap_minor: 0 } });
    const done = await own.decide(waiting, 'approve', { order_id: (await own.sell()).id });
    expect(done).toMatchObject({ outcome: 'refunded', policy_version: 1 });
    expect(await own.bringBack(await own.sell())).toMatchObject({ waiting_for: 'approval', policy_version: 2 });

    expect(await stack.db('audit_log').where({ case_id: done.id }).orderBy('position')).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ action: 'approval.approved', actor: 'staff:supervisor', policy_version: 1 }),
        expect.objectContaining({
          action: 'return.decided',
          actor: 'policy',
          policy_version: 1,
          facts: expect.objectContaining({ amount_minor: 10_000, condition: 'unworn' }),
          result: expect.objectContaining({ route: 'automatic' }),
        }),
      ]),
    );
  });

  test('a location may have timers of its own', async () => {
    const own = await stack.shop('sallie', { policy: { locations: { utrecht: { approvals: { deadline: '2h' } } } } });
    async function hoursToDecide(location_id) {
      const approval = pendingApproval(await own.bringBack(await own.sell(), { location_id, condition: 'worn' }));
      return (Date.parse(approval.deadline_at) - Date.parse(approval.requested_at)) / 3_600_000;
    }
    expect([await hoursToDecide('utrecht'), await hoursToDecide('amsterdam')]).toEqual([2, 72]);
  });
});
