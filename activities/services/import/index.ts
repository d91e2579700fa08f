import type { Source } from '../../files/table/index.ts';
import { customerImporter } from './customers.ts';
import type { ImportContext } from './importer.ts';
import { orderImporter } from './orders.ts';
import { productImporter } from './products.ts';
import { type ImportListener, type ImportReport, runImport } from './run.ts';
import { stockImporter } from './stock.ts';

export type { ImportContext, ImportOptions } from './importer.ts';
export type { ImportListener, ImportReport, LineRemark } from './run.ts';

export const IMPORT_KINDS = ['orders', 'products', 'stock', 'customers'] as const;
export type ImportKind = (typeof IMPORT_KINDS)[number];

/** Imports a CSV or XLSX file. A Refusal means that nothing was stored; unusable rows go to the listener. */
export async function importFile(
  context: ImportContext,
  kind: ImportKind,
  source: Source,
  listener: ImportListener,
): Promise<ImportReport> {
  switch (kind) {
    case 'orders':
      return runImport(context, await orderImporter(context), source, listener);
    case 'products':
      return runImport(context, productImporter(context), source, listener);
    case 'stock':
      return runImport(context, await stockImporter(context), source, listener);
    case 'customers':
      return runImport(context, customerImporter(context), source, listener);
  }
}
