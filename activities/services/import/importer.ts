import type { ImportOptions, RecordKind } from '../../../policy/contracts/imports.ts';
import { Refusal } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { Db, Saved } from '../../db/database.ts';
import type { UsableRow } from '../../files/table/columns.ts';
import type { Columns, Row, Table, Values } from '../../files/table/index.ts';

export interface ImportContext {
  db: Db;
  tenant: Tenant;
  options: ImportOptions & { dry_run?: boolean };
  /** For the audit trail. */
  actor?: string;
}

export type Shown = Record<string, string | number | null | undefined>;

/** Where an importer says what became of its rows. */
export interface Outcomes {
  /** `shown` is the record as a preview lists it. */
  saved(kind: RecordKind, how: Saved, shown?: Shown): void;
  unusable(line: number, cause: string): void;
  /** The row says what an earlier one said. */
  repeated(): void;
  /** The row was stored, and deserves a look. */
  notice(line: number, text: string): void;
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
  /** The values that a column may have, where they are few. */
  choices?: Record<string, readonly string[]>;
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

export const listOf = (text?: string): string[] | undefined =>
  text
    ?.split(/[,;|]/)
    .map((item) => item.trim())
    .filter(Boolean);

/**
 * The `save` of a file whose rows each describe a whole record. `said` gives what they say, without the defaults
 * if the record is stored already.
 */
export function eachRecord<C extends Columns>(
  kind: RecordKind,
  store: (
    trx: Db,
    key: string,
    said: (stored: object | undefined) => Partial<Values<C>>,
    outcomes: Outcomes,
  ) => Promise<[Saved, Shown]>,
  firstStands: (first: Values<C> | undefined) => readonly string[] = () => [],
): Importer<C>['save'] {
  return async (trx, { key, rows, assumed }, outcomes) => {
    const merged = mergeRepeats(rows, outcomes, firstStands(rows[0]?.values));
    if (!merged) return;
    await orUnusable(merged.rows, outcomes, async () => {
      outcomes.saved(
        kind,
        ...(await store(trx, key, (stored) => without(merged.values, stored ? assumed : []), outcomes)),
      );
      merged.rows.slice(1).forEach(() => outcomes.repeated());
    });
  };
}
