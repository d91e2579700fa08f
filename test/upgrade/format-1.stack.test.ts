import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readPolicyFiles } from '../../activities/files/policy-files.ts';
import { verifyLedger } from '../../activities/services/books/verify.ts';
import { caseKind } from '../../policy/contracts/cases.ts';
import { checkPolicy } from '../../policy/versions/check.ts';
import { replay, toPortableJson } from '../replay/histories.ts';
import { remediesOf } from '../support/dark-store.ts';
import { unique } from '../support/database.ts';
import { useProvider } from '../support/payment-provider.ts';
import { stockOf, uploadPhotos } from '../support/shoes.ts';
import { driveShop, pendingApproval } from '../support/shop.ts';
import { useStack } from '../support/stack.ts';
import { entriesOf } from '../workflows/sweeps/exports.ts';
import { fixtureOf, useRelease } from './release.ts';

const release = await useRelease('format-1');
const settled_ids = await release.database.db('payment_attempts').where({ status: 'settled' }).pluck('id');
const provider = await useProvider();
provider.remember(release.refund);
const stack = await useStack({
  ...release,
  batches: true,
  adjust(wired) {
    const payments = (tenant) => (tenant.demo ? wired : provider.adjust(wired)).connectors.payments(tenant);
    return { ...wired, connectors: { ...wired.connectors, payments } };
  },
});
const shops = Object.fromEntries(
  Object.entries(release.keys).map(([id, keys]) => [id, driveShop(stack, { id, keys })]),
);

const say = (shop, aCase, text) => shop.event(aCase, 'reply', { text });
const act = (shop, { id }, type) =>
  shop.call('specialist', 'POST', `/v1/conversations/${id}/actions?wait=45`, { event_id: unique('event'), type });
const sayGoodbye = async (shop, aCase) => say(shop, await say(shop, aCase, 'Thanks, bye'), '5');
const confirm = async (shop, aCase) => sayGoodbye(shop, await say(shop, aCase, 'yes'));
const approve = (shop, aCase) => shop.decide(aCase);

async function approveAll(shop, aCase) {
  while (pendingApproval(aCase)) aCase = await shop.decide(aCase);
  return aCase;
}

const deliver = (shop, _aCase, { order_id, placed_at, promised_by }) =>
  shop.call('integration', 'POST', '/v1/order-events?wait=45', {
    event_id: unique('event'),
    order_id,
    placed_at,
    promised_window: { from: placed_at, to: promised_by },
    delivered_at: new Date().toISOString(),
  });

/** For each waiting case: what people do next, how it must end, and its remedies by then. */
const ENDINGS = {
  'over-cap': [approve, 'refunded', ['refund settled 18000']],
  'to-reject': [(shop, aCase) => shop.decide(aCase, 'reject'), 'rejected', ['refund released 18000']],
  'decided-unheard': [() => {}, 'refunded', ['refund settled 18000']],
  cash: [(shop, aCase) => shop.event(aCase, 'paid_out'), 'refunded', ['refund settled 10000']],
  'no-receipt': [
    (shop, aCase, { sale }) => shop.decide(aCase, 'approve', { order_id: sale }),
    'refunded',
    ['refund settled 10000'],
  ],
  transfer: [
    async (shop, aCase) => shop.event(await shop.event(aCase, 'arrived'), 'collected'),
    'exchanged',
    ['exchange settled 0', 'refund settled 1000'],
  ],
  collection: [(shop, aCase) => shop.event(aCase, 'collected'), 'exchanged', ['exchange settled 0']],
  'out-of-stock': [
    (shop, aCase) => say(shop, aCase, 'refund'),
    'refunded',
    ['exchange released 10000', 'refund settled 10000'],
  ],
  photos: [
    async (shop, aCase) =>
      shop.decide(await shop.event(aCase, 'photos', { photo_file_ids: await uploadPhotos(shop, 0, 1, 2) })),
    'refunded',
    ['refund settled 10000'],
  ],
  'supplier-claim': [
    async (shop, aCase) => shop.event(await shop.event(aCase, 'accepted'), 'credited'),
    'credited',
    [],
  ],
  'pending-refund': [
    async (shop, aCase, { card }) => {
      provider.finishPending(card, 'settled');
      await shop.until(aCase, ({ outcome }) => outcome !== null);
      await shop.tryEvent(aCase, 'told_in_person');
    },
    'refunded',
    ['refund settled 10000'],
  ],
  untold: [(shop, aCase) => shop.event(aCase, 'told_in_person'), 'refunded', ['refund settled 10000']],
  'chat-question': [confirm, 'resolved', ['refund settled 8950']],
  'chat-continued': [confirm, 'resolved', ['refund settled 8950']],
  'chat-approval': [
    async (shop, aCase) => sayGoodbye(shop, await shop.decide(aCase)),
    'resolved',
    ['refund settled 65000'],
  ],
  'chat-parcel': [
    async (shop, aCase) => sayGoodbye(shop, await shop.event(aCase, 'arrived')),
    'resolved',
    ['refund settled 8950'],
  ],
  'chat-specialist': [
    async (shop, aCase) => act(shop, await act(shop, aCase, 'claim'), 'close'),
    'resolved_by_specialist',
    [],
  ],
  'order-underway': [deliver, 'on_time', []],
  'order-late': [
    async (shop, aCase, stored) => deliver(shop, await shop.decide(aCase), stored),
    'delivered_late',
    ['goodwill settled 10000'],
  ],
  'substitute-offered': [
    async (shop, aCase) => approveAll(shop, await say(shop, aCase, '1')),
    'swapped',
    ['exchange settled 0', 'refund settled 1000'],
  ],
  skipped: [approve, 'skipped', ['refund settled 10000']],
  sweep: [approve, 'applied', []],
  'issue-batch': [approveAll, 'decided', ['refund settled 8000', 'exchange settled 0']],
};

