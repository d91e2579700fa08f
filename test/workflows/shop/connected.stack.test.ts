import { describe, expect, test } from 'vitest';
import { registerEndpoints } from '../../../activities/core/webhooks/endpoints.ts';
import { orderInput } from '../../../policy/contracts/retail.ts';
import { PACKED, placeOrder, remediesOf, textsTo } from '../../support/dark-store.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { historyText } from '../../support/history-text.ts';
import { useMcpRetailers } from '../../support/mcp-retailer.ts';
import { exchangeOf, lastText, staffNotes, stockProduct } from '../../support/shoes.ts';
import { pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { useReceivers } from '../../support/webhook-receiver.ts';
import { openDesk } from '../conversations/desk.ts';
import { GHEE, minutesAgo, openStore as openIssueStore } from '../issues/store.ts';
import { openDarkStore, toldFloor } from '../substitutions/shelves.ts';
import { dated, DAY, entriesOf, line, openStore } from '../sweeps/exports.ts';

const retailers = await useMcpRetailers();
const BUILTIN = { PLAIN_SALES_SYSTEM: 'builtin', PLAIN_STOCK_SYSTEM: 'builtin', PLAIN_STORE_SYSTEM: 'builtin' };
const receiver = (await useReceivers())();
const HOOKED = { HOOKED_WEBHOOK_URL: receiver.url, HOOKED_WEBHOOK_SECRET: receiver.secret };
const env = {
  ...retailers.env,
  ...BUILTIN,
  ...HOOKED,
  SHOP_RETRY_PAUSE: '20ms',
  STOCKED_SALES_SYSTEM: 'builtin',
  PAYING_MCP_PAYS: 'card, store_credit',
};
const stack = await useStack({ batches: true, env });

/** The shop with its retailer. `share` gives the retailer an order that Makegood has. */
function connect(shop) {
  const mcp = retailers.of(shop.id);
  const keep = (id, order, customer) => mcp.retailer.sales.set(id, { id, order: orderInput.parse(order), customer });
  return {
    ...shop,
    ...mcp,
    tools: () => mcp.applied().map(({ tool }) => tool),
    share(order) {
      keep(order.id, order, null);
      return order;
    },
    /** A sale that only the retailer knows. */
    sellThere(fields = {}, customer = { email: `${unique('buyer')}@example.com` }) {
      const order = { id: unique('order'), ...shop.orderBody({ customer_id: unique('customer'), ...fields }) };
      keep(order.id, order, customer);
      return order;
    },
    flagged: (aCase) => shop.until(aCase, ({ attention }) => attention.includes('shop_failed')),
    closed: (aCase) => shop.until(aCase, ({ status }) => status === 'closed'),
  };
}
const openSallie = async (options) => connect(await stack.shop('sallie', options));

describe.concurrent('returns', () => {
  test('an unknown order is fetched, refunded there and restocked, each once though replies are lost', async () => {
    const shop = await openSallie({ id: 'paying' });
    const order = shop.sellThere();
    shop.misbehave('post_refund', 'lose the reply');
    shop.misbehave('restock', 'lose the reply');
    const done = await shop.closed(await shop.bringBack(order));
    expect(done.remedies[0].tenders).toMatchObject([{ paid_by: 'mcp', amount_minor: 10_000 }]);
    expect(shop.calls).toEqual(['search_sales', 'post_refund', 'find_operation', 'restock', 'find_operation']);
    expect(shop.retailer.stockOf('amsterdam', 'SKU-1')).toBe(1);

    const credited = await shop.closed(await shop.bringBack(shop.sellThere(), { resolution: 'store_credit' }));
    expect(shop.applied('post_refund').map(({ method }) => method)).toEqual(['card', 'store_credit']);
    expect(lastText(credited)).not.toMatch(/undefined|\(code \)/);
  });

  test('goods that the retailer has refunded since we read the order are not paid again', async () => {
    const shop = await openSallie();
    const order = await shop.sell();
    shop.share({ ...order, refunded_minor: 10_000 });
    expect((await shop.send('associate', 'POST', '/v1/returns', shop.returnBody(order))).status).toBe(422);
    expect(await shop.balance(order)).toMatchObject({ refundable_minor: 0 });
  });

  test('an order is not called unknown while the system is down, and worn goods are not restocked', async () => {
    const shop = await openSallie();
    const order = shop.sellThere();
    shop.misbehave('search_sales', '503');
    const bring = (fields) => shop.send('associate', 'POST', '/v1/returns', shop.returnBody(order, fields));
    expect((await bring()).status).toBe(503);
    expect((await bring({ order_id: 'nobody-has-this' })).status).toBe(404);
    const worn = await shop.bringBack(order, { condition: 'worn' });
    expect(settledMinor(await shop.closed(pendingApproval(worn) ? await shop.decide(worn) : worn))).toBe(10_000);
    expect(shop.tools()).toEqual([]);
  });

  test('an order that was fetched on its way can be returned once it has been delivered there', async () => {
    const shop = await openSallie();
    const order = shop.sellThere({ channel: 'online', status: 'placed' });
    const lookUp = () => shop.get(`/v1/sales?number=${order.id}`);
    await lookUp();
    shop.retailer.sales.get(order.id).order.status = 'delivered';
    shop.misbehave('search_sales', '503');
    await lookUp();
    expect((await shop.get(`/v1/orders/${order.id}`)).status).toBe('placed');
    expect(await shop.bringBack(order)).toMatchObject({ outcome: 'refunded', approvals: [] });
  });

  test('a no-receipt return finds its sale there, and trusts no match while the system is down', async () => {
    const shop = await openSallie();
    const lookup = { email: 'ada@example.com' };
    const order = shop.sellThere({ lines: [{ qty: 2, unit_price_minor: 2000 }] }, lookup);
    expect(await shop.bringBack(null, { lookup })).toMatchObject({ order_id: order.id, outcome: 'refunded' });
    shop.down.add('search_sales');
    const doubted = pendingApproval(await shop.bringBack(null, { lookup }));
    expect(doubted).toMatchObject({ subject: 'sale', candidates: [{ order_id: order.id }] });
    expect(doubted.tried.join()).toContain('did not answer');
  });

  test('a refused hold is not promised, and the next source is held, moved and taken', async () => {
    const shop = await openSallie({ id: 'hooked' });
    await registerEndpoints(stack.db, shop.id, stack.services.connectors.webhooks(shop.id));
    const sku = await stockProduct(shop, {});
    shop.retailer.setStock('amsterdam', sku, 1);
    shop.retailer.setStock('utrecht', sku, 1);
    shop.misbehave('place_hold', 'refuse');
    const order = shop.sellThere();
    const moving = await shop.bringBack(order, exchangeOf(order, sku));
    expect(moving).toMatchObject({ waiting_for: 'transfer', state: { stock_source_store_id: 'utrecht' } });
    expect(textsTo(moving)).toHaveLength(1);
    expect(shop.retailer.stockOf('utrecht', sku)).toBe(0);
    await shop.event(moving, 'arrived');
    expect(await shop.event(moving, 'collected')).toMatchObject({ status: 'closed', outcome: 'exchanged' });
    expect(shop.applied()).toMatchObject([
      { tool: 'place_hold', location_id: 'utrecht' },
      { tool: 'move_hold', location_id: 'utrecht', to_location_id: 'amsterdam' },
      { tool: 'take_hold', location_id: 'amsterdam', on_order: false },
      { tool: 'restock', lines: [{ sku: 'SKU-1', qty: 1 }] },
    ]);
    await receiver.next('case.closed');
    const holds = receiver.requests.filter(({ event }) => event.type.startsWith('hold.'));
    expect(holds.map(({ event }) => `${event.type} ${event.data.source_id}`)).toEqual(
      ['placed', 'arrived', 'ended'].map((what) => `hold.${what} utrecht`),
    );
  });

  test('a hold without an answer goes before a person, is promised once it has one, and is released', async () => {
    const shop = await openSallie();
    const sku = await stockProduct(shop, {});
    shop.retailer.setStock('amsterdam', sku, 1);
    shop.down.add('place_hold');
    const order = shop.sellThere();
    const stuck = await shop.flagged(await shop.bringBack(order, exchangeOf(order, sku)));
    expect(stuck).toMatchObject({ messages: [], unconfirmed_operations: [{ kind: 'place_hold', status: 'failing' }] });
    expect((await shop.tryEvent(stuck, 'collected')).status).toBe(409);
    shop.down.clear();
    expect((await shop.until(stuck, ({ waiting_for }) => waiting_for === 'collection')).attention).toEqual([]);
    expect((await shop.event(stuck, 'cancel')).status).toBe('closed');
    expect(shop.tools()).toEqual(['place_hold', 'release_hold']);
    expect(shop.retailer.stockOf('amsterdam', sku)).toBe(1);
  });

  test('a refused restock keeps its case open until a person has it tried again, or sees to it', async () => {
    const shop = await openSallie();
    shop.misbehave('restock', 'refuse', 'refuse');
    const [first, second] = await Promise.all([1, 2].map(() => shop.bringBack(shop.sellThere())));
    expect(first).toMatchObject({ outcome: 'refunded', waiting_for: 'shop', attention: ['shop_failed'] });
    expect(first.unconfirmed_operations).toMatchObject([{ status: 'refused', cause: 'A stocktake is under way' }]);
    expect(staffNotes(first)).toContain('a connected system has refused');
    expect((await shop.tryEvent(first, 'shop', { action: 'give_up' })).status).toBe(409);
    expect((await shop.event(first, 'shop', { action: 'retry' })).status).toBe('closed');
    expect((await shop.event(second, 'shop', { action: 'done' })).status).toBe('closed');
    expect(shop.applied()).toMatchObject([{ tool: 'restock', idempotency_key: `${first.id}-operation-1-try-2` }]);
  });

  test('a tenant on the built-in systems records no operation and calls nobody', async () => {
    const shop = await openSallie({ id: 'plain' });
    const order = await shop.sell();
    const held = await shop.bringBack(order, exchangeOf(order, await stockProduct(shop, { amsterdam: 1 })));
    expect((await shop.event(held, 'collected')).status).toBe('closed');
    expect([await stack.db('shop_operations').where({ tenant_id: 'plain' }), shop.calls]).toEqual([[], []]);
    expect(historyText(await stack.history(held.id))).not.toMatch(/checkShop|shopOperations/);
  });
});

describe.concurrent('substitutions', () => {
  async function askCustomer(substitutes = [{}]) {
    const shop = connect(await openDarkStore(stack));
    const [milk, ...others] = await shop.shelve(substitutes.map((product) => ({ ...product, on_hand: 0 })));
    for (const sku of others) shop.retailer.setStock(shop.location_id, sku, 3);
    const order = shop.share(await shop.order(milk));
    return { shop, order, others, asked: await shop.pickFail(order) };
  }

  test('the swap is held, amended and passed to the picker before the customer hears of it', async () => {
    const { shop, order, others, asked } = await askCustomer();
    shop.down.add('amend_order');
    const waiting = await shop.flagged(await shop.reply(asked, '1'));
    expect(textsTo(waiting)).toEqual(textsTo(asked));
    shop.down.clear();
    const done = await shop.closed(waiting);
    expect([done.outcome, textsTo(done).length]).toEqual(['swapped', textsTo(asked).length + 1]);
    expect(shop.tools()).toEqual(['place_hold', 'instruct_picker', 'amend_order', 'take_hold']);
    expect(shop.applied('take_hold')).toMatchObject([{ on_order: true }]);
    expect(shop.retailer.sales.get(order.id).order.lines.map(({ sku }) => sku)).toEqual(['TEA', others[0]]);
    expect(shop.retailer.stockOf(shop.location_id, others[0])).toBe(2);
    await shop.expectSoundLedger();
  });

  test('a refused hold asks the customer again, and a skip takes the line out', async () => {
    const { shop, asked } = await askCustomer([{}, { name: 'Valley milk' }]);
    shop.misbehave('place_hold', 'refuse');
    const again = await shop.reply(asked, '1');
    expect([again.waiting_for, again.state.candidates.length, toldFloor(again)]).toEqual([
      'customer',
      1,
      toldFloor(asked),
    ]);
    expect(settledMinor(await shop.decide(await shop.reply(again, 'skip')))).toBe(10_000);
    expect(shop.applied()).toMatchObject([{ substitute: null }, { remove: [{ line_id: '1', qty: 1 }], add: [] }]);
  });

  test('a picker is not kept waiting for a hold that gets no answer', async () => {
    const { shop, others, asked } = await askCustomer();
    shop.down.add('place_hold');
    const skipped = await shop.until(await shop.reply(asked, '1'), ({ state }) => state.resolution === 'skipped');
    expect(skipped.state).toMatchObject({ picker_instruction: 'skip', reason: 'stock_unknown' });
    shop.down.clear();
    await shop.closed(await shop.decide(skipped));
    expect(shop.tools()).toEqual(['place_hold', 'release_hold', 'instruct_picker', 'amend_order']);
    expect(shop.retailer.stockOf(shop.location_id, others[0])).toBe(3);
  });
});

describe.concurrent('batches', () => {
  test('a sweep marks down, writes off and flags stock out, and labels no price that was refused', async () => {
    const shop = connect(await stack.shop('zipcart'));
    const store = await openStore(shop);
    const [gone, restocked] = [line({ expiry_date: dated(-1) }), line({ expiry_date: dated(-1) })];
    shop.retailer.setStock(store.id, gone.sku, 20);
    shop.retailer.setStock(store.id, restocked.sku, 25);
    shop.misbehave('apply_markdown', 'refuse', 'lose the reply');
    shop.down.add('apply_markdown');
    const waiting = await shop.flagged(await shop.decide(await store.sweep([gone, restocked, line(), line()])));
    const walkLists = () =>
      stack
        .db('messages')
        .where({ case_id: waiting.id, template: 'sweep_walk_list' })
        .orderBy('position')
        .pluck('text');
    expect(shop.tools()).toEqual(['write_off', 'write_off', 'flag_out_of_stock']);
    expect(await walkLists()).toEqual([expect.stringContaining(gone.sku)]);
    shop.down.clear();
    const done = await shop.closed(waiting);
    expect((await walkLists()).map((text) => text.includes(gone.sku))).toEqual([true, false]);

    const entries = await entriesOf(shop, done);
    expect(entries.map(({ status }) => status)).toEqual(['applied', 'applied', 'flagged', 'applied']);
    expect(entries[2].reason).toContain('did not take the new price');
    expect(shop.applied()).toMatchObject([
      { tool: 'write_off', sku: gone.sku, qty: 20 },
      { tool: 'write_off', sku: restocked.sku, qty: 20 },
      { tool: 'flag_out_of_stock', sku: gone.sku },
      { tool: 'apply_markdown', sku: entries[3].sku, price_minor: entries[3].new_price_minor },
    ]);
    expect((await shop.get(`/v1/locations/${store.id}/markdowns?on=${DAY}`)).items).toMatchObject([
      { sku: entries[3].sku },
    ]);
  });

  test('a replacement that waits for the system holds up no other approval', async () => {
    const shop = connect(await stack.shop('zipcart'));
    const store = await openIssueStore(shop);
    shop.retailer.setStock(store.location_id, 'MILK', 1);
    await store.complain(shop.share(await store.sell()), 'wrong milk');
    await store.complain(shop.share(await store.sell({ lines: [GHEE] })), 'the ghee is missing');
    const batch = await store.batch();
    const [bulk, single] = batch.approvals;
    shop.down.add('place_hold');
    await store.decide(bulk.id);
    await shop.flagged(batch);
    await store.decide(single.id);
    await shop.until(batch, (now) => settledMinor(now) === single.amount_minor);
    expect(shop.tools()).toEqual([]);

    shop.down.clear();
    await shop.closed(batch);
    expect(shop.tools()).toEqual(['place_hold', 'reship', 'take_hold']);
  });

  test('a replacement that queues behind another is not shipped once its order is refunded elsewhere', async () => {
    const shop = connect(await stack.shop('zipcart'));
    const store = await openIssueStore(shop);
    shop.retailer.setStock(store.location_id, 'MILK', 2);
    const orders = [shop.share(await store.sell()), shop.share(await store.sell())];
    for (const order of orders) await store.complain(order, 'wrong milk');
    shop.down.add('place_hold');
    const stuck = await shop.flagged(await shop.decide(await store.batch()));
    await shop.refundElsewhere(orders[1], orders[1].balance.paid_minor);
    shop.down.clear();
    expect(pendingApproval(await shop.until(stuck, pendingApproval))).toMatchObject({ reasons: ['outside_refund'] });
    expect(shop.applied('reship').map(({ order_id }) => order_id)).toEqual([orders[0].id]);
  });

  test('goods that the system only holds are not sent once the order is refunded elsewhere', async () => {
    const shop = connect(await stack.shop('zipcart', { id: 'stocked' }));
    const store = await openIssueStore(shop);
    shop.retailer.setStock(store.location_id, 'MILK', 1);
    const issue = await store.issue('wrong milk');
    shop.down.add('place_hold');
    const stuck = await shop.flagged(await shop.decide(await store.batch()));
    await shop.refundElsewhere(issue.order, issue.order.balance.paid_minor);
    shop.down.clear();
    await shop.closed(stuck);
    expect([shop.tools(), (await store.read(issue)).status]).toEqual([['place_hold', 'release_hold'], 'open']);
  });

  test('while a replacement waits for the system, the next batch gets the complaints that were put off', async () => {
    const shop = connect(await stack.shop('zipcart'));
    const store = await openIssueStore(shop);
    shop.retailer.setStock(store.location_id, 'MILK', 1);
    await store.complain(shop.share(await store.sell()), 'wrong milk');
    const put_off = await store.issue('very late');
    const late = await store.track(shop.share(put_off.order), { delivered_at: minutesAgo(40) });
    shop.down.add('place_hold');
    const stuck = await shop.flagged(await shop.decide(await store.batch()));
    const row = () => stack.db('issues').where({ entry_id: put_off.entry_id }).first('held', 'case_id');
    await eventually(row, ({ held }) => !held);
    await shop.decide(late, 'reject');
    const next = await store.batch();
    expect(await store.entries(next)).toMatchObject([{ entry_id: put_off.entry_id, status: 'proposed' }]);

    shop.down.clear();
    await shop.closed(stuck);
    expect(await row()).toEqual({ held: true, case_id: next.id });
  });

  test('a replacement is reshipped there, and becomes a refund if that is refused', async () => {
    const shop = connect(await stack.shop('zipcart'));
    const store = await openIssueStore(shop);
    shop.retailer.setStock(store.location_id, 'MILK', 2);
    for (const text of ['wrong milk', 'you sent the wrong milk'])
      await store.complain(shop.share(await store.sell()), text);
    shop.misbehave('reship', 'refuse');
    await store.complain(shop.share(await store.sell()), 'eggs are missing');
    shop.down.add('place_hold');
    const stuck = await shop.flagged(await shop.decide(await store.batch()));
    await shop.until(stuck, (batch) => settledMinor(batch) === 9000);
    shop.down.clear();
    const waiting = await shop.until(stuck, pendingApproval);
    expect(pendingApproval(waiting)).toMatchObject({ reason: 'out_of_stock', amount_minor: 8000 });
    await shop.closed(await shop.decide(waiting));
    expect(shop.tools()).toEqual(['place_hold', 'release_hold', 'place_hold', 'reship', 'take_hold']);
    expect(shop.retailer.stockOf(store.location_id, 'MILK')).toBe(1);
  });
});

test('each of two recalls holds the goods there, so that the first count does not put them back on sale', async () => {
  const shop = await openSallie();
  const sku = await stockProduct(shop, { amsterdam: 5 });
  shop.retailer.setStock('amsterdam', sku, 5);
  for (const [earlier, batch_id] of ['L1', 'L2'].entries()) {
    const recall = { recall_id: unique('recall'), sku, batch_id, reason: 'The sole comes loose' };
    const aCase = await shop.decide(await shop.call('supervisor', 'POST', '/v1/recalls?wait=45', recall));
    await eventually(() => shop.applied('place_hold').length === earlier + 1);
    expect(await stack.db('holds').where({ case_id: aCase.id })).toMatchObject([{ qty: 5, status: 'ready' }]);
  }
});

describe.concurrent('cancellations and changes', () => {
  test('a late order is stopped and refunded only if the system cancels it', async () => {
    const shop = connect(await stack.shop('zipcart'));
    const [stoppable, left] = [shop.share(await placeOrder(shop, 22)), await placeOrder(shop, 22)];
    shop.share({ ...left, status: 'shipped' });
    const stopped = await shop.event(await stoppable.report(PACKED), 'cancel');
    expect(remediesOf(stopped)).toEqual(['refund reserved 40000']);
    expect(shop.retailer.sales.get(stoppable.id).order.status).toBe('cancelled');

    const refused = await shop.event(await left.report(PACKED), 'cancel');
    expect([remediesOf(refused), lastText(refused)]).toEqual([[], expect.stringContaining('could not cancel')]);
    expect((await shop.get(`/v1/orders/${left.id}`)).status).toBe('placed');
  });

  test('a conversation readdresses and cancels there, and says so only afterwards', async () => {
    const desk = connect(await openDesk(stack));
    const order = desk.share(await desk.order({ status: 'placed' }));
    const asked = await desk.chat(order, 'Please change the address on my order');
    const moved = await desk.say(await desk.say(asked, '44 Birch Lane, Austin, TX 73301'), 'yes');
    expect(lastText(moved)).toContain('44 Birch Lane');
    expect(desk.retailer.sales.get(order.id).order.shipping_address.line1).toBe('44 Birch Lane');
    expect(historyText(await stack.history(`${moved.id}-operations`))).not.toContain('Birch');

    desk.down.add('cancel_order');
    const waiting = await desk.flagged(await desk.say(await desk.chat(order, 'Cancel my order'), 'yes'));
    expect([waiting.remedies, lastText(waiting)]).toEqual([[], expect.stringContaining('once it is certain')]);
    desk.down.clear();
    const cancelled = await desk.until(waiting, (aCase) => textsTo(aCase).join().includes('is cancelled'));
    await desk.until(cancelled, (aCase) => settledMinor(aCase) === 8950);
    expect(desk.tools()).toEqual(['change_address', 'cancel_order']);
  });

  test('when a person gives up on a change, the order stays as it was and the customer hears so', async () => {
    const desk = connect(await openDesk(stack));
    const order = desk.share(await desk.order({ status: 'placed' }));
    desk.down.add('cancel_order');
    const waiting = await desk.flagged(await desk.say(await desk.chat(order, 'Cancel my order'), 'yes'));
    expect((await desk.tryEvent(waiting, 'cancel')).status).toBe(409);
    const ended = await desk.event(waiting, 'shop', { action: 'give_up' });
    expect(ended).toMatchObject({ remedies: [], attention: [], state: { writes: [{ status: 'declined' }] } });
    expect(lastText(ended)).toContain('stays as it was');
    expect((await desk.get(`/v1/orders/${order.id}`)).status).toBe('placed');
  });

  test('goods are restocked there when their parcel arrives, and not when it is waived', async () => {
    const desk = connect(await openDesk(stack));
    const returning = async () =>
      desk.say(await desk.chat(desk.share(await desk.order()), 'I want to return the kettle'), 'yes');
    const [waived, sent] = await Promise.all([returning(), returning()]);
    const decision = { write_id: waived.state.writes[0].id, decision: 'go_ahead' };
    expect(settledMinor(await desk.act(waived, 'decide_return', decision))).toBe(8950);
    await desk.event(sent, 'arrived');
    expect(desk.applied()).toMatchObject([{ tool: 'restock', order_id: sent.order_id }]);
    await desk.event(waived, 'arrived');
    await eventually(() => desk.applied().length === 2);
    expect(desk.applied().slice(1)).toMatchObject([{ tool: 'restock', order_id: waived.order_id }]);
  });

  test('a lost parcel is held and reshipped there, and a refused hold reserves nothing', async () => {
    const desk = connect(await openDesk(stack));
    desk.retailer.setStock('online', 'KET-1', 2);
    const shipments = [{ carrier: 'FedEx', tracking_number: '1', status: 'lost' }];
    const order = desk.share(await desk.order({ status: 'shipped', shipments }));
    const agree = async () => desk.say(await desk.chat(order, 'My parcel is lost, please send a replacement'), 'yes');
    desk.misbehave('place_hold', 'refuse');
    expect(remediesOf(await agree())).toEqual([expect.stringContaining('exchange released')]);
    expect(remediesOf(await agree())).toEqual([expect.stringContaining('exchange settled')]);
    expect(desk.applied()).toMatchObject([
      { tool: 'place_hold' },
      { tool: 'reship', address: { line1: '9 Old Road' } },
    ]);
  });
});
