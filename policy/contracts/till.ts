import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { cardLastFour, date, email, id, keptPhotoIds, phone, text } from './common.ts';
import { productView, stockView } from './retail.ts';

export const saleSearch = z.object({
  number: id.optional().describe('An order id or a receipt number'),
  email: email.optional(),
  phone: phone.optional(),
  card_last_four: cardLastFour.optional(),
  from: date.optional(),
  to: date.optional(),
});
export type SaleSearch = z.infer<typeof saleSearch>;

export const saleView = z.object({
  order_id: z.string(),
  receipt_number: z.string().nullable(),
  location_id: z.string(),
  placed_at: z.string(),
  lines: z.array(
    z.object({
      line_id: z.string(),
      sku: z.string(),
      name: z.string(),
      barcode: z.string().nullable(),
      qty: z.number(),
      paid_minor: z.int(),
      returnable_qty: z.number(),
    }),
  ),
});
export type SaleView = z.infer<typeof saleView>;

export const productSearch = z.object({
  search: text(200).optional().describe('A SKU, a barcode or part of a name'),
  style_of: id.optional().describe('A SKU: it, and the other products of its style'),
});
export type ProductSearch = z.infer<typeof productSearch>;

export const stockedProduct = productView.extend({ locations: stockView.shape.locations });
export type StockedProduct = z.infer<typeof stockedProduct>;

export const photoCheckInput = z.object({
  photo_file_ids: z.array(id).max(LIMITS.files_per_request),
  kept_photo_ids: keptPhotoIds,
});

export const photoCheck = z.object({
  missing: z.int().describe('How many more usable photos a defect needs'),
  retakes: z.array(
    z.object({ file_id: z.string(), position: z.int(), problem: z.string(), borderline: z.boolean().optional() }),
  ),
});
export type PhotoCheck = z.infer<typeof photoCheck>;