test('the fixture has a waiting case of every kind of its time, and each has an ending here', () => {
  expect(Object.keys(ENDINGS).toSorted()).toEqual(Object.keys(release.cases).toSorted());
  const kinds = new Set(Object.values(release.cases).map(({ kind }) => kind));
  expect([kinds.size, caseKind.options.filter((kind) => kinds.has(kind)).length]).toEqual([7, 7]);
});

test('its refunds are in the journal, and have no numbers', async () => {
  const read = async (path) =>
    (await Promise.all(Object.values(shops).map((shop) => shop.get(`${path}?limit=1000`)))).flatMap(
      ({ items }) => items,
    );
  const paid = await stack.db('payment_attempts').whereIn('id', settled_ids).whereIn('tenant_id', Object.keys(shops));
  expect(paid).not.toEqual([]);
  const total = (rows, field) => rows.reduce((sum, row) => sum + row[field], 0);
  const refunds = (await read('/v1/refunds')).filter(({ case_id, settled_at }) =>
    paid.some((one) => one.case_id === case_id && one.settled_at.toISOString() === settled_at),
  );
  expect(total(refunds, 'amount_minor')).toBe(total(paid, 'amount_minor'));
  expect(refunds.filter(({ credit_note_number }) => credit_note_number !== null)).toEqual([]);
  const orders = new Set((await read('/v1/journal')).map(({ order_id }) => order_id));
  expect(refunds.filter(({ order_id }) => !orders.has(order_id))).toEqual([]);
});

test('its policy files load', async () => {
  const folder = join(fixtureOf('format-1'), 'policies');
  const policies = await Promise.all(readdirSync(folder).map((name) => readPolicyFiles(join(folder, name))));
  expect(policies.map((policy) => checkPolicy(policy).returns.cap_minor)).toEqual([50_000, 15_000, 0]);
});

describe.concurrent('each waiting case finishes in the run that the release began', () => {
  test.each(Object.entries(ENDINGS))('%s', async (name, [finish, outcome, remedies]) => {
    const stored = release.cases[name];
    const shop = shops[stored.tenant];
    const { temporal } = stack.services;
    const { runId } = await temporal.workflow.getHandle(stored.id).describe();
    expect(await replay([toPortableJson(await stack.history(stored.id))])).toEqual([undefined]);

    await finish(shop, await shop.get(`/v1/cases/${stored.id}`), stored);
    const closed = await shop.until(stored, ({ status }) => status === 'closed');
    expect([closed.outcome, remediesOf(closed).toSorted()]).toEqual([outcome, remedies.toSorted()]);
    expect(closed.timeline.map(({ type }) => type)).not.toContain('case.restarted');
    await temporal.workflow.getHandle(stored.id, runId).result();
  });
});

test('a complaint that waited for a batch is paid by the next', async () => {
  const { issue_id, location_id } = release.unbatched_issue;
  const batch = await shops.dark.call('integration', 'POST', '/v1/issue-batches?wait=45', {
    batch_id: 'b',
    location_id,
  });
  expect(remediesOf(await approveAll(shops.dark, batch))).toEqual(['refund settled 8000']);
  expect(await entriesOf(shops.dark, batch)).toMatchObject([{ issue_id }]);
});

test('the stock has moved once, and the ledger and the provider agree that each refund was paid once', async () => {
  const { transfer, collection } = release.cases;
  expect(await stockOf(shops.shoes, transfer.sku)).toMatchObject({ rotterdam: [0, 0] });
  expect(await stockOf(shops.shoes, collection.sku)).toMatchObject({ amsterdam: [0, 0] });
  expect(await stockOf(shops.dark, 'PANEER')).toMatchObject({ 'sweep-store': [0, 0] });
  expect(provider.paid(release.cases['pending-refund'].card)).toEqual([10_000]);
  for (const id of Object.keys(shops)) expect((await verifyLedger(stack.db, id)).findings).toEqual([]);
});
