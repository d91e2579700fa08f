import { LRUCache } from 'lru-cache';
import type { RowFilter, TableFormat } from '../../../policy/contracts/tables.ts';
import { refuseField } from '../../../policy/refusal.ts';
import type { TableOptions } from './columns.ts';
import { type Cell, type GridRow, isFilled, quoted, textOf } from './grid.ts';
import { type Header, headingKey } from './header.ts';
import { join, partsOf } from './templates.ts';

// What happens to a row before its cells get their types: carrying down, filters, value maps and joins.

export interface ShapedRow extends GridRow {
  aligned: boolean;
  /** The cell for each of the header's `found`. Undefined where this kind of row does not have that column. */
  picked: (Cell | undefined)[];
}

/** A variant stands near its product, so older ones may be forgotten. */
const RECORDS_REMEMBERED = 50_000;

/** In a workbook a cell cannot slip into the wrong column, but in text one stray separator moves the rest. */
function isAligned({ cells }: GridRow, header: Header): boolean {
  if (header.grid.sheet !== undefined || cells.length === header.cells.length) return true;
  return cells.length > header.cells.findLastIndex(isFilled) && cells.findLastIndex(isFilled) < header.cells.length;
}

const plain = (cell: Cell | undefined): string => textOf(cell ?? '').toLowerCase();

function fits(pattern: string, text: string): boolean {
  const [from_start, to_end] = [!pattern.startsWith('*'), !pattern.endsWith('*')];
  const fixed = pattern.replace(/^\*|\*$/g, '').toLowerCase();
  if (from_start && to_end) return text === fixed;
  if (text === '') return false;
  return from_start ? text.startsWith(fixed) : to_end ? text.endsWith(fixed) : text.includes(fixed);
}

function valueMapper(meanings: Record<string, string>): (cell: Cell) => Cell {
  const closestFirst = Object.entries(meanings).toSorted(
    ([a], [b]) => Number(a.includes('*')) - Number(b.includes('*')) || b.length - a.length,
  );
  return (cell) => closestFirst.find(([pattern]) => fits(pattern, plain(cell)))?.[1] ?? cell;
}

type IndexOf = (heading: string) => number;

function carrier(
  { headings, by, from }: NonNullable<TableFormat['carry_down']>,
  indexOf: IndexOf,
): (cells: Cell[]) => void {
  const carried = headings.map(indexOf);
  const names = (from ?? [by ?? []].flat()).map((name) =>
    partsOf(name).map(({ before, heading }) => ({ before, index: indexOf(heading) })),
  );
  const record = by === undefined ? undefined : indexOf(by);
  const firsts = new LRUCache<string, Cell[]>({ max: RECORDS_REMEMBERED });
  let above: Cell[] | undefined;

  return (cells) => {
    const starts = record === undefined && isFilled(cells[carried[0] ?? 0]);
    const first = record === undefined ? above : firsts.get(plain(cells[record]));
    if (first && !starts) {
      for (const [at, index] of carried.entries()) if (!isFilled(cells[index])) cells[index] = first[at] ?? '';
      return;
    }
    above = carried.map((index) => cells[index] ?? '');
    for (const name of names.map((parts) => plain(join(parts, cells)))) if (name) firsts.set(name, above);
  };
}

function rowTest(filter: RowFilter, indexOf: IndexOf): (cells: Cell[]) => boolean {
  const tests = Object.entries(filter).map(([heading, values]) => ({ index: indexOf(heading), values }));
  return (cells) => tests.some(({ index, values }) => values.some((value) => fits(value, plain(cells[index]))));
}

/** For one pass through the file. `shape` gives undefined for a row that is skipped, and `used` the columns that it reads. */
export function rowShaper(
  header: Header,
  { columns: wanted, carry_down, skip_rows = {}, row_kinds = [], value_map = {} }: TableOptions,
) {
  const keys = header.cells.map(headingKey);
  const used = new Set(header.found.flatMap(({ sources }) => sources.flat().map(({ index }) => index)));
  const locate =
    (option: keyof TableFormat): IndexOf =>
    (heading) => {
      const index = keys.indexOf(headingKey(heading));
      if (index < 0) throw refuseField(option, `the file has no column ${quoted(heading)}`);
      if (option === 'skip_rows' || option === 'row_kinds') used.add(index);
      return index;
    };

  const carry = carry_down && carrier(carry_down, locate('carry_down'));
  const isSkipped = rowTest(skip_rows, locate('skip_rows'));
  const kinds = row_kinds.map(({ where, columns }) => ({ columns, isOf: rowTest(where, locate('row_kinds')) }));
  const byHeading = Object.entries(value_map)
    .filter(([name]) => !Object.hasOwn(wanted, name))
    .map(([heading, meanings]) => ({ index: locate('value_map')(heading), meaningOf: valueMapper(meanings) }));
  const pickers = header.found.map(({ name, sources }) => {
    const own_kinds = kinds.filter(({ columns }) => columns.includes(name));
    const meaningOf = value_map[name] ? valueMapper(value_map[name]) : (cell: Cell) => cell;
    return (as_saved: Cell[], cells: Cell[]): Cell | undefined =>
      own_kinds.length > 0 && !own_kinds.some(({ isOf }) => isOf(as_saved))
        ? undefined
        : meaningOf(sources.map((parts) => join(parts, cells)).find(isFilled) ?? '');
  });

  function shape(row: GridRow): ShapedRow | undefined {
    const aligned = isAligned(row, header);
    if (aligned) carry?.(row.cells);
    if (aligned && isSkipped(row.cells)) return undefined;
    const cells = byHeading.length > 0 ? [...row.cells] : row.cells;
    for (const { index, meaningOf } of byHeading) cells[index] = meaningOf(cells[index] ?? '');
    return { ...row, aligned, picked: pickers.map((pick) => pick(row.cells, cells)) };
  }
  return { shape, used };
}
