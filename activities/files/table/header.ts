import { Refusal } from '../../../policy/refusal.ts';
import type { Column, TableOptions } from './columns.ts';
import { type Cell, type Grid, type GridRow, isFilled, quoted, TABLE_LIMITS, textOf } from './grid.ts';
import { currencySigns } from './numbers.ts';
import { partsOf } from './templates.ts';

const MINOR_UNITS = ['minor', 'cents', 'pence', 'paise'];

export interface FoundColumn {
  name: string;
  column: Column;
  /** Of the first cell that it reads. */
  index: number;
  heading: string;
  /** Cells to join. The first list that gives anything counts. */
  sources: { before: string; index: number }[][];
  in_minor_units: boolean;
}

export interface Header extends GridRow {
  grid: Grid;
  found: FoundColumn[];
  missing: string[];
}

/** `Order ID`, `order_id` and `orderId` are one heading. */
export const headingKey = (cell: Cell): string =>
  textOf(cell)
    .normalize('NFKD')
    .toLowerCase()
    .replaceAll('%', 'percent')
    .replace(/[^\p{L}\p{N}\p{Sc}]/gu, '');

/** The rows that may be a file's header, and what is wrong with the file if none is. */
export interface Opening {
  rows: (GridRow & { grid: Grid })[];
  unreadable?: Refusal;
}

export async function openingOf(grids: Grid[]): Promise<Opening> {
  const opening: Opening = { rows: [] };
  for (const grid of grids) {
    try {
      let seen = 0;
      for await (const row of grid.rows()) {
        opening.rows.push({ ...row, grid });
        if (++seen > TABLE_LIMITS.rows_above_header) break;
      }
    } catch (error) {
      // Text split at the wrong separator may well look broken.
      if (!(error instanceof Refusal) || grid.sheet !== undefined) throw error;
      opening.unreadable ??= error;
    }
  }
  return opening;
}

/** The row that names the most wanted columns, and the other rows that have all the required ones. */
export function likeliestHeader(
  { rows, unreadable }: Opening,
  options: TableOptions,
): { header: Header; complete: Header[] } {
  const match = headerMatcher(options);
  const candidates = rows.map((row) => ({ ...row, ...match(row.cells) }));

  const complete = candidates.filter(({ missing, found }) => missing.length === 0 && found.length > 0);
  const header = (complete.length > 0 ? complete : candidates).toSorted(likeliestFirst)[0];
  if (unreadable && !header?.found.length) throw unreadable;
  if (!header) throw new Refusal('invalid', 'The file is empty.');
  return { header, complete };
}

/** Also returns the other sheets that would have done. */
export function findHeader(opening: Opening, options: TableOptions): { header: Header; rivals: string[] } {
  const { header, complete } = likeliestHeader(opening, options);
  if (complete.length === 0) throw refuseMissing(header, options);
  refuseRepeatedHeadings(header);
  const rivals = complete.flatMap(({ grid }) => (grid !== header.grid && grid.sheet ? [grid.sheet] : []));
  return { header, rivals: [...new Set(rivals)] };
}

const likeliestFirst = (a: Header, b: Header): number =>
  b.found.length - a.found.length || (a.found.length === 0 ? b.cells.length - a.cells.length : 0);

function headerMatcher({ columns, column_map = {}, only_mapped, defaults = {}, currency, locale }: TableOptions) {
  const signs = currencySigns(currency, locale).map(headingKey);
  const moneySuffixes = ['', ...[...signs, ...MINOR_UNITS].flatMap((unit) => [unit, `in${unit}`])];
  const keyedParts = (mapped: string | string[]) =>
    [mapped]
      .flat()
      .filter(Boolean)
      .map((template) => partsOf(template).map(({ before, heading }) => ({ before, key: headingKey(heading) })));
  const mappedKeys = Object.values(column_map)
    .flatMap(keyedParts)
    .flat()
    .map(({ key }) => key);

  const wanted = Object.entries(columns).map(([name, column]) => {
    const known_as = only_mapped || name in column_map ? [] : [name, ...(column.aliases ?? [])];
    const keys = known_as
      .flatMap((alias) => (column.type === 'money' ? moneySuffixes : ['']).map((unit) => headingKey(alias) + unit))
      .filter((key) => !mappedKeys.includes(key));
    return { name, column, keys, mapped: keyedParts(column_map[name] ?? []) };
  });

  return (cells: Cell[]): Pick<Header, 'found' | 'missing'> => {
    const headings = cells.map(headingKey);
    const found: FoundColumn[] = [];
    const missing: string[] = [];
    for (const { name, column, keys, mapped } of wanted) {
      const known = keys.find((candidate) => headings.includes(candidate));
      const sources = (known === undefined ? mapped : [[{ before: '', key: known }]]).map((parts) =>
        parts.map(({ before, key }) => ({ before, index: headings.indexOf(key) })),
      );
      const index = sources[0]?.[0]?.index;
      if (index === undefined || sources.flat().some((part) => part.index < 0)) {
        if (mapped.length > 0 || (column.required && defaults[name] === undefined)) missing.push(name);
        continue;
      }
      const in_minor_units = MINOR_UNITS.some((unit) => headings[index]?.endsWith(unit));
      found.push({ name, column, index, heading: textOf(cells[index] ?? ''), sources, in_minor_units });
    }
    return { found, missing };
  };
}

function refuseMissing({ line, cells, missing }: Header, { columns, column_map = {} }: TableOptions): Refusal {
  const names = missing.length > 0 ? missing : Object.keys(columns);
  const wanted = names.map((name) => (column_map[name] ? `${quoted(String(column_map[name]))} (for ${name})` : name));
  const headings = cells.filter(isFilled).slice(0, 30).map(quoted);
  return new Refusal(
    'invalid',
    `The file has no column ${wanted.join(', ')}. The likeliest header is on line ${line}: ${headings.join(', ')}.`,
    names.map((name) => ({ field: `column_map.${name}`, cause: 'the file has no such column' })),
  );
}

function refuseRepeatedHeadings({ line, cells, found }: Header): void {
  const headings = cells.map(headingKey);
  const repeated = found.find(({ heading, index }) => headings.lastIndexOf(headingKey(heading)) !== index);
  if (repeated) {
    throw new Refusal(
      'invalid',
      `Line ${line} has two columns named ${quoted(repeated.heading)}. Rename or remove one.`,
    );
  }
}
