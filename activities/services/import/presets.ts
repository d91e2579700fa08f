import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';
import { importKind, type ImportOptions, importOptions } from '../../../policy/contracts/imports.ts';
import { packagePath } from '../../files/package-root.ts';
import { headingKey } from '../../files/table/header.ts';
import { partsOf, templateOf } from '../../files/table/templates.ts';

// A preset says how to read another system's export. It is an import's options, but any heading in it may be absent.

const anyOf = z.union([z.string().transform((one) => [one]), z.array(z.string())]);

const preset = importOptions
  .extend({
    name: z.string(),
    kind: importKind,
    recognised_by: z.array(anyOf).min(1),
    carry_down: importOptions.shape.carry_down.unwrap().extend({ by: anyOf.optional() }).optional(),
  })
  .strict();
export type Preset = z.infer<typeof preset>;

const FOLDER = packagePath('policy/presets');
let loaded: Preset[] | undefined;

export const allPresets = (): Preset[] =>
  (loaded ??= readdirSync(FOLDER)
    .filter((file) => file.endsWith('.yaml'))
    .toSorted()
    .map((file) => preset.parse(parse(readFileSync(`${FOLDER}/${file}`, 'utf8')))));

/** Returns the test of whether a file with these headings has another. */
function having(headings: string[]): (heading: string) => boolean {
  const keys = new Set(headings.map(headingKey));
  return (heading) => keys.has(headingKey(heading));
}

export function presetFor(headings: string[], kind?: ImportOptions['kind']): Preset | undefined {
  const has = having(headings);
  return allPresets().find(
    (one) => one.kind === (kind ?? one.kind) && one.recognised_by.every((some) => some.some(has)),
  );
}

const keep = <Value>(record: Record<string, Value> = {}, test: (name: string, value: Value) => boolean) =>
  Object.fromEntries(Object.entries(record).filter(([name, value]) => test(name, value)));

/** The preset without the headings that this file lacks. */
export function optionsFrom(
  { name: _name, recognised_by: _signs, carry_down, ...options }: Preset,
  headings: string[],
): ImportOptions {
  const has = having(headings);
  const present = (templates: string | string[]): string[] =>
    [templates]
      .flat()
      .map((template) => templateOf(partsOf(template).filter(({ heading }) => has(heading))))
      .filter(Boolean);
  const mapped = Object.entries(options.column_map ?? {}).map(
    ([column, templates]) => [column, present(templates)] as const,
  );
  const column_map = keep(Object.fromEntries(mapped), (_column, templates) => templates.length > 0);

  const [by, carried = []] = [carry_down?.by?.find(has), carry_down?.headings.filter(has)];
  const carries = carried.length > 0 && (by !== undefined || !carry_down?.by);
  return {
    ...options,
    only_mapped: true,
    column_map,
    value_map: keep(
      options.value_map,
      (name) => name in column_map || (!(name in (options.column_map ?? {})) && has(name)),
    ),
    skip_rows: keep(options.skip_rows, has),
    ...(carries && { carry_down: { headings: carried, by, from: carry_down?.from && present(carry_down.from) } }),
  };
}
