import { describe, expect, test } from 'vitest';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { pdfText, uploadPhotos } from '../../support/shoes.ts';
import { pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { allOf, DELIVERED_TO, openWebshop, told } from '../../support/webshop.ts';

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

  test('is not offered by the portal of a shop that can send no code', async () => {
    const shops = await Promise.all([false, true].map((demo) => openWebshop(stack, { demo })));
    const fronts = await Promise.all(shops.map((each) => each.get(`/v1/customer/portals/${each.id}`)));
    expect(fronts.map(({ sends_codes }) => sends_codes)).toEqual([false, true]);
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

const FEES =
  '{"fee_minor": method == "post" ? 395 : 0, "bonus_minor": percent(value_minor, 10), "keep_item": false, "review": false}';
const charging = await openWebshop(stack, { policy: { rules: { return_terms: FEES } } });

/** The first line is to be exchanged for a size that is in stock. */
async function announceExchange(at, order, fields = {}) {
  const [[shoe, ...others], exchange_sku] = [allOf(order), unique('BIGGER')];
  await at.put(`/v1/products/${exchange_sku}`, { name: 'Bigger', price_minor: order.lines[0].unit_price_minor });
  await at.put(`/v1/stock/warehouse/${exchange_sku}`, { on_hand: 2 });
  const waiting = await at.announce(order, {
    items: [{ ...shoe, resolution: 'exchange', exchange_sku }, ...others],
    ...fields,
  });
  return { waiting, held: async () => (await at.get(`/v1/stock/${exchange_sku}`)).locations[0] };
}

describe.concurrent('a parcel that is not as announced', () => {
  test('pays the refund of a mixed return though the goods to exchange are not in it', async () => {
    const order = await shop.order(TWO);
    const { waiting, held } = await announceExchange(shop, order);
    expect(told(waiting)).toMatch(/return of €40\.00.*your exchange/s);
    const done = await shop.receive(waiting, [allOf(order)[1]]);
    expect([done.outcome, settledMinor(done), await held()]).toMatchObject(['refunded', 4000, { on_hand: 2, held: 0 }]);
  });

  test('exchanges what has come, once the rest is overdue', async () => {
    const hasty = await openWebshop(stack, { policy: { conversations: { parcel_overdue_after: '3s' } } });
    const order = await hasty.order({ lines: [{ qty: 2, unit_price_minor: 5000 }] });
    const { waiting, held } = await announceExchange(hasty, order);
    await hasty.receive(waiting, [{ ...allOf(order)[0], qty: 1 }]);
    const done = await hasty.until(waiting, ({ outcome }) => outcome);
    expect([done.outcome, await held()]).toMatchObject(['exchanged', { on_hand: 1, held: 0 }]);
  });

  test('keeps the exchange and the bonus of sound goods when worn ones are refused', async () => {
    const order = await shop.order(TWO);
    const [shoe, socks] = allOf(order);
    const { waiting, held } = await announceExchange(shop, order);
    const done = await shop.decide(await shop.receive(waiting, [shoe, { ...socks, condition: 'worn' }]), 'reject');
    expect([done.outcome, settledMinor(done), (await held()).on_hand]).toEqual(['exchanged', 0, 1]);

    const credited = await charging.order(TWO);
    const [sound, worn] = allOf(credited);
    const asked = await charging.receive(await charging.announce(credited, { resolution: 'store_credit' }), [
      sound,
      { ...worn, condition: 'worn' },
    ]);
    expect(settledMinor(await charging.decide(asked, 'reject'))).toBe(6000 - 395 + 600);
  });

  test('has each of two units of one SKU judged by itself', async () => {
    const order = await shop.order({ lines: [{ qty: 2, unit_price_minor: 5000 }] });
    const one = { sku: order.lines[0].sku, qty: 1 };
    const accepted = await shop.decide(await shop.announce(order, { items: [{ ...one, condition: 'worn' }, one] }));
    expect(pendingApproval(await shop.receive(accepted, [{ ...one, qty: 2, condition: 'worn' }])).reasons).toEqual([
      'worn',
    ]);

    const other = await shop.order({ lines: [{ qty: 2, unit_price_minor: 5000 }] });
    const unit = { sku: other.lines[0].sku, qty: 1 };
    const faulty = await shop.announce(other, {
      items: [unit, { ...unit, reason: 'defect' }],
      photo_file_ids: await uploadPhotos(shop, 0, 1, 2),
    });
    await shop.receive(await shop.decide(faulty), [
      { ...unit, condition: 'unworn' },
      { ...unit, condition: 'damaged' },
    ]);
    expect(
      await stack.db('returned_goods').where({ case_id: faulty.id }).orderBy('condition').pluck('disposition'),
    ).toEqual(['supplier', 'restock']);
  });

  test('has its extra goods counted once when they get a return of their own', async () => {
    const order = await shop.order(TWO);
    const [shoe, socks] = allOf(order);
    await shop.receive(await shop.announce(order, { items: [shoe] }), [shoe, socks]);
    await shop.bringBack(order, { location_id: 'warehouse', items: [socks] });
    expect(await shop.stockOf(socks.sku)).toEqual([1, 0]);
  });

  test('has worn goods neither written off nor released before their return is decided', async () => {
    const order = await shop.order(TWO);
    const [first, second] = allOf(order).map((item) => ({ ...item, condition: 'worn' }));
    const asked = await shop.receive(await shop.announce(order), [first, { ...second, disposition: 'write_off' }]);
    const { id } = await stack.db('returned_goods').where({ case_id: asked.id }).first();
    expect((await shop.send('packer', 'POST', `/v1/quarantine/${id}/release`, { disposition: 'restock' })).status).toBe(
      409,
    );
    await shop.decide(asked, 'reject');
    expect([await shop.stockOf(first.sku), await shop.stockOf(second.sku)]).toEqual([
      [0, 1],
      [0, 1],
    ]);
  });

  test('with the item that we sent by mistake goes to a person, and with any other is answered', async () => {
    const wrong = [{ sku: unique('WRONG'), qty: 1 }];
    const asked = await shop.receive(await shop.announce(await shop.order(), { reason: 'wrong_item' }), wrong);
    expect(settledMinor(await shop.decide(asked))).toBe(10_000);
    expect(told(await shop.receive(await shop.announce(await shop.order()), wrong))).toContain('was not in it');
  });

  test('with the slip of a cancelled return is received under the one that followed', async () => {
    const order = await shop.order();
    const cancelled = await shop.event(await shop.announce(order), 'cancel');
    const open = await shop.announce(order);
    expect((await shop.get(`/v1/parcels?code=${cancelled.reference}`)).items).toMatchObject([{ case_id: open.id }]);
    expect((await shop.tryEvent(cancelled, 'arrived', {}, 'packer')).body.detail).toContain(open.reference);
  });

  test('is not lowered for wear that a withdrawal declared and its goods do not show', async () => {
    const order = await shop.order({ days: 2 });
    const waiting = await shop.announce(order, { condition: 'worn' });
    expect(settledMinor(await shop.receive(waiting, [{ ...allOf(order)[0], condition: 'unworn' }]))).toBe(10_000);
  });
});

describe.concurrent('a fee', () => {
  test.each([
    ['post', 'drop_off', 10_000],
    ['drop_off', 'post', 9605],
  ])('follows a change from %s to %s', async (from, method, paid) => {
    const changed = await charging.event(await charging.announce(await charging.order(), { method: from }), 'method', {
      method,
    });
    expect(settledMinor(await charging.receive(changed))).toBe(paid);
  });

  test('is not avoided by cancelling and posting all the same', async () => {
    const order = await charging.order();
    await charging.receive(await charging.event(await charging.announce(order), 'cancel'), allOf(order));
    const paid = await eventually(
      () => charging.balance(order),
      ({ refunded_minor }) => refunded_minor > 0,
    );
    expect(paid.refunded_minor).toBe(9605);
  });

  test.each([
    ['customer', 10_000],
    ['shop', 9605],
  ])("is kept from a withdrawal only for the shop's label: %s", async (label_paid_by, paid) => {
    const policy = {
      rules: { return_terms: FEES },
      returns: { withdrawal: { postage_minor: 395 } },
      conversations: { changed_mind: { label_paid_by } },
    };
    const own = await openWebshop(stack, { policy });
    expect(settledMinor(await own.receive(await own.announce(await own.order({ days: 2 }))))).toBe(paid);
  });
});

describe.concurrent('what is only said gives way', () => {
  test("a stranger's gift to the buyer's withdrawal", async () => {
    const order = await shop.order({ days: 2 });
    const knock = { proof: DELIVERED_TO.postal_code, gift_email: `${unique('stranger')}@example.com` };
    const gift = await shop.returnInPortal(order, { resolution: 'store_credit' }, { knock });
    const { aCase } = await shop.returnInPortal(order);
    expect([(await shop.read(gift.aCase)).outcome, aCase.state.withdrawal]).toEqual(['cancelled', expect.any(Object)]);
  });

  test("a chat's proposal to the till, after which a yes pays nothing", async () => {
    const order = await shop.order({ lines: [{ name: 'Runner' }] });
    const request = {
      conversation_id: unique('chat'),
      customer_id: order.customer_id,
      text: 'I changed my mind and want to return the Runner',
    };
    const chat = await shop.call('integration', 'POST', '/v1/conversations?wait=45', request);
    expect(chat.remedies).toMatchObject([{ status: 'reserved' }]);
    expect((await shop.get(`/v1/sales?number=${order.id}`)).items[0].lines[0].returnable_qty).toBe(1);
    expect(settledMinor(await shop.bringBack(order))).toBe(10_000);
    const answered = await shop.event(chat, 'reply', { text: 'yes' });
    expect([answered.remedies.map(({ status }) => status), answered.messages.at(-1).direction]).toEqual([
      ['released'],
      'out',
    ]);
  });
});

test('the books of all these returns verify', async () => {
  for (const { id } of [shop, charging]) expect((await verifyLedger(stack.db, id)).findings).toEqual([]);
});
