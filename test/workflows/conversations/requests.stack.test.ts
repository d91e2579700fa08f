import { describe, expect, test } from 'vitest';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { PACKED, placeOrder, remediesOf } from '../../support/dark-store.ts';
import { pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { HOME, KETTLE, lastAnswer, openDesk, toolCalls, toStaff } from './desk.ts';

const stack = await useStack();
const desk = await openDesk(stack);

const BROKEN = 'The kettle is broken, I want a refund';
const MUGS = { sku: 'MUG', name: 'Mug', qty: 4, unit_price_minor: 2500 };
const agree = async (order, text) => desk.say(await desk.chat(order, text), 'yes');

describe.concurrent('consent', () => {
  test.each([
    ['maybe', 'yes?'],
    ['Yes, but only if you refund $200', 'yes if it is quick'],
  ])('"%s" and "%s" are asked again, and the same proposal still takes a yes', async (...hedges) => {
    let chat = await desk.chat(await desk.order(), BROKEN);
    for (const text of hedges) {
      chat = await desk.say(chat, text);
      expect(chat.remedies).toMatchObject([{ status: 'reserved' }]);
      expect(lastAnswer(chat)).toMatch(/\$89\.50.*Reply yes or no\.$/s);
    }
    expect(settledMinor(await desk.say(chat, 'yes'))).toBe(8950);
  });

  test('a no releases the refund, and a later yes confirms nothing', async () => {
    const order = await desk.order();
    const declined = await desk.say(await desk.chat(order, BROKEN), 'No thanks');
    expect((await desk.say(declined, 'yes')).remedies).toMatchObject([{ status: 'released' }]);
    expect(await desk.balance(order)).toMatchObject({ refundable_minor: 8950 });
  });

  test('a changed proposal replaces the first, and needs its own yes', async () => {
    const changed = await desk.say(await desk.chat(await desk.order(), BROKEN), 'Yes, but as store credit instead');
    expect(changed.remedies).toMatchObject([{ status: 'released' }, { kind: 'store_credit', status: 'reserved' }]);
    const paid = await desk.say(changed, 'yes');
    expect(paid.remedies[1]).toMatchObject({ status: 'settled', tenders: [{ method: 'store_credit' }] });
    expect(paid.state.labels).toHaveLength(1);
  });

  test('a correction or an addition is proposed anew, but a no that keeps the goods is a no', async () => {
    const chat = await desk.chat(
      await desk.order({ lines: [KETTLE, { ...MUGS, qty: 1 }] }),
      'I want to return the kettle',
    );
    expect((await desk.say(chat, 'No, the mug')).state.reply.confirm[0]).toContain('$25.00');
    expect((await desk.say(chat, 'Wait, the kettle too')).state.reply.confirm[0]).toContain('$114.50');
    expect((await desk.say(chat, 'No, I will keep them instead')).state.reply.confirm).toEqual([]);
  });

  test('two conversations and the till cannot all have the same kettle', async () => {
    const order = await desk.order();
    const chats = await Promise.all([desk.chat(order, BROKEN), desk.chat(order, BROKEN)]);
    // Goods on the counter come before a proposal that nobody has agreed to.
    expect((await desk.bringBack(order)).remedies).toMatchObject([{ status: 'settled', amount_minor: 8950 }]);
    await Promise.all(chats.map((chat) => desk.say(chat, 'yes')));
    expect(await desk.balance(order)).toMatchObject({ refunded_minor: 8950, reserved_minor: 0 });
  });

  test.each([
    ['approve', 'settled', 'You have received $650.00'],
    ['reject', 'released', 'could not accept your return'],
  ])('above the cap a person must %s too, and the customer can talk meanwhile', async (decision, status, told) => {
    const waiting = await agree(await desk.order({ lines: [{ ...KETTLE, unit_price_minor: 65_000 }] }), BROKEN);
    expect(pendingApproval(waiting)).toMatchObject({ reason: 'over_cap', amount_minor: 65_000 });
    const asking = await desk.say(waiting, 'Where is my refund?');
    expect([asking.waiting_for, lastAnswer(asking)]).toEqual(['approval', expect.stringContaining('not paid yet')]);

    await desk.decide(asking, decision);
    const decided = await desk.read(asking);
    expect([decided.remedies[0].status, lastAnswer(decided)]).toEqual([status, expect.stringContaining(told)]);
  });
});

describe.concurrent('a change of mind', () => {
  const RETURN = 'I changed my mind and want to return all 4 mugs';

  test('is paid for what really arrives', async () => {
    const order = await desk.order({ lines: [MUGS], shipping_minor: 700 });
    const waiting = await agree(order, RETURN);
    expect(waiting).toMatchObject({
      waiting_for: 'delivery',
      remedies: [{ status: 'reserved', amount_minor: 10_700 }],
    });
    expect(waiting.state.labels).toMatchObject([{ paid_by: 'customer' }]);

    const paid = await desk.event(waiting, 'arrived', { items: [{ sku: 'MUG', qty: 3 }] });
    expect(paid.remedies).toMatchObject([{ status: 'settled', amount_minor: 7500, lines: [{ qty: 3 }] }]);
    expect(lastAnswer(paid)).toMatch(/3 × Mug.*\$75\.00/s);
    expect(settledMinor(await desk.event(paid, 'arrived'))).toBe(7500);
    expect(settledMinor(await desk.bringBack(order))).toBe(3200);
  });

  test('a wrong or empty parcel pays nothing, and too many pay only what was announced', async () => {
    const waiting = await agree(await desk.order({ lines: [MUGS] }), 'I want to return two mugs');
    for (const items of [[], [{ sku: 'BRICK', qty: 2 }]]) {
      expect(await desk.event(waiting, 'arrived', { items })).toMatchObject({ waiting_for: 'delivery' });
    }
    const paid = await desk.event(waiting, 'arrived', { items: [{ sku: 'MUG', qty: 4 }] });
    expect(settledMinor(paid)).toBe(5000);
    expect(toStaff(paid).filter((line) => line.includes('does not hold what was announced'))).toHaveLength(3);
  });

  test('a parcel that nothing pays for goes to a specialist, and one that was paid for ahead does not', async () => {
    const alerts = (aCase) => toStaff(aCase).filter((line) => line.includes('no refund or exchange covers'));
    const split = await agree(await desk.order({ lines: [MUGS] }), RETURN);
    await desk.event(split, 'arrived', { items: [{ sku: 'MUG', qty: 3 }] });
    expect(alerts(await desk.event(split, 'arrived', { items: [{ sku: 'MUG', qty: 1 }] }))).toHaveLength(1);
    expect(alerts(await desk.event(split, 'arrived'))).toHaveLength(2);

    const refunded = await agree(await desk.order(), BROKEN);
    expect(alerts(await desk.event(refunded, 'arrived', { items: [{ sku: KETTLE.sku, qty: 1 }] }))).toEqual([]);
    expect(alerts(await desk.event(refunded, 'arrived', { sku: 'MUG' }))).toHaveLength(1);
  });

  test('a parcel cannot stand in for the yes', async () => {
    const staged = await desk.chat(await desk.order({ lines: [MUGS] }), RETURN);
    expect((await desk.tryEvent(staged, 'arrived')).status).toBe(409);
  });

  test('a parcel that beats its approval makes the money owed', async () => {
    const waiting = await agree(await desk.order({ lines: [{ ...MUGS, unit_price_minor: 20_000 }] }), RETURN);
    const arrived = await desk.event(waiting, 'arrived', { items: [{ sku: 'MUG', qty: 3 }] });
    expect(pendingApproval(arrived)).toMatchObject({ reason: 'over_cap', owed: true });
    const rejected = await desk.decide(arrived, 'reject');
    expect(settledMinor(await desk.decide(rejected))).toBe(60_000);
  });

  test('the agent asks which item and how many, and separates a defect from the rest', async () => {
    const order = await desk.order({ lines: [KETTLE, MUGS] });
    const which = await desk.chat(order, 'I want to return something');
    expect(lastAnswer(which)).toContain('Which items');
    expect(lastAnswer(await desk.say(which, 'the mug'))).toContain('How many');
    expect((await desk.say(which, '2')).remedies).toMatchObject([{ amount_minor: 5000 }]);

    const mixed = await agree(order, "I want a refund. The kettle is broken and I don't want one mug");
    expect(mixed.remedies).toMatchObject([
      { status: 'settled', amount_minor: 8950 },
      { status: 'reserved', amount_minor: 2500 },
    ]);
  });
});

describe.concurrent('other goods', () => {
  async function shirts(style, fields) {
    const shirt = (size, color, price_minor) => ({
      name: 'Oxford shirt',
      price_minor,
      style_id: style,
      category: style,
      size,
      options: { color },
    });
    await desk.stock(`${style}1`, shirt('M', 'blue', 4000), 5);
    await desk.stock(`${style}2`, shirt('L', 'blue', 4500), 5);
    await desk.stock(`${style}3`, shirt('M', 'red', 3000), 5);
    await desk.stock(`${style}4`, shirt('L', 'red', 4000), 0, 9);
    return desk.order({ lines: [{ sku: `${style}1`, name: 'Oxford shirt', unit_price_minor: 4000 }], ...fields });
  }

  test('a reship holds stock, carries the paid value forward and tells the warehouse, once', async () => {
    await desk.stock('TOAST', { name: 'Toaster', price_minor: 9900 }, 2);
    const order = await desk.order({ lines: [{ sku: 'TOAST', name: 'Toaster', unit_price_minor: 6000 }] });
    const text = 'My toaster is broken, please send a replacement';
    const sent = await agree(order, text);

    expect(await desk.online('TOAST')).toMatchObject({ held: 1, available: 1 });
    expect(toStaff(sent).join()).toContain(`send 1 × TOAST to the address of order ${order.id}`);
    expect(await desk.get(`/v1/orders/${order.id}`)).toMatchObject({
      amendments: [{ lines: [{ sku: 'TOAST', paid_minor: 6000 }] }],
      balance: { refunded_minor: 0, refundable_minor: 6000 },
    });
    expect((await desk.chat(order, text)).waiting_for).toBe('specialist');
    expect(settledMinor(await agree(order, 'The toaster is broken too, refund please'))).toBe(6000);

    await desk.say(await desk.say(sent, 'Thanks, bye'), '4');
    expect(await desk.online('TOAST')).toMatchObject({ on_hand: 1, held: 0 });
  });

  test('a reship is blocked without online stock, even if it goes between the question and the yes', async () => {
    await desk.stock('IRON', { name: 'Steam iron', price_minor: 5000 }, 1, 8);
    const order = await desk.order({ lines: [{ sku: 'IRON', name: 'Steam iron' }] });
    const text = 'The iron is defective, please send a replacement';
    const staged = await desk.chat(order, text);
    await desk.put('/v1/stock/online/IRON', { on_hand: 0 });
    const lapsed = await desk.say(staged, 'yes');
    expect(lapsed).toMatchObject({
      waiting_for: 'specialist',
      remedies: [{ status: 'released' }],
      state: { labels: [] },
    });

    const blocked = await desk.chat(order, text);
    expect([toolCalls(blocked).at(-1), blocked.remedies]).toEqual(['reship_order: out_of_stock', []]);
    expect((await desk.say(blocked, 'A refund then')).state.reply.confirm[0]).toContain('on your yes');
  });

  test('a cheaper exchange sends the goods and refunds the difference when the parcel is back', async () => {
    const order = await shirts('A');
    const waiting = await agree(order, 'Can I exchange my shirt for a red one?');
    expect([waiting.waiting_for, (await desk.online('A3')).held]).toEqual(['delivery', 1]);
    expect(settledMinor(await desk.event(waiting, 'arrived'))).toBe(1000);
    expect((await desk.get(`/v1/orders/${order.id}`)).amendments).toMatchObject([
      { lines: [{ sku: 'A3', paid_minor: 3000 }] },
    ]);
  });

  test('a dearer change to an unshipped order waits until staff have taken the difference', async () => {
    const order = await shirts('B', { status: 'placed' });
    const waiting = await agree(order, 'Please swap the shirt for a large');
    expect([waiting.waiting_for, lastAnswer(waiting)]).toEqual(['collection', expect.stringContaining('$5.00')]);
    expect(await desk.balance(order)).toMatchObject({ paid_minor: 4000 });
    const changed = await desk.event(waiting, 'collected', { payment: { method: 'card' } });
    expect(toStaff(changed).join()).toMatch(/send 1 × B2.*do not ship 1 × Oxford shirt/);
    expect(settledMinor(await agree(order, 'Cancel my order'))).toBe(4500);
  });

  test.for([
    { style: 'D', decision: 'approve', fields: {}, sent: 1, held: 0 },
    { style: 'E', decision: 'reject', fields: { made_good: 'Refunded in the dashboard' }, sent: 0, held: 0 },
  ])('an exchange whose order was refunded elsewhere meanwhile waits for a supervisor: $decision', async (row) => {
    const { style, decision, fields, sent, held } = row;
    const order = await shirts(style);
    const waiting = await agree(order, 'Can I exchange my shirt for a red one?');
    await desk.refundElsewhere(order, 3000);
    const asked = await desk.event(waiting, 'arrived');
    expect(pendingApproval(asked)).toMatchObject({ reasons: ['outside_refund'], owed: true });
    expect((await desk.get(`/v1/orders/${order.id}`)).amendments).toEqual([]);

    await desk.decide(asked, decision, fields);
    const decided = await desk.read(asked);
    // The red one is cheaper, and that money is in doubt too.
    expect(pendingApproval(decided)?.amount_minor).toBe(sent ? 1000 : undefined);
    expect((await desk.get(`/v1/orders/${order.id}`)).amendments).toHaveLength(sent);
    expect([settledMinor(decided), (await desk.online(`${style}3`)).held]).toEqual([0, held]);
    expect((await verifyLedger(stack.db, desk.id)).findings).toEqual([]);
  });

  /** A late order of a shirt and a kettle, with a chat that proposes a red shirt instead. */
  async function lateWithProposal(style) {
    const { lines } = await shirts(style);
    const payments = [{ method: 'card', amount_minor: 12_950 }];
    const order = await placeOrder(desk, 22, { lines: [...lines, KETTLE], shipping_minor: 0, payments });
    const [late, chat] = await Promise.all([order.report(PACKED), desk.chat(order, 'Swap the shirt for a red one')]);
    expect(remediesOf(chat)).toEqual(['exchange reserved 4000']);
    return { order, late, chat };
  }

  test.for([
    ['F', 'no'],
    ['G', 'yes'],
  ])('what a proposal kept out of a stopped order’s refund is owed: %s %s', async ([style, answer]) => {
    const { order, late, chat } = await lateWithProposal(style);
    await desk.decide(await desk.event(late, 'cancel'));
    await desk.say(chat, answer);
    const owed = await desk.until(late, pendingApproval);
    expect(pendingApproval(owed)).toMatchObject({ owed: true, amount_minor: 4000 });
    await desk.decide(owed);
    expect(await desk.balance(order)).toMatchObject({ refunded_minor: 12_950, refundable_minor: 0 });
  });

  test.for([
    ['H', 1, 'no', 'skipped', 4000],
    ['I', 2, 'no', 'skipped', 8000],
    ['J', 1, 'yes', 'already_made_good', 0],
  ])('a pick-fail claims again what a proposal had reserved: %s %i %s', async ([style, qty, answer, outcome, paid]) => {
    const lines = [{ sku: `${style}1`, name: 'Oxford shirt', qty, unit_price_minor: 4000 }];
    const order = await shirts(style, { status: 'placed', lines });
    const report = { order_id: order.id, sku: `${style}1`, qty };
    const asked = await desk.call('integration', 'POST', '/v1/pick-fails?wait=45', report);
    const chat = await desk.chat(order, 'Swap 1 shirt for a red one');
    expect(remediesOf(chat)).toEqual(['exchange reserved 4000']);
    let pick = await desk.say(asked, 'skip');
    expect(pick.approvals.at(-1)).toMatchObject({ subject: 'pick_report', status: 'pending' });
    pick = await desk.decide({ approvals: pick.approvals.slice(-1) });
    expect(pick.approvals.at(-1)).toMatchObject({ subject: 'pick_report', status: 'pending' });

    await desk.say(chat, answer);
    while (pendingApproval(pick)) pick = await desk.decide(pick);
    expect([pick.outcome, settledMinor(pick)]).toEqual([outcome, paid]);
  });

  test.for([
    ['K', 'red one', 'customer'],
    ['L', 'large', 'specialist'],
  ])('a change whose order ships before its approval sends nothing: %s %s', async ([style, wanted, waiting_for]) => {
    const lines = [{ sku: `${style}1`, name: 'Oxford shirt', unit_price_minor: 4000 }, KETTLE];
    const order = await shirts(style, { status: 'placed', lines });
    const proposed = await desk.chat(order, `Swap the shirt for a ${wanted}`);
    const dearer = wanted === 'large';
    if (dearer) await desk.say(proposed, 'yes');
    await desk.refundElsewhere(order, 100);
    const waiting = await (dearer ? desk.event(proposed, 'collected') : desk.say(proposed, 'yes'));
    await desk.put(`/v1/orders/${order.id}`, { ...order, status: 'shipped' });

    const ended = await desk.decide(waiting);
    expect(ended).toMatchObject({ waiting_for, remedies: [{ status: 'released' }] });
    expect(lastAnswer(ended)).toContain('can no longer be changed');
    expect(ended.state.handoff?.facts.join().includes('$5.00 that the customer paid') ?? false).toBe(dearer);
    expect((await desk.get(`/v1/orders/${order.id}`)).amendments).toEqual([]);
    expect((await desk.online(`${style}${dearer ? 2 : 3}`)).held).toBe(0);
  });

  test.for([
    ['M', 'chat'],
    ['N', 'late order'],
  ])('a new address and a cancellation reach whoever sends the changed goods: %s %s', async ([style, through]) => {
    const { order, late, chat } = await lateWithProposal(style);
    const depot = `depot-${style}`;
    await desk.put(`/v1/locations/${depot}`, { name: 'Depot', kind: 'online' });
    await desk.put(`/v1/stock/${depot}/${style}3`, { on_hand: 9 });
    await desk.say(chat, 'yes');
    const moving = await desk.chat(order, 'Please change the address on my order');
    await desk.say(await desk.say(moving, '44 Birch Lane, Austin, TX 73301'), 'yes');
    await (through === 'chat' ? agree(order, 'Cancel my order') : desk.event(late, 'cancel'));

    const told = await stack
      .db('messages')
      .where({ tenant_id: desk.id })
      .whereRaw("recipient ->> 'location_id' = ?", [depot])
      .orderBy('position')
      .pluck('template');
    const stop = through === 'chat' ? 'dispatch_stopped' : 'floor_order_stopped';
    expect(told).toEqual(['dispatch_goods', 'dispatch_readdressed', stop]);
    await desk.act(chat, 'close');
    const { locations } = await desk.get(`/v1/stock/${style}3`);
    expect(locations.find((at) => at.location_id === depot)).toMatchObject({ on_hand: 9, held: 0 });
  });

  test('a person can release an exchange whose parcel never comes', async () => {
    const waiting = await agree(await shirts('C'), 'I want to exchange the shirt for a red one');
    const { id: write_id } = waiting.state.writes[0];
    const released = await desk.act(waiting, 'decide_return', { write_id, decision: 'release' });
    expect([released.remedies[0].status, (await desk.online('C3')).held]).toEqual(['released', 0]);
  });
});

describe.concurrent('unshipped orders and addresses', () => {
  test('a cancellation refunds the whole order after the yes', async () => {
    const order = await desk.order({ status: 'placed', shipping_minor: 500 });
    const staged = await desk.chat(order, `Please cancel order ${order.id}`);
    expect((await desk.get(`/v1/orders/${order.id}`)).status).toBe('placed');
    expect(settledMinor(await desk.say(staged, 'Yes, cancel it'))).toBe(9450);
    expect((await desk.get(`/v1/orders/${order.id}`)).status).toBe('cancelled');
  });

  test('an order that ships before the yes is not cancelled', async () => {
    const order = await desk.order({ status: 'placed' });
    const staged = await desk.chat(order, 'Cancel my order');
    await desk.put(`/v1/orders/${order.id}`, { ...order, status: 'shipped' });
    const lapsed = await desk.say(staged, 'yes');
    expect([lapsed.remedies, lastAnswer(lapsed)]).toEqual([[], expect.stringContaining('Nothing was done')]);
  });

  test("one yes changes an order's address and the one on file, which a resync keeps", async () => {
    const order = await desk.order({ status: 'placed', customer: { email: 'moved@example.com', address: HOME } });
    const asked = await desk.chat(order, 'I moved. Please change the address on my order and my account');
    await desk.say(await desk.say(asked, '44 Birch Lane, Apt 2, Austin, TX 73301'), 'yes');

    const address = {
      line1: '44 Birch Lane',
      line2: 'Apt 2',
      city: 'Austin',
      region: 'TX',
      postal_code: '73301',
      country: 'US',
    };
    expect((await desk.get(`/v1/orders/${order.id}`)).shipping_address).toEqual(address);
    const resync = async (sent) => [
      (await desk.put(`/v1/orders/${order.id}`, { ...order, shipping_address: sent })).shipping_address,
      (await desk.put(`/v1/customers/${order.customer_id}`, { address: sent })).address,
    ];
    expect([await resync(HOME), await resync(undefined)]).toEqual(Array(2).fill([address, address]));
    // Once the shop's system has caught up, it has the last word again.
    await resync(address);
    expect(await resync(HOME)).toEqual([HOME, HOME]);
  });

  test("another customer's order is not found, and shows nothing", async () => {
    const [own, other] = [
      await desk.order(),
      await desk.order({ id: 'HL-70001', lines: [{ name: 'Secret telescope' }] }),
    ];
    const chat = await desk.chat(own, `Where is order ${other.id}?`);
    expect(lastAnswer(chat)).toContain('cannot find that order');
    expect(JSON.stringify(chat)).not.toMatch(/telescope/i);
  });
});

test('all of the above passes the audit', async () => {
  expect((await verifyLedger(stack.db, desk.id)).findings).toEqual([]);
});
