import { expect, test } from 'vitest';
import { serverForFile } from '../../activities/model/setup.ts';
import { replies } from '../../support/anthropic-server.ts';
import { useStack } from '../../support/stack.ts';
import { offered, openDarkStore, toldCustomer, toldFloor } from './shelves.ts';

const anthropic = await serverForFile();
const shop = await openDarkStore(await useStack({ env: anthropic.variables }));
const [milk, near, far, rejected] = await shop.shelve([
  { on_hand: 100 },
  { name: 'Oat drink', price_minor: 9000 },
  { price_minor: 50_000 },
]);

test('the economy tier orders and words the offer, and sees no rejected product, price or customer', async () => {
  const picks = [
    { sku: far, why: 'Just as good in tea' },
    { sku: near, why: 'Another dairy' },
  ];
  anthropic.script(replies.json({ picks }));
  const aCase = await shop.pickFail(await shop.order(milk));
  expect(aCase).toMatchObject({
    state: { candidates: picks },
    model_calls: [{ tier: 'economy', outcome: 'answered' }],
  });
  expect(toldCustomer(aCase)[0]).toContain('1. Oat drink 500 ml — you pay ₹10.00 less. Just as good in tea');
  expect(JSON.stringify(anthropic.requests[0].body.messages)).not.toMatch(new RegExp(`${rejected}|price|\\+91`));
});

test.each([
  ['an amount', 'Lovely, and ₹40 off', false],
  ['a time', 'Lovely, and with you in ten minutes', false],
  ['"free" in a word', 'Sugar-free, and lovely', false],
  ['plain words', 'Just as lovely', true],
])("a reason with %s costs at most the model's words, never its ranking", async (_, why, is_kept) => {
  anthropic.respond(() => replies.json({ picks: [{ sku: far, why }] }));
  const aCase = await shop.pickFail(await shop.order(milk));
  expect(offered(aCase)).toEqual([far]);
  expect(toldCustomer(aCase)[0].includes(why)).toBe(is_kept);
});

test.each([
  ['an invented SKU', [{ sku: 'GHOST', why: 'Lovely' }]],
  ['a SKU that the gate rejected', [{ sku: rejected, why: 'Lovely' }]],
  ['nothing', []],
])('code ranks when the model answers with %s', async (_, picks) => {
  anthropic.respond(() => replies.json({ picks }));
  const aCase = await shop.pickFail(await shop.order(milk));
  expect(aCase.state.ranked_by).toBe('code');
  expect(offered(aCase)).toEqual([near, far]);
  expect(toldCustomer(aCase)[0]).not.toContain('Lovely');
});

test.each([
  ['down', replies.overloaded],
  ['hanging', replies.hang],
])('with both models %s, the customer and the picker are still served', async (_, reply) => {
  anthropic.respond(() => reply);
  const asked = await shop.pickFail(await shop.order(milk));
  expect(anthropic.requests.length).toBeGreaterThan(0);
  expect(offered(asked)).toEqual([near, far]);
  expect(toldFloor(await shop.reply(asked, 'first one'))).toEqual([expect.stringContaining('SWAP')]);
});
