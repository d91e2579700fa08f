import { expect, test } from 'vitest';
import { eventually } from '../../support/eventually.ts';
import { driveShop } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { tenantRows } from '../../support/tenant-rows.ts';
import { PRIVATE, sendSample } from './route-samples.ts';
import { furnishVisitor, OPEN_TO_VISITORS, VISITOR_SAMPLES } from './visitor-samples.ts';

const stack = await useStack();
const policy = OPEN_TO_VISITORS;
const [shop, other_shop] = await Promise.all([
  stack.shop('sallie', { policy: { ...policy, name: PRIVATE } }),
  stack.shop('sallie', { policy }),
]);
const [owner, stranger] = await Promise.all([
  furnishVisitor(stack, shop, PRIVATE),
  // Notes are numbered by tenant, so the first has the same number in both.
  other_shop
    .sell()
    .then(other_shop.bringBack)
    .then(() => furnishVisitor(stack, other_shop, 'Tea')),
]);
const samples = Object.entries(VISITOR_SAMPLES).map(([route, [token, for_stranger, request]]) => ({
  route,
  token,
  for_stranger,
  request,
}));

const sendWith = (token, route, request) => sendSample(driveShop(stack, { keys: { token } }), 'token', route, request);
const shownIn = (body) => (Buffer.isBuffer(body) ? body.toString('latin1') : JSON.stringify(body));

async function rowsAtRest() {
  await eventually(
    () => stack.db('messages').where({ tenant_id: shop.id, status: 'queued' }).where('due_at', '<=', new Date()),
    ({ length }) => length === 0,
  );
  return tenantRows(stack.db, shop.id);
}

test('a token opens only routes of its own kind, and a key opens none', async () => {
  const { none, unverified, visit, refund_link } = owner.tokens;
  for (const { route, token, request } of samples.filter((sample) => sample.token !== 'none')) {
    const others = { visit: [refund_link, unverified], unverified: [refund_link] }[token] ?? [visit, unverified];
    for (const wrong of [none, shop.keys.admin, ...others]) {
      const { status } = await sendWith(wrong, route, request(owner));
      // A code for no visit is only a wrong code.
      expect(`${route}: ${status}`).toBe(`${route}: ${token === 'unverified' ? 422 : 401}`);
    }
  }
  for (const token of [visit, refund_link]) expect((await sendWith(token, 'GET /v1/cases', {})).status).toBe(401);
});

test("no route shows or changes anything for another tenant's customer", async () => {
  const before = await rowsAtRest();
  const secrets = new RegExp(
    [PRIVATE, shop.id, owner.knock.proof, ...Object.values(owner.tokens).filter(Boolean)].join('|'),
  );
  for (const { route, token, request, for_stranger } of samples) {
    const { status, body } = await sendWith(stranger.tokens[token], route, request(owner, other_shop));
    expect(`${route}: ${status}`).toBe(`${route}: ${String(for_stranger)}`);
    expect(`${route}: ${shownIn(body)}`).not.toMatch(secrets);
  }
  expect(await rowsAtRest()).toEqual(before);
  const codes = stack.db('messages').where({ template: 'verification_code' });
  expect(await codes.whereRaw("recipient ->> 'email' = ?", [owner.knock.proof]).distinct().pluck('tenant_id')).toEqual([
    shop.id,
  ]);
});

test.each(samples)('$route answers its own customer', async ({ route, token, request }) => {
  expect((await sendWith(owner.tokens[token], route, request(owner))).status).toBe(200);
});
