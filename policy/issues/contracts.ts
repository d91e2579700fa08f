import { z } from 'zod';
import type { Reason } from '../approvals/reasons.ts';
import { dailyAt } from '../contracts/batches.ts';
import type { RemedyKind } from '../contracts/cases.ts';
import { duration, id, language, minor, pageQuery, qty, text } from '../contracts/common.ts';
import { LIMITS } from '../limits.ts';

export const issueType = z.enum(['MISSING_ITEM', 'DAMAGED', 'WRONG_ITEM', 'QUALITY', 'SAFETY', 'LATE', 'OTHER']);
export type IssueType = z.infer<typeof issueType>;

export const evidence = z.enum(['PHOTO', 'WEIGHT_MISMATCH', 'RIDER_NOTE', 'NONE']);
export type Evidence = z.infer<typeof evidence>;

const issueResolution = z.enum(['REFUND_ITEM', 'GOODWILL_CREDIT', 'REPLACE', 'DECLINE_WITH_EXPLANATION']);
export type IssueResolution = z.infer<typeof issueResolution>;

export const suspectedStage = z.enum(['PICK', 'PACK', 'TRANSIT', 'UNKNOWN']);
export type SuspectedStage = z.infer<typeof suspectedStage>;

/** A complaint that names no goods leaves nothing to refund or replace. */
const withoutGoods = issueResolution.extract(['GOODWILL_CREDIT', 'DECLINE_WITH_EXPLANATION']);

const row = <Allowed extends z.ZodType<IssueResolution, IssueResolution>>(
  allowed: Allowed,
  usual: z.core.util.NoUndefined<z.output<Allowed>>,
) => z.strictObject({ with_evidence: allowed.default(usual), without_evidence: allowed.default(usual) });

const matrix = z.strictObject({
  MISSING_ITEM: row(issueResolution, 'REFUND_ITEM').prefault({}),
  DAMAGED: row(issueResolution, 'REFUND_ITEM').prefault({}),
  WRONG_ITEM: row(issueResolution, 'REPLACE').prefault({}),
  QUALITY: row(issueResolution, 'REFUND_ITEM').prefault({}),
  SAFETY: row(issueResolution.extract(['REFUND_ITEM', 'GOODWILL_CREDIT']), 'REFUND_ITEM').prefault({}),
  LATE: row(withoutGoods, 'GOODWILL_CREDIT').prefault({}),
  OTHER: row(withoutGoods, 'DECLINE_WITH_EXPLANATION').prefault({}),
});

export const issuesPolicy = z.strictObject({
  at: dailyAt.default('off').describe("When the batch runs, on each location's clock"),
  resolutions: matrix.prefault({}).describe('What each type of issue gets, `with_evidence` and `without_evidence`'),
  min_confidence: z.number().min(0).max(1).default(0.75).describe('Below this, an entry is decided by itself'),
  high_value_minor: minor.default(5000).describe('Above this, an entry is decided by itself'),
  repeat_from: z.int().min(1).default(3).describe('From so many earlier issues in 90 days, likewise'),
  weight_tolerance_pct: z
    .number()
    .min(0)
    .max(100)
    .default(5)
    .describe("How far a bag's weight may be off before that counts as evidence"),
  message_window: duration
    .default('7d')
    .describe('How far back to look for the order that a WhatsApp message is about'),
  cluster_min_orders: z.int().min(2).default(3).describe('The fewest affected orders that make a cluster'),
  cluster_significance: z
    .number()
    .gt(0)
    .max(0.2)
    .default(0.02)
    .describe('The most that the chance may be of naming any cluster on a day of pure noise'),
});
export type IssuesPolicy = z.infer<typeof issuesPolicy>;

export const issuesOverrides = z
  .strictObject({ at: dailyAt, weight_tolerance_pct: z.number().min(0).max(100) })
  .partial();

export const issueRequest = z
  .object({
    issue_id: id,
    order_id: id,
    customer_text: text(),
    photo_file_ids: z.array(id).max(LIMITS.files_per_request).nullish(),
    channel: text(50)
      .nullish()
      .describe(
        "`whatsapp`, `sms` or `email` is answered there first, `api` only on the issue, any other by the policy's channels",
      ),
    language: language.nullish(),
  })
  .refine(({ customer_text, photo_file_ids }) => customer_text.trim() !== '' || photo_file_ids?.length, {
    path: ['customer_text'],
    message: 'must not be empty, unless there is a photo',
  });
export type IssueRequest = z.infer<typeof issueRequest>;

export const issueBatchRequest = z.object({ batch_id: id, location_id: id });
export type IssueBatchRequest = z.infer<typeof issueBatchRequest>;

const affectedItem = z.object({ sku: id, qty: qty.nullable().default(null).describe('Null for all that was ordered') });
export type AffectedItem = z.infer<typeof affectedItem>;

export const issueCorrection = z.strictObject({ type: issueType, items: z.array(affectedItem).max(200).default([]) });
export type IssueCorrection = z.infer<typeof issueCorrection>;

