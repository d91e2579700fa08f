import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { resolution, returnMethod } from '../returns/contracts.ts';
import { email, id, language, qty, text } from './common.ts';
import { customerStage, shopFront } from './customer-page.ts';
import { goodsCondition } from './goods.ts';

export const portalFront = shopFront.extend({
  withdrawal: z.boolean().describe('Shoppers have a right of withdrawal'),
  sends_codes: z.boolean().describe('False until the shop has connected email or texts'),
});
export type PortalFront = z.infer<typeof portalFront>;

export const portalKnock = z.object({
  order: id.describe('The order or receipt number'),
  proof: text(320).trim().min(1).describe("The order's email address or postcode"),
  gift_email: email.nullish().describe("A gift's recipient gives the postcode as proof, and gets the code here"),
  language: language.optional(),
});
export type PortalKnock = z.infer<typeof portalKnock>;

export const portalCode = z.object({ code: text(20) });

const offered = z.object({ sku: z.string(), name: z.string() });

/** All that a verified visitor may see of the order. */
export const portalOrder = z.object({
  number: z.string(),
  gift: z.boolean(),
  may_withdraw: z.boolean(),
  methods: z.array(returnMethod),
  photos_needed: z.int().describe('For a defect'),
  lines: z.array(
    offered.extend({
      line_id: z.string(),
      returnable_qty: z.number(),
      each_minor: z.int().nullable().describe('Null for a gift'),
      may_withdraw: z.boolean(),
      resolutions: z.array(resolution),
      sizes: z.array(offered).describe('What it can be exchanged for, in stock'),
    }),
  ),
  returns: z.array(z.object({ reference: z.string(), token: z.string(), stage: customerStage })),
});
export type PortalOrder = z.infer<typeof portalOrder>;

const PORTAL_REASONS = ['changed_mind', 'wrong_size', 'defect', 'wrong_item', 'withdrawal'] as const;

export const portalWish = z.object({
  method: returnMethod.exclude(['in_hand']),
  items: z
    .array(
      z.object({
        line_id: id,
        sku: id,
        qty,
        reason: z.enum(PORTAL_REASONS),
        condition: goodsCondition,
        resolution,
        exchange_sku: id.nullish(),
      }),
    )
    .min(1)
    .max(LIMITS.items_per_return),
});
export type PortalWish = z.infer<typeof portalWish>;

export const portalQuote = z.object({
  amounts: z
    .object({
      refund_minor: z.int(),
      store_credit_minor: z.int(),
      shipping_minor: z.int(),
      fee_minor: z.int(),
      bonus_minor: z.int(),
      price_difference_minor: z.int(),
    })
    .nullable()
    .describe('Null for a gift'),
  has_fee: z.boolean(),
  keep_item: z.boolean(),
  awaits_goods: z.boolean(),
  pays_postage: z.boolean(),
  is_reviewed: z.boolean().describe('A person looks at it first. Why is never told'),
  withdrawal: z.boolean(),
});
export type PortalQuote = z.infer<typeof portalQuote>;

export const portalReturn = portalWish.extend({
  request_id: id,
  gift_email: email.nullish(),
  quote: portalQuote.describe('As the shopper saw it; a 409 if it no longer holds'),
  name: text(500).nullish(),
  language: language.optional(),
  fault_description: text().nullish(),
  photo_file_ids: z.array(id).max(LIMITS.files_per_request).default([]),
});
export type PortalReturn = z.infer<typeof portalReturn>;
