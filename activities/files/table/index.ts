import { DateTime } from 'luxon';
import type { TableFormat } from '../../../policy/contracts/tables.ts';
import { currencyExponent } from '../../../policy/money.ts';
import { refuseField } from '../../../policy/refusal.ts';
import type { Columns, Row, TableOptions } from './columns.ts';
import { type DateOrder, dateOrderOf, DateReader } from './dates.ts';
import { type GridRow, isFilled, quoted, type Source, textOf } from './grid.ts';
import { findHeader, type Header, headingKey, type Opening, openingOf } from './header.ts';
import { NotationSurvey } from './notation.ts';
import { rowReader } from './rows.ts';
import { rowShaper, type ShapedRow } from './shaping.ts';
import { gridsOf } from './source.ts';

export type { Column, Columns, Row, TableOptions, UnusableRow, UsableRow, Values } from './columns.ts';
export { quoted, type Source, TABLE_LIMITS } from './grid.ts';

export const readOpening = async (source: Source, format: TableFormat): Promise<Opening> =>
  openingOf(await gridsOf(source, format));

/** Enough rows that a price list without any decimals is worth a remark. */
const MANY_ROWS = 20;

export interface Table<C extends Columns> {
  /** The file's heading for each wanted column that it has. */
  headings: Partial<Record<keyof C, string>>;
  all_headings: string[];
  /** The file's other headings. */
  unread_headings: string[];
  /** Without those that a filter skips. */
  row_count: number;
  /** What the person should know about how the file was read. */
  notes: string[];
  /** Streams the rows from the top each time that it is called. */
  rows(): AsyncGenerator<Row<C>>;
  /** The header and then those rows as text, with the cells that were carried down. */
  asSaved(): AsyncGenerator<{ line: number; cells: string[] }>;
}

/**
 * Opens a CSV or XLSX file. It reads the file through once, so whatever is wrong with the whole
 * (a missing column, an ambiguity, a limit, damage) is refused before the caller has acted on any row.
 */
export async function openTable<const C extends Columns>(
  source: Source,
  options: TableOptions<C>,
  { opening, most_rows = Infinity }: { opening?: Opening; most_rows?: number } = {},
): Promise<Table<C>> {
  refuseUnknownColumns(options);
  const { header, rivals } = findHeader(opening ?? (await readOpening(source, options)), options);
  let skipped = 0;
  async function* shapedRows(): AsyncGenerator<ShapedRow> {
    const { shape } = rowShaper(header, options);
    let given = (skipped = 0);
    for await (const row of rowsBelow(header)) {
      const shaped = shape(row);
      if (!shaped) skipped += 1;
      else if (++given > most_rows) return;
      else yield shaped;
    }
  }

  const survey = new NotationSurvey(header);
  let row_count = 0;
  let last: GridRow | undefined;
  for await (const row of shapedRows()) {
    if (row.aligned) survey.observe(row);
    row_count += 1;
    last = row;
  }
  const notation = survey.settle(options);
  const read = rowReader(header, notation, options);
  const totalsLine = last && row_count > 1 && isTotals(last) ? last.line : undefined;

  const notes = rivals.map((sheet) => `Sheet ${quoted(sheet)} has these columns too, and was not read.`);
  if (skipped > 0)
    notes.push(
      `${skipped} ${skipped === 1 ? 'row holds' : 'rows hold'} nothing to import, and ${skipped === 1 ? 'was' : 'were'} skipped.`,
    );
  if (totalsLine) notes.push(`Line ${totalsLine} holds totals, and was left out.`);
  if (!options.date_order && notation.date_order !== (dateOrderOf(options.locale) ?? notation.date_order)) {
    notes.push(`Dates were read ${notation.date_order}, because some fit no other order.`);
  }
  if (survey.unprovenDate) notes.push(describeOrder(survey.unprovenDate, notation.date_order, options));
  if (
    survey.mayBeInMinorUnits &&
    row_count >= MANY_ROWS &&
    !options.minor_units &&
    currencyExponent(options.currency) > 0
  ) {
    notes.push(`No amount has decimals. They were read as whole ${options.currency}, not as minor units.`);
  }

  const { used } = rowShaper(header, options);
  const isUnread = (_: unknown, index: number): boolean => !used.has(index);
  return {
    headings: Object.fromEntries(header.found.map(({ name, heading }) => [name, heading])) as Table<C>['headings'],
    all_headings: header.cells.map(textOf),
    unread_headings: header.cells.filter(isUnread).filter(isFilled).map(textOf),
    row_count: totalsLine ? row_count - 1 : row_count,
    notes,
    async *rows() {
      for await (const row of shapedRows()) if (row.line !== totalsLine) yield read(row);
    },
    async *asSaved() {
      yield { line: header.line, cells: header.cells.map(textOf) };
      for await (const { line, cells } of shapedRows())
        yield { line, cells: Array.from(cells, (cell) => textOf(cell ?? '')) };
    },
  };
}

function describeOrder(
  { line, text }: { line: number; text: string },
  order: DateOrder,
  options: TableOptions,
): string {
  const date = new DateReader(order, options.locale, options.zone).date(text);
  const in_words = typeof date === 'string' && DateTime.fromISO(date, { locale: 'en' }).toFormat('d MMMM yyyy');
  const example = in_words ? `, so ${quoted(text)} on line ${line} is ${in_words}` : '';
  return `The dates fit both day-first and month-first. They were read ${order}${example}.`;
}

function refuseUnknownColumns(options: TableOptions): void {
  const names = Object.keys(options.columns);
  for (const option of ['column_map', 'defaults'] as const) {
    const unknown = Object.keys(options[option] ?? {}).find((name) => !names.includes(name));
    if (unknown !== undefined) throw refuseField(option, `${quoted(unknown)} is not one of ${names.join(', ')}`);
  }
}

/** Reports repeat their header on every page, and so do files that were joined together. */
async function* rowsBelow(header: Header): AsyncGenerator<GridRow> {
  const keys = header.found.map(({ index, heading }) => ({ index, key: headingKey(heading) }));
  for await (const row of header.grid.rows()) {
    if (row.line <= header.line) continue;
    if (!keys.every(({ index, key }) => headingKey(row.cells[index] ?? '') === key)) yield row;
  }
}

/** "Total", and then nothing but figures. */
function isTotals({ cells }: GridRow): boolean {
  const [label = '', ...rest] = cells.filter(isFilled).map(textOf);
  return /^(?:grand |eind)?(?:totals?|totaal|sum):?$/i.test(label) && rest.every((text) => !/\p{L}{4}/u.test(text));
}
