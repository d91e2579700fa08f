import { answering, attend } from './attend.ts';

const MILK = { category: 'milk', pack_size: '500 ml' };
const PACKED = { pick_started_at: 1, pick_completed_at: 3, packed_at: 4 };
const EXPORT_HEADER = 'sku,name,category,batch_id,expiry_date,qty_on_hand,shelf_zone,avg_daily_sales_7d,current_price';

const dayFromNow = (days) =>
  new Date(Date.now() + days * 86_400_000).toLocaleDateString('en-CA', { timeZone: 'Asia/Kolkata' });

/** A day at a dark store of its own: orders with their delays and pick-fails, then the complaints, and a sweep. */
export async function darkStoreDay(run, id, roll) {
  const shop = run.shops.zipcart;
  await shop.call('admin', 'PUT', `/v1/locations/${id}`, { staff_channels: { supervisor: { slack: 'CZIPCART' } } });
  const basket = [
    { sku: `MILK-${id}`, name: 'Meadow toned milk', unit_price_minor: 3000 },
    { sku: `EGGS-${id}`, name: 'Farm eggs', unit_price_minor: roll.between(6000, 9000) },
    { sku: `GHEE-${id}`, name: 'Cow ghee', unit_price_minor: roll.between(30_000, 40_000) },
  ];
  const shelf = { ...MILK, category: `milk-${id}` };
  await Promise.all([
    shop.stock(basket[0].sku, { ...shelf, name: basket[0].name, price_minor: 3000 }, { [id]: 0 }),
    shop.stock(`CHEAP-${id}`, { ...shelf, name: 'Hillside toned milk', price_minor: 2650 }, { [id]: 1 }),
    shop.stock(`DEAR-${id}`, { ...shelf, name: 'Valley toned milk', price_minor: 3200 }, { [id]: 1 }),
    shop.stock(basket[1].sku, { name: basket[1].name, price_minor: basket[1].unit_price_minor }, { [id]: 1 }),
  ]);

  async function ordersThenComplaints() {
    const orders = [1, 2, 3].map((number) => deliver(run, shop, `${id}-${number}`, roll.fork(number), id, basket));
    const delivered = await Promise.all(orders);
    // The batch runs while these orders' refunds and goodwill are still being decided and paid.
    await Promise.all([complain(run, shop, id, roll, delivered), ...delivered.map(({ rest }) => rest)]);
  }
  await Promise.all([ordersThenComplaints(), sweep(run, shop, id, roll.fork('sweep'))]);
}

/** What most orders are: a case that must end with nothing said and nothing paid. */
export async function punctualOrder(run, order_id) {
  const shop = run.shops.zipcart;
  const [placed_at, delivered_at] = [new Date(Date.now() - 600_000).toISOString(), new Date().toISOString()];
  const order = await shop.sell(
    order_id,
    ['upi'],
    { channel: 'online', status: 'placed', placed_at },
    { reach: 'none' },
  );
  order.fate = 'on time';
  const promised_window = { from: placed_at, to: delivered_at };
  const event = { event_id: order_id, order_id, placed_at, promised_window, delivered_at };
  await attend(run, shop, await shop.post('integration', '/v1/order-events', event));
}

/** Returns once the order has arrived or was stopped. `rest` is what its cases still have to do. */
async function deliver(run, shop, order_id, roll, location_id, basket) {
  // The first two of a day are certain, so that the smallest run has a delay and a pick-fail.
  const fate = order_id.endsWith('-1') ? 'late' : roll.weighted({ 'on time': 70, late: 10, stopped: 20 });
  const short = order_id.endsWith('-2') || roll.chance(0.6);
  const age = fate === 'on time' ? 8 : 40;
  const placed = Date.now() - age * 60_000;
  const at = (minutes) => new Date(placed + minutes * 60_000).toISOString();
  const order = await shop.sell(order_id, [roll.weighted({ upi: 88, cash_on_delivery: 12 })], {
    location_id,
    channel: 'online',
    status: 'placed',
    placed_at: at(0),
    lines: basket,
  });
  order.fate = fate;
  const report = (event_id, steps) =>
    shop.post('integration', '/v1/order-events', {
      event_id,
      order_id,
      placed_at: at(0),
      promised_window: { from: at(0), to: at(15) },
      ...Object.fromEntries(Object.entries(steps).map(([step, minutes]) => [step, at(minutes)])),
    });

  const customer = answering(run, shop, order, roll.fork('answers'), { silent: roll.chance(0.15) });
  async function pick() {
    order.claimed[basket[0].sku] = 1;
    order.short = basket[0];
    const aCase = await shop.post(
      'integration',
      '/v1/pick-fails',
      { order_id, sku: basket[0].sku, qty: 1 },
      [409, 422],
    );
    return aCase && attend(run, shop, aCase, { customer, until: ({ state }) => Boolean(state.picker_instruction) });
  }
  async function fallBehind() {
    const aCase = await report('packed', PACKED);
    if (fate !== 'stopped') return aCase;
    for (const { sku } of basket) order.claimed[sku] = 1;
    return (await shop.event('integration', aCase, 'stop', 'cancel')) ?? aCase;
  }
  const [substitution, behind] = await Promise.all([short && pick(), fate !== 'on time' && fallBehind()]);

  const arrival = { ...PACKED, dispatched_at: age - 2, delivered_at: age };
  const watched = fate === 'stopped' ? behind : await report('delivered', arrival);
  // An earlier step's report comes after the last one.
  if (fate === 'late') await report('picking', { pick_started_at: 1 });
  const cases = [watched, substitution].filter(Boolean);
  return { order, rest: run.track(Promise.all(cases.map((aCase) => attend(run, shop, aCase, { customer })))) };
}

/** Some complain of the milk, which a substitution may be refunding, and some say the same thing twice. */
async function complain(run, shop, location_id, roll, delivered) {
  const orders = delivered.map(({ order }) => order).filter(({ fate }) => fate !== 'stopped');
  for (const [number, order] of [orders[0], roll.oneOf(orders), roll.oneOf(orders)].entries()) {
    const { sku, name } = order.lines[roll.between(0, 1)];
    const customer_text = roll.chance(0.3) ? `I got the wrong item instead of ${name}` : `${name} is missing`;
    const issue = { issue_id: `${location_id}-${number}`, order_id: order.id, customer_text, channel: 'sms' };
    order.claimed[sku] = 1;
    await shop.call('integration', 'POST', '/v1/issues', issue);
    run.diary.issues.push(issue.issue_id);
  }
  await attend(run, shop, await shop.post('integration', '/v1/issue-batches', { batch_id: location_id, location_id }));
}

async function sweep(run, shop, location_id, roll) {
  const [sku, expired] = [`CURD-${location_id}`, roll.between(2, 9)];
  await shop.stock(sku, { name: 'Curd', price_minor: 4500 }, { [location_id]: 100 });
  const batches = [`old,${dayFromNow(-2)},${expired}`, `soon,${dayFromNow(2)},40`, `new,${dayFromNow(30)},20`];
  const csv = [EXPORT_HEADER, ...batches.map((batch) => `${sku},Curd,dairy,${batch},C2,4,45.00`)].join('\n');
  const file = await shop.call('integration', 'POST', '/v1/files?name=batches.csv', csv, { type: 'text/csv' });
  const request = { location_id, sweep_date: dayFromNow(0), file_id: file.id };
  const aCase = await shop.post('integration', '/v1/sweeps', request);
  run.diary.pulled.push({ case_id: aCase.id, sku, qty: expired });
  await attend(run, shop, aCase);
}
