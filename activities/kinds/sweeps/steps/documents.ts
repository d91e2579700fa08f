import type { Cell } from 'write-excel-file/node';
import { currencyExponent } from '../../../../policy/money.ts';
import type { PlannedEntry, SweepPlan } from '../../../../policy/sweeps/contracts.ts';
import { inWalkOrder, planLists } from '../../../../policy/sweeps/plan.ts';
import { saveFile } from '../../../core/cases/files.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { derivedId } from '../../../files/hashes.ts';
import { writeWorkbook } from '../../../files/off-thread.ts';
import { stateOf } from '../record/state.ts';

const FORMATS = {
  pdf: { kind: 'pdf', content_type: 'application/pdf' },
  xlsx: { kind: 'table', content_type: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet' },
} as const;

/** Keeps a document with the sweep, and returns its file id. Each step that makes one has a file of its own. */
export async function fileWithSweep(
  scope: CaseScope,
  step_name: string,
  title: string,
  format: keyof typeof FORMATS,
  bytes: Buffer,
): Promise<string> {
  const { id: case_id, tenant_id } = scope.case;
  const { sweep_date } = stateOf(scope);
  const [id, name] = [`${case_id}-${title}-${derivedId(step_name)}`, `${title}-${sweep_date}.${format}`];
  await saveFile(scope.trx, { tenant_id, id, case_id, name, bytes, ...FORMATS[format] });
  return id;
}

/** Formatted as text, so that a spreadsheet takes neither "=1+1" for a formula nor "007" for a number. */
const text = (value: string | null): Cell => (value ? { value, format: '@' } : null);

type Column<Row> = [heading: string, width: number, cell: (row: Row) => Cell];

const sheetOf = <Row>(sheet: string, columns: Column<Row>[], rows: Row[]) => ({
  sheet,
  stickyRowsCount: 1,
  columns: columns.map(([, width]) => ({ width })),
  data: [
    columns.map(([value]): Cell => ({ value, fontWeight: 'bold' })),
    ...rows.map((row) => columns.map(([, , cell]) => cell(row))),
  ],
});

function moneyIn(currency: string): (minor: number | null) => Cell {
  const exponent = currencyExponent(currency);
  const format = exponent === 0 ? '#,##0' : `#,##0.${'0'.repeat(exponent)}`;
  return (minor) => (minor === null ? null : { value: minor / 10 ** exponent, format });
}

function entryColumns(currency: string): Column<PlannedEntry>[] {
  const money = moneyIn(currency);
  return [
    ['Shelf zone', 11, (entry) => text(entry.shelf_zone)],
    ['SKU', 16, (entry) => text(entry.sku)],
    ['Name', 32, (entry) => text(entry.name)],
    ['Batch', 14, (entry) => text(entry.batch_id)],
    ['Expiry date', 12, (entry) => text(entry.expiry_date)],
    ['Quantity', 10, (entry) => entry.qty_on_hand],
    ['Action', 22, (entry) => text(entry.status === 'flagged' ? null : entry.proposed_action)],
    ['Markdown %', 12, (entry) => entry.proposed_markdown_pct || null],
    [`Regular price (${currency})`, 19, (entry) => money(entry.regular_price_minor)],
    [`New price (${currency})`, 16, (entry) => money(entry.new_price_minor)],
    [`Cost (${currency})`, 14, (entry) => money(entry.cost_minor)],
    ['Reason', 70, (entry) => text([entry.reason, entry.oddity].filter(Boolean).join(' '))],
    ['Entry id', 22, (entry) => text(entry.entry_id)],
  ];
}

export function planWorkbook(plan: SweepPlan, entries: PlannedEntry[], currency: string): Promise<Buffer> {
  const { markdown_list, pull_list } = planLists(entries);
  const to_check = entries.filter(({ status, oddity }) => status === 'flagged' || oddity !== null);
  const [columns, money] = [entryColumns(currency), moneyIn(currency)];
  return writeWorkbook([
    sheetOf('Pull list', columns, pull_list),
    sheetOf('Markdowns', columns, markdown_list),
    sheetOf('To check', columns, to_check),
    sheetOf<SweepPlan['over_ordering'][number]>(
      'Over-ordering',
      [
        ['Category', 24, (row) => text(row.category)],
        ['Batches', 10, (row) => row.lines],
        ['Urgent batches', 15, (row) => row.urgent_lines],
        [`Urgent value (${currency})`, 19, (row) => money(row.urgent_value_minor)],
        ['Urgent days this week', 21, (row) => row.urgent_sweeps],
        ['Advice', 70, (row) => text(row.advice)],
      ],
      plan.over_ordering,
    ),
    sheetOf<string>('Summary', [['Summary', 200, text]], [plan.summary]),
  ]);
}

export const walkListWorkbook = (applied: PlannedEntry[], currency: string): Promise<Buffer> =>
  writeWorkbook([sheetOf('Walk-list', entryColumns(currency), inWalkOrder(applied))]);
