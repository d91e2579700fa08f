import { z } from 'zod';
import { dailyAt } from '../contracts/batches.ts';
import { date, duration, id, name, pageQuery } from '../contracts/common.ts';
import { dateKind } from '../contracts/retail.ts';
import { tableFormat } from '../contracts/tables.ts';

export const sweepPolicy = z.strictObject({
  at: dailyAt.default('off').describe("When the sweep runs, on each location's clock"),
  categories: z.array(name).max(500).default([]).describe('Only these are swept; all, if there are none'),
  export_max_age: duration.default('24h').describe('An export that was set longer ago is stale'),
  max_markdown_pct: z.number().min(1).max(99).default(90).describe('No ladder goes deeper'),
  urgent_markdown_pct: z
    .number()
    .min(1)
    .max(99)
    .default(30)
    .describe('From this depth a band counts towards over-ordering, as every pull does'),
  least_shelf_life: z
    .strictObject({
      pct: z.number().min(1).max(99).optional().describe("Of the time from a line's `made_on` to its date"),
      days: z.int().min(1).max(3650).optional().describe('Days until its date'),
    })
    .optional()
    .describe('Goods with less left are taken off sale. Where both are set, the smaller counts'),
  chase_pulls_every: duration
    .default('1h')
    .describe("For a sweep's pulls that nobody has ticked, and a recall's that nobody has counted"),
  print_retry_every: duration.default('2m').describe('While the label printer is off'),
  print_deadline: duration.default('6h').describe('After this, labels are left to the PDF sheet'),
});

export const sweepOverrides = z
  .strictObject({ at: dailyAt, export_max_age: duration, print_retry_every: duration, print_deadline: duration })
  .partial();

const dateOrder = z
  .enum(['day-first', 'month-first'])
  .nullish()
  .describe("How the file writes a date such as 03/04/2026. If absent, its other dates or the tenant's locale decide");

/** Kept beside `date_order`, which stored sweeps have by itself. */
export const exportFormat = tableFormat.omit({ date_order: true });
export type ExportFormat = z.infer<typeof exportFormat>;

export const batchExportInput = z.object({ file_id: id, date_order: dateOrder, ...exportFormat.shape });
export type ExportFile = z.infer<typeof batchExportInput>;

export const sweepRequest = batchExportInput.extend({
  location_id: id,
  sweep_date: date.describe("No later than tomorrow, on the location's clock"),
  request_id: id.nullish().describe('With a new one, a file that the sweep had earlier replaces its present one'),
});
export type SweepRequest = z.infer<typeof sweepRequest>;

export const batchExportView = batchExportInput.extend({ location_id: z.string(), set_at: z.string() });
export type BatchExportView = z.infer<typeof batchExportView>;

const sweepAction = z.enum(['MONITOR', 'MARKDOWN', 'PULL_FROM_SALE', 'DONATE_OR_WRITE_OFF']);
export type SweepAction = z.infer<typeof sweepAction>;

/** A line of the export. A cell that is empty or could not be read is null. */
export const exportLine = z.object({
  line: z.int(),
  sku: z.string().nullable(),
  name: z.string().nullable(),
  category: z.string().nullable(),
  batch_id: z.string().nullable(),
  expiry_date: z.string().nullable(),
  qty_on_hand: z.number().nullable(),
  shelf_zone: z.string().nullable(),
  avg_daily_sales_7d: z.number().nullable(),
  current_price_minor: z.int().nullable(),
  date_kind: dateKind.optional().describe("The product's, if the export does not say"),
  made_on: z.string().nullish(),
  queued_cover_days: z.number().optional().describe('Until it would sell out, behind the lots with earlier dates'),
  fault: z.string().nullable().describe('What is wrong with the line'),
  repeats_line: z.int().nullable().describe('An earlier line that says exactly the same'),
  batch_qty: z.number().nullable().describe('Where several lines list its batch, their units of this date in all'),
});
export type ExportLine = z.infer<typeof exportLine>;

const sweepEntry = exportLine.extend({
  days_to_expiry: z.int().nullable(),
  cover_days: z.number().nullable(),
  band: z.string().nullable(),
  proposed_action: sweepAction,
  proposed_markdown_pct: z.number(),
  regular_price_minor: z.int().nullable(),
  new_price_minor: z.int().nullable(),
  value_minor: z.int().describe('The stock at its regular price'),
  cost_minor: z.int().describe('What the action gives away or writes off'),
  reason: z.string(),
  oddity: z.string().nullable().describe('What a model thought worth a look'),
  out_of_stock: z.boolean().describe('Taking this batch out left none of its SKU'),
  due_on: z.string().optional().describe('For a pull that was approved while the goods were in date, the day of it'),
});
export type SweepEntry = z.infer<typeof sweepEntry>;

export const categoryCounts = z.object({
  category: z.string(),
  lines: z.int(),
  urgent_lines: z.int(),
  urgent_value_minor: z.int(),
  urgent_sweeps: z.int().describe('Of the last seven days, this one included'),
});
export type CategoryCounts = z.infer<typeof categoryCounts>;

