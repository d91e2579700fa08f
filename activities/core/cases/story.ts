import { AsyncLocalStorage } from 'node:async_hooks';
import type { Told } from '../../../policy/case-protocol.ts';
import { shorten } from '../../../policy/messages/shorten.ts';

// What a step did goes into its result, so that a run can be retold from Temporal Web. Like the audit trail that it
// comes from, it holds nothing personal.

const MOST_LINES = 10;
const telling = new AsyncLocalStorage<string[]>();

/** A page of a batch has hundreds. */
export function abridged(lines: string[]): string[] {
  const more = lines.length - MOST_LINES;
  return [...lines.slice(0, MOST_LINES).map((line) => shorten(line, 200)), ...(more > 0 ? [`and ${more} more`] : [])];
}

export const addToStory = (lines: string[]): void => void telling.getStore()?.push(...lines);

export async function withStory(work: () => Promise<unknown>): Promise<unknown> {
  const lines: string[] = [];
  const returned = await telling.run(lines, work);
  if (lines.length === 0) return returned;
  const has_fields = typeof returned === 'object' && !Array.isArray(returned);
  return { did: abridged(lines), ...(has_fields ? returned : { returned }) } satisfies Told;
}
