import { z } from 'zod';
import { text } from './common.ts';
import { report } from './reports.ts';
import { tableFormat } from './tables.ts';

export const importKind = z.enum(['orders', 'products', 'stock', 'customers', 'locations', 'suppliers', 'staff']);
export type ImportKind = z.infer<typeof importKind>;

export const importOptions = tableFormat.extend(
  z
    .object({
      kind: importKind.describe('Told from the headings if absent'),
      no_preset: z.boolean().describe("Do not take the file for another system's export"),
      afresh: z.boolean().describe('Do not read it as the last file with these headings was read'),
      derive_skus: z.boolean().describe('Where a row has no SKU, find or make one by its name'),
      add_missing: z.boolean().describe('Add the locations and suppliers that the file names'),
      any_tender: z.boolean().describe('A way to pay that is not known counts as `other`, which a person pays back'),
      ignored_headings: z
        .array(text(300))
        .max(200)
        .describe('Left unread on purpose, although they may speak of money'),
      overwrite: z.boolean().describe('Defaults also change stored records, and a stated refund may fall'),
    })
    .partial().shape,
);
export type ImportOptions = z.infer<typeof importOptions>;

export const recordKind = z.enum([
  'orders',
  'credit note lines',
  'products',
  'stock levels',
  'customers',
  'locations',
  'suppliers',
  'staff',
]);
export type RecordKind = z.infer<typeof recordKind>;

const lineRemark = z.object({ line: z.int(), text: z.string() });
export type LineRemark = z.infer<typeof lineRemark>;

const importReport = z.object({
  kind: importKind,
  taken_for: z.string().nullable().describe("Another system's export, if it is one"),
  headings: z.record(z.string(), z.string().optional()).describe("The file's heading for each column that was read"),
  unread_headings: z.array(z.string()),
  notes: z.array(z.string()),
  rows: z.int(),
  unusable_rows: z.int(),
  repeated_rows: z.int(),
  saved: z.partialRecord(recordKind, z.object({ created: z.int(), updated: z.int(), unchanged: z.int() })),
});
export type ImportReport = z.infer<typeof importReport>;

const refusal = z.object({
  message: z.string(),
  fields: z.array(z.string()).describe('The options that would settle it'),
});
export type ImportRefusal = z.infer<typeof refusal>;

export const importPreview = z.object({
  kind: importKind.nullable(),
  taken_for: z.string().nullable(),
  is_remembered: z.boolean().describe('An earlier file with these headings was read this way'),
  options: importOptions.describe('All that apply: yours, over the remembered ones, over the preset'),
  file_headings: z.array(z.string()),
  columns: z.array(
    z.object({ name: z.string(), required: z.boolean(), heading: z.string().nullable(), values: z.array(z.string()) }),
  ),
  unread_headings: z.array(z.string()),
  notes: z.array(z.string()),
  records: z.array(report).describe('The first ones, as they would be stored'),
  remarks: z.array(lineRemark),
  refusal: refusal.nullable(),
});
export type ImportPreview = z.infer<typeof importPreview>;

const importStatus = z.enum(['draft', 'checking', 'checked', 'running', 'done', 'refused']);

export const importView = z.object({
  id: z.string(),
  name: z.string(),
  status: importStatus,
  options: importOptions,
  progress: z.number().describe('From 0 to 1'),
  report: importReport.nullable(),
  refusal: refusal.nullable(),
  has_file: z.boolean().describe('It goes after a week, and with any erasure'),
  created_by: z.string(),
  created_at: z.string(),
});
export type ImportView = z.infer<typeof importView>;

export const importDetail = importView.extend({ remarks: z.array(lineRemark).describe('The first 50') });
export type ImportDetail = z.infer<typeof importDetail>;

export const importRun = z.object({
  dry_run: z.boolean().default(false).describe('Make every check, and store nothing'),
});
