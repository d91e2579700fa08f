import { posix } from 'node:path';
import { getFormatDateInfo, isDateFormat, isPercentFormat } from 'numfmt';
import { Refusal } from '../../../policy/refusal.ts';
import {
  type Cell,
  cellTooLong,
  type Grid,
  type GridRow,
  hasContent,
  type NumberCell,
  type Source,
  TABLE_LIMITS,
} from './grid.ts';
import { WorkbookArchive, type XmlVisitor } from './workbook-archive.ts';

/** Stands in for a formula that was saved without its result. It reads as a spreadsheet error. */
export const UNCALCULATED = '#UNCALCULATED!';

const MAX_COLUMNS = 16_384;
const DAYS_FROM_1900_TO_1904 = 1462;
const GENERAL: NumberCell['format'] = { is_date: false, zero_padded_to: 0 };

/** What a sheet's cells refer to. */
interface Lookups {
  texts: string[];
  formats: NumberCell['format'][];
  epoch_days: number;
}

/** The workbook's visible sheets, in the order of their tabs. */
export async function xlsxGrids(source: Source): Promise<Grid[]> {
  const archive = await WorkbookArchive.open(source);
  try {
    const parts = await readRelationships(archive);
    const lookups: Lookups = { texts: [], formats: [], epoch_days: 0 };
    const grids: Grid[] = [];
    await archive.load('xl/workbook.xml', {
      open(name, attributes) {
        if (name === 'workbookPr' && ['1', 'true'].includes(attributes.date1904 ?? '')) {
          lookups.epoch_days = DAYS_FROM_1900_TO_1904;
        }
        if (name !== 'sheet' || (attributes.state ?? 'visible') !== 'visible') return;
        const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1];
        const part = parts.find((candidate) => candidate.id === id && candidate.type === 'worksheet');
        if (part) grids.push({ sheet: attributes.name, rows: () => rows(source, part.path, lookups) });
      },
    });
    for (const { type, path } of parts) {
      if (type === 'sharedStrings') await archive.load(path, collectTexts(lookups.texts));
      if (type === 'styles') await archive.load(path, collectFormats(lookups.formats));
    }
    return grids;
  } finally {
    archive.close();
  }
}

async function readRelationships(archive: WorkbookArchive): Promise<{ id?: string; type: string; path: string }[]> {
  const parts: { id?: string; type: string; path: string }[] = [];
  await archive.load('xl/_rels/workbook.xml.rels', {
    open(_name, { Id, Type, Target }) {
      if (Type && Target)
        parts.push({ id: Id, type: posix.basename(Type), path: posix.resolve('/xl', Target).slice(1) });
    },
  });
  return parts;
}

/** Gathers a value, or the runs of a rich text, without formulas and pronunciation guides. */
class ValueText {
  #text = '';
  #inValue = false;
  #inGuide = false;

  enter(name: string, inside: boolean): void {
    if (name === 'v' || name === 't') this.#inValue = inside;
    if (name === 'rPh') this.#inGuide = inside;
  }

  add(text: string): void {
    if (this.#inValue && !this.#inGuide) this.#text += text;
    if (this.#text.length > TABLE_LIMITS.row_characters) throw cellTooLong('The workbook');
  }

  take(): string {
    const text = this.#text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
    this.#text = '';
    return text.trim();
  }
}

function collectTexts(texts: string[]): XmlVisitor {
  const value = new ValueText();
  return {
    open: (name) => value.enter(name, true),
    text: (text) => value.add(text),
    close(name) {
      value.enter(name, false);
      if (name === 'si') texts.push(value.take());
    },
  };
}

// ECMA-376 fixes these ids for dates and times, so workbooks do not spell out their patterns.
const isBuiltInDate = (id: number): boolean =>
  (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) || (id >= 50 && id <= 58);

/** It shows a month and a year, and no day. */
function isMonthFormat(pattern: string): boolean {
  const { year, month, day } = getFormatDateInfo(pattern);
  return year && month && !day;
}

function collectFormats(formats: NumberCell['format'][]): XmlVisitor {
  const patterns = new Map<string, string>();
  let inCellStyles = false;
  return {
    open(name, { numFmtId = '0', formatCode = '' }) {
      if (name === 'numFmt') patterns.set(numFmtId, formatCode);
      if (name === 'cellXfs') inCellStyles = true;
      if (name !== 'xf' || !inCellStyles) return;
      const pattern = patterns.get(numFmtId);
      formats.push({
        is_date: pattern ? isDateFormat(pattern) : isBuiltInDate(Number(numFmtId)),
        is_month: pattern ? isMonthFormat(pattern) : numFmtId === '17',
        is_percent: pattern ? isPercentFormat(pattern) : ['9', '10'].includes(numFmtId),
        zero_padded_to: pattern && /^0+$/.test(pattern) ? pattern.length : 0,
      });
    },
    close(name) {
      if (name === 'cellXfs') inCellStyles = false;
    },
  };
}

async function* rows(source: Source, path: string, lookups: Lookups): AsyncGenerator<GridRow> {
  const archive = await WorkbookArchive.open(source);
  try {
    const ready: GridRow[] = [];
    const steps = archive.visit(path, collectRows(ready, lookups));
    for await (const _ of steps) yield* ready.splice(0);
  } finally {
    archive.close();
  }
}

function collectRows(ready: GridRow[], lookups: Lookups): XmlVisitor {
  const value = new ValueText();
  let row: GridRow = { line: 0, cells: [] };
  let column = -1;
  let cell: Record<string, string> = {};
  let hasFormula = false;
  return {
    open(name, attributes) {
      value.enter(name, true);
      if (name === 'row') [row, column] = [{ line: Number(attributes.r) || row.line + 1, cells: [] }, -1];
      if (name === 'c') [cell, column, hasFormula] = [attributes, columnIndex(attributes.r) ?? column + 1, false];
      if (name === 'f') hasFormula = true;
    },
    text: (text) => value.add(text),
    close(name) {
      value.enter(name, false);
      if (name === 'row' && hasContent(row)) ready.push(row);
      if (name !== 'c') return;
      const text = value.take();
      if (column >= MAX_COLUMNS) throw new Refusal('too_large', `Line ${row.line} has over ${MAX_COLUMNS} cells.`);
      // A formula whose result is the empty text says so in its type.
      if (text === '' && (!hasFormula || cell.t === 'str')) return;
      while (row.cells.length < column) row.cells.push('');
      row.cells[column] = text === '' ? UNCALCULATED : toCell(text, cell, lookups);
    },
  };
}

/** `C7` is in column 2. */
function columnIndex(reference = ''): number | undefined {
  const letters = /^[A-Z]+/.exec(reference)?.[0];
  return letters
    ? letters.split('').reduce((index, letter) => index * 26 + letter.charCodeAt(0) - 64, 0) - 1
    : undefined;
}

function toCell(text: string, { t: type = 'n', s: style }: Record<string, string>, lookups: Lookups): Cell {
  if (type === 's') return lookups.texts[Number(text)] ?? '#REF!';
  if (type === 'b') return text === '0' ? 'FALSE' : 'TRUE';
  if (type !== 'n' || !Number.isFinite(Number(text))) return text;
  return {
    value: Number(text),
    format: lookups.formats[Number(style ?? 0)] ?? GENERAL,
    epoch_days: lookups.epoch_days,
  };
}
