import { z } from 'zod';
import { CASE_KINDS } from '../case-kinds.ts';
import { LIMITS } from '../limits.ts';
import { email, id, language, pageQuery, phone, text } from './common.ts';
import { ModelCall } from './model.ts';

export const caseKind = z.enum(CASE_KINDS);

const caseStatus = z.enum(['running', 'waiting', 'closed']);
export type CaseStatus = z.infer<typeof caseStatus>;

export const waitingFor = z.enum([
  'approval',
  'customer',
  'photos',
  'transfer',
  'collection',
  'settlement',
  'notification',
  'specialist',
  'delivery',
  'supplier',
  'printer',
  'midnight',
  'shop',
  'staff',
]);
export type WaitingFor = z.infer<typeof waitingFor>;

/** Why a case needs a person now. */
export const attention = z.enum([
  'customer_untold',
  'staff_untold',
  'payment_failed',
  'payment_held',
  'shop_failed',
  'overdue',
  'no_workflow',
  'stalled',
  'parked',
]);
export type Attention = z.infer<typeof attention>;

export const contact = z.object({
  name: text(500).nullish(),
  email: email.nullish(),
  phone: phone.nullish(),
  language: language.nullish(),
});
export type Contact = z.infer<typeof contact>;

export const remedyKind = z.enum(['refund', 'store_credit', 'goodwill', 'exchange']);
export type RemedyKind = z.infer<typeof remedyKind>;

export const remedyStatus = z.enum(['reserved', 'submitted', 'unknown', 'settled', 'failed', 'released']);
export type RemedyStatus = z.infer<typeof remedyStatus>;

export const tenderView = z.object({
  method: z.string(),
  amount_minor: z.int(),
  paid_by: z
    .string()
    .optional()
    .describe(
      'sandbox, person, books, door (less is collected there), outside (a refund made elsewhere) or a provider; present once payment has begun',
    ),
  status: z.string().optional(),
  code: z.string().optional().describe("The provider's reason for a failure"),
  credit_account_id: z.string().optional(),
});
export type TenderView = z.infer<typeof tenderView>;

const remedyView = z.object({
  id: z.string(),
  kind: remedyKind,
  status: remedyStatus,
  amount_minor: z.int(),
  currency: z.string(),
  owed: z.boolean(),
  lines: z.array(z.object({ line_id: z.string(), sku: z.string(), qty: z.number(), amount_minor: z.int() })),
  shipping_minor: z.int(),
  fee_minor: z.int().optional().describe('Already taken off `amount_minor`'),
  bonus_minor: z.int().optional().describe('Part of `amount_minor`'),
  tenders: z.array(tenderView),
});
export type RemedyView = z.infer<typeof remedyView>;

export const approvalStatus = z.enum([
  'pending',
  'approved',
  'rejected',
  'photos_requested',
  'superseded',
  'expired',
  'withdrawn',
]);
export type ApprovalStatus = z.infer<typeof approvalStatus>;

export const approvalSubject = z
  .enum([
    'sale',
    'remedy',
    'entries',
    'defect',
    'stock_source',
    'surcharge',
    'pick_report',
    'reading',
    'parcel',
    'recall',
  ])
  .describe(
    "Which sale it was, whether a remedy may be paid, which entries go ahead, whether goods are defective, where stock is, who bears the cost of a dearer substitute, whether a picker's report was seen to, whether to pay for a parcel that has not come, or whether to recall goods",
  );
export type ApprovalSubject = z.infer<typeof approvalSubject>;

export const approvalView = z.object({
  id: z.string(),
  case_id: z.string(),
  location_id: z.string().nullable(),
  subject: approvalSubject,
  status: approvalStatus,
  reason: z.string().describe('The first of `reasons`'),
  reasons: z.array(z.string()),
  policy_lines: z.array(z.string()),
  tried: z.array(z.string()),
  amount_minor: z.int().nullable(),
  currency: z.string(),
  owed: z.boolean(),
  items: z.array(z.object({ sku: z.string(), name: z.string(), qty: z.number() })),
  candidates: z.array(
    z.object({ order_id: z.string(), location_id: z.string(), placed_at: z.string(), amount_minor: z.int() }),
  ),
  photo_file_ids: z.array(z.string()),
  entry_count: z.int().describe('Above zero for a bulk approval'),
  resolutions: z.array(z.string()).describe('What the approver may choose as `resolution`'),
  source_location_ids: z.array(z.string()).describe('What the approver may choose as `source_location_id`'),
  lowerable: z.boolean().optional().describe('Though owed, it may be lowered with a `customer_note`'),
  inspected: z.boolean().optional().describe('Staff have the goods, so no photos can be asked for'),
  refund_due_at: z.string().optional().describe('Of a withdrawal'),
  roles: z.array(z.string()).describe('Who may decide, besides an admin'),
  requested_by: z.string().nullable(),
  deputy_ids: z.array(z.string()),
  requested_at: z.string(),
  elapsed_seconds: z.int(),
  escalated: z.boolean(),
  deadline_at: z.string(),
  decided_by: z.string().nullable(),
  decided_at: z.string().nullable(),
  approved_amount_minor: z.int().nullable(),
  note: z.string().nullable(),
  customer_note: z.string().nullable(),
});
export type ApprovalView = z.infer<typeof approvalView>;

