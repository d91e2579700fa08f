import { describe, expect, test } from 'vitest';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { pdfText, uploadPhotos } from '../../support/shoes.ts';
import { pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { allOf, openWebshop, told } from '../../support/webshop.ts';

const stack = await useStack();
const shop = await openWebshop(stack);

const TWO = { lines: [{ unit_price_minor: 6000 }, { unit_price_minor: 4000 }], shipping_minor: 495 };
const BOOT = { days: 5, lines: [{ unit_price_minor: 17_900 }], shipping_minor: 495 };

describe.concurrent('a return by post', () => {
  test('gets a label and a slip, is found by each, and is paid and restocked when it arrives', async () => {
    const order = await shop.order(TWO);
    const waiting = await shop.announce(order);
    const { label, slip_ref, withdrawal } = waiting.state;
    expect([waiting.waiting_for, settledMinor(waiting), withdrawal]).toEqual(['delivery', 0, null]);
    expect(told(waiting)).toContain(label.tracking_number);
    expect(await pdfText(shop, slip_ref)).toContain(waiting.reference);
    for (const code of [label.tracking_number, waiting.reference.toLowerCase(), order.id])
      expect((await shop.call('packer', 'GET', `/v1/parcels?code=${code}`)).items).toMatchObject([
        { case_id: waiting.id, items: allOf(order) },
      ]);

    const done = await shop.receive(waiting);
    expect([done.outcome, settledMinor(done)]).toEqual(['refunded', 10_495]);
    expect(await shop.stockOf(order.lines[0].sku)).toEqual([1, 0]);
    expect((await shop.tryEvent(done, 'arrived', {}, 'packer')).status).toBe(409);
  });

  test('pays a short parcel for what is in it, and a late second one by a return of its own', async () => {
    const order = await shop.order(TWO);
    const [first, second] = allOf(order);
    const short = await shop.receive(await shop.announce(order), [first]);
    expect([short.status, settledMinor(short)]).toEqual(['closed', 6000]);
    expect(told(short)).toContain('less than announced');
    await shop.receive(short, [second]);
    await eventually(async () => (await shop.balance(order)).refunded_minor === 10_495);
    await eventually(async () => (await shop.stockOf(second.sku))[0] === 1);
    expect(await shop.returnsOf(order)).toHaveLength(2);
  });

  test('pays nothing for extra or wrong goods, which wait in quarantine until they are released once', async () => {
    const order = await shop.order();
    const [[own], stray] = [allOf(order), unique('STRAY')];
    const wrong = await shop.receive(await shop.announce(order), [{ sku: stray, qty: 1 }]);
    expect([wrong.waiting_for, await shop.tasksOf(wrong)]).toEqual(['delivery', ['parcel_to_quarantine']]);
    expect(settledMinor(await shop.receive(wrong, [{ ...own, qty: 2 }]))).toBe(10_000);
    expect([await shop.stockOf(own.sku), await shop.stockOf(stray)]).toEqual([
      [1, 1],
      [0, 1],
    ]);

    const { id } = (await shop.call('packer', 'GET', '/v1/quarantine')).items.find(({ sku }) => sku === stray);
    const release = (disposition) => shop.send('packer', 'POST', `/v1/quarantine/${id}/release`, { disposition });
    const statuses = [await release('restock'), await release('restock'), await release('write_off')].map(
      ({ status }) => status,
    );
    expect([statuses, await shop.stockOf(stray)]).toEqual([
      [200, 200, 409],
      [1, 0],
    ]);
  });

  test.each([
    ['approve', {}, 10_495],
    ['approve', { amount_minor: 8000 }, 8000],
    ['reject', {}, 6000],
  ])('with one worn item goes to a person, and "%s" %o pays %i', async (decision, fields, paid) => {
    const order = await shop.order(TWO);
    const [sound, worn] = allOf(order);
    const asked = await shop.receive(await shop.announce(order), [sound, { ...worn, condition: 'worn' }]);
    expect([pendingApproval(asked).reasons, settledMinor(asked)]).toEqual([['worn'], 0]);
    expect((await shop.tryEvent(asked, 'cancel')).status).toBe(409);
    const done = await shop.decide(asked, decision, fields);
    expect([done.status, settledMinor(done)]).toEqual(['closed', paid]);
    expect([await shop.stockOf(sound.sku), await shop.stockOf(worn.sku)]).toEqual([
      [1, 0],
      [0, 1],
    ]);
  });

  test('outside policy gets no label before its approval, and goods that were refused are not restocked', async () => {
    const order = await shop.order({ days: 40 });
    const asked = await shop.announce(order);
    expect([asked.waiting_for, asked.state.label]).toEqual(['approval', null]);
    const done = await shop.decide(await shop.receive(asked), 'reject');
    expect([done.outcome, await shop.stockOf(order.lines[0].sku)]).toEqual(['rejected', [0, 1]]);
    expect(await shop.tasksOf(done)).toEqual(['return_goods_to_hand_back']);
  });

  test('can become a drop-off, which any till completes, and says so to a till that would open another', async () => {
    const order = await shop.order();
    const dropping = await shop.event(await shop.announce(order), 'method', { method: 'drop_off' });
    expect(dropping.messages.at(-1).text).toContain('any of our stores');
    await shop.hire('cashier', { role: 'associate', location_ids: ['utrecht'] });
    const again = await shop.send('cashier', 'POST', '/v1/returns', shop.returnBody(order, { location_id: 'utrecht' }));
    expect(again.body.detail).toContain(dropping.reference);
    expect(settledMinor(await shop.event(dropping, 'arrived', {}, 'cashier'))).toBe(10_000);
    expect(await shop.stockOf(order.lines[0].sku, 'utrecht')).toEqual([1, 0]);
  });

  test('that is cancelled frees its goods, and needs nothing handed back', async () => {
    const order = await shop.order();
    const done = await shop.event(await shop.announce(order), 'cancel');
    expect([done.outcome, (await shop.balance(order)).reserved_minor, await shop.tasksOf(done)]).toEqual([
      'cancelled',
      0,
      [],
    ]);
  });

  test('with no carrier asks a specialist, whose label reaches the customer', async () => {
    const real = await openWebshop(stack, {
      demo: false,
      policy: { conversations: { changed_mind: { label_paid_by: 'shop' } } },
    });
    const waiting = await real.announce(await real.order());
    expect(await real.tasksOf(waiting)).toContain('label_needed');
    const file_id = await real.upload(
      (await real.send('admin', 'GET', `/v1/files/${waiting.state.slip_ref}`)).body,
      'application/pdf',
    );
    const labelled = await real.event(
      waiting,
      'label',
      { file_id, carrier: 'PostNL', tracking_number: '3SABC' },
      'specialist',
    );
    expect(labelled.messages.at(-1).text).toContain('PostNL, 3SABC');
    expect(await real.tasksOf(waiting)).not.toContain('label_needed');
  });

  test('holds an exchange from the start, and sends it once the parcel and the difference are in', async () => {
    const [order, sku] = [await shop.order(), unique('BIGGER')];
    await shop.put(`/v1/products/${sku}`, { name: 'Bigger', price_minor: 11_000 });
    await shop.put(`/v1/stock/warehouse/${sku}`, { on_hand: 1 });
    const waiting = await shop.announce(order, {
      resolution: 'exchange',
      items: [{ ...allOf(order)[0], exchange_sku: sku }],
    });
    expect((await shop.get(`/v1/stock/${sku}`)).locations).toMatchObject([{ held: 1 }]);
    const due = await shop.receive(waiting);
    expect([due.waiting_for, due.state.exchange.price_difference_minor]).toEqual(['collection', 1000]);
    const done = await shop.event(due, 'collected', { payment: { method: 'card' } });
    expect([done.outcome, await shop.stockOf(sku), await shop.tasksOf(done)]).toEqual([
      'exchanged',
      [0, 0],
      ['dispatch_goods'],
    ]);
  });

  test('of a defect needs photos, opens a supplier claim, and keeps the goods for the supplier', async () => {
    const order = await shop.order();
    const waiting = await shop.announce(order, { reason: 'defect' });
    expect(waiting.waiting_for).toBe('photos');
    const accepted = await shop.decide(
      await shop.event(waiting, 'photos', { photo_file_ids: await uploadPhotos(shop, 0, 1, 2) }),
    );
    expect(accepted.state).toMatchObject({ label: { paid_by: 'shop' }, rma_status: 'submitted' });
    expect(settledMinor(await shop.receive(accepted, [{ ...allOf(order)[0], condition: 'damaged' }]))).toBe(10_000);
    expect(await stack.db('returned_goods').where({ case_id: waiting.id }).pluck('disposition')).toEqual(['supplier']);
  });
});

describe.concurrent('a withdrawal', () => {
  test('is acknowledged, has its label at once, and cannot be refused, lowered or turned into credit', async () => {
    const waiting = await shop.announce(await shop.order(BOOT), { reason: 'too clumpy' });
    const { noticed_at, refund_due_at } = waiting.state.withdrawal;
    expect(Date.parse(refund_due_at) - Date.parse(noticed_at)).toBe(14 * 86_400_000);
    expect(waiting.messages[0]).toMatchObject({
      channel: 'email',
      text: expect.stringContaining('your withdrawal from order'),
    });
    expect(waiting.state.label).not.toBeNull();
    expect(pendingApproval(waiting)).toMatchObject({ owed: true, reason: 'over_cap', deadline_at: refund_due_at });
    for (const fields of [{ amount_minor: 100, customer_note: 'Because' }, { resolution: 'store_credit' }])
      expect((await shop.tryDecide(waiting, 'approve', fields)).status).toBe(422);

    const again = await shop.decide(await shop.receive(waiting), 'reject');
    expect([again.outcome, again.remedies[0].status]).toEqual([null, 'reserved']);
    expect(settledMinor(await shop.decide(again))).toBe(18_395);
  });

  test('at the till does not lapse on silence', async () => {
    const hasty = await openWebshop(stack, { policy: { approvals: { deadline: '200ms' } } });
    const waiting = await hasty.bringBack(await hasty.order(BOOT));
    const overdue = await hasty.until(waiting, ({ timeline }) =>
      timeline.some(({ type }) => type === 'approval.escalated'),
    );
    expect(settledMinor(await hasty.decide(overdue))).toBe(18_395);
  });

  test('is lowered for wear only with a reason that the shopper sees', async () => {
    const order = await shop.order({ days: 14 });
    const asked = await shop.receive(await shop.announce(order), [{ ...allOf(order)[0], condition: 'worn' }]);
    expect((await shop.tryDecide(asked, 'approve', { amount_minor: 7000 })).body.errors[0].field).toBe('customer_note');
    const done = await shop.decide(await shop.decide(asked, 'reject'), 'approve', {
      amount_minor: 7000,
      customer_note: 'Worn outdoors',
    });
    expect([settledMinor(done), told(done)]).toEqual([7000, expect.stringContaining('Worn outdoors')]);
  });

  test('that was sent and has not come goes before a person by its deadline, and otherwise lapses', async () => {
    const hasty = await openWebshop(stack, {
      policy: { returns: { withdrawal: { refund_within: '6s' } }, conversations: { parcel_overdue_after: '1s' } },
    });
    const [sent, kept] = await Promise.all([1, 2].map(async () => hasty.announce(await hasty.order({ days: 1 }))));
    const asked = await hasty.event(sent, 'sent', { tracking_number: '3S1' });
    expect(pendingApproval(asked)).toMatchObject({ subject: 'parcel', escalated: true });
    expect((await hasty.tryEvent(asked, 'cancel')).status).toBe(409);
    expect(settledMinor(await hasty.decide(asked))).toBe(10_000);
    expect((await hasty.until(kept, ({ outcome }) => outcome)).remedies[0].status).toBe('released');
  });

  test('may be made before delivery, which stops the floor', async () => {
    const waiting = await shop.announce(await shop.order({ status: 'placed', delivered_at: null }));
    expect([waiting.waiting_for, await shop.tasksOf(waiting)]).toEqual(['delivery', ['withdrawn_before_delivery']]);
    expect((await shop.event(waiting, 'cancel')).outcome).toBe('cancelled');
  });

  test.each([
    ['on day 15', { days: 16 }],
    ['of a sale in a store', { days: 1, channel: 'store' }],
    ['of custom-made goods', { days: 1, lines: [{ sku: 'BESPOKE' }] }],
  ])('there is none %s', async (_, sale) => {
    await shop.put('/v1/products/BESPOKE', { name: 'Bespoke', price_minor: 10_000, category: 'Custom Made' });
    expect((await shop.announce(await shop.order(sale))).state.withdrawal).toBeNull();
  });
});

test('the books of all these returns verify', async () => {
  expect((await verifyLedger(stack.db, shop.id)).findings).toEqual([]);
});
