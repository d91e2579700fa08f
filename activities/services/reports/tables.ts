import { type Columns, listColumns, type Report } from '../../../policy/contracts/reports.ts';
import { sum } from '../../../policy/money.ts';
import type { Sheet } from '../../files/spreadsheet.ts';

export interface Layout extends Pick<Report, 'title' | 'description'> {
  columns: Columns;
  /** For what is no plain sum. */
  total?(sums: Record<string, number>, rows: Report['rows']): Report['total'];
}

export const ratio = (part = 0, whole = 0): number | null => (whole === 0 ? null : part / whole);

export function reportOf(name: string, layout: Layout, rows: Report['rows']): Report {
  const columns = listColumns(layout.columns);
  const sums = Object.fromEntries(
    columns
      .filter(({ unit }) => ['count', 'money', 'usd'].includes(unit))
      .map(({ key }) => [key, Number(sum(rows.map((row) => Number(row[key] ?? 0))).toPrecision(15))]),
  );
  const total = {
    ...Object.fromEntries(columns.map(({ key }) => [key, null])),
    ...sums,
    ...layout.total?.(sums, rows),
  };
  return { name, title: layout.title, description: layout.description, columns, rows, total };
}

export const sheetOf = ({ title, columns, rows, total }: Report): Sheet => ({
  title,
  columns,
  rows: [...rows, { ...total, [columns[0]?.key ?? '']: total[columns[0]?.key ?? ''] ?? 'Total' }],
});
