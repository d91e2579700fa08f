import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readPolicyFiles } from '../../../activities/files/policy-files.ts';
import { demoPolicyPath } from '../../../activities/services/admin/tenants.ts';

async function resaved(name, change) {
  const folder = await mkdtemp(join(tmpdir(), 'makegood-policy-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await cp(demoPolicyPath('sallie'), folder, { recursive: true });
  await writeFile(join(folder, name), change(await readFile(join(folder, name), 'utf8')));
  return readPolicyFiles(folder);
}

test.each(['policy.yaml', 'returns_policy.md', 'templates/nl.yaml'])(
  '%s reads the same as Windows saves it',
  async (name) => {
    const windows = (text) => `\uFEFF${text.replaceAll('\n', ' \r\n')}\r\n`;
    expect(await resaved(name, windows)).toEqual(await readPolicyFiles(demoPolicyPath('sallie')));
  },
);

test.each([
  ['returns_policy.md', () => '\n', /is empty/],
  ['returns_policy.md', (text) => Buffer.from(`${text}é`, 'latin1'), /save it as UTF-8/],
  ['policy.yaml', (text) => `${text}currency: USD\n`, /policy.yaml: Map keys must be unique at line/],
])('a spoilt %s is refused with its cause', async (name, spoil, cause) => {
  await expect(resaved(name, spoil)).rejects.toThrow(cause);
});