const messageView = z.object({
  id: z.string(),
  direction: z.enum(['in', 'out']),
  channel: z.string().nullable(),
  transport: z.string().nullable().describe('`local` means that the message left no trace outside Makegood'),
  language: z.string(),
  text: z.string(),
  from: z.string().optional().describe('The address that it came from, which proves nothing'),
  file_ids: z.array(z.string()),
  status: z.string(),
  at: z.string(),
});
export type MessageView = z.infer<typeof messageView>;

const timelineEntry = z.object({
  at: z.string(),
  type: z.string(),
  actor: z.string(),
  summary: z.string(),
  status: z.string().optional().describe('Of a message to staff or a supplier'),
});
export type TimelineEntry = z.infer<typeof timelineEntry>;

const shopOperationView = z.object({
  id: z.string(),
  system: z.string(),
  kind: z.string(),
  summary: z.string(),
  status: z.enum(['queued', 'failing', 'refused']),
  cause: z.string().nullable(),
  may_give_up: z.boolean(),
});
export type ShopOperationView = z.infer<typeof shopOperationView>;

export const caseSummary = z.object({
  id: z.string(),
  reference: z.string().describe('The short form that customers are given'),
  kind: caseKind,
  status: caseStatus,
  waiting_for: waitingFor.nullable(),
  outcome: z.string().nullable(),
  order_id: z.string().nullable(),
  customer_id: z.string().nullable(),
  location_id: z.string().nullable(),
  attention: z.array(attention),
  policy_version: z.int(),
  opened_at: z.string(),
  state: z.record(z.string(), z.unknown()),
  temporal_url: z.string(),
});
export type CaseSummary = z.infer<typeof caseSummary>;

export const caseView = caseSummary.extend({
  approvals: z.array(approvalView),
  remedies: z.array(remedyView),
  messages: z.array(messageView),
  question: z
    .object({
      subject: z.string(),
      options: z.array(z.object({ value: z.string(), label: z.string() })),
      expires_at: z.string(),
    })
    .nullable()
    .describe('What the customer has been asked, and has not answered'),
  unconfirmed_operations: z
    .array(shopOperationView)
    .describe('The first 100 that a connected system has yet to confirm'),
  model_calls: z.array(ModelCall.omit({ tenant_id: true, case_id: true })),
  timeline: z.array(timelineEntry),
  abridged: z.boolean().describe(`A large batch shows only its latest ${LIMITS.batch_story} steps and messages`),
  customer_url: z.string().nullable().describe("The customer's page, for those who may work on the case"),
});
export type CaseView = z.infer<typeof caseView>;

export const waitQuery = z.object({
  wait: z.coerce
    .number()
    .min(0)
    .max(LIMITS.wait_seconds)
    .optional()
    .describe('Seconds to wait until the case is waiting or closed; on timeout the reply is a 202'),
});

export const caseFilter = pageQuery.extend({
  reference: id.optional(),
  search: id.optional().describe("A reference, an order id, a receipt number, or a customer's id, email or phone"),
  kind: caseKind.optional(),
  status: caseStatus.optional(),
  waiting_for: waitingFor.optional(),
  location_id: id.optional(),
  involves: id.optional().describe('A location that has a part in it: its own, or one that sends or hands over goods'),
  order_id: id.optional(),
  customer_id: id.optional(),
  needs_attention: z.stringbool().optional(),
  dormant: z.stringbool().optional().describe('It has needed no workflow, as a punctual order'),

  return_id: id.optional().describe('The `return_id` that opened it'),
});
export type CaseFilter = z.infer<typeof caseFilter>;
