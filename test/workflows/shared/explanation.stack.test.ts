import { describe, expect, test } from 'vitest';
import { ON_TIME, placeOrder, textsTo } from '../../support/dark-store.ts';
import { daysAgo } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { KETTLE, openDesk } from '../conversations/desk.ts';
import { GHEE, openStore } from '../issues/store.ts';
import { openDarkStore } from '../substitutions/shelves.ts';

const stack = await useStack({ batches: true });
const returns = { window_days: 30, cap_minor: 15_000 };
const [shoes, desk, groceries] = await Promise.all([
  stack.shop('sallie', { policy: { returns } }),
  openDesk(stack, { policy: { returns } }),
  openDarkStore(stack),
]);
const NOTES = { note: 'INTERNAL', customer_note: 'Come and see me' };
const WORDS = 'Our colleague writes: “Come and see me”';

/** Everything that the customer was sent or can read, which must not hold the internal note. */
async function told(aCase) {
  const page = await fetch(`${stack.url}/v1/customer/case`, {
    headers: { authorization: `Bearer ${aCase.customer_url?.split('#')[1]}` },
  });
  const rows = await stack.db('messages').where({ case_id: aCase.id, audience: 'customer' });
  expect(JSON.stringify([await page.text(), rows])).not.toContain('INTERNAL');
  return textsTo(aCase).join('\n').replaceAll('\u00a0', ' ');
}

const late = async (shop, customer) => shop.bringBack(await shop.sell({ placed_at: daysAgo(45), customer }));

describe.concurrent('a return', () => {
  test('is rejected with the rule, its figures and the words for the customer, in one message', async () => {
    const done = await shoes.decide(await late(shoes), 'reject', NOTES);
    expect(await told(done)).toContain(`remain yours.\nWe accept returns for 30 days, and this was day 45.\n${WORDS}`);
    expect(done.approvals).toMatchObject([NOTES]);
  });

  test.for([
    ['nl', 'Retourneren kan 30 dagen lang, en dit was dag 45.'],
    ['hi', 'हम 30 दिन तक वापसी लेते हैं, और यह दिन 45 था।'],
  ])('in %s, and whatever wording the tenant has', async ([language, reason]) => {
    const shop = await stack.shop('sallie', {
      policy: { returns, templates: { [language]: { return_rejected: 'Nee.' } } },
    });
    const done = await shop.decide(await late(shop, { email: 'a@example.com', language }), 'reject');
    expect(textsTo(done).at(-1)).toBe(`Nee.\n${reason}`);
  });

  test('that lapses says why it needed a person, and that nobody decided', async () => {
    const approvals = { remind_after: '1s', escalate_after: '2s', deadline: '3s' };
    const shop = await stack.shop('sallie', { policy: { returns, approvals } });
    const done = await shop.until(await late(shop), ({ status }) => status === 'closed');
    expect(await told(done)).toMatch(/this was day 45\.\nIt needed our approval by .*nobody here decided in time/);
  });

  test('that is lowered names both amounts and the rule', async () => {
    const waiting = await shoes.bringBack(await shoes.sell(), { condition: 'worn' });
    const done = await shoes.decide(waiting, 'approve', { amount_minor: 6000, ...NOTES });
    expect(await told(done)).toContain(
      `approved €60.00 instead of €100.00.\nWe take back only unworn goods.\n${WORDS}`,
    );
  });

  test('with no sale to be found says so', async () => {
    const fields = {
      items: [{ sku: 'NEVER-SOLD', qty: 1 }],
      contact: { email: 'b@example.com' },
      lookup: { email: 'b@example.com' },
    };
    const done = await shoes.decide(await shoes.bringBack(undefined, fields), 'reject', NOTES);
    expect(await told(done)).toContain(`could not confirm that these goods were bought from us.\n${WORDS}`);
  });

  test('that is sent back for photos passes on only the words for the customer', async () => {
    const asked = await shoes.decide(await late(shoes), 'request_photos', NOTES);
    expect(await told(asked)).toContain('a new photo (Come and see me)');
  });

  test('gives away no limit on one customer', async () => {
    const payments = { customer_limit: { amount_minor: 1234, per: '30d' } };
    const shop = await stack.shop('sallie', { policy: { returns, payments } });
    const done = await shop.decide(await shop.bringBack(await shop.sell()), 'reject', NOTES);
    expect(await told(done)).toContain(`remain yours.\n${WORDS}`);
  });
});

describe.concurrent('every other kind of case', () => {
  test('a conversation', async () => {
    const order = await desk.order({ lines: [{ ...KETTLE, unit_price_minor: 40_000 }] });
    const waiting = await desk.say(
      await desk.chat(order, `I want a refund for the kettle from order ${order.id}, it is unused`),
      'yes',
    );
    const done = await desk.decide(waiting, 'reject', NOTES);
    expect(await told(done)).toContain(`Above $150.00 for one order, a supervisor decides.\n${WORDS}`);
  });

  test('a complaint that is rejected, and one that is lowered', async () => {
    const store = await openStore(groceries);
    const complain = () => store.issue('The cow ghee is missing', { lines: [GHEE] });
    const [rejected, lowered] = [await complain(), await complain()];
    const [first, second] = await store.entries(await store.batch());
    await store.decide(first.approval_id, 'reject', NOTES);
    await told(await store.decide(second.approval_id, 'approve', { amount_minor: 30_000, note: 'INTERNAL' }));
    expect((await store.read(rejected)).answer.text).toContain(WORDS);
    expect((await store.read(lowered)).answer.text).toContain('approved ₹300.00 instead of ₹700.00');
  });

  test('goodwill that was never promised is not mentioned, but the words are passed on', async () => {
    const waiting = await (await placeOrder(groceries, 60)).report({ ...ON_TIME, delivered_at: 50 });
    const said = await told(await groceries.decide(waiting, 'reject', NOTES));
    expect([said.includes(WORDS), said.includes('₹')]).toEqual([true, false]);
  });

  test('a refund for missing goods that is lowered', async () => {
    const [milk] = await groceries.shelve([]);
    const waiting = await groceries.pickFail(await groceries.order(milk));
    const done = await groceries.decide(waiting, 'approve', { amount_minor: 4000, made_good: 'INTERNAL', ...NOTES });
    expect(await told(done)).toContain(
      `instead of ₹100.00.\nThey have recorded that the rest was made good in another way.\n${WORDS}`,
    );
  });
});
