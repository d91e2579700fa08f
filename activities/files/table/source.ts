import { open, readFile, stat } from 'node:fs/promises';
import type { TableFormat } from '../../../policy/contracts/tables.ts';
import { Refusal, refuseField } from '../../../policy/refusal.ts';
import { csvGrids } from './csv.ts';
import {
  encodingOf,
  isOfficeContainer,
  isWorkbook,
  OPENING_BYTES,
  refuseOfficeContainer,
  whyNoText,
} from './file-kind.ts';
import { type Grid, quoted, refuseIfOver, type Source, TABLE_LIMITS } from './grid.ts';
import { xlsxGrids } from './xlsx.ts';

/** The content decides between CSV and XLSX, because uploads have no name and names can be wrong. */
export async function gridsOf(source: Source, { sheet, encoding }: TableFormat): Promise<Grid[]> {
  const { size, start } = typeof source === 'string' ? await peek(source) : { size: source.length, start: source };
  refuseIfOver(size, TABLE_LIMITS.file_bytes, 'The file');
  if (isOfficeContainer(start))
    throw refuseOfficeContainer(typeof source === 'string' ? await readFile(source) : source);
  if (!isWorkbook(start)) {
    if (whyNoText(start, encoding))
      throw new Refusal('invalid', 'The file is no table. Save it as "CSV UTF-8" or as an .xlsx workbook.');
    return csvGrids(source, encodingOf(start, encoding));
  }

  const grids = await xlsxGrids(source);
  if (sheet === undefined) return grids;
  const named = grids.filter((grid) => grid.sheet?.toLowerCase() === sheet.toLowerCase());
  if (named.length > 0) return named;
  const names = grids.map((grid) => quoted(grid.sheet ?? ''));
  throw refuseField('sheet', `the workbook has no sheet ${quoted(sheet)}, only ${names.join(', ')}`);
}

async function peek(path: string): Promise<{ size: number; start: Buffer }> {
  const stats = await stat(path).catch(() => {
    throw new Refusal('not_found', `There is no file ${path}`);
  });
  if (!stats.isFile()) throw new Refusal('invalid', `${path} is a folder or a pipe, not a file.`);
  const file = await open(path).catch(() => {
    throw new Refusal('forbidden', `${path} cannot be read. Check its permissions.`);
  });
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(OPENING_BYTES));
    return { size: stats.size, start: buffer.subarray(0, bytesRead) };
  } finally {
    await file.close();
  }
}
