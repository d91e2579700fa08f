import type { TableFormat } from '../../../policy/contracts/tables.ts';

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
  /** A date, or a month that stands for its first or its last day. */
  first_day: string;
  last_day: string;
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

export interface UsableRow<C extends Columns> {
  line: number;
  values: Values<C>;
  /** Columns whose empty cell took the default. */
  defaulted?: string[];
}

export type Row<C extends Columns> = (UsableRow<C> & { ok: true }) | UnusableRow<C>;

export interface TableOptions<C extends Columns = Columns> extends TableFormat {
  columns: C;
  locale: string;
  /** The IANA zone of times that carry no offset. */
  zone: string;
  currency: string;
}
