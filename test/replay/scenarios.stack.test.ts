// Plays the scenarios, and checks that their histories are fit to keep. To save those that have none yet:
//
//   SAVE_HISTORIES=1 npm run test:slow -- test/replay/scenarios
//
// Each file in scenarios/ exports `scenarios`: functions that play a case and return the id of the workflow to keep.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, parse } from 'node:path';
import { historyFromJSON } from '@temporalio/common/proto-utils';
import { expect, test } from 'vitest';
import { packagePath } from '../../activities/files/package-root.ts';
import { historyText } from '../support/history-text.ts';
import { useProvider } from '../support/payment-provider.ts';
import { useStack } from '../support/stack.ts';
import { HISTORIES, replay, toPortableJson } from './histories.ts';

const provider = await useProvider();
const stack = await useStack({
  batches: true,
  // Demo tenants keep their sandbox, and all others pay through the provider.
  adjust(wired) {
    const payments = (tenant) => (tenant.demo ? wired : provider.adjust(wired)).connectors.payments(tenant);
    return { ...wired, connectors: { ...wired.connectors, payments } };
  },
});

const played: [string, (context: object) => Promise<string>][] = [];
for (const file of readdirSync(join(import.meta.dirname, 'scenarios'))) {
  const { scenarios } = await import(join(import.meta.dirname, 'scenarios', file));
  for (const [name, play] of Object.entries(scenarios)) played.push([`${parse(file).name}-${name}`, play]);
}

const jsons = [];
test.concurrent.each(played)('%s', async (name, play) => {
  const workflow_id = await play({ stack, provider });
  await stack.services.temporal.workflow.getHandle(workflow_id).result();
  const json = toPortableJson(await stack.history(workflow_id));
  const text = historyText(historyFromJSON(JSON.parse(json)));
  for (const trace of [`@${hostname()}`, `${process.pid}@`, packagePath()]) expect(text).not.toContain(trace);
  const path = join(HISTORIES, `${name}.json`);
  if (process.env.SAVE_HISTORIES && !existsSync(path)) writeFileSync(path, json);
  jsons.push(json);
});

test('what was played replays', async () => {
  expect(await replay(jsons)).toEqual(played.map(() => undefined));
});
