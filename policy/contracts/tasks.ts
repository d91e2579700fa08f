import { z } from 'zod';
import { caseKind } from './cases.ts';
import { id, language, pageQuery, text } from './common.ts';
import { staffAudience } from './retail.ts';

export const taskFilter = pageQuery.extend({
  case_id: id.optional(),
  role: staffAudience.optional(),
  location_id: id.optional(),
});
export type TaskFilter = z.infer<typeof taskFilter>;

export const taskView = z.object({
  id: z.string(),
  case: z.object({ id: z.string(), reference: z.string(), kind: caseKind, order_id: z.string().nullable() }),
  subject: z.string().describe('The name of its alert, such as `customer_wrote` or `dispatch_goods`'),
  role: z.string(),
  location_id: z.string().nullable(),
  text: z.string(),
  file_ids: z.array(z.string()),
  said: z.string().nullable().describe("The customer's message, where that is what needs a person"),
  done_on_case: z.boolean().describe('It ends with a step on its case, such as `paid_out`, and cannot be cleared here'),
  assigned_at: z.string(),
});
export type TaskView = z.infer<typeof taskView>;

export const taskCompletion = z.strictObject({
  text: text(1500).trim().min(1).optional().describe("An answer to the customer's message"),
  language: language.default('en').describe('The language of `text`'),
});
export type TaskCompletion = z.infer<typeof taskCompletion>;

export const workCounts = z.object({
  approvals: z.int().describe('Pending, and for this person to decide'),
  tasks: z.int(),
  needs_attention: z.int(),
  safety_reports: z.int().describe('That nobody has taken'),
  handoffs: z.int(),
  messages: z.int().describe('Texts that wait for staff'),
  payment_differences: z.int().describe('Open ones'),
});
export type WorkCounts = z.infer<typeof workCounts>;
