import { z } from 'zod';
import { supplierClaimStatus } from '../claims/contracts.ts';
import { contact, tenderView } from '../contracts/cases.ts';
import { cardLastFour, date, email, id, instant, keptPhotoIds, phone, qty, text } from '../contracts/common.ts';
import { countedGoods, goodsCondition, returnLabel } from '../contracts/goods.ts';
import { ConditionAssessment, DefectClassification, PhotoAngle, ReceiptReading } from '../contracts/model.ts';
import { payment, type SuppliedLine, suppliedLine } from '../contracts/retail.ts';
import { LIMITS } from '../limits.ts';
import { PHOTO_PROBLEMS } from './photo-quality.ts';

export const resolution = z.enum(['refund', 'exchange', 'store_credit']);
export type Resolution = z.infer<typeof resolution>;

export const returnMethod = z.enum(['in_hand', 'post', 'drop_off']);
export type ReturnMethod = z.infer<typeof returnMethod>;

const reason = text(100).min(1).describe('changed_mind, wrong_size, defect, wrong_item, or your own');

const dateOrTime = z.union([date, instant], 'must be a date such as 2026-03-01, or a time with an offset');

const lookup = z.object({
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
  reason: reason.nullish(),
  condition: goodsCondition.nullish(),
  resolution: resolution.nullish(),
});
export type ReturnItem = z.infer<typeof returnItem>;

const fileIds = z.array(id).max(LIMITS.files_per_request).default([]);

export const quoteRequest = z.object({
  location_id: id,
  order_id: id.nullish(),
  receipt_number: id.nullish(),
  lookup: lookup.nullish(),
  items: z.array(returnItem).min(1).max(LIMITS.items_per_return),
  reason: reason.default('changed_mind'),
  resolution: resolution.default('refund'),
  condition: goodsCondition.default('unworn'),
  method: returnMethod.nullish().describe('`in_hand` if absent. The others wait for `delivery`'),
  gift: z.boolean().nullish().describe('Its recipient brings it back. The buyer is not told, and no price is named'),
});
export type QuoteRequest = z.infer<typeof quoteRequest>;

export const returnRequest = z.object({
  return_id: id,
  ...quoteRequest.shape,
  fault_description: text().nullish(),
  receipt_file_ids: fileIds,
  photo_file_ids: fileIds,
  kept_photo_ids: keptPhotoIds,
  collect_location_id: id.nullish(),
  contact: contact.nullish(),
  told_in_person: z.boolean().default(false).describe('Covers only an outcome reached without waiting'),
});
export type ReturnRequest = z.infer<typeof returnRequest>;

const candidate = z.object({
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
  fee_minor: z.int().describe('Already taken off `amount_minor`'),
  bonus_minor: z.int().describe('Already added to `amount_minor`'),
  keep_item: z.boolean(),
  awaits_goods: z.boolean().describe('Nothing is paid before the goods have arrived'),
  withdrawal: z.boolean(),
  policy_version: z.int(),
});
export type QuoteView = z.infer<typeof quoteView>;

export type WantedGoods = Omit<SuppliedLine, 'line_id'>;

const exchange = z.object({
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
  /** How the customer paid on top, for goods that are sent to them. */
  difference_paid: payment.omit({ amount_minor: true }).optional(),
  /** What is on its way to the collection store. */
  transfers: z.array(z.object({ sku: z.string(), qty: z.number(), from: z.string() })).optional(),
});
export type Exchange = z.infer<typeof exchange>;

/** Why the case waits for photos. */
const photoRequest = z.object({
  retakes: z.array(
    z.object({
      file_id: z.string(),
      position: z.int(),
      problem: z.enum(PHOTO_PROBLEMS),
      borderline: z.boolean().optional(),
    }),
  ),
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

const withdrawal = z.object({ noticed_at: z.string(), refund_due_at: z.string() });
export type Withdrawal = z.infer<typeof withdrawal>;

/** What the rule `return_terms` gave, or why it failed. */
const returnTerms = z.object({
  fee_minor: z.int(),
  bonus_minor: z.int(),
  keep_item: z.boolean(),
  review: z.boolean(),
  cause: z.string().nullable(),
});
export type ReturnTerms = z.infer<typeof returnTerms>;

/** Announced goods that have come. They are `booked` once their stock has moved. */
const received = countedGoods.extend({ location_id: z.string(), booked: z.boolean() });
export type Received = z.infer<typeof received>;

// A field with a default is one that format 1 did not store.
export const returnState = z.object({
  method: returnMethod.default('in_hand'),
  door: z.enum(['staff', 'portal', 'chat', 'late_parcel']).default('staff'),
  /** The conversation or the earlier return that opened it. */
  opened_from_id: z.string().nullable().default(null),
  /** When the customer first told us, if that was before the case opened. */
  announced_at: z.string().nullable().default(null),
  withdrawal: withdrawal.nullable().default(null),
  terms: returnTerms.nullable().default(null),
  /** It came with its authority, as a specialist's exception does. */
  agreed: z.boolean().default(false),
  /** The goods may come back, subject to what is in the parcel. */
  accepted: z.boolean().default(false),
  awaits_goods: z.boolean().default(false),
  /** The goods of its exchange are sent, and not collected. */
  ships: z.boolean().default(false),
  label: returnLabel.nullable().default(null),
  slip_ref: z.string().nullable().default(null),
  /** The method that the customer has been given instructions for. */
  instructed_for: returnMethod.nullable().default(null),
  sent: z.object({ tracking_number: z.string().nullable(), at: z.string() }).nullable().default(null),
  /** The approval on whether to pay for a parcel that has not come. */
  parcel_approval_id: z.string().nullable().default(null),
  received: z.array(received).default([]),
  /** What comes from now on is a late parcel. */
  counted: z.boolean().default(false),
  /** Announced goods that the return goes on without, because they did not come or were refused. */
  left_out: z.array(z.object({ sku: z.string(), qty: z.number() })).default([]),
  /** What has come in place of goods that we sent by mistake, until a person has looked at it. */
  came_instead: z.string().nullable().default(null),
  defect_dismissed: z.boolean().default(false),
  kept_photo_ids: z.array(z.string()).default([]),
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
  defect_confirmed_by: z.enum(['model', 'inspection', 'customer']).nullable(),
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
