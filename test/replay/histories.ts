import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { historyToJSON } from '@temporalio/common/proto-utils';
import { Worker } from '@temporalio/worker';
import { BUNDLE_PATH } from '../../workers/bundle.ts';

export const HISTORIES = join(import.meta.dirname, 'histories');

export const savedHistories = () =>
  readdirSync(HISTORIES, { recursive: true })
    .filter((name) => name.endsWith('.json'))
    .map((name) => ({ name, json: readFileSync(join(HISTORIES, name), 'utf8') }));

/** Workers name themselves and their own queues `pid@host`, and stack traces hold paths. Replay needs neither. */
export function toPortableJson(history) {
  const scrub = (key, value) => {
    if (key === 'stackTrace') return undefined;
    return typeof value === 'string' && /^\d+@/.test(value) ? 'worker' : value;
  };
  return `${JSON.stringify(JSON.parse(historyToJSON(history)), scrub, 1)}\n`;
}

/** Runs histories against the built bundle. Returns the error, if any, of each. */
export async function replay(jsons) {
  const histories = jsons.map((json) => {
    const history = JSON.parse(json);
    return { history, workflowId: history.events[0].workflowExecutionStartedEventAttributes.workflowId };
  });
  const errors = [];
  for await (const { error } of Worker.runReplayHistories({ workflowBundle: { codePath: BUNDLE_PATH } }, histories)) {
    errors.push(error);
  }
  return errors;
}
