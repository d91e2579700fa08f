import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { routeMessage } from '../../activities/kinds/conversations/steps/route-message.ts';
import { INTENTS, readConsent } from '../../policy/conversations/language/index.ts';
import type { Model } from './model.ts';
import { inParallel, share } from './scores.ts';

const ANSWERS = ['yes', 'no', 'maybe'] as const;
const row = z.object({
  text: z.string(),
  label: z.enum([...ANSWERS, ...INTENTS]),
  source: z.string().default('unnamed'),
});
export type Row = z.infer<typeof row>;

export const HALVES = ['tune', 'report', 'all'] as const;

/** By the text alone, so that a row keeps its half in any file and in any order. */
export const halfOf = (text: string) =>
  createHash('sha256').update(text).digest().readUInt8() % 2 === 0 ? 'tune' : 'report';

export async function readRows(path: string, half: (typeof HALVES)[number]): Promise<Row[]> {
  const lines = new TextDecoder().decode(await readFile(path)).split('\n');
  const rows = lines.flatMap((line, index) => {
    try {
      return line.trim() ? [row.parse(JSON.parse(line))] : [];
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : 'not JSON';
      throw new Error(`${path}, line ${index + 1}: ${cause}`);
    }
  });
  return rows.filter(({ text }) => half === 'all' || halfOf(text) === half);
}

export const isAnswer = ({ label }: Row) => ANSWERS.some((answer) => answer === label);

/** Consent is read by code, so it scores the same with any model. */
export function scoreConsent(rows: Row[]) {
  return ANSWERS.map((label) => {
    const read = rows.filter((one) => one.label === label).map(({ text }) => readConsent(text));
    const readAs = (consent: string) => share(read, (one) => one === consent);
    return { label, confirms: readAs('yes'), declines: readAs('no'), 'asks again': readAs('unclear') };
  });
}

/** `other` is scored apart: it is most of some sources, and answering it always would look good. */
export async function scoreIntents(rows: Row[], model: Model) {
  const routed = await inParallel(rows, async (one) => ({
    ...one,
    got: (await model.ask(routeMessage, { text: one.text, asked: '', earlier: null }))?.intent,
  }));
  return [...new Set(rows.map(({ source }) => source))].toSorted().map((source) => {
    const own = routed.filter((one) => one.source === source);
    const right = (in_scope: boolean) =>
      share(
        own.filter(({ label }) => (label !== 'other') === in_scope),
        ({ label, got }) => label === got,
      );
    const unanswered = own.filter(({ got }) => !got).length;
    return { source, 'in scope': right(true), 'out of scope': right(false), unanswered };
  });
}
