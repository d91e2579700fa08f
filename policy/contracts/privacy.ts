import { z } from 'zod';
import { dailyAt } from './batches.ts';
import { email, id, pageQuery, phone } from './common.ts';

const days = z.int().min(1).max(36_500).default(365);

export const retentionPolicy = z.strictObject({
  at: dailyAt.default('03:30').describe("When, in the tenant's zone, what has had its time is deleted"),
  photo_days: days.describe('Photos and receipts are kept this long after their case has closed'),
  transcript_days: days.describe(
    'What was said in a conversation, or in a safety report with no known customer, is kept this long after it has closed',
  ),
});

/** Who a request is about. Only the first names someone with a customer id. */
export const subject = z
  .strictObject({
    customer_id: id,
    email,
    phone,
    order_id: id.describe('A sale to nobody known'),
    case_id: id.describe("A stranger's return or chat"),
  })
  .partial()
  .refine((given) => Object.keys(given).length === 1, 'must have one of customer_id, email, phone, order_id, case_id');
export type Subject = z.infer<typeof subject>;

export const wait = z.object({
  reason: z.enum(['open_case', 'money_owed', 'open_issue', 'message_underway']),
  case_id: z.string().nullable(),
  order_id: z.string().nullable(),
  waiting_for: z.string().nullable().describe('What an open case itself waits for'),
  amount_minor: z.int().nullable(),
});
export type Wait = z.infer<typeof wait>;

const erasureStatus = z.enum(['waiting', 'erased', 'withdrawn']);

export const erasureView = z.object({
  id: z.string().describe("Also takes the place of the customer's id on their orders, cases and store credit"),
  status: erasureStatus,
  subject: subject.nullable().describe('Known only while the request waits'),
  waits_for: z.array(wait),
  requested_by: z.string(),
  requested_at: z.string(),
  erased_at: z.string().nullable(),
  kept: z.string().describe('What an erasure leaves, and why'),
});
export type ErasureView = z.infer<typeof erasureView>;

export const erasureFilter = pageQuery.extend({ status: erasureStatus.optional() });
export type ErasureFilter = z.infer<typeof erasureFilter>;

export const peopleSearch = z.object({
  search: id.describe("A customer's id, email or phone, an order id, or a case's id or reference"),
});

export const personView = z.object({
  subject: subject.describe('What to send to export or erase them'),
  name: z.string().nullable(),
  email: z.string().nullable(),
  phone: z.string().nullable(),
  orders: z.int(),
  cases: z.int(),
  issues: z.int(),
  credit_minor: z.int().describe('Unspent. It outlives an erasure, and its code still spends it'),
  waits_for: z.array(wait).describe('What an erasure would wait for'),
  erasure: erasureView.nullable(),
});
export type PersonView = z.infer<typeof personView>;

const records = z.array(z.record(z.string(), z.unknown()));

export const personalData = z.object({
  exported_at: z.string(),
  held_by: z.string(),
  customers: records,
  substitution_choices: records,
  orders: records,
  credit_accounts: records,
  credit_notes: records.describe('Those that were imported'),
  issued_credit_notes: records,
  cases: records.describe('Each with its remedies, decisions, events, messages and transcript'),
  issues: records,
  texts_received: records.describe('Emails, SMS and WhatsApp messages as they arrived'),
  other_messages: records,
  files: z.array(z.object({ id: z.string(), name: z.string(), content_type: z.string(), base64: z.string() })),
});
export type PersonalData = z.infer<typeof personalData>;
