import { Refusal, refuseField } from '../../../../policy/refusal.ts';
import {
  type ExportFile,
  exportFormat,
  type ExportFormat,
  type ExportLine,
} from '../../../../policy/sweeps/contracts.ts';
import { readDateKind } from '../../../../policy/sweeps/dates.ts';
import { checkLine, MOST_LINES, withFault } from '../../../../policy/sweeps/lines.ts';
import { readFiles } from '../../../core/cases/files.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import type { Db } from '../../../db/database.ts';
import { quoted } from '../../../files/table/grid.ts';
import { openTable, type Row as TableRow, type Table } from '../../../files/table/index.ts';

declare module '../../../db/rows.ts' {
  interface Holds {
    batch_exports: Pick<ExportFile, 'date_order'> & { format: ExportFormat };
  }
}

export async function findBatchExport(
  db: Db,
  tenant_id: string,
  location_id: string,
): Promise<(ExportFile & { set_at: Date }) | undefined> {
  const row = await db('batch_exports').where({ tenant_id, location_id }).first();
  return row && { ...row.format, file_id: row.file_id, date_order: row.date_order, set_at: row.set_at };
}

/** The same file again is no fresher for it. */
export async function saveBatchExport(
  db: Db,
  place: { tenant_id: string; location_id: string },
  file: ExportFile,
): Promise<void> {
  const values = { file_id: file.file_id, date_order: file.date_order ?? null, format: exportFormat.parse(file) };
  await db('batch_exports')
    .insert({ ...place, ...values, set_at: new Date() })
    .onConflict(['tenant_id', 'location_id'])
    .merge({
      ...values,
      set_at: db.raw(
        'case batch_exports.file_id when excluded.file_id then batch_exports.set_at else excluded.set_at end',
      ),
    });
}

export const EXPORT_COLUMNS = {
  sku: { type: 'id', required: true, aliases: ['item code', 'product code', 'article number'] },
  name: { type: 'text', required: 'header', aliases: ['product name', 'item name', 'description'] },
  category: { type: 'text', required: 'header' },
  batch_id: { type: 'id', required: true, aliases: ['batch', 'batch no', 'batch number', 'lot', 'lot number'] },
  expiry_date: { type: 'last_day', required: true, aliases: ['expiry', 'expiration date', 'use by', 'best before'] },
  date_kind: { type: 'text', aliases: ['date type', 'expiry type'] },
  made_on: { type: 'first_day', aliases: ['mfg date', 'manufacturing date', 'production date', 'packed on'] },
  qty_on_hand: { type: 'number', required: true, aliases: ['quantity on hand', 'on hand', 'qty', 'quantity'] },
  shelf_zone: { type: 'text', required: 'header', aliases: ['zone', 'shelf'] },
  avg_daily_sales_7d: { type: 'number', required: true, aliases: ['avg daily sales', 'average daily sales'] },
  current_price: { type: 'money', required: true, aliases: ['price', 'selling price'] },
} as const;

/** Refuses whatever is wrong with the file as a whole. */
export async function openExport(
  db: Db,
  { tenant, time_zone }: Pick<CaseScope, 'tenant' | 'time_zone'>,
  { file_id, date_order, ...format }: ExportFile,
): Promise<Table<typeof EXPORT_COLUMNS>> {
  const [file] = await readFiles(db, tenant.id, [file_id]);
  if (!file) throw refuseField('file_id', 'no such file has been uploaded');
  if (file.kind !== 'table') throw refuseField('file_id', 'must be a CSV or XLSX table');
  const { locale, currency } = tenant.policy;
  const options = {
    ...format,
    columns: EXPORT_COLUMNS,
    locale,
    currency,
    zone: time_zone,
    date_order: date_order ?? undefined,
  };
  const table = await openTable(file.bytes, options);
  if (table.row_count === 0) throw refuseField('file_id', 'the export has a header and no lines');
  if (table.row_count > MOST_LINES) {
    throw new Refusal('too_large', `The export has ${table.row_count} lines, and a sweep takes at most ${MOST_LINES}`);
  }
  return table;
}

export async function linesOf(table: Table<typeof EXPORT_COLUMNS>): Promise<ExportLine[]> {
  const lines = [];
  for await (const row of table.rows()) lines.push(checkLine(withDateKind(lineOf(row), row.values.date_kind)));
  return lines;
}

const lineOf = ({ line, values, ...row }: TableRow<typeof EXPORT_COLUMNS>): ExportLine => ({
  line,
  sku: values.sku ?? null,
  name: values.name ?? null,
  category: values.category ?? null,
  batch_id: values.batch_id ?? null,
  expiry_date: values.expiry_date ?? null,
  qty_on_hand: values.qty_on_hand ?? null,
  shelf_zone: values.shelf_zone ?? null,
  avg_daily_sales_7d: values.avg_daily_sales_7d ?? null,
  current_price_minor: values.current_price ?? null,
  fault: row.ok ? null : row.cause,
  made_on: values.made_on,
  repeats_line: null,
  batch_qty: null,
});

function withDateKind(line: ExportLine, typed: string | undefined): ExportLine {
  if (typed === undefined) return line;
  const date_kind = readDateKind(typed);
  return date_kind
    ? { ...line, date_kind }
    : withFault({ ...line, date_kind: 'use_by' }, `date_kind ${quoted(typed)} is neither use_by nor best_before`);
}
