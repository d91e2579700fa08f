import type { ImportKind, ImportReport } from '../../../policy/contracts/imports.ts';
import type { Source } from '../../files/table/grid.ts';
import type { ImportContext } from './importer.ts';
import { recognise } from './recognise.ts';
import { type ImportListener, openImport, runImport } from './run.ts';

export type { ImportContext } from './importer.ts';
export type { ImportListener } from './run.ts';

/** Imports a CSV or XLSX file. A Refusal means that nothing was stored; unusable rows go to the listener. */
export async function importFile(
  context: ImportContext,
  kind: ImportKind | undefined,
  source: Source,
  listener: ImportListener,
): Promise<ImportReport> {
  return runImport(
    await openImport(await recognise({ ...context, options: { ...context.options, kind } }, source), source),
    listener,
  );
}
