import type { ColumnType, TableOptions, Value } from './columns.ts';
import { type DateOrder, DateReader } from './dates.ts';
import { type Cell, textOf, Unusable } from './grid.ts';
import { currencySigns, type DecimalMark, readMoney, readNumber, readPercent } from './numbers.ts';
import { UNCALCULATED } from './xlsx.ts';

export interface Notation {
  decimal_mark: DecimalMark;
  date_order: DateOrder;
}

/** Undefined stands for a cell that holds no value. */
export type CellReader = (cell: Cell) => Value | Unusable | undefined;

// How databases and data tools write "no value". The case matters: Nan is a name, and NAN a brand.
const NO_VALUE = new Set(['', 'NULL', 'null', 'NaN', 'nan', 'N/A', 'n/a', '\\N', '-']);
const SPREADSHEET_ERROR = /^#(?:N\/A|N\/B|NV|[\p{L}/0]+[!?]|#+)$/u;

export function cellReader(
  type: ColumnType,
  inMinorUnits: boolean,
  notation: Notation,
  options: TableOptions,
): CellReader {
  const read = valueReader(type, inMinorUnits, notation, options);
  // Neighbouring rows often repeat a value, and placing a time in a zone is slow.
  let last: { cell: Cell; value: Value | Unusable } | undefined;
  return (given) => {
    // An export may put an apostrophe before figures, so that a spreadsheet keeps them as text.
    const cell = typeof given === 'string' && /^'[\d+=@-]/.test(given) ? given.slice(1) : given;
    if (typeof cell === 'string') {
      if (NO_VALUE.has(cell)) return undefined;
      if (cell === UNCALCULATED) return new Unusable('is a formula without a result; open the workbook and save it');
      if (SPREADSHEET_ERROR.test(cell)) return new Unusable('is a spreadsheet error');
      if (/[^\P{Cc}\s]/u.test(cell)) return new Unusable('holds a control character');
    }
    if (!last || !isSame(last.cell, cell)) last = { cell, value: read(cell) };
    return last.value === '' ? undefined : last.value;
  };
}

const isSame = (a: Cell, b: Cell): boolean =>
  typeof a === 'string' || typeof b === 'string' ? a === b : a.value === b.value && a.format === b.format;

function valueReader(
  type: ColumnType,
  inMinorUnits: boolean,
  { decimal_mark, date_order }: Notation,
  { locale, zone, currency }: TableOptions,
): (cell: Cell) => Value | Unusable {
  switch (type) {
    case 'text':
      return readText;
    case 'id':
      return readId;
    case 'boolean':
      return readBoolean;
    case 'number':
      return (cell) => readNumber(cell, decimal_mark);
    case 'percent':
      return (cell) => readPercent(cell, decimal_mark);
    case 'money': {
      const style = { mark: decimal_mark, units: currencySigns(currency, locale) };
      return (cell) => readMoney(cell, style, currency, inMinorUnits);
    }
    case 'first_day':
    case 'last_day': {
      const dates = new DateReader(date_order, locale, zone);
      return (cell) => dates.dateOrMonth(cell, type === 'first_day' ? 'startOf' : 'endOf');
    }
    case 'date':
    case 'timestamp': {
      const dates = new DateReader(date_order, locale, zone);
      return (cell) => dates[type](cell);
    }
  }
}

function readText(cell: Cell): string | Unusable {
  if (typeof cell === 'string') return cell.normalize('NFC').replaceAll('\u200b', '').replace(/\s+/g, ' ').trim();
  if (cell.format.is_date) return new Unusable('was turned into a date by the spreadsheet; format the column as text');
  return textOf(cell).padStart(cell.format.zero_padded_to, '0');
}

const LOST_DIGITS = new Unusable('lost digits in a spreadsheet; export it again with the column formatted as text');

function readId(cell: Cell): string | Unusable {
  if (typeof cell !== 'string') return Math.abs(cell.value) >= 1e15 ? LOST_DIGITS : readText(cell);

  // The plus sign tells 1.2E+11 from an id such as 12E3.
  const [, first, rest = '', exponent] = /^(\d)(?:[.,](\d+))?e\+(\d{1,3})$/i.exec(cell) ?? [];
  if (first === undefined) return readText(cell.replace(/^([1-9]\d*)[.,]0$/, '$1'));
  const places = Number(exponent);
  const isExact = places < 15 && rest.length >= places && /^0*$/.test(rest.slice(places));
  return isExact ? first + rest.slice(0, places) : LOST_DIGITS;
}

function readBoolean(cell: Cell): boolean | Unusable {
  const word = textOf(cell).toLowerCase();
  if (['true', 'yes', 'y', '1', '1.0', 'waar', 'ja'].includes(word)) return true;
  if (['false', 'no', 'n', '0', '0.0', 'onwaar', 'nee'].includes(word)) return false;
  return new Unusable('is not yes or no');
}
