import { expect, test } from 'vitest';
import { pendingApproval } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { offered, openDarkStore } from './shelves.ts';

const stack = await useStack();
const shop = await openDarkStore(stack);

async function pickFailWith(sku, choice) {
  const order = await shop.order(sku);
  await shop.put(`/v1/customers/${order.customer_id}/substitution-choices/${sku}`, choice);
  return shop.pickFail(order);
}

test('a saved choice spares the question, and a person still approves the money', async () => {
  const [milk, cheaper] = await shop.shelve([{ price_minor: 9000 }]);
  const [oat] = await shop.shelve([], { name: 'Oat drink', price_minor: 12_000, on_hand: 5 });
  const cases = [
    await pickFailWith(milk, { choice: 'refund' }),
    await pickFailWith(milk, { choice: 'best_match' }),
    await pickFailWith(milk, { choice: 'substitute', substitute_sku: oat }),
  ];
  expect(
    cases.map((aCase) => [aCase.question, aCase.state.substitute?.sku, pendingApproval(aCase).amount_minor]),
  ).toEqual([
    [null, undefined, 10_000],
    [null, cheaper, 1000],
    [null, oat, 2000],
  ]);
});

test('they are asked after all if their substitute has gone, or the best match costs them more', async () => {
  const [milk, dearer, gone] = await shop.shelve([{ price_minor: 12_000 }, { on_hand: 0 }]);
  for (const choice of [{ choice: 'best_match' }, { choice: 'substitute', substitute_sku: gone }]) {
    const aCase = await pickFailWith(milk, choice);
    expect([aCase.waiting_for, offered(aCase)]).toEqual(['customer', [dearer]]);
  }
});

test('what shoppers took before comes first, and their page can save it', async () => {
  const [milk, nearest, liked] = await shop.shelve([{}, { price_minor: 9000 }]);
  const order = await shop.order(milk);
  const first = await shop.pickFail(order);
  expect(offered(first)).toEqual([nearest, liked]);
  await shop.reply(first, '2');
  expect(offered(await shop.pickFail(await shop.order(milk)))).toEqual([liked, nearest]);

  const headers = { authorization: `Bearer ${first.customer_url.split('#')[1]}`, 'content-type': 'application/json' };
  await fetch(`${stack.url}/v1/customer/case/saved-choice`, { method: 'PUT', headers, body: '{"remember":true}' });
  expect((await shop.get(`/v1/customers/${order.customer_id}/substitution-choices`)).items).toEqual([
    { sku: milk, choice: 'substitute', substitute_sku: liked },
  ]);
  expect((await shop.pickFail(await shop.order(milk, { customer_id: order.customer_id }))).state.substitute.sku).toBe(
    liked,
  );
});
