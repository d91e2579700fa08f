import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Db } from '../../activities/db/database.ts';
import { holderOfKey } from '../../activities/services/access/keys.ts';
import { createKey } from '../../activities/services/access/staff.ts';
import { DEMO_TENANTS } from '../../activities/services/admin/tenants.ts';
import { role } from '../../policy/contracts/staff.ts';
import { Refusal } from '../../policy/refusal.ts';

const demoFile = z.object({
  url: z.string(),
  temporal_ui: z.string(),
  keys: z.record(z.string(), z.record(z.string(), z.string())),
});
export type DemoFile = z.infer<typeof demoFile>;

export const demoFilePath = (data_dir: string): string => join(data_dir, 'demo.json');

export const readDemoFile = (data_dir: string, path = demoFilePath(data_dir)): Promise<DemoFile | undefined> =>
  readFile(path, 'utf8')
    .then((text) => demoFile.parse(JSON.parse(text)))
    .catch(() => undefined);

/** Moves the last start's file aside and returns it. Its keys outlive any number of starts that fail. */
export async function retireDemoFile(data_dir: string): Promise<DemoFile | undefined> {
  const retired = join(data_dir, 'demo.last.json');
  if (existsSync(demoFilePath(data_dir))) await rename(demoFilePath(data_dir), retired);
  return readDemoFile(data_dir, retired);
}

/** Only the owner may read it, and a reader never sees half of it. */
export async function writePrivateJson(path: string, content: object): Promise<void> {
  await writeFile(`${path}.new`, `${JSON.stringify(content, null, 2)}\n`, { mode: 0o600 });
  await rename(`${path}.new`, path);
}

/** A key for each role of each demo tenant. Those of the last start are kept while they still work. */
export async function demoKeys(db: Db, earlier: DemoFile['keys'] = {}): Promise<DemoFile['keys']> {
  const keys: DemoFile['keys'] = {};
  for (const tenant_id of Object.keys(DEMO_TENANTS)) {
    const own: Record<string, string> = {};
    for (const staff_id of role.options) {
      const kept = earlier[tenant_id]?.[staff_id];
      own[staff_id] = kept && (await holderOfKey(db, kept)) ? kept : (await createKey(db, tenant_id, staff_id)).key;
    }
    keys[tenant_id] = own;
  }
  return keys;
}

export async function requireDemoFile(data_dir: string): Promise<DemoFile> {
  const demo = await readDemoFile(data_dir);
  if (!demo) throw new Refusal('not_found', `There is no demo.json in ${data_dir}. Run "npm start" first.`);
  return demo;
}