export const sweepCounts = z.object({
  lines: z.int(),
  markdowns: z.int(),
  pulls: z.int().describe('Write-offs included'),
  monitored: z.int(),
  flagged: z.int(),
  already_applied: z.int(),
  value_at_stake_minor: z.int(),
  markdown_cost_minor: z.int(),
  pull_value_minor: z.int(),
});
export type SweepCounts = z.infer<typeof sweepCounts>;

const sweepPlan = sweepCounts.extend({
  summary: z.string(),
  written_by: z.string().describe('A model, `offline` or `template`'),
  over_ordering: z.array(categoryCounts.extend({ advice: z.string() })),
  urgent_categories: z.array(z.string()),
  file_id: z.string().nullable().describe('The plan as a spreadsheet'),
});
export type SweepPlan = z.infer<typeof sweepPlan>;

const plannedEntry = sweepEntry.extend({ entry_id: z.string(), status: z.string() });
export type PlannedEntry = z.infer<typeof plannedEntry>;

export const planView = sweepPlan.extend({
  notes: z.array(z.string()).describe('What to know before approving, such as how the dates were read'),
  applied: sweepCounts
    .pick({ markdowns: true, pulls: true, markdown_cost_minor: true, pull_value_minor: true })
    .extend({ labels: z.int().describe('The markdowns that are still in force') })
    .describe('What has been done, from all exports of this sweep. The other figures are the proposal'),
  markdown_list: z.array(plannedEntry),
  pull_list: z.array(plannedEntry).describe('In the order of one walk through the shelf zones'),
});
export type PlanView = z.infer<typeof planView>;

export const markdownFilter = pageQuery.extend({
  sku: id.optional(),
  on: date.optional().describe("The location's date today, if absent"),
});
export type MarkdownFilter = z.infer<typeof markdownFilter>;

export const markdownView = z.object({
  sku: z.string(),
  name: z.string(),
  barcode: z
    .string()
    .describe(
      'What a scan of the label gives: GS1 fields 01, 17 or 15, and 10, or without a GTIN the barcode or SKU, a slash, and the batch',
    ),
  batch_id: z.string(),
  expiry_date: z.string(),
  regular_price_minor: z.int(),
  price_minor: z.int(),
  markdown_pct: z.number(),
  sweep_date: z.string(),
});
export type MarkdownView = z.infer<typeof markdownView>;

const sweepLabels = z.object({
  count: z.int(),
  /** The PDF sheet. */
  file_id: z.string(),
  /** The position of the last markdown whose label the printer has taken. */
  sent_through: z.int(),
  status: z.enum(['on_sheet', 'printer_off', 'sent', 'given_up']),
  off_since: z.string().nullable(),
});
export type Labels = z.infer<typeof sweepLabels>;

export const sweepState = z.object({
  sweep_date: z.string(),
  /** Counts the exports that the sweep has taken up. */
  revision: z.int(),
  file_id: z.string().nullable(),
  /** An export that came while the last was being worked on. */
  next_file_id: z.string().nullable(),
  date_order: dateOrder,
  next_date_order: dateOrder,
  format: exportFormat.optional(),
  next_format: exportFormat.optional(),
  read_at: z.string().nullable(),
  export_notes: z.array(z.string()),
  out_of_scope: z.int(),
  /** The remaining pages then go without a model's notes. */
  model_is_out: z.boolean(),
  line_count: z.int().optional(),
  plan: sweepPlan.nullable(),
  /** The entries by status. */
  counts: z.record(z.string(), z.int()),
  out_of_stock_skus: z.array(z.string()),
  labels: sweepLabels.nullable(),
  /** The pass for whose markdowns a connected store system was last asked. */
  prices_asked_in: z.string().optional(),
});
export type SweepState = z.infer<typeof sweepState>;

export const labelPrice = markdownView.pick({ sku: true, name: true, batch_id: true, expiry_date: true }).extend({
  regular_price_minor: z.int().nullable(),
  price_minor: z.int().nullable().describe('Null if it may not be sold'),
  not_for_sale: z.enum(['recalled', 'pulled', 'past_date']).nullable(),
});
export type LabelPrice = z.infer<typeof labelPrice>;

export const walkList = z.object({
  location_id: z.string(),
  sweep_date: z.string(),
  lines: z.array(
    z.object({
      line: z.int(),
      shelf_zone: z.string().nullable(),
      action: sweepAction,
      sku: z.string(),
      name: z.string(),
      batch_id: z.string(),
      expiry_date: z.string(),
      date_kind: z.string(),
      qty: z.number().nullable(),
      price_minor: z.int().nullable(),
      ticked_at: z.string().nullable(),
      ticked_by: z.string().nullable(),
    }),
  ),
});
export type WalkList = z.infer<typeof walkList>;

export const ticks = z.strictObject({
  lines: z.array(z.int().min(1)).min(1).max(5000),
  done: z.boolean().default(true).describe('False takes the ticks away'),
});
export type Ticks = z.infer<typeof ticks>;
