import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { importCommand } from '../../../clients/cli/import.ts';
import { newTenant, useDatabase } from '../../support/database.ts';

const { db, url } = await useDatabase();

/** Returns the function that runs `makegood import` on this content, for a new tenant. */
async function importing(kind, content) {
  const tenant = await newTenant(db);
  const folder = await mkdtemp(join(tmpdir(), 'import-'));
  const file = join(folder, 'file.csv');
  await writeFile(file, content);
  vi.stubEnv('DATABASE_URL', url);
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(async () => {
    log.mockRestore();
    vi.unstubAllEnvs();
    await rm(folder, { recursive: true });
  });
  return async (...flags) => {
    log.mockClear();
    await importCommand().parseAsync([kind, file, '--tenant', tenant.id, ...flags], { from: 'user' });
    const status = process.exitCode ?? 0;
    process.exitCode = undefined;
    return { status, lines: log.mock.calls.join('\n').split('\n') };
  };
}

it('lists unused rows, reports what changed, and says when nothing did', async () => {
  const run = await importing('products', 'sku,name,cost,colour\nA,Apple,0.50,red\nB,Pear,free,green');
  const summary = (counts) => [
    'Line 3: cost "free" is not an amount in EUR',
    'Read as products.',
    'Columns read: sku="sku", name="name", price="cost"',
    'Not read: "colour"',
    '2 rows:',
    `  products: ${counts}`,
    '  1 row not used, listed above',
  ];
  const created = summary('1 created, 0 updated, 0 unchanged');
  const unchanged = summary('0 created, 0 updated, 1 unchanged');

  const dry = await run('--map', 'price=cost', '--dry-run');
  expect(dry.lines).toEqual([...created, 'This was a dry run: nothing was stored.']);
  expect(await run('--map', 'price=cost')).toEqual({ status: 2, lines: created });
  expect(await run('--map', 'price=cost')).toEqual({ status: 2, lines: [...unchanged, 'Nothing changed.'] });
});

it('names the flag that settles a refusal', async () => {
  const run = await importing('stock', 'name,qty\nApple,1.250');
  await expect(run()).rejects.toThrow(/no column sku, location_id.*--derive-skus.*--default location_id=VALUE/s);
  const flags = ['--derive-skus', '--default', 'location_id=utrecht'];
  await expect(run(...flags)).rejects.toThrow(/Line 2: qty "1.250".*--decimal-mark point/s);
  expect(await run(...flags, '--decimal-mark', 'comma')).toMatchObject({ status: 0 });
  expect(await db('stock').whereLike('sku', 'APPLE-%')).toMatchObject([{ location_id: 'utrecht', on_hand: 1250 }]);
});
