import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import type { PhotoVerdict } from './photo-quality.ts';
import { contact, tenderView } from '../contracts/cases.ts';
import type { ClaimStatus } from '../claims/contracts.ts';
import { cardLastFour, date, email, id, instant, phone, qty, text } from '../contracts/common.ts';
import type { ConditionAssessment, DefectClassification, ReceiptReading } from '../contracts/model.ts';
import type { SuppliedLine } from '../contracts/retail.ts';

export const resolution = z.enum(['refund', 'exchange', 'store_credit']);
export type Resolution = z.infer<typeof resolution>;

const dateOrTime = z.union([date, instant], 'must be a date such as 2026-03-01, or a time with an offset');

export const lookup = z.object({
  customer_id: id.nullish(),
  email: email.nullish(),
  phone: phone.nullish(),
  card_last_four: cardLastFour.nullish(),
  from: dateOrTime.nullish(),
  to: dateOrTime.nullish(),
});
export type Lookup = z.infer<typeof lookup>;

const returnItem = z.object({
  sku: id,
  qty,
  line_id: id.nullish().describe("Without it, units come from that SKU's lines in order"),
  exchange_sku: id.nullish(),
});
export type ReturnItem = z.infer<typeof returnItem>;

const fileIds = z.array(id).max(LIMITS.files_per_request).default([]);

export const quoteRequest = z.object({
  location_id: id,
  order_id: id.nullish(),
  receipt_number: id.nullish(),
  lookup: lookup.nullish(),
  items: z.array(returnItem).min(1).max(LIMITS.items_per_return),
  reason: text(100).min(1).default('changed_mind').describe('changed_mind, wrong_size, defect, or your own'),
  resolution: resolution.default('refund'),
  condition: z.enum(['unworn', 'worn']).default('unworn'),
});
export type QuoteRequest = z.infer<typeof quoteRequest>;

export const returnRequest = z.object({
  return_id: id,
  ...quoteRequest.shape,
  fault_description: text().nullish(),
  receipt_file_ids: fileIds,
  photo_file_ids: fileIds,
  collect_location_id: id.nullish(),
  contact: contact.nullish(),
  told_in_person: z.boolean().default(false).describe('Covers only an outcome reached without waiting'),
});
export type ReturnRequest = z.infer<typeof returnRequest>;

export const candidate = z.object({
  order_id: z.string(),
  location_id: z.string(),
  placed_at: z.string(),
  amount_minor: z.int(),
});
export type Candidate = z.infer<typeof candidate>;

export const quoteView = z.object({
  route: z.enum(['automatic', 'approval']),
  reasons: z.array(z.string()),
  order_id: z.string().nullable(),
  candidates: z.array(candidate),
  currency: z.string(),
  amount_minor: z.int().nullable().describe('Null until the sale is known'),
  shipping_minor: z.int(),
  lines: z.array(z.object({ line_id: z.string(), sku: z.string(), qty: z.number(), amount_minor: z.int() })),
  tenders: z.array(tenderView),
  price_difference_minor: z
    .int()
    .nullable()
    .describe('Of an exchange: above zero the customer pays it, below zero we do'),
  policy_version: z.int(),
});
export type QuoteView = z.infer<typeof quoteView>;

export type WantedGoods = Omit<SuppliedLine, 'line_id'>;

export interface Exchange {
  remedy_id: string;
  wanted: WantedGoods[];
  price_difference_minor: number;
  collect_location_id: string;
  collection_date: string | null;
  transfer_due_at: string | null;
  /** Null until the goods are ready. */
  hold_expires_at: string | null;
  reminded: boolean;
  collected_at: string | null;
  difference_remedy_id: string | null;
}

/** Why the case waits for photos. */
export interface PhotoRequest extends Pick<PhotoVerdict, 'retakes' | 'missing'> {
  angles: DefectClassification['missing_angles'];
  note: string | null;
  /** How many photos there were when the customer was last told. */
  told_after_photos: number | null;
  deadline: string;
  overdue: boolean;
}

type ByModel<Output> = (Output & { model: string }) | null;

export interface ReturnState {
  proof_verified: boolean;
  replacement_proof_ref: string | null;
  resolution_type: Resolution;
  escalation_reason: string | null;
  /** Who authorised the money. */
  cap_authorization: 'policy' | 'supervisor' | null;
  supervisor_notes: string | null;
  /** Seconds from the request to its outcome. */
  resolution_time: number | null;
  /** What was tried so far, in words. */
  tried: string[];
  receipt_reading: ByModel<ReceiptReading>;

  photo_file_ids: string[];
  photos_in_last_set: number;
  /** How many usable photos the case waits for. */
  photos_needed: number;
  photo_request: PhotoRequest | null;
  asked_for_angles: boolean;
  condition_verdict: ByModel<ConditionAssessment>;
  defect_classification: ByModel<DefectClassification>;
  defect_confirmed_by: 'model' | 'inspection' | null;
  /** The first of `supplier_claim_ids`, whose status `rma_status` shows. */
  supplier_claim_id: string | null;
  supplier_claim_ids: string[];
  rma_status: ClaimStatus | null;

  exchange: Exchange | null;
  hold_reservation_id: string | null;
  stock_source_store_id: string | null;
  transfer_manifest_ref: string | null;
}
