import type { DateOrder } from './dates.ts';
import type { DecimalMark } from './numbers.ts';

interface ValueOfType {
  /** Line breaks and runs of spaces become one space. */
  text: string;
  /** Text that a spreadsheet may have taken for a number: `14620.0` is `14620`. */
  id: string;
  number: number;
  /** `21`, `21%`, or a workbook's 0.21 that is shown as a percentage. */
  percent: number;
  /** In minor units. */
  money: number;
  /** A calendar date, `2024-01-31`. */
  date: string;
  /** An instant, as ISO 8601 in UTC. */
  timestamp: string;
  boolean: boolean;
}

export type ColumnType = keyof ValueOfType;
export type Value = ValueOfType[ColumnType];

export interface Column {
  type: ColumnType;
  /** Other headers that mean this column, likeliest first. Case, spaces and punctuation never matter. */
  aliases?: readonly string[];
  /** `true`: every row needs a value. `'header'`: the column must be there, but its cells may be empty. */
  required?: true | 'header';
}

export type Columns = Readonly<Record<string, Column>>;

export type Values<C extends Columns> = {
  [Name in keyof C as C[Name]['required'] extends true ? Name : never]: ValueOfType[C[Name]['type']];
} & {
  [Name in keyof C as C[Name]['required'] extends true ? never : Name]?: ValueOfType[C[Name]['type']];
};

export interface UnusableRow<C extends Columns> {
  ok: false;
  line: number;
  cause: string;
  /** The cells that could be read. */
  values: Partial<Values<C>>;
  /** The cells do not line up with the header, so only the first column was read. */
  misaligned: boolean;
}

export type Row<C extends Columns> = { ok: true; line: number; values: Values<C> } | UnusableRow<C>;

/** What a person can say about their file. A refusal that one of these would settle names it in `problems`. */
export interface FileOptions {
  /** From a column's name to the file's header for it. An empty header leaves the column unread. */
  column_map?: Readonly<Record<string, string>>;
  /** From a column's name to the text to read where the file lacks the column or the cell is empty. */
  defaults?: Readonly<Record<string, string>>;
  /** Amounts are in cents, paise or the like. A header that ends in such a word says the same. */
  minor_units?: boolean;
  date_order?: DateOrder;
  decimal_mark?: DecimalMark;
  sheet?: string;
}

export interface TableOptions<C extends Columns = Columns> extends FileOptions {
  columns: C;
  locale: string;
  /** The IANA zone of times that carry no offset. */
  zone: string;
  currency: string;
}
