import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { resolution } from '../returns/contracts.ts';
import { MOST_ENTRIES } from '../batches/protocol.ts';
import { approvalStatus, approvalView, caseSummary } from './cases.ts';
import { id, minor, pageQuery, text } from './common.ts';
import { role } from './staff.ts';

// Strict, because a mistyped `amount_minor` would otherwise approve the whole amount.
export const decisionInput = z.strictObject({
  decision: z.enum(['approve', 'reject', 'request_photos']),
  note: text().nullish().describe('For staff only'),
  customer_note: text(LIMITS.customer_note).nullish().describe('Sent to the customer, after the reasons'),
  amount_minor: minor.nullish().describe('Lower only'),
  order_id: id.nullish().describe('The sale, where the search did not settle on one'),
  resolution: resolution.nullish(),
  source_location_id: id.nullish().describe('Where the goods for an exchange are to come from'),
  entry_ids: z
    .array(id)
    .min(1)
    .max(LIMITS.entries_per_decision)
    .nullish()
    .describe('The entries of a bulk approval that are approved or rejected; all if absent. The others are left out'),
  undecided_entry_ids: z
    .array(id)
    .max(MOST_ENTRIES)
    .nullish()
    .describe('Entries that the decision does not touch. They get a new approval'),
  made_good: text().min(1).nullish().describe('How owed money was otherwise made good; needed to lower or reject it'),
});
export type DecisionInput = z.infer<typeof decisionInput>;

export const approvalFilter = pageQuery.extend({
  status: approvalStatus.optional(),
  location_id: id.optional(),
  case_id: id.optional(),
  role: role.optional().describe('Only those that this role may decide'),
  order: z
    .enum(['oldest', 'urgency'])
    .optional()
    .describe('`urgency`: what has escalated, then what is no batch, then the nearest deadline'),
});
export type ApprovalFilter = z.infer<typeof approvalFilter>;

export const queuedApproval = approvalView.extend({ case: caseSummary });
export type QueuedApproval = z.infer<typeof queuedApproval>;

export const approvalEntryView = z.object({
  entry_id: z.string(),
  label: z.string(),
  amount_minor: z.int().nullable(),
  approved: z.boolean(),
});
