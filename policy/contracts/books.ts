import { z } from 'zod';
import { date, id, pageQuery } from './common.ts';
import { report } from './reports.ts';

export const period = z.object({
  from: date.optional().describe("The first day, in the tenant's zone"),
  to: date.optional().describe('The last day'),
});
export type Days = z.infer<typeof period>;

export const bookQuery = period.extend({
  limit: pageQuery.shape.limit,
  cursor: z
    .string()
    .regex(/^\d{1,16}\.\d{1,6}$/, 'must be a next_cursor from an earlier page')
    .optional(),
});

export const noteFilter = bookQuery.extend({
  order_id: id.optional(),
  unknown_rate: z.stringbool().optional().describe('Whether any of its tax rates is unknown'),
});
const account_number = z.coerce.number().int().min(1).optional();
export const creditEntryFilter = bookQuery.extend({ account_number });
export const asOf = z.object({ as_of: date.optional().describe('At the end of this day; now if absent') });
export type BookFilter = z.infer<typeof noteFilter> & z.infer<typeof creditEntryFilter>;

export const refundPaid = z.object({
  date: z.string(),
  settled_at: z.string().describe('Of a reversal, when the refund failed'),
  order_id: z.string(),
  case_id: z.string(),
  location_id: z.string().nullable(),
  kind: z.string(),
  method: z.string(),
  paid_by: z.string(),
  staff_id: z.string().nullable().describe('Who handed it over'),
  provider_ref: z.string().nullable(),
  amount_minor: z.int().describe('Below zero for the reversal of a refund that had settled'),
  credit_note_number: z.string().nullable(),
});
export type RefundPaid = z.infer<typeof refundPaid>;

const rate_pct = z.number().nullable().describe('Null if it is unknown');

export const creditNoteView = z.object({
  number: z.string(),
  date: z.string(),
  order_id: z.string(),
  case_id: z.string(),
  total_minor: z.int(),
  taxes: z.array(z.object({ rate_pct, net_minor: z.int(), tax_minor: z.int() })),
  lines: z.array(
    z.object({
      kind: z.string(),
      sku: z.string().nullable(),
      name: z.string(),
      qty: z.number(),
      gross_minor: z.int(),
      tax_minor: z.int(),
      rate_pct,
    }),
  ),
  pdf_url: z.string(),
  ubl_url: z.string(),
});
export type CreditNoteView = z.infer<typeof creditNoteView>;

export const journalLine = z.object({
  entry_id: z.string(),
  date: z.string(),
  account: z.string().describe('Its code in the policy of that day, or else its name'),
  account_name: z.string(),
  debit_minor: z.int(),
  credit_minor: z.int(),
  tax_rate: z.string().nullable().describe('Such as `21%`, or `unknown`; null where tax plays no part'),
  description: z.string(),
  order_id: z.string().nullable(),
  location_id: z.string().nullable(),
  credit_note_number: z.string().nullable(),
});
export type JournalLine = z.infer<typeof journalLine>;

const creditAccount = {
  account_number: z.int(),
  code_ends_in: z.string().describe('The whole code would spend the balance'),
  kind: z.string(),
  customer_id: z.string().nullable(),
  balance_minor: z.int(),
};
export const creditBalance = z.object(creditAccount);
export type CreditBalance = z.infer<typeof creditBalance>;

export const creditEntry = z.object({
  ...creditAccount,
  date: z.string(),
  type: z.enum(['issued', 'spent', 'spend_reversed']),
  amount_minor: z.int(),
  order_id: z.string().nullable(),
  spend_id: z.string().nullable(),
  staff_id: z.string().nullable(),
});
export type CreditEntry = z.infer<typeof creditEntry>;

export const writeOff = z.object({
  date: z.string(),
  case_id: z.string(),
  location_id: z.string(),
  sku: z.string(),
  qty: z.number(),
  cost_minor: z
    .int()
    .nullable()
    .describe('Of all its units. Null if the product had no cost, and it is then not in the journal'),
});
export type WriteOff = z.infer<typeof writeOff>;

export const booksView = z.object({
  from: z.string(),
  to: z.string(),
  reports: z.array(report),
  credit_liability_minor: z.int().describe('At the end of `to`'),
  unknown_rates: z.int().describe('Credit notes with a rate that is unknown'),
  unknown_costs: z.int().describe('Write-offs of goods without a cost'),
  names_seller: z.boolean().describe('False while notes are issued without the details of `books.seller`'),
});
export type BooksView = z.infer<typeof booksView>;

export const bookName = z.enum([
  'journal',
  'refunds',
  'credit-notes',
  'credit-balances',
  'credit-entries',
  'write-offs',
  'accounts',
  'tax',
  'cash',
]);
export type BookName = z.infer<typeof bookName>;

export const downloadQuery = period.extend({ account_number });
