import { DateTime } from 'luxon';
import { afterAll, afterEach, describe, expect, test } from 'vitest';
import { draftLateNotice, wordRollUp } from '../../../activities/kinds/late-orders/steps/model-tasks.ts';
import { scheduleId } from '../../../clients/background/schedules.ts';
import { replies, startAnthropicServer } from '../../support/anthropic-server.ts';
import { ON_TIME, PACKED, placeOrder, textsTo } from '../../support/dark-store.ts';
import { eventually } from '../../support/eventually.ts';
import { useStack } from '../../support/stack.ts';

const anthropic = await startAnthropicServer();
const stack = await useStack({ env: anthropic.variables, batches: true, schedules: true });
afterEach(() => anthropic.reset());
afterAll(() => anthropic.close());

// Or a Schedule could fire in the middle of a test.
const UNSCHEDULED = { roll_up_at: 'off' };

describe('the notice', async () => {
  const shop = await stack.shop('zipcart', {
    policy: { late_orders: { ...UNSCHEDULED, eta_samples: 1 }, sweep: { at: 'off' } },
  });
  await (await placeOrder(shop, 60)).report(ON_TIME);
  const lateCase = async () => (await placeOrder(shop, 40)).report(PACKED);
  const STANDARD = /^Zipcart: sorry, your order is running late\. It has had to wait for a rider\. We now expect it by/;

  const drafting = (more) => (request) => {
    const [, eta] = /name="eta">\n(.*)\n/.exec(request.body.messages[0].content.map(({ text }) => text).join(''));
    return replies.json({ message: `Zipcart: our fault. Expect it by ${eta}, or reply "cancel my order".${more}` });
  };

  test('is the economy tier’s draft, where that keeps to the facts', async () => {
    anthropic.respond(drafting(''));
    const late = await lateCase();
    expect(textsTo(late)).toEqual([expect.stringMatching(/^Zipcart: our fault\. Expect it by \d/)]);
    expect(late.model_calls).toMatchObject([{ task: draftLateNotice.name, tier: 'economy', outcome: 'answered' }]);
    expect(await stack.db('messages').where({ case_id: late.id, audience: 'customer' })).toMatchObject([
      { urgent: true, expires_at: new Date(late.state.revised_eta) },
    ]);
  });

  test.each([' Or in 5 minutes.', ' Here is ₹100.', ' We will credit your wallet.'])(
    'is the template, where the draft adds "%s"',
    async (more) => {
      anthropic.respond(drafting(more));
      expect(textsTo(await lateCase())).toEqual([expect.stringMatching(STANDARD)]);
      expect(anthropic.requests.length).toBeGreaterThan(0);
    },
  );

  test('is the template with both models down, and the manager is still asked', async () => {
    anthropic.respond(() => replies.overloaded);
    const late = await lateCase();
    expect(textsTo(late)).toEqual([expect.stringMatching(STANDARD)]);
    expect(late.waiting_for).toBe('approval');
  });

  test('is not sent if the order arrives while the model writes', async () => {
    const order = await placeOrder(shop, 40);
    anthropic.respond(async (request) => {
      await shop.call('integration', 'POST', '/v1/order-events', order.eventOf({ ...ON_TIME, delivered_at: 39 }));
      return drafting('')(request);
    });
    expect(textsTo(await order.report(PACKED))).toEqual([expect.stringContaining('later than we promised')]);
  });

  test('loses its ETA if that has passed by the time it can be sent', async () => {
    anthropic.respond(drafting(''));
    const order = await placeOrder(shop, 40, { customer: { phone: null } });
    const unreached = await order.report(PACKED);
    expect(unreached.attention).toEqual(['customer_untold']);
    const past = JSON.stringify({ told_eta: order.at(39) });
    await stack
      .db('cases')
      .where({ id: unreached.id })
      .update({ state: stack.db.raw('state || ?::jsonb', [past]) });

    const told = await shop.event(unreached, 'contact', { contact: { phone: '+919800000001' } });
    expect(told.messages).toMatchObject([
      { status: 'dropped' },
      { status: 'sent', text: expect.stringContaining('cannot give you a reliable time') },
    ]);
  });
});

describe('the roll-up', async () => {
  const shop = await stack.shop('zipcart', { policy: { late_orders: UNSCHEDULED, sweep: { at: 'off' } } });
  const yesterday = DateTime.now().setZone('Asia/Kolkata').minus({ days: 1 }).startOf('day');
  const date = yesterday.toISODate();
  const deliver = async (hour, steps, fields?) =>
    (await placeOrder(shop, -yesterday.plus({ hour, minute: 10 }).diffNow('minutes').minutes, fields)).report(steps);
  const NO_RIDER = { ...PACKED, dispatched_at: 18, delivered_at: 23 };
  const rollUp = () => shop.call('supervisor', 'POST', '/v1/late-roll-ups?wait=45', { location_id: 'blr-01', date });
  const reports = (count) =>
    eventually(
      () =>
        stack
          .db('messages')
          .where({ tenant_id: shop.id, template: 'late_roll_up', status: 'sent' })
          .orderBy('position'),
      ({ length }) => length >= count,
    );

  test('counts by stage and local hour, and is worded by one standard-tier call', async () => {
    await Promise.all([
      deliver(0, NO_RIDER),
      deliver(19, NO_RIDER),
      deliver(19, { delivered_at: 23 }),
      deliver(19, ON_TIME),
      deliver(-1, NO_RIDER),
      deliver(19, NO_RIDER, { location_id: 'blr-02' }),
    ]);
    const summary = 'Riders held up 2 of 4 orders.';
    anthropic.respond(() => replies.json({ commonest_stage: 'RIDER_UNASSIGNED', summary }));
    expect(await rollUp()).toMatchObject({
      orders: 4,
      late: 3,
      summary,
      by_hour: [
        { hour: 0, stage: 'RIDER_UNASSIGNED', count: 1 },
        { hour: 19, stage: 'RIDER_UNASSIGNED', count: 1 },
        { hour: 19, stage: 'UNKNOWN', count: 1 },
      ],
    });
    const [report] = await reports(1);
    expect(report.text).toContain(`${summary}\nRIDER_UNASSIGNED: 2 (1 at 00:00, 1 at 19:00)`);
    await rollUp();
    expect(anthropic.requests.map((request) => request.asks(wordRollUp))).toEqual([true]);
  });

  test('is worded by code if the model miscounts', async () => {
    await deliver(19, NO_RIDER);
    anthropic.respond(() => replies.json({ commonest_stage: 'RIDER_UNASSIGNED', summary: '17 orders ran late.' }));
    expect((await rollUp()).summary).toMatch(
      /^4 of 5 orders ran late\. The commonest cause was the wait for a rider \(3\)/,
    );
    expect(await reports(2)).toHaveLength(2);
  });

  test('runs from the location’s Schedule, for the day that has ended', async () => {
    await shop.patchPolicy({ late_orders: { roll_up_at: '00:00' } });
    const id = scheduleId(stack.services, { kind: 'late_roll_up', tenant_id: shop.id, location_id: 'blr-02' });
    const schedule = stack.services.temporal.schedule.getHandle(id);
    await eventually(
      () => schedule.describe().catch(() => null),
      (found) => found?.action.args[0].at === '00:00',
    );
    anthropic.respond(() => replies.refusal);
    await schedule.trigger();
    expect((await reports(3))[2].text).toContain('1 of 1 orders ran late');
    expect(await shop.get(`/v1/late-roll-ups/blr-02/${date}`)).toMatchObject({ late: 1 });
  });
});
