import type { z } from 'zod';
import { type FieldProblem, refuseFields } from '../refusal.ts';

const MOST_PROBLEMS = 20;

export function problemsOf(issues: readonly z.core.$ZodIssue[]): FieldProblem[] {
  return issues.slice(0, MOST_PROBLEMS).flatMap((issue) => {
    const field = (...more: string[]) => [...issue.path.map(String), ...more].join('.') || 'body';
    return issue.code === 'unrecognized_keys'
      ? issue.keys.slice(0, MOST_PROBLEMS).map((key) => ({ field: field(key), cause: 'is not a known field' }))
      : [{ field: field(), cause: issue.message }];
  });
}

const KINDS: Partial<Record<string, string>> = {
  string: 'text',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
};

/** zod's own words are for programmers. Undefined leaves them. */
function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type')
    return issue.input == null ? 'is needed' : `must be ${KINDS[issue.expected] ?? issue.expected}`;
  if (issue.code === 'invalid_value')
    return `must be ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.map(String).join(', ')}`;
  if (issue.code !== 'too_small' && issue.code !== 'too_big') return undefined;
  const is_low = issue.code === 'too_small';
  const bound = String(is_low ? issue.minimum : issue.maximum);
  const unit = { string: 'characters', array: 'entries' }[issue.origin as string];
  if (unit)
    return is_low && bound === '1' ? 'must not be empty' : `must have at ${is_low ? 'least' : 'most'} ${bound} ${unit}`;
  return `must be ${issue.inclusive ? (is_low ? 'at least' : 'at most') : is_low ? 'above' : 'below'} ${bound}`;
}

export function parseOrRefuse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: inPlainWords });
  if (!parsed.success) throw refuseFields(problemsOf(parsed.error.issues));
  return parsed.data;
}
