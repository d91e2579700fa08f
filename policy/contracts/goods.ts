import { z } from 'zod';
import { id, pageQuery, stockLevel } from './common.ts';

export const goodsCondition = z.enum(['unworn', 'worn', 'damaged']);
export type Condition = z.infer<typeof goodsCondition>;

const disposition = z.enum(['restock', 'quarantine', 'write_off', 'supplier']);
export type Disposition = z.infer<typeof disposition>;

export const countedGoods = z.object({
  sku: id,
  qty: stockLevel,
  condition: goodsCondition.nullish().describe('As it was announced, if absent'),
  disposition: disposition
    .nullish()
    .describe('If absent: `restock` when unworn, `supplier` for a defect, and else `quarantine`'),
});
export type CountedGoods = z.infer<typeof countedGoods>;

export const labelPayer = z.enum(['shop', 'customer']).describe('Who pays the postage');

export const returnLabel = z.object({
  file_id: z.string(),
  order_id: z.string(),
  items: z.array(z.object({ sku: z.string(), qty: z.number() })),
  /** Null on a label that holds only the address, where the customer pays the postage. */
  carrier: z.string().nullable(),
  tracking_number: z.string().nullable(),
  sandbox: z.boolean(),
  paid_by: labelPayer,
  drop_off_by: z.string(),
});
export type Label = z.infer<typeof returnLabel>;

export const parcelSearch = z.object({
  code: id.describe("A return's reference, its order or receipt number, or its tracking number"),
});

export const parcelView = z.object({
  case_id: z.string(),
  reference: z.string(),
  order_id: z.string(),
  method: z.string(),
  is_late: z.boolean().describe('Its return was settled on an earlier parcel, or has ended'),
  items: z
    .array(
      z.object({
        sku: z.string(),
        name: z.string(),
        barcode: z.string().nullable(),
        qty: z.number(),
        reason: z.string(),
        condition: goodsCondition,
      }),
    )
    .describe('What was announced and has not come'),
});
export type ParcelView = z.infer<typeof parcelView>;

export const quarantineFilter = pageQuery.extend({ location_id: id.optional() });
export type QuarantineFilter = z.infer<typeof quarantineFilter>;

const safetyConcern = z.object({
  kind: z.enum(['recall', 'safety_report']),
  case_id: z.string(),
  reference: z.string(),
  not_for_sale: z.boolean().describe('The goods are known to be recalled, so they cannot be restocked'),
});
export type SafetyConcern = z.infer<typeof safetyConcern>;

export const quarantinedGoods = z.object({
  id: z.string(),
  case_id: z.string(),
  reference: z.string(),
  sku: z.string(),
  name: z.string(),
  qty: z.number(),
  location_id: z.string(),
  condition: goodsCondition.nullable(),
  unpaid: z.boolean().describe("No return covers them, so they are still their sender's"),
  received_at: z.string(),
  concerns: z.array(safetyConcern).describe('The recalls and safety reports that may be about these goods'),
});
export type QuarantinedGoods = z.infer<typeof quarantinedGoods>;

export const goodsRelease = z.object({
  disposition: z
    .enum(['restock', 'write_off', 'supplier', 'customer'])
    .describe('`customer`: sent back to whoever sent it'),
});
export type GoodsRelease = z.infer<typeof goodsRelease>;
