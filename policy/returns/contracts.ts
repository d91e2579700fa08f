import { z } from 'zod';
import { supplierClaimStatus } from '../claims/contracts.ts';
import { contact, tenderView } from '../contracts/cases.ts';
import { cardLastFour, date, email, id, instant, phone, qty, text } from '../contracts/common.ts';
import { ConditionAssessment, DefectClassification, PhotoAngle, ReceiptReading } from '../contracts/model.ts';
import { type SuppliedLine, suppliedLine } from '../contracts/retail.ts';
import { LIMITS } from '../limits.ts';
import { PHOTO_PROBLEMS } from './photo-quality.ts';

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
  line_id: id.nullish().describe('Without it, the unit that was paid least for comes back first'),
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

export const exchange = z.object({
  remedy_id: z.string(),
  wanted: z.array(suppliedLine.omit({ line_id: true })),
  price_difference_minor: z.int(),
  collect_location_id: z.string(),
  collection_date: z.string().nullable(),
  transfer_due_at: z.string().nullable(),
  /** Null until the goods are ready. */
  hold_expires_at: z.string().nullable(),
  reminded: z.boolean(),
  collected_at: z.string().nullable(),
  difference_remedy_id: z.string().nullable(),
});
export type Exchange = z.infer<typeof exchange>;

/** Why the case waits for photos. */
export const photoRequest = z.object({
  retakes: z.array(z.object({ file_id: z.string(), position: z.int(), problem: z.enum(PHOTO_PROBLEMS) })),
  missing: z.int(),
  angles: z.array(PhotoAngle),
  note: z.string().nullable(),
  /** How many photos there were when the customer was last told. */
  told_after_photos: z.int().nullable(),
  deadline: z.string(),
  overdue: z.boolean(),
});
export type PhotoRequest = z.infer<typeof photoRequest>;

const by_model = { model: z.string() };

export const returnState = z.object({
  proof_verified: z.boolean(),
  replacement_proof_ref: z.string().nullable(),
  resolution_type: resolution,
  escalation_reason: z.string().nullable(),
  /** Who authorised the money. */
  cap_authorization: z.enum(['policy', 'supervisor']).nullable(),
  supervisor_notes: z.string().nullable(),
  /** Seconds from the request to its outcome. */
  resolution_time: z.number().nullable(),
  /** What was tried so far, in words. */
  tried: z.array(z.string()),
  receipt_reading: ReceiptReading.extend(by_model).nullable(),
  photo_file_ids: z.array(z.string()),
  photos_in_last_set: z.int(),
  /** How many usable photos the case waits for. */
  photos_needed: z.int(),
  photo_request: photoRequest.nullable(),
  asked_for_angles: z.boolean(),
  condition_verdict: ConditionAssessment.extend(by_model).nullable(),
  defect_classification: DefectClassification.extend(by_model).nullable(),
  defect_confirmed_by: z.enum(['model', 'inspection']).nullable(),
  /** The first of `supplier_claim_ids`, whose status `rma_status` shows. */
  supplier_claim_id: z.string().nullable(),
  supplier_claim_ids: z.array(z.string()),
  rma_status: supplierClaimStatus.nullable(),
  exchange: exchange.nullable(),
  /** Holds that a connected stock system has yet to confirm. */
  unannounced_hold_ids: z.array(z.string()).optional(),
  hold_reservation_id: z.string().nullable(),
  stock_source_store_id: z.string().nullable(),
  transfer_manifest_ref: z.string().nullable(),
});
export type ReturnState = z.infer<typeof returnState>;
