import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../activities/files/package-root.ts';
import { launch } from '../support/processes.ts';
import { readConsole, run, workbench } from './workbench.ts';

const SOURCES = {
  async pack(clone) {
    await run(clone, 'npm', 'pack');
    const archive = (await readdir(clone)).find((name) => name.endsWith('.tgz'));
    return join(clone, archive);
  },
  git: async (clone) => `git+${pathToFileURL(clone).href}`,
};

/** The example in the client's guide, and then what its types must refuse. */
async function tillProgram() {
  const [, example] = /```ts\n(.*?)```/s.exec(await readFile(packagePath('docs/reference/client.md'), 'utf8'));
  return `${example}
export async function mistakes() {
  // @ts-expect-error
  await makegood.returns.open({ return_id: 'r-2', location_id: 'utrecht', items: [{ sku: 'RUN-42', qty: 'one' }] });
  // @ts-expect-error
  return (await makegood.cases.get('any')).no_such_field;
}`;
}

test.for(Object.keys(SOURCES))('installed from %s, it serves the console and refunds a return', async (source) => {
  const { folder, clone } = await workbench();
  const cwd = join(folder, 'retailer');
  await mkdir(cwd);
  await writeFile(join(cwd, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  await run(cwd, 'npm', 'install', '--no-audit', await SOURCES[source](clone));

  const makegood = launch(['start'], {}, { cwd, bin: join(cwd, 'node_modules/.bin/makegood') });
  onTestFinished(() => makegood.stop());
  await makegood.ready;
  const { url, keys } = JSON.parse(await readFile(join(cwd, '.makegood/demo.json'), 'utf8'));
  expect(await readConsole(url)).toEqual({ status: 200, type: expect.stringContaining('javascript') });
  for (const path of ['/docs', '/c', '/embed.js']) expect((await fetch(url + path)).status).toBe(200);

  await writeFile(join(cwd, 'till.ts'), await tillProgram());
  const strictly = ['--strict', '--module', 'nodenext', '--target', 'es2023', '--types', 'node'];
  await run(cwd, packagePath('node_modules/.bin/tsc'), ...strictly, 'till.ts');
  const access = [`MAKEGOOD_URL=${url}`, `MAKEGOOD_KEY=${keys.sallie.integration}`];
  expect((await run(cwd, 'env', ...access, 'node', 'till.js')).stdout).toBe('refunded 8995\n');

  expect(await makegood.stop()).toBe(0);
  expect(makegood.stderr).not.toMatch(/"level":[56]0/);
});
