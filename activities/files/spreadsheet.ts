import { pipeline, Readable } from 'node:stream';
import { stringify } from 'csv-stringify';
import { writeXlsxStream } from 'hucre/xlsx';
import type { FileFormat, Report } from '../../policy/contracts/reports.ts';
import { currencyExponent, toDecimal } from '../../policy/money.ts';

type Row = Report['rows'][number];

export interface Sheet extends Pick<Report, 'title' | 'columns'> {
  rows: AsyncIterable<Row> | Iterable<Row>;
}

export const CONTENT_TYPES: Record<FileFormat, string> = {
  csv: 'text/csv; charset=utf-8',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
};

/** Reads a row only when the last has been taken. Money is in major units, and text that looks like a formula stays text. */
export function spreadsheet({ title, columns, rows }: Sheet, format: FileFormat, currency: string): Readable {
  const suffixes: Partial<Record<string, string>> = { money: ` (${currency})`, usd: ' (USD)', seconds: ' (seconds)' };
  const headings = columns.map(({ label, unit }) => label + (suffixes[unit] ?? ''));
  async function* cells<Cell>(cellOf: (value: Row[string], unit: string) => Cell) {
    for await (const row of rows) yield columns.map(({ key, unit }) => cellOf(row[key] ?? null, unit));
  }

  if (format === 'csv') {
    // A figure is an object, so that its minus is not taken for the start of a formula.
    const texts = cells((value, unit) =>
      typeof value === 'number' ? { value: unit === 'money' ? toDecimal(value, currency) : String(value) } : value,
    );
    const cast = { object: ({ value }: Record<string, unknown>) => ({ value: String(value), escape_formulas: false }) };
    return pipeline(
      texts,
      stringify({ header: true, columns: headings, bom: true, escape_formulas: true, cast }),
      () => {},
    );
  }

  const exponent = currencyExponent(currency);
  const formats: Partial<Record<string, string>> = {
    money: `#,##${(0).toFixed(exponent)}`,
    share: '0.0%',
    date: 'yyyy-mm-dd',
  };
  const values = cells((value, unit) => {
    if (unit === 'date' && typeof value === 'string' && /^\d/.test(value)) return new Date(value);
    return unit === 'money' && typeof value === 'number' ? value / 10 ** exponent : value;
  });
  return Readable.fromWeb(
    writeXlsxStream(values, {
      name: title.slice(0, 31),
      columns: columns.map(({ unit }, index) => ({ header: headings[index], width: 20, numFmt: formats[unit] })),
      freezePane: { rows: 1 },
    }),
  );
}
