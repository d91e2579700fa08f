import { z } from 'zod';
import { pageQuery, text } from './common.ts';

const differenceKind = z.enum([
  'outside_refund',
  'outside_refund_failed',
  'unknown_payment',
  'overpaid',
  'missing_at_provider',
  'amount_differs',
  'failed_at_provider',
  'pending_at_provider',
  'paid_after_failing',
  'paid_twice',
  'charge_not_due',
  'provider_unreachable',
]);
export type DifferenceKind = z.infer<typeof differenceKind>;

const differenceStatus = z.enum(['open', 'resolved']);

const resolution = z
  .enum(['accepted', 'still_owed'])
  .describe('`still_owed` fails a refund that the provider does not have, which reopens its case');

export const differenceView = z.object({
  id: z.string(),
  kind: differenceKind,
  explanation: z.string(),
  provider: z.string(),
  provider_ref: z.string().nullable(),
  order_id: z.string().nullable(),
  case_id: z.string().nullable(),
  ledger_minor: z.int().nullable().describe('What the ledger had as paid when the difference was found'),
  provider_minor: z.int().nullable().describe('What the provider had'),
  currency: z.string(),
  found_at: z.string(),
  status: differenceStatus,
  resolutions: z.array(resolution).describe('What a person may choose'),
  resolution: resolution.nullable(),
  note: z.string().nullable(),
  resolved_by: z.string().nullable(),
  resolved_at: z.string().nullable(),
});
export type DifferenceView = z.infer<typeof differenceView>;

export const differenceFilter = pageQuery.extend({ status: differenceStatus.optional() });
export type DifferenceFilter = z.infer<typeof differenceFilter>;

export const resolutionInput = z.object({
  resolution: resolution.default('accepted'),
  note: text().trim().min(1, 'must say what was found or done'),
});
export type ResolutionInput = z.infer<typeof resolutionInput>;

const comparison = z.object({
  provider: z.string(),
  refunds: z.int().nullable().describe('How many were compared; null if the provider could not be read'),
});
export type Comparison = z.infer<typeof comparison>;

export const reconciliationView = z.object({
  finished_at: z.string(),
  comparisons: z.array(comparison),
  open_differences: z.int(),
});
export type ReconciliationView = z.infer<typeof reconciliationView>;
