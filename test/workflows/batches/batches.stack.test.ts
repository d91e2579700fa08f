import { expect, test } from 'vitest';
import { askAboutEntries } from '../../../activities/core/batches/approvals.ts';
import { withCase } from '../../../activities/core/cases/scope.ts';
import { useStack } from '../../support/stack.ts';
import { bulkOf, openStore as openIssueStore } from '../issues/store.ts';
import { dated, entriesOf, line, openStore } from '../sweeps/exports.ts';

const stack = await useStack({ batches: true });
const shop = await stack.shop('zipcart');
const statuses = async (aCase) => (await entriesOf(shop, aCase)).map(({ status }) => status);

test('an entry that cannot be processed is flagged, and the rest of its page is done once', async () => {
  await stack.db.raw("alter table stock add constraint frozen check (sku <> 'FROZEN' or on_hand = 50)");
  const store = await openStore(shop);
  const lines = ['FIRST', 'FROZEN', 'LAST'].map((sku) => line({ sku, expiry_date: dated(-1) }));
  for (const { sku } of lines) await store.stock(sku, 50);

  const done = await shop.decide(await store.sweep(lines));
  expect(done).toMatchObject({ status: 'closed', state: { progress: { done: 3, total: 3 } } });
  expect(await statuses(done)).toEqual(['applied', 'flagged', 'applied']);
  expect(await Promise.all(lines.map(({ sku }) => store.available(sku)))).toEqual([30, 50, 30]);
  expect(await stack.db('sweep_actions').where({ case_id: done.id }).orderBy('sku').pluck('sku')).toEqual([
    'FIRST',
    'LAST',
  ]);
});

test('of several approvals, each is acted on as it ends while the others wait', async () => {
  const sweep = await (await openStore(shop)).sweep([line(), line(), line()]);
  const [, ...apart] = await entriesOf(shop, sweep);
  const asking = { reasons: [{ code: 'apart', policy_line: 'This one is decided by itself.' }] };
  await withCase(stack.db, sweep.id, async (scope) => {
    for (const { entry_id } of apart) {
      await askAboutEntries(scope, [{ entry_id, label: 'Curd', amount_minor: 1, remedy_id: null }], asking);
    }
  });
  const [first, second, third] = (await shop.read(sweep)).approvals.map((approval) => ({ approvals: [approval] }));

  expect((await shop.decide(third)).waiting_for).toBe('approval');
  expect(await statuses(sweep)).toEqual(['proposed', 'proposed', 'applied']);
  await shop.decide(first);
  expect(await statuses(sweep)).toEqual(['applied', 'proposed', 'applied']);
  expect((await shop.decide(second, 'reject')).status).toBe('closed');
  expect(await statuses(sweep)).toEqual(['applied', 'rejected', 'applied']);
});

test.each([
  ['0A000', 'a statement that a migration outdated'],
  ['42703', 'a column that a migration has yet to add'],
  ['25006', 'a primary that has become a standby'],
])('an entry is not blamed for %s, %s', async (code) => {
  const store = await openStore(shop);
  const stale = line({ expiry_date: dated(-1) });
  await store.stock(stale.sku, 50);
  const name = `fails_with_${code}`;
  // A sequence outlives the rollback, so the first two tries fail and the third does not.
  await stack.db.raw(`
    create sequence ${name};
    create function ${name}_twice() returns trigger language plpgsql as $$ begin
      if nextval('${name}') <= 2 then raise 'Not now' using errcode = '${code}'; end if;
      return new;
    end $$;
    create trigger ${name} before update on stock for each row when (new.sku = '${stale.sku}')
      execute function ${name}_twice()`);

  const done = await shop.decide(await store.sweep([stale]));
  expect(await statuses(done)).toEqual(['applied']);
  expect(await store.available(stale.sku)).toBe(30);
});

test('a decision on some entries leaves those that it names undecided to a new approval', async () => {
  const store = await openStore(shop);
  const sweep = await store.sweep([line({ expiry_date: dated(-1) }), line(), line(), line(), line()]);
  const [pull, skipped, refused, ...last] = (await entriesOf(shop, sweep)).map(({ entry_id }) => entry_id);
  for (const undecided_entry_ids of [['stranger'], [pull]]) {
    expect((await shop.tryDecide(sweep, 'approve', { entry_ids: [pull], undecided_entry_ids })).status).toBe(422);
  }

  const first = { entry_ids: [pull], undecided_entry_ids: [refused, ...last] };
  const waiting = await shop.decide(sweep, 'approve', first);
  expect(await statuses(sweep)).toEqual(['applied', 'expired', 'proposed', 'proposed', 'proposed']);
  expect((await shop.decide(sweep, 'approve', first)).approvals).toMatchObject([
    { status: 'approved', approved_amount_minor: 200_000 },
    { status: 'pending', entry_count: 3, amount_minor: 300_000 },
  ]);
  expect((await shop.tryDecide(waiting, 'approve', { entry_ids: [skipped] })).status).toBe(422);

  const rest = await shop.decide(waiting, 'reject', { undecided_entry_ids: last });
  expect((await shop.decide(rest, 'reject', { entry_ids: [last[0]] })).outcome).toBe('applied');
  expect(await statuses(sweep)).toEqual(['applied', 'expired', 'rejected', 'rejected', 'expired']);
});

test('a complaint that is left undecided keeps its money reserved, and one that is rejected is the only one declined', async () => {
  const store = await openIssueStore(shop);
  const issues = [];
  for (const text of ['milk missing', 'milk missing', 'eggs missing']) issues.push(await store.issue(text));
  const [, ...rest] = issues.map(({ entry_id }) => entry_id);
  const outcomes = () => Promise.all(issues.map(async (issue) => (await store.read(issue)).status));

  const first = await store.decide(bulkOf(await store.batch()).id, 'reject', { undecided_entry_ids: rest });
  expect(await outcomes()).toEqual(['declined', 'open', 'open']);
  expect(first.remedies.map(({ status }) => status)).toEqual(['released', 'reserved', 'reserved']);

  const done = await shop.until(await shop.decide(first), ({ status }) => status === 'closed');
  expect(await outcomes()).toEqual(['declined', 'resolved', 'resolved']);
  expect(done.remedies.slice(1)).toMatchObject(
    [8000, 9000].map((amount_minor) => ({ status: 'settled', amount_minor })),
  );
});
