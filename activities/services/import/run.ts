import { LIMITS } from '../../../policy/limits.ts';
import { type Db, lockName, type Saved } from '../../db/database.ts';
import { type Columns, openTable, type Row, type Source } from '../../files/table/index.ts';
import type { Group, ImportContext, Importer, Outcomes, RecordKind } from './importer.ts';
import { partition } from './partitions.ts';

export const ROWS_IN_MEMORY = 50_000;
/** Tills wait for the rows that a transaction has locked, and perhaps for the only connection. */
const TRANSACTION_MS = 100;

export interface LineRemark {
  line: number;
  text: string;
}

/** Told as things happen, because a long file may have more remarks than memory should hold. */
export interface ImportListener {
  unusable(remark: LineRemark): void;
  notice?(remark: LineRemark): void;
  progress?(step: 'reading' | 'saving', rows: number, of: number): void;
}

export interface ImportReport {
  /** The file's heading for each column that was read. */
  headings: Partial<Record<string, string>>;
  unread_headings: string[];
  notes: string[];
  rows: number;
  unusable_rows: number;
  repeated_rows: number;
  saved: Partial<Record<RecordKind, Record<Saved, number>>>;
}

/** Reads every row, gathers the rows of each record, and saves the records in short transactions. */
export async function runImport<C extends Columns>(
  context: ImportContext,
  importer: Importer<C>,
  source: Source,
  listener: ImportListener,
): Promise<ImportReport> {
  const { locale, time_zone: zone, currency } = context.tenant.policy;
  const table = await openTable(source, { ...context.options, columns: importer.columns, locale, zone, currency });
  importer.review?.(table);
  const report: ImportReport = {
    headings: table.headings,
    unread_headings: table.unread_headings,
    notes: table.notes,
    rows: table.row_count,
    unusable_rows: 0,
    repeated_rows: 0,
    saved: {},
  };
  const outcomes = recordIn(report, listener);
  const { defaults = {}, overwrite } = context.options;
  const assumed = overwrite ? [] : Object.keys(defaults).filter((name) => !(name in table.headings));

  async function* keyedRows(): AsyncGenerator<[string, Row<C>]> {
    let read = 0;
    for await (const row of table.rows()) {
      importer.observe?.(row);
      if (!row.ok) outcomes.unusable(row.line, row.cause);
      const key = importer.keyOf(row.values as Parameters<typeof importer.keyOf>[0]);
      if (key !== undefined) yield [key, row];
      listener.progress?.('reading', ++read, table.row_count);
    }
  }

  let done = 0;
  for await (const part of partition(keyedRows(), Math.ceil(table.row_count / ROWS_IN_MEMORY))) {
    const waiting = (await groupByKey(part, assumed, outcomes)).reverse();
    while (waiting.length > 0) {
      await inTransaction(context, async (trx) => {
        const until = performance.now() + TRANSACTION_MS;
        for (let group = waiting.pop(); group; group = performance.now() < until ? waiting.pop() : undefined) {
          await importer.save(trx, group, outcomes);
          done += group.rows.length + group.bad_lines.length;
        }
      });
      if (!context.options.dry_run) await importer.committed?.();
      listener.progress?.('saving', done, table.row_count);
    }
  }
  return report;
}

function recordIn(report: ImportReport, listener: ImportListener): Outcomes {
  return {
    saved(kind, how) {
      (report.saved[kind] ??= { created: 0, updated: 0, unchanged: 0 })[how] += 1;
    },
    unusable(line, text) {
      report.unusable_rows += 1;
      listener.unusable({ line, text });
    },
    repeated() {
      report.repeated_rows += 1;
    },
    notice: (line, text) => listener.notice?.({ line, text }),
  };
}

async function groupByKey<C extends Columns>(
  rows: AsyncIterable<[string, Row<C>]>,
  assumed: string[],
  outcomes: Outcomes,
): Promise<Group<C>[]> {
  const groups = new Map<string, Group<C>>();
  for await (const [key, row] of rows) {
    const group = groups.get(key) ?? { key, rows: [], bad_lines: [], assumed };
    groups.set(key, group);
    if (row.ok && group.rows.length < LIMITS.lines_per_order) {
      group.rows.push(row);
      continue;
    }
    if (row.ok) outcomes.unusable(row.line, `one record may have at most ${LIMITS.lines_per_order} rows`);
    group.bad_lines.push(row.line);
  }
  return [...groups.values()];
}

/** A dry run does the same work and rolls it back, so it meets every refusal that a real one would. */
async function inTransaction({ db, tenant, options }: ImportContext, work: (trx: Db) => Promise<void>): Promise<void> {
  await db.transaction(
    async (trx) => {
      // Two imports that lock rows in different orders would deadlock.
      await lockName(trx, 'import', tenant.id);
      await work(trx);
      if (options.dry_run) await trx.rollback();
    },
    { doNotRejectOnRollback: true },
  );
}
