import { expect, test } from 'vitest';
import { loadTenant } from '../../../activities/core/tenants/policies.ts';
import { applyPolicy, patchPolicy } from '../../../activities/services/admin/policies.ts';
import { newTenant, useDatabase } from '../../support/database.ts';

const { db } = await useDatabase();

async function newPolicy() {
  const { id, policy } = await newTenant(db);
  return {
    applyFiles: (window_days, options) =>
      applyPolicy(db, id, { ...policy, returns: { ...policy.returns, window_days } }, options),
    patch: (returns) => patchPolicy(db, { tenant_id: id, id: 'admin' }, { returns }),
    send: (patch) => patchPolicy(db, { tenant_id: id, id: 'admin' }, patch),
    inForce: async () => (await loadTenant(db, id)).policy.returns,
  };
}

test('files make a version only when they differ', async () => {
  const { applyFiles } = await newPolicy();
  expect(await applyFiles(30)).toEqual({ version: 1, changed: false });
  expect(await applyFiles(14)).toEqual({ version: 2, changed: true });
});

test('files overwrite a newer edit only by force', async () => {
  const { applyFiles, patch, inForce } = await newPolicy();
  await patch({ window_days: 60 });
  await expect(applyFiles(14)).rejects.toThrow(/staff:admin.*--force/);
  expect((await inForce()).window_days).toBe(60);
  await applyFiles(14, { force: true });
  expect((await inForce()).window_days).toBe(14);
});

test('once an edit has been brought into the files and applied, later files need no force', async () => {
  const { applyFiles, patch, inForce } = await newPolicy();
  await patch({ window_days: 60 });
  await applyFiles(60);
  await applyFiles(14);
  expect((await inForce()).window_days).toBe(14);
});

test('patches at the same moment all take effect', async () => {
  const { patch, inForce } = await newPolicy();
  await Promise.all([{ window_days: 60 }, { cap_minor: 1 }, { require_unworn: false }].map(patch));
  expect(await inForce()).toMatchObject({ window_days: 60, cap_minor: 1, require_unworn: false });
});

test.each([
  ['returns.window_days', { returns: { window_days: 60 } }, { returns: { window_days: 14 } }],
  [
    'returns.ineligible_categories',
    ...[['socks'], ['laces']].map((ineligible_categories) => ({ returns: { ineligible_categories } })),
  ],
  ['returns_policy', { returns_policy: 'Theirs' }, { returns_policy: 'Mine' }],
  ['rules.swap_price_gate', { rules: { swap_price_gate: '"REJECT"' } }, { rules: { swap_price_gate: '"ABSORB"' } }],
  ['locations.new', { locations: { new: { approvals: { deadline: '1h' } } } }, { locations: { new: null } }],
])("an edit of an earlier version does not overwrite a colleague's %s", async (field, theirs, mine) => {
  const { send } = await newPolicy();
  await send({ ...theirs, version: 1 });
  await expect(send({ ...mine, version: 1 })).rejects.toMatchObject({ kind: 'conflict', problems: [{ field }] });
  expect(await send({ version: 1 })).toMatchObject({ ...theirs, version: 2 });
  expect((await send({ ...mine, version: 2 })).version).toBe(3);
});

test('a whole policy that was read before a change is refused, and an edit of another setting is not', async () => {
  const { send, applyFiles } = await newPolicy();
  const read = await send({});
  await applyFiles(14);
  await expect(send({ ...read, name: 'Mine' })).rejects.toMatchObject({ problems: [{ field: 'returns.window_days' }] });
  const edit = { version: read.version, name: 'Mine' };
  const saved = await send(edit);
  expect(saved).toMatchObject({ name: 'Mine', returns: { window_days: 14 } });
  expect(await send(edit)).toEqual(saved);
  expect(await send({ ...saved, name: 'Again' })).toMatchObject({ name: 'Again' });
});

test.each([
  ['returns.cap', { returns: { cap: null } }],
  ['returns_policy_text', { returns_policy_text: 'No returns' }],
  ['version', { version: 9, name: 'Mine' }],
])('a patch of %s, which would change nothing, is refused', async (field, patch) => {
  await expect((await newPolicy()).send(patch)).rejects.toMatchObject({ kind: 'invalid', problems: [{ field }] });
});
