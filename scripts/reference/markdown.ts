import { z } from 'zod';

export type Schema = z.core.JSONSchema.JSONSchema;

export const schemaOf = (type: z.ZodType): Schema => z.toJSONSchema(type, { io: 'input', unrepresentable: 'any' });

/** Also those of an object that may be null or `off`. */
export const fieldsOf = (schema: Schema): [string, Schema][] =>
  Object.entries((schema.properties ?? schema.anyOf?.[0]?.properties ?? {}) as Record<string, Schema>);

export const code = (text: unknown): string => `\`${String(text)}\``;
export const codes = (texts: readonly unknown[]): string => texts.map(code).join(', ');

export const table = (headings: string[], rows: string[][]): string =>
  [headings, headings.map(() => '--'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', String.raw`\|`)).join(' | ')} |`)
    .join('\n');

export function defaultOf({ default: value }: Schema): string {
  if (Array.isArray(value)) return codes(value);
  return value === undefined || value === '' || typeof value === 'object' ? '' : code(value);
}

export function choicesOf(schema: Schema): unknown[] {
  const inner = (schema.items ?? schema.anyOf?.[0] ?? schema) as Schema;
  return inner.enum ?? [];
}

/** A field that nobody has described stops the generator, so that the reference has no gaps. */
export function meaningOf(name: string, schema: Schema): string {
  const { description } = schema;
  if (!description) throw new Error(`${name} has no description: give its schema a .describe()`);
  const choices = choicesOf(schema);
  const are_named = choices.every((choice) => description.includes(code(choice)));
  return are_named ? description : `${description}. Takes ${codes(choices)}`;
}
