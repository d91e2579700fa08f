import {
  type ImportPreview,
  type ImportRefusal,
  type LineRemark,
  recordKind,
  type RecordKind,
} from '../../../policy/contracts/imports.ts';
import { type Columns as ReportColumns, listColumns, type Report } from '../../../policy/contracts/reports.ts';
import { Refusal } from '../../../policy/refusal.ts';
import { isFilled, type Source, textOf } from '../../files/table/grid.ts';
import { likeliestHeader } from '../../files/table/header.ts';
import type { ImportContext, Shown } from './importer.ts';
import { importerOf, recognise, type Recognised, tableOptions } from './recognise.ts';
import { openImport, runImport } from './run.ts';

const [ROWS_READ, RECORDS_SHOWN] = [60, 8];

const ID: ReportColumns = { id: ['Id', 'name'] };
const NAME: ReportColumns = { name: ['Name', 'name'] };
const EMAIL: ReportColumns = { email: ['Email', 'name'] };
const SKU: ReportColumns = { sku: ['SKU', 'name'] };
const LOCATION: ReportColumns = { location: ['Location', 'name'] };

// oxfmt-ignore
const SHOWN: Record<RecordKind, ReportColumns> = {
  orders: {
    id: ['Order', 'name'], date: ['Date', 'date'], ...LOCATION, status: ['Status', 'text'], goods: ['Goods', 'name'],
    paid_by: ['Paid by', 'text'], total: ['Total', 'money'], refunded: ['Refunded', 'money'],
  },
  'credit note lines': { id: ['Credit note', 'name'], ...SKU, qty: ['Quantity', 'count'], amount: ['Amount', 'money'] },
  products: {
    ...SKU, ...NAME, size: ['Size', 'name'], category: ['Category', 'name'], barcode: ['Barcode', 'name'],
    price: ['Price', 'money'], cost: ['Cost', 'money'],
  },
  'stock levels': { ...SKU, ...LOCATION, on_hand: ['On hand', 'count'] },
  customers: { ...ID, ...NAME, ...EMAIL, phone: ['Phone', 'name'], address: ['Address', 'name'] },
  locations: { ...ID, ...NAME, kind: ['Kind', 'text'], city: ['City', 'name'] },
  suppliers: { ...ID, ...NAME, ...EMAIL },
  staff: { id: ['User name', 'name'], ...NAME, role: ['Role', 'text'], locations: ['Locations', 'name'], limit: ['Limit', 'money'] },
};

export const refusalOf = ({ message, problems }: Refusal): ImportRefusal => ({
  message,
  fields: problems.map(({ field }) => field),
});

/** The columns that this kind of file may have, and where each is read from. It works where the file is refused, too. */
async function mappingOf({ kind, context, opening }: Recognised) {
  const importer = await importerOf(kind ?? 'products', context);
  const { header } = likeliestHeader(opening, tableOptions(context, importer));
  const columns = Object.entries(kind ? importer.columns : {}).map(([name, { required }]) => ({
    name,
    required: required !== undefined,
    heading: header.found.find((found) => found.name === name)?.heading ?? null,
    values: [...(importer.choices?.[name] ?? [])],
  }));
  return { columns, file_headings: header.cells.filter(isFilled).map(textOf) };
}

/** What a file is taken for, and its first records. It is a dry run of the first rows, so it cannot differ from the import. */
export async function previewImport(given: ImportContext, source: Source): Promise<ImportPreview> {
  const preview: ImportPreview = {
    kind: null,
    taken_for: null,
    is_remembered: false,
    options: given.options,
    file_headings: [],
    columns: [],
    unread_headings: [],
    notes: [],
    records: [],
    remarks: [],
    refusal: null,
  };
  const rows = new Map<RecordKind, Report['rows']>();
  function remark(one: LineRemark): void {
    if (preview.remarks.length < RECORDS_SHOWN) preview.remarks.push(one);
  }
  function saved(kind: RecordKind, shown: Shown): void {
    const row = Object.fromEntries(Object.keys(SHOWN[kind]).map((key) => [key, shown[key] ?? null]));
    rows.set(kind, [...(rows.get(kind) ?? []), row].slice(0, RECORDS_SHOWN));
  }

  try {
    const recognised = await recognise({ ...given, options: { ...given.options, dry_run: true } }, source);
    const { kind = null, taken_for, is_remembered, context } = recognised;
    Object.assign(preview, { kind, taken_for, is_remembered, options: context.options }, await mappingOf(recognised));
    const opened = await openImport(recognised, source, ROWS_READ);
    const { unread_headings } = await runImport(opened, { unusable: remark, notice: remark, saved });
    Object.assign(preview, { unread_headings, notes: opened.is_cut ? [] : opened.table.notes });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    preview.refusal = refusalOf(error);
  }
  preview.records = recordKind.options.flatMap((name) => {
    const shown = rows.get(name);
    return shown
      ? { name, title: name, description: '', columns: listColumns(SHOWN[name]), rows: shown, total: {} }
      : [];
  });
  return preview;
}
