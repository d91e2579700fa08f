import { expect, test } from 'vitest';
import { unique } from '../../support/database.ts';
import { exchangeOf, stockOf, stockProduct } from '../../support/shoes.ts';
import { pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { openDesk } from '../conversations/desk.ts';
import { line, openStore } from '../sweeps/exports.ts';

// Each answer comes after its deadline and before its timer has run. The timers are hours away, and the records are aged.

const stack = await useStack({ batches: true });
const shop = await stack.shop();
const past = () => new Date(Date.now() - 30_000);
const age = (aCase) => stack.db('approvals').where({ case_id: aCase.id }).update({ deadline_at: past() });
const tell = (at, aCase, event) =>
  at.send('integration', 'POST', `/v1/cases/${aCase.id}/events`, { event_id: unique('event'), ...event });

test('a decision after the deadline is refused, and nothing is paid', async () => {
  const waiting = await shop.bringBack(await shop.sell({ lines: [{ unit_price_minor: 18_000 }] }));
  await age(waiting);
  for (const decision of ['approve', 'reject'])
    expect(await shop.tryDecide(waiting, decision)).toMatchObject({
      status: 409,
      body: { detail: expect.stringContaining('expired') },
    });
  expect(settledMinor(await shop.read(waiting))).toBe(0);
});

test('so is one in bulk', async () => {
  const zipcart = await stack.shop('zipcart');
  const sweep = await (await openStore(zipcart)).sweep([line()]);
  await age(sweep);
  expect((await zipcart.tryDecide(sweep)).status).toBe(409);
  expect((await zipcart.get(`/v1/approvals/${pendingApproval(sweep).id}/entries`)).items).toMatchObject([
    { approved: false },
  ]);
});

test('a hold that has run out is neither collected nor extended', async () => {
  const [order, sku] = [await shop.sell(), await stockProduct(shop, { amsterdam: 1 })];
  const held = await shop.bringBack(order, exchangeOf(order, sku));
  const exchange = { ...held.state.exchange, hold_expires_at: past().toISOString() };
  await stack
    .db('cases')
    .where({ id: held.id })
    .update({ state: stack.db.raw('state || ?::jsonb', [JSON.stringify({ exchange })]) });
  for (const type of ['collected', 'extend_hold']) expect((await tell(shop, held, { type })).status).toBe(409);
  expect(await stockOf(shop, sku)).toEqual({ amsterdam: [1, 1] });
});

test('a yes counts by when it was said, not by when a worker heard it', async () => {
  const desk = await openDesk(stack);
  const propose = async () => desk.chat(await desk.order(), 'The kettle is broken, I want a refund');
  const [timely, late] = [await propose(), await propose()];
  await stack.stopWorker();
  for (const chat of [timely, late]) await tell(desk, chat, { type: 'reply', text: 'Yes please' });
  await stack
    .db('messages')
    .where({ case_id: late.id, text: 'Yes please' })
    .update({ created_at: new Date(Date.now() + 31 * 60_000) });
  await stack.startWorker();

  expect(settledMinor(await desk.read(timely))).toBe(8950);
  const lapsed = await desk.read(late);
  expect(lapsed.remedies).toMatchObject([{ status: 'released' }]);
  expect(lapsed.state.reply.text).toContain('too late');
});
