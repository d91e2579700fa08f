import { Refusal } from '../../../policy/refusal.ts';

/** A path, or the file's bytes. */
export type Source = string | Buffer;

/** A workbook cell that holds a number. Dates are numbers too: days since the workbook's epoch. */
export interface NumberCell {
  value: number;
  format: { is_date: boolean; is_month?: boolean; is_percent?: boolean; zero_padded_to: number };
  /** Days to add to reach the usual epoch; not zero in workbooks that count from 1904. */
  epoch_days: number;
}

export type Cell = string | NumberCell;

export interface GridRow {
  /** As an editor or a spreadsheet shows it, from 1. */
  line: number;
  cells: Cell[];
}

/** One way to see a file as rows of cells: a sheet of a workbook, or text split at one separator. */
export interface Grid {
  sheet?: string;
  separator?: string;
  /** Reads from the top each time that it is called. Empty rows are left out. */
  rows(): AsyncIterable<GridRow>;
}

const MB = 1024 * 1024;

export const TABLE_LIMITS = {
  file_bytes: 500 * MB,
  unpacked_bytes: 1024 * MB,
  /** Cells refer to a workbook's texts and styles by number, so these parts are held in memory. */
  lookup_bytes: 100 * MB,
  /** The most that a spreadsheet's cell holds. */
  cell_characters: 32_767,
  row_characters: MB,
  rows_above_header: 50,
};

export function refuseIfOver(bytes: number, limit: number, what: string): void {
  if (bytes <= limit) return;
  throw new Refusal('too_large', `${what} is over the limit of ${limit / MB} MB. Split it into smaller files.`);
}

export const cellTooLong = (where: string): Refusal =>
  new Refusal('too_large', `${where} has a cell of more than ${TABLE_LIMITS.cell_characters} characters.`);

/** Checks the size of the cells, and says whether any holds something. */
export function hasContent({ line, cells }: GridRow): boolean {
  if (cells.some((cell) => typeof cell === 'string' && cell.length > TABLE_LIMITS.cell_characters)) {
    throw cellTooLong(`Line ${line}`);
  }
  return cells.some(isFilled);
}

export const isFilled = (cell: Cell | undefined): boolean => cell !== undefined && cell !== '';

/** Spreadsheets keep 15 significant digits; what follows is noise from binary arithmetic. */
export const textOf = (cell: Cell): string =>
  typeof cell === 'string' ? cell : String(Number(cell.value.toPrecision(15)));

/** A value for a message: shortened, in quotes, with control characters spelled out. */
export function quoted(cell: Cell): string {
  const text = textOf(cell);
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** Why a cell cannot be used, worded to follow the cell's value. */
export class Unusable {
  readonly cause: string;

  constructor(cause: string) {
    this.cause = cause;
  }
}
