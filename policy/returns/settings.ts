import { z } from 'zod';
import { duration, minor, name } from '../contracts/common.ts';
import { resolution } from './contracts.ts';

const days = z.int().min(0).max(3650);
const resolutions = z.array(resolution).min(1);

const overrides = z
  .strictObject({ window_days: days, require_unworn: z.boolean(), cap_minor: minor, resolutions })
  .partial();

export const withdrawalPolicy = z.strictObject({
  days: z.int().min(1).max(365).default(14).describe('From delivery'),
  refund_within: duration.default('14d').describe('From the notice'),
  excluded_categories: z
    .array(name)
    .max(200)
    .default(['perishables', 'custom-made', 'personalised', 'personalized', 'hygiene', 'gift-cards'])
    .describe('Add your own perishable, custom-made and hygiene categories'),
  postage_minor: minor.default(0).describe('The return postage that shoppers were told of when they ordered'),
});

export const returnsPolicy = z.strictObject({
  window_days: days
    .default(30)
    .describe("Calendar days since the sale or an online order's delivery, in the returning store's zone"),
  require_unworn: z.boolean().default(true).describe('Worn goods go to a supervisor'),
  ineligible_categories: z.array(name).max(200).default([]).describe('These go to a supervisor'),
  resolutions: resolutions.default(['refund', 'exchange', 'store_credit']).describe('What customers may choose from'),
  cap_minor: minor.default(0).describe("Up to this, an order's refunds and store credit need no person"),
  by_channel: z
    .strictObject({ store: overrides, online: overrides })
    .partial()
    .default({})
    .describe('Overrides for `store` or `online`: `window_days`, `require_unworn`, `cap_minor`, `resolutions`'),
  by_category: z
    .record(name, overrides)
    .default({})
    .describe(
      "The same overrides, by category. A category beats a channel, and of several goods' caps the lowest holds",
    ),
  withdrawal: z
    .union([withdrawalPolicy, z.literal('off')])
    .optional()
    .describe('The right of withdrawal, or `off`. If absent, it is on where the locale is of the EU or EEA'),
  search_by_card: z.boolean().default(true).describe("A sale may be looked up by its card's last four digits"),

  hold_ttl: duration
    .default('48h')
    .describe(
      'How long an exchange is held, from when the goods are ready. The customer is reminded with a quarter left',
    ),
  transfer_grace: duration.default('24h').describe('How late a transfer may be before it escalates'),
  offer_window: duration.default('7d').describe('How long the customer has to choose, when an exchange falls through'),
  unanswered_offer: z
    .enum(['store_credit', 'refund'])
    .default('store_credit')
    .describe('What they get if they do not choose'),

  warranty_days: z.int().min(0).max(3650).default(365).describe('The window for a confirmed defect'),
  defect_confidence: z.number().min(0).max(1).default(0.85).describe('Below this, a person inspects the goods'),
  defect_photos: z.int().min(1).max(8).default(3).describe('Usable photos that a defect needs'),
  photo_deadline: duration.default('7d').describe('After this, a person judges without the photos'),
  claim_chase_every: duration
    .default('7d')
    .describe('How often a silent supplier is chased, if it has no terms of its own'),
});
