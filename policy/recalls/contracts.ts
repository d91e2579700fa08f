import { z } from 'zod';
import { date, id, pageQuery, text } from '../contracts/common.ts';

export const recallRequest = z
  .object({
    recall_id: id,
    sku: id,
    reason: text(500).trim().min(1).describe('The buyers read this'),
    batch_id: id.nullish().describe('The lot. All lots, if absent'),
    sold_from: date.nullish(),
    sold_to: date.nullish(),
  })
  .refine(({ sold_from, sold_to }) => !sold_from || !sold_to || sold_from <= sold_to, {
    path: ['sold_to'],
    message: 'is before the first day',
  });
export type RecallRequest = z.infer<typeof recallRequest>;

export const recallState = z.object({
  sku: z.string(),
  name: z.string(),
  batch_id: z.string().nullable(),
  /** False if a connected sales system may have more than it gave. */
  found_all: z.boolean(),
  stopped_at: z.string().nullable(),
  /** When a person let a product of which every lot was recalled be sold again. */
  lifted_at: z.string().nullable(),
  /** When it first closed. A sale that is stored later reopens it, and takes nothing off sale but at its own location. */
  concluded_at: z.string().nullable().default(null),
  /** When new sales were last read. */
  looked_at: z.string().nullable(),
  /** A round warns and prices the sales that are new or free since the last. */
  rounds_done: z.int(),
  round_due: z.boolean(),
  /** The buyers that staff have been given a task for. */
  listed: z.object({ unreached: z.int(), flagged: z.int() }),
  supplier_claim_id: z.string().nullable(),
  claimed: z.object({ refunded_qty: z.number(), paid_minor: z.int(), pulled_qty: z.number() }),
});
export type RecallState = z.infer<typeof recallState>;

/** An affected sale. */
export interface RecallEntry {
  order_id: string;
  location_id: string;
  sold_on: string;
  qty: number;
  line_ids: string[];
  /** It has no recorded lot, and counts by its date. */
  uncertain: boolean;
  /** The message that warns its buyer; null if they have no address. */
  notice_id: string | null;
  told_in_person: boolean;
  remedy_id: string | null;
  amount_minor: number;
  /** Its order had a refund elsewhere that may have been for these goods. */
  in_doubt?: boolean;
  /** Of one that is `elsewhere`: all that its order's accounts had reserved. It is priced again once that changes. */
  reserved?: number | null;
}

export const recalledSale = z.object({
  entry_id: z.string(),
  order_id: z.string(),
  location_id: z.string(),
  sold_on: z.string(),
  qty: z.number(),
  uncertain: z.boolean(),
  customer_id: z.string().nullable(),
  customer_name: z.string().nullable(),
  told: z.enum(['not_yet', 'told', 'unreached']),
  refund: z.string().describe("The entry's status"),
  remedy_id: z.string().nullable(),
  amount_minor: z.int(),
});
export type RecalledSale = z.infer<typeof recalledSale>;

export const recalledSaleFilter = pageQuery.extend({ told: recalledSale.shape.told.optional() });
export type RecalledSaleFilter = z.infer<typeof recalledSaleFilter>;

export const recallView = z.object({
  ...recallRequest.shape,
  name: z.string(),
  supplier_id: z.string().nullable(),
  found_all: z.boolean().describe('False while a connected sales system may have more sales than it gave'),
  awaits_lift: z.boolean().describe('Every lot is recalled, so it stays off sale until the event `lift_stop`'),
  stock: z.array(
    z.object({
      location_id: z.string(),
      on_hand: z.number().describe('Of all lots: now, or when it was taken off sale'),
      pulled_qty: z.number().nullable().describe('Null until its floor has counted'),
      must_count: z.boolean(),
    }),
  ),
  sales: z.int(),
  units: z.number(),
  uncertain: z.int(),
  told: z.int(),
  unreached: z.int(),
  elsewhere: z.int().describe('Sales whose money another case has reserved, which the recall waits for'),
  refunded: z.int(),
  refunded_minor: z.int(),
  pulled_qty: z.number(),
});
export type RecallView = z.infer<typeof recallView>;
