import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { uploadPhotos } from '../../support/shoes.ts';
import { pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { allOf, openWebshop, told } from '../../support/webshop.ts';

const stack = await useStack({ env: { TRUST_PROXY: 'loopback' } });
const return_terms =
  '{"fee_minor": value_minor == 7000 ? 300 : 0, "bonus_minor": 0, "keep_item": false, "review": false}';
const shop = await openWebshop(stack, { policy: { rules: { return_terms } } });

const photo_file_ids = await uploadPhotos(shop, 0, 1, 2);

const SAID = {
  changed_mind: 'I changed my mind and want to return the sandals for a refund',
  defect: 'The sandals are broken, I want a refund',
};

const DOORS = {
  till: (order, reason) => shop.bringBack(order, { items: allOf(order), reason }),
  post: (order, reason) => shop.announce(order, { reason }),
  portal: async (order, reason) => (await shop.returnInPortal(order, { reason })).aCase,
  async chat({ customer_id }, reason) {
    const asked = await shop.call('integration', 'POST', '/v1/conversations?wait=45', {
      conversation_id: unique('chat'),
      customer_id,
      text: SAID[reason],
    });
    const { state } = await shop.event(asked, 'reply', { text: 'yes' });
    return shop.read({ id: state.return_case_ids[0] });
  },
};

describe.concurrent.each([
  ['within policy', { price: 8000 }, { asked: [], paid: 8495 }],
  ['with a fee', { price: 7000 }, { asked: [], paid: 7195 }],
  ['over the cap', { price: 18_000 }, { asked: [['over_cap']], paid: 18_495 }],
  ['a withdrawal, which has no fee', { price: 7000, days: 3 }, { asked: [], paid: 7495, withdrawal: true }],
  [
    'a withdrawal over the cap',
    { price: 17_900, days: 5 },
    { asked: [['over_cap', 'withdrawal']], paid: 18_395, withdrawal: true },
  ],
  [
    'a defect over the cap',
    { price: 18_000, reason: 'defect' },
    { asked: [['defect_inspection', 'over_cap']], paid: 18_495, claim: true },
  ],
])('%s', (_, { price, days, reason = 'changed_mind' }, expected) => {
  test.each(Object.keys(DOORS))('comes to the same by %s', async (door) => {
    const order = await shop.order({
      days,
      lines: [{ name: 'Sandals', unit_price_minor: price }],
      shipping_minor: 495,
    });
    let aCase = await DOORS[door](order, reason);
    while (aCase.status !== 'closed') {
      if (aCase.waiting_for === 'photos') aCase = await shop.event(aCase, 'photos', { photo_file_ids });
      else aCase = await (pendingApproval(aCase) ? shop.decide(aCase) : shop.receive(aCase));
    }
    expect({
      asked: aCase.approvals.map(({ reasons }) => reasons),
      paid: settledMinor(aCase),
      withdrawal: aCase.state.withdrawal !== null,
      claim: aCase.state.supplier_claim_id !== null,
    }).toEqual({ withdrawal: false, claim: false, ...expected });
  });
});

describe.concurrent('the portal', () => {
  const knock = (order, proof) => shop.visitor('', 'POST', `/portals/${shop.id}/visits`, { order, proof });
  const type = async ({ body: { token } }, code) => (await shop.visitor(token, 'POST', '/visit/code', { code })).status;

  test('answers a wrong guess as it does a right one, and shows nothing before the code', async () => {
    const order = await shop.order();
    const answers = [
      await knock(`#${order.id}`, '2611ab'),
      await knock(order.id, 'other@example.com'),
      await knock('none', order.email),
    ];
    expect(answers.map(({ status, body }) => [status, body.token.length])).toEqual(answers.map(() => [200, 22]));
    for (const { body } of answers) expect((await shop.visitor(body.token, 'GET', '/visit/order')).status).toBe(401);
    const [code, another] = await shop.codesTo(order.email);
    expect([another, await type(answers[1], code), await type(answers[0], code)]).toEqual([undefined, 422, 200]);
    expect((await shop.visitor(answers[0].body.token, 'GET', '/visit/order')).body.lines).toMatchObject([
      { each_minor: 10_000 },
    ]);
  });

  test('finds a number that was typed without its capitals, and counts the guesses at both as one', async () => {
    const order = await shop.order({ receipt_number: unique('WEB').toUpperCase() });
    const { receipt_number } = await shop.get(`/v1/orders/${order.id}`);
    const visit = await knock(receipt_number.toLowerCase(), order.email);
    expect(await type(visit, await shop.codeTo(order.email))).toBe(200);
    for (let tries = 1; tries < 10; tries++) await knock(receipt_number, '9999 ZZ');
    expect((await knock(receipt_number, '9999 ZZ')).status).toBe(429);
  });

  test('limits the tries at a code, the codes for an order and the guesses at a number', async () => {
    const order = await shop.order();
    const visit = await knock(order.id, order.email);
    for (const wrong of ['1', '2', '3']) await type(visit, wrong);
    expect(await type(visit, await shop.codeTo(order.email))).toBe(422);
    const statuses = [];
    for (let tries = 0; tries < 10; tries++) statuses.push((await knock(order.id, order.email)).status);
    expect([statuses.at(-2), statuses.at(-1), (await shop.codesTo(order.email)).length]).toEqual([200, 429, 5]);
  });

  test('counts the guesses at a number however it is spelt', async () => {
    const order = await shop.order();
    for (let tries = 0; tries < 10; tries++) await knock(order.id, 'wrong');
    for (const before of ['#', '# ', '#  ', '##', '## '])
      expect((await knock(before + order.id, order.email)).status).toBe(429);
  });

  test('opens one return for a second click, and none on amounts that were not shown', async () => {
    const order = await shop.order();
    const token = await shop.enterPortal(order);
    const wish = {
      method: 'post',
      items: [{ ...allOf(order)[0], line_id: '1', reason: 'changed_mind', condition: 'unworn', resolution: 'refund' }],
    };
    const quote = (await shop.visitor(token, 'POST', '/visit/quote', wish)).body;
    const confirm = (seen) =>
      shop.visitor(token, 'POST', '/visit/returns?wait=45', { ...wish, request_id: 'r', quote: seen });
    expect((await confirm({ ...quote, amounts: { ...quote.amounts, refund_minor: 1 } })).status).toBe(409);
    const [first, second] = [await confirm(quote), await confirm(quote)];
    expect([first.status, second.body]).toEqual([200, first.body]);
    const page = (
      await shop.visitor(first.body.token, 'POST', '/case/events?wait=45', { event_id: 'c', type: 'cancel' })
    ).body;
    expect(page).toMatchObject({ stage: 'cancelled', documents: [], parcel: null });
  });

  test("gives a gift's recipient a voucher, shows them no price, and tells the buyer nothing", async () => {
    const order = await shop.order({ days: 2, shipping_minor: 495 });
    const gift_email = `${unique('niece')}@example.com`;
    const { quote, aCase } = await shop.returnInPortal(
      order,
      { resolution: 'store_credit' },
      { knock: { proof: '2611 AB', gift_email } },
    );
    expect([quote.amounts, told(aCase).includes('€')]).toEqual([null, false]);
    const done = await shop.receive(aCase);
    expect(await shop.get(`/v1/credit-accounts/${done.remedies[0].tenders[0].credit_account_id}`)).toMatchObject({
      balance_minor: 10_000,
      customer_id: null,
    });
    expect(await stack.db('messages').whereRaw("recipient ->> 'email' = ?", [order.email])).toEqual([]);
    expect((await shop.visitor(await shop.enterPortal(order), 'GET', '/visit/order')).body.returns).toEqual([]);
  });
});

test('units are conserved across sale, return, exchange and disposition (seed 18)', async () => {
  const grade = fc.record({
    qty: fc.integer({ min: 0, max: 3 }),
    condition: fc.constantFrom('unworn', 'unworn', 'worn', 'damaged'),
    disposition: fc.constantFrom(null, null, 'restock', 'quarantine', 'write_off', 'supplier'),
  });
  const story = fc.record({
    method: fc.constantFrom('in_hand', 'post'),
    qty: fc.integer({ min: 1, max: 3 }),
    resolution: fc.constantFrom('refund', 'store_credit', 'exchange'),
    parcels: fc.array(grade, { minLength: 1, maxLength: 2 }),
    decision: fc.constantFrom('approve', 'reject'),
    release: fc.constantFrom(null, 'restock', 'write_off'),
  });
  const START = 5;

  async function play({ method, qty, resolution, parcels, decision, release }) {
    const [sku, location_id] = [unique('UNIT'), 'warehouse'];
    await shop.put(`/v1/products/${sku}`, { name: sku, price_minor: 1000 });
    await shop.put(`/v1/stock/warehouse/${sku}`, { on_hand: START });
    const order = await shop.order({ lines: [{ sku, qty: 3, unit_price_minor: 1000 }] });
    const condition = method === 'in_hand' ? parcels[0].condition : 'unworn';
    const opened = await shop.announce(order, { method, location_id, resolution, condition, items: [{ sku, qty }] });
    const settle = () =>
      eventually(async () => {
        for (const each of await shop.returnsOf(order)) {
          const now = await shop.read(each);
          if (pendingApproval(now)) await shop.decide(now, pendingApproval(now).owed ? 'approve' : decision);
          else if (now.waiting_for === 'collection') await shop.event(now, 'collected');
          else continue;
          return false;
        }
        return true;
      });
    await settle();
    for (const parcel of method === 'post' ? parcels : []) {
      await shop.receive(opened, [{ sku, ...parcel }]);
      await settle();
    }
    for (const each of await shop.returnsOf(order)) if (each.outcome === null) await shop.event(each, 'cancel');
    for (const { id } of release ? await stack.db('returned_goods').where({ sku, disposition: 'quarantine' }) : [])
      await shop.call('packer', 'POST', `/v1/quarantine/${id}/release?wait=45`, { disposition: release });

    const total = (rows) => rows.reduce((units, row) => units + row.qty, 0);
    const handed_back = method === 'in_hand' && (await shop.read(opened)).outcome === 'rejected';
    const came_in = method === 'post' ? total(parcels) : handed_back ? 0 : qty;
    const supplied = total((await shop.get(`/v1/orders/${order.id}`)).amendments.flatMap(({ lines }) => lines));
    const booked = await stack.db('returned_goods').where({ sku });
    const gone = total(booked.filter((row) => ['write_off', 'supplier'].includes(row.released_as ?? row.disposition)));
    const [on_hand, quarantined] = await shop.stockOf(sku);
    expect({ booked: total(booked), accounted_for: on_hand + quarantined + gone + supplied }).toEqual({
      booked: came_in,
      accounted_for: START + came_in,
    });
    expect((await shop.balance(order)).refunded_minor + supplied * 1000).toBeLessThanOrEqual(
      Math.min(qty, came_in) * 1000,
    );
  }
  await Promise.all(fc.sample(story, { seed: 18, numRuns: 20 }).map(play));
  expect((await verifyLedger(stack.db, shop.id)).findings).toEqual([]);
});