const issueStatus = z
  .enum(['open', 'approved', 'resolved', 'declined', 'linked'])
  .describe('`open` is undecided, and `approved` is not yet paid or replaced');
export type IssueStatus = z.infer<typeof issueStatus>;

export const issueFilter = pageQuery.extend({
  status: issueStatus.optional(),
  location_id: id.optional(),
  order_id: id.optional(),
  customer_id: id.optional(),
  case_id: id.optional(),
  untold: z.stringbool().optional().describe('Whether an answer has yet to reach its customer'),
  untaken: z.stringbool().optional().describe('Whether it is undecided and no open batch holds it'),
});
export type IssueFilter = z.infer<typeof issueFilter>;

const said = z.object({ text: z.string(), language: z.string(), status: z.string(), channel: z.string().nullable() });

export const issueView = z.object({
  id: z.string(),
  issue_id: z.string(),
  entry_id: z.string().describe('The same in every batch that holds it'),
  status: issueStatus,
  order_id: z.string(),
  location_id: z.string(),
  customer_id: z.string().nullable(),
  customer_text: z.string(),
  photo_file_ids: z.array(z.string()),
  channel: z.string().nullable(),
  language: z.string().nullable(),
  received_at: z.string(),
  age_hours: z.int(),
  case_id: z.string().nullable().describe('The batch that last took it'),
  type: issueType.nullable(),
  affected_skus: z.array(z.string()),
  linked_to: z.string().nullable().describe('The first issue about the same thing'),
  acknowledgement: said.nullable(),
  answer: said.nullable(),
  customer_told: z.boolean(),
});
export type IssueView = z.infer<typeof issueView>;

/** What a complaint is taken to say. */
export interface Reading {
  type: IssueType;
  items: AffectedItem[];
  evidence: Evidence;
  confidence: number;
  suspected_stage: SuspectedStage;
  reason: string;
}

export type DeclineCause = 'already_made_good' | 'on_time' | 'unclear' | 'nothing_collected' | 'policy';

export interface IssueEntry extends Omit<Reading, 'type'> {
  issue_id: string;
  order_id: string;
  received_at: string;
  age_hours: number;
  /** How many earlier batches left it undecided. */
  carried_over: number;
  type: IssueType | null;
  affected_skus: string[];
  /** A model's name, `rules` or `staff`. */
  read_by: string | null;
  prior_issue_count_90d: number;
  linked_to: string | null;
  proposed_resolution: IssueResolution | null;
  proposed_amount_minor: number;
  decline_cause: DeclineCause | null;
  /** Why it is decided by itself. An entry with none goes in bulk. */
  review: Reason[];
  remedy_id: string | null;
  /** What a person approved, which may be less than the proposal or of another kind. It is paid once `applied`. */
  granted: { kind: RemedyKind; amount_minor: number } | null;
}

export const dimension = z.enum(['picker', 'station', 'sku', 'lot', 'supplier', 'hour', 'stage']);
export type Dimension = z.infer<typeof dimension>;

const cell = z.object({
  key: z.string(),
  issues: z.int(),
  affected_orders: z.int(),
  orders: z.int().nullable().describe('Null where volumes are not known'),
  rate: z.number().nullable(),
  by_type: z.partialRecord(issueType, z.int()),
  by_stage: z.partialRecord(suspectedStage, z.int()),
});
export type Cell = z.infer<typeof cell>;

const cluster = cell.extend({
  dimension,
  expected_orders: z.number().describe('How many of `affected_orders` chance would explain'),
  p_value: z.number().describe('Corrected for the number of cells tested'),
  overlaps: z.string().nullable().describe('A higher cluster that holds most of the same orders'),
});
export type Cluster = z.infer<typeof cluster>;

const fix = cluster.extend({ rank: z.int(), hypothesis: z.string(), action: z.string(), written_by: z.string() });
export type Fix = z.infer<typeof fix>;

const issueReport = z.object({
  issues: z.int().describe('Those that no earlier batch counted, without linked ones'),
  cells_tested: z.int(),
  tables: z.record(dimension, z.array(cell)),
  clusters: z.array(fix),
});
export type IssueReport = z.infer<typeof issueReport>;

export const issueReportView = issueReport.extend({
  case_id: z.string(),
  location_id: z.string(),
  created_at: z.string(),
});
export type IssueReportView = z.infer<typeof issueReportView>;

export const issueReportFilter = pageQuery.extend({ location_id: id.optional(), case_id: id.optional() });
export type IssueReportFilter = z.infer<typeof issueReportFilter>;

export const issueBatchState = z.object({
  batch_id: z.string(),
  issue_count: z.int(),
  carried_over: z.int(),
  clusters: z.array(fix).nullable(),
  /** What its proposals would send again, so that no unit in stock is promised twice. */
  to_replace: z.array(z.object({ sku: z.string(), qty: z.number() })).optional(),
  undecided: z.int().optional(),
});
