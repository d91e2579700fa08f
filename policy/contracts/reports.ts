import { z } from 'zod';
import { date, duration, id } from './common.ts';

const share = z.number().min(0).max(1);

/** What the support agent's measures are shown against. */
export const supportAims = z.strictObject({
  self_served_share: share
    .default(0.55)
    .describe(
      'The aim for conversations in which the agent looked something up or made a change, and no person took part',
    ),
  first_contact_resolution: share.default(0.8).describe('The aim for those that are resolved with no repeat contact'),
  handle_time: duration.default('4m').describe('The aim for the time from the first message to the last answer'),
});

export const reportName = z.enum([
  'money',
  'automatic',
  'decisions',
  'support',
  'delays',
  'substitutions',
  'waste',
  'markdowns_by_band',
  'markdowns_by_category',
  'models',
  'revenue_kept',
  'returns_by_product',
  'returns_by_size',
  'returns_by_supplier',
  'returns_by_reason',
  'returns_by_channel',
  'returns_by_store',
]);
export type ReportName = z.infer<typeof reportName>;

export const reportQuery = z.object({
  from: date.optional().describe("The first day, in the tenant's zone; 29 days before `to` if absent"),
  to: date.optional().describe('The last day; today if absent'),
  location_id: id.optional().describe('Support conversations belong to no location, so it does not narrow those'),
});
export type ReportQuery = z.infer<typeof reportQuery>;

const unit = z
  .enum(['text', 'name', 'date', 'count', 'money', 'share', 'seconds', 'usd'])
  .describe('`money` is in minor units. `text` is a code, and a `name` is shown as it is');
export type Unit = z.infer<typeof unit>;

const row = z.record(z.string(), z.union([z.string(), z.number(), z.null()]));

export const fileFormat = z.enum(['csv', 'xlsx']);
export type FileFormat = z.infer<typeof fileFormat>;

export const report = z.object({
  name: z.string(),
  title: z.string(),
  description: z.string(),
  columns: z.array(z.object({ key: z.string(), label: z.string(), unit })),
  rows: z.array(row),
  total: row.describe('Null in a column that has no total'),
});
export type Report = z.infer<typeof report>;

export const reportsView = z.object({ from: z.string(), to: z.string(), reports: z.array(report) });
export type ReportsView = z.infer<typeof reportsView>;

export type Columns = Record<string, [label: string, unit: Unit]>;

export const listColumns = (columns: Columns): Report['columns'] =>
  Object.entries(columns).map(([key, [label, unit]]) => ({ key, label, unit }));
