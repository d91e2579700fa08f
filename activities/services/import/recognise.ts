import { importKind, type ImportKind, type ImportOptions } from '../../../policy/contracts/imports.ts';
import { Refusal } from '../../../policy/refusal.ts';
import type { Columns, TableOptions } from '../../files/table/columns.ts';
import { type Source, textOf } from '../../files/table/grid.ts';
import { headingKey, likeliestHeader, type Opening } from '../../files/table/header.ts';
import { readOpening } from '../../files/table/index.ts';
import { customerImporter } from './customers.ts';
import { type ImportContext, type Importer, stated } from './importer.ts';
import { locationImporter } from './locations.ts';
import { rememberedMapping } from './mappings.ts';
import { orderImporter } from './orders.ts';
import { optionsFrom, presetFor } from './presets.ts';
import { productImporter } from './products.ts';
import { staffImporter } from './staff.ts';
import { stockImporter } from './stock.ts';
import { supplierImporter } from './suppliers.ts';

const IMPORTERS = {
  orders: orderImporter,
  products: productImporter,
  stock: stockImporter,
  customers: customerImporter,
  locations: locationImporter,
  suppliers: supplierImporter,
  staff: staffImporter,
} satisfies Record<ImportKind, unknown>;

export const importerOf = async (kind: ImportKind, context: ImportContext) =>
  (await IMPORTERS[kind](context)) as Importer<Columns>;

export function tableOptions({ tenant, options }: ImportContext, { columns }: Importer<Columns>): TableOptions {
  const { locale, time_zone: zone, currency } = tenant.policy;
  return { ...options, columns, locale, zone, currency };
}

/** Later ones win, column by column. */
const layered = (...layers: ImportOptions[]): ImportOptions =>
  layers.reduce((under, over) => {
    const both = (['column_map', 'defaults', 'value_map'] as const).map((name) => [
      name,
      { ...under[name], ...over[name] },
    ]);
    const ignored_headings = [...new Set([...(under.ignored_headings ?? []), ...(over.ignored_headings ?? [])])];
    return { ...under, ...stated(over), ...(Object.fromEntries(both) as ImportOptions), ignored_headings };
  });

/** The kind that lacks no column and knows the most headings. Between two such, nothing is guessed. */
async function likeliestKind(context: ImportContext, opening: Opening): Promise<ImportKind | undefined> {
  const scores = [];
  for (const kind of importKind.options) {
    const options = tableOptions(context, await importerOf(kind, context));
    const { found, missing } = likeliestHeader(opening, options).header;
    const says_it = found.some(({ heading }) => headingKey(heading).includes(kind.replace(/s$/, '')));
    scores.push({ kind, score: found.length - missing.length + (says_it ? 0.5 : 0) });
  }
  const [best, next] = scores.toSorted((a, b) => b.score - a.score);
  return best && best.score > (next?.score ?? 0) ? best.kind : undefined;
}

export interface Recognised {
  opening: Opening;
  kind: ImportKind | undefined;
  taken_for: string | null;
  is_remembered: boolean;
  /** What the person chose, now and for the last such file. */
  chosen: ImportOptions;
  /** With all that applies. */
  context: ImportContext;
}

/** Works out what a file holds and how to read it, from its headings. */
export async function recognise(given: ImportContext, source: Source): Promise<Recognised> {
  const { db, tenant, options } = given;
  const opening = await readOpening(source, options);
  const candidates = opening.rows.map(({ cells }) => cells.map(textOf));
  const earlier = options.afresh ? undefined : await rememberedMapping(db, tenant.id, candidates);
  const remembered = earlier?.kind === (options.kind ?? earlier?.kind) ? earlier : undefined;
  const chosen = layered(remembered ?? {}, options);

  const headings = candidates.find((candidate) => presetFor(candidate, chosen.kind)) ?? [];
  const preset = chosen.no_preset ? undefined : presetFor(headings, chosen.kind);
  const context = {
    ...given,
    options: { ...layered(preset ? optionsFrom(preset, headings) : {}, chosen), dry_run: options.dry_run },
  };
  const kind = context.options.kind ?? (await likeliestKind(context, opening));
  const is_remembered = Object.keys({ ...remembered?.column_map, ...remembered?.value_map }).length > 0;
  return { opening, kind, taken_for: preset?.name ?? null, is_remembered, chosen, context };
}

export function requireKind({ kind }: Recognised): ImportKind {
  if (kind) return kind;
  throw new Refusal('invalid', 'The headings do not show what the file holds.', [
    { field: 'kind', cause: 'must be stated' },
  ]);
}
