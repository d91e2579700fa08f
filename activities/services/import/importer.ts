import { Refusal } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { Db, Saved } from '../../db/database.ts';
import type { Columns, FileOptions, Row, Table, Values } from '../../files/table/index.ts';

export interface ImportOptions extends FileOptions {
  /** For a product or stock file without SKUs: makes them from the name, pack size and size. */
  derive_skus?: boolean;
  /** Headings that are left unread on purpose, although they may speak of money. */
  ignored_headings?: readonly string[];
  /** Lets a default for a column that the file lacks replace what a stored record has, and a file lower a refund. */
  overwrite?: boolean;
  dry_run?: boolean;
}

export interface ImportContext {
  db: Db;
  tenant: Tenant;
  options: ImportOptions;
}

export type RecordKind = 'orders' | 'credit note lines' | 'products' | 'stock levels' | 'customers';

/** Where an importer says what became of its rows. */
export interface Outcomes {
  saved(kind: RecordKind, how: Saved): void;
  unusable(line: number, cause: string): void;
  /** The row says what an earlier one said. */
  repeated(): void;
  /** The row was stored, and deserves a look. */
  notice(line: number, text: string): void;
}

export interface UsableRow<C extends Columns> {
  line: number;
  values: Values<C>;
}

/** The rows that make one record, in the file's order. */
export interface Group<C extends Columns> {
  key: string;
  rows: UsableRow<C>[];
  /** Lines of this record that could not be read. They have been reported. */
  bad_lines: number[];
  /** Columns whose values are only defaults, and so must not change a stored record. */
  assumed: string[];
}

/** What is particular to one kind of file. */
export interface Importer<C extends Columns> {
  columns: C;
  /** Looks at the headings before any row is read. It may throw a Refusal. */
  review?(table: Table<C>): void;
  /** Sees the rows in the file's order, before any is saved. */
  observe?(row: Row<C>): void;
  /** Rows with the same key make one record. Undefined only if a cell that it needs could not be read. */
  keyOf(values: Partial<Values<C>>): string | undefined;
  save(trx: Db, group: Group<C>, outcomes: Outcomes): Promise<void>;
  /** Runs after each transaction that was committed. */
  committed?(): Promise<void>;
}

/** Reports a Refusal against the rows that caused it. `work` must refuse before it writes. */
export async function orUnusable(
  rows: { line: number }[],
  outcomes: Outcomes,
  work: () => Promise<void> | void,
): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    for (const { line } of rows) outcomes.unusable(line, error.message);
  }
}

/** Leaves out what a file does not say, so that spreading the result keeps what is stored. */
export const stated = <T extends object>(values: T): Partial<T> =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value != null)) as Partial<T>;

export const without = <T extends object>(values: T, names: string[]): Partial<T> =>
  Object.fromEntries(Object.entries(values).filter(([name]) => !names.includes(name))) as Partial<T>;

/**
 * Merges rows that describe the same thing. A later row may add fields; one that contradicts
 * an earlier row is reported and left out, unless the field is one where the first value stands.
 */
export function mergeRepeats<V extends object>(
  rows: { line: number; values: V }[],
  outcomes: Outcomes,
  firstStands: readonly string[] = [],
): { values: V; rows: { line: number }[] } | undefined {
  const [first, ...later] = rows;
  if (!first) return undefined;
  const merged = { values: first.values, rows: [first] };
  for (const row of later) {
    const earlier = new Map<string, unknown>(Object.entries(merged.values));
    const differing = Object.entries(row.values)
      .filter(([name, value]) => earlier.has(name) && earlier.get(name) !== value && !firstStands.includes(name))
      .map(([name]) => name);
    if (differing.length > 0) {
      outcomes.unusable(row.line, `repeats line ${first.line} with another ${differing.join(' and ')}`);
      continue;
    }
    merged.values = { ...row.values, ...merged.values };
    merged.rows.push(row);
  }
  return merged;
}

export function countSaved(kind: RecordKind, how: Saved, rows: unknown[], outcomes: Outcomes): void {
  outcomes.saved(kind, how);
  rows.slice(1).forEach(() => outcomes.repeated());
}
