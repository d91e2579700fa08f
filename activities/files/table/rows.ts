import { refuseField } from '../../../policy/refusal.ts';
import { cellReader, type Notation } from './cells.ts';
import type { Columns, Row, TableOptions, Value, Values } from './columns.ts';
import { isFilled, quoted, Unusable } from './grid.ts';
import type { Header } from './header.ts';
import type { ShapedRow } from './shaping.ts';

/** Returns the function that turns a row of cells into typed values, or into every reason that it cannot. */
export function rowReader<C extends Columns>(
  header: Header,
  notation: Notation,
  options: TableOptions<C>,
): (row: ShapedRow) => Row<C> {
  const defaults = readDefaults(notation, options);
  const fields = header.found.map((found) => ({
    ...found,
    read: cellReader(found.column.type, found.in_minor_units || options.minor_units === true, notation, options),
  }));

  return (row) => {
    const { line, cells, aligned, picked } = row;
    const defaulted: string[] = [];
    const values = { ...defaults };
    const causes: string[] = [];
    for (const [at, { name, column, index, heading, read }] of fields.entries()) {
      const cell = picked[at] ?? '';
      const value = aligned || index === 0 ? read(cell) : undefined;
      if (value instanceof Unusable) {
        causes.push(`${heading} ${quoted(cell)} ${value.cause}`);
        delete values[name];
      } else if (value !== undefined) values[name] = value;
      else if (values[name] !== undefined) defaulted.push(name);
      else if (column.required === true) {
        causes.push(cell === '' ? `${heading} is empty` : `${heading} has no value (${quoted(cell)})`);
      }
    }
    if (aligned && causes.length === 0)
      return { ok: true, line, values: values as Values<C>, ...(defaulted.length > 0 && { defaulted }) };
    return {
      ok: false,
      line,
      cause: aligned ? causes.join('; ') : misalignment(cells.length, header.cells.length),
      values: values as Partial<Values<C>>,
      // A lone cell is a remark, not a row that slipped.
      misaligned: !aligned && cells.filter(isFilled).length > 1,
    };
  };
}

function misalignment(cells: number, headings: number): string {
  const counts = `the header has ${headings} cells and this row has ${cells}`;
  return cells > headings ? `${counts}; put quotes around a value that holds the separator` : counts;
}

function readDefaults(notation: Notation, options: TableOptions): Record<string, Value> {
  const values: Record<string, Value> = {};
  for (const [name, { type }] of Object.entries(options.columns)) {
    const text = options.defaults?.[name];
    if (text === undefined) continue;
    const value = cellReader(type, options.minor_units === true, notation, options)(text.trim());
    if (value === undefined) throw refuseField(`defaults.${name}`, 'has no value');
    if (value instanceof Unusable) throw refuseField(`defaults.${name}`, `${quoted(text)} ${value.cause}`);
    values[name] = value;
  }
  return values;
}
