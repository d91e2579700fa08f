import type { ImportKind, ImportReport, LineRemark, RecordKind } from '../../../policy/contracts/imports.ts';
import { LIMITS } from '../../../policy/limits.ts';
import { type Db, lockName, rowsOf } from '../../db/database.ts';
import { type Columns, openTable, type Row, type Source, type Table } from '../../files/table/index.ts';
import type { Group, ImportContext, Importer, Outcomes, Shown } from './importer.ts';
import { partition } from './partitions.ts';
import { importerOf, type Recognised, requireKind, tableOptions } from './recognise.ts';

export const ROWS_IN_MEMORY = 50_000;
/** Tills wait for the rows that a transaction has locked, and perhaps for the only connection. */
const TRANSACTION_MS = 100;

/** Told as things happen, because a long file may have more remarks than memory should hold. */
export interface ImportListener {
  unusable(remark: LineRemark): void;
  notice?(remark: LineRemark): void;
  progress?(step: 'reading' | 'saving', rows: number, of: number): void;
  saved?(kind: RecordKind, shown: Shown): void;
  /** Now and then, and never inside a transaction, so it may use the database. */
  pause?(): Promise<void>;
}

export interface OpenImport extends Recognised {
  kind: ImportKind;
  importer: Importer<Columns>;
  table: Table<Columns>;
  /** Only the file's first rows are read. */
  is_cut: boolean;
}

/** Refuses whatever is wrong with the file as a whole. */
export async function openImport(recognised: Recognised, source: Source, most_rows?: number): Promise<OpenImport> {
  const { context, opening } = recognised;
  const kind = requireKind(recognised);
  const importer = await importerOf(kind, context);
  const table = await openTable(source, tableOptions(context, importer), { opening, most_rows });
  importer.review?.(table);
  return { ...recognised, kind, importer, table, is_cut: table.row_count === most_rows };
}

/** Reads every row, gathers the rows of each record, and saves the records in short transactions. */
export async function runImport(opened: OpenImport, listener: ImportListener): Promise<ImportReport> {
  const { context, importer, table, kind, taken_for, is_remembered, is_cut } = opened;
  const report: ImportReport = {
    kind,
    taken_for,
    headings: table.headings,
    unread_headings: table.unread_headings,
    notes: [...(is_remembered ? ['It was read as the last file with these headings was.'] : []), ...table.notes],
    rows: table.row_count,
    unusable_rows: 0,
    repeated_rows: 0,
    saved: {},
  };
  const outcomes = recordIn(report, listener);
  const { defaults = {}, overwrite } = context.options;
  const assumed = overwrite ? [] : Object.keys(defaults).filter((name) => !(name in table.headings));

  async function* keyedRows(): AsyncGenerator<[string, Row<Columns>]> {
    let read = 0;
    for await (const row of table.rows()) {
      importer.observe?.(row);
      if (!row.ok) outcomes.unusable(row.line, row.cause);
      const key = importer.keyOf(row.values as Parameters<typeof importer.keyOf>[0]);
      if (key !== undefined) yield [key, row];
      listener.progress?.('reading', ++read, table.row_count);
      if (read % 1000 === 0) await listener.pause?.();
    }
  }

  let [done, replan_at] = [0, 100];
  for await (const part of partition(keyedRows(), Math.ceil(table.row_count / ROWS_IN_MEMORY))) {
    // The last record may go on beyond the cut.
    const waiting = (await groupByKey(part, assumed, outcomes)).reverse().slice(is_cut ? 1 : 0);
    while (waiting.length > 0) {
      await inTransaction(context, async (trx) => {
        const until = performance.now() + TRANSACTION_MS;
        for (let group = waiting.pop(); group; group = performance.now() < until ? waiting.pop() : undefined) {
          await importer.save(trx, group, outcomes);
          done += group.rows.length + group.bad_lines.length;
        }
      });
      if (!context.options.dry_run) await importer.committed?.();
      if (!context.options.dry_run && done >= replan_at) {
        replan_at = 4 * done;
        await replan(context.db, done);
      }
      listener.progress?.('saving', done, table.row_count);
      await listener.pause?.();
    }
  }
  return report;
}

/** Plans that were made for an empty table read all of a tenant's rows, until Postgres counts them a minute later. */
async function replan(db: Db, saved: number): Promise<void> {
  const outgrown = await rowsOf<{ relname: string }>(
    db,
    `select relname from pg_class
      where oid = any('{customers, orders, products, stock}'::regclass[]) and reltuples < :saved`,
    { saved },
  );
  for (const { relname } of outgrown) await db.raw('analyze (skip_locked) ??', [relname]);
}

function recordIn(report: ImportReport, listener: ImportListener): Outcomes {
  return {
    saved(kind, how, shown) {
      if (shown) listener.saved?.(kind, shown);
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
