import { z } from 'zod';
import { id, minor, pageQuery } from './common.ts';

export const creditAccountView = z.object({
  id: z.string(),
  kind: z.enum(['store_credit', 'gift_card']),
  customer_id: z.string().nullable().describe('Null for a bearer voucher, whose id is its code'),
  currency: z.string(),
  balance_minor: z.int(),
});
export type CreditAccount = z.infer<typeof creditAccountView>;

export const spendView = z.object({
  spend_id: z.string(),
  amount_minor: z.int(),
  at: z.string(),
  reversed: z.boolean(),
});
export type SpendView = z.infer<typeof spendView>;

export const creditAccountFilter = pageQuery.extend({
  customer_id: id.optional(),
  gift_card: id.optional().describe("The gift card's `provider_ref` on the order"),
});
export type CreditAccountFilter = z.infer<typeof creditAccountFilter>;

export const spendInput = z.object({ spend_id: id, amount_minor: minor.positive() });
export type SpendInput = z.infer<typeof spendInput>;
