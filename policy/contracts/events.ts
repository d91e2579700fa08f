import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { contact } from './cases.ts';
import { duration, id, keptPhotoIds, minor, name, stockLevel, text } from './common.ts';
import { countedGoods } from './goods.ts';
import { payment } from './retail.ts';

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, purpose: string, shape: Shape) =>
  z.object({ event_id: id, type: z.literal(type), note: text().nullish(), ...shape }).describe(purpose);

const entry_id = id.nullish().describe('On an issue batch or a recall: whose customer this is about');

const wayToPay = z
  .enum(['original', 'store_credit', 'outside_refund'])
  .describe('`original` tries again as first planned. `outside_refund` counts a refund that was made at the provider');
export type WayToPay = z.infer<typeof wayToPay>;

export const caseEvent = z.discriminatedUnion('type', [
  event('paid_out', 'A person has handed over what no provider pays', {
    amount_minor: minor.nullish().describe('What was handed over; a 409 unless it is all that is due by now'),
    told_in_person: z.boolean().default(false),
    location_id: id
      .nullish()
      .describe("Whose drawer it came from; the sender's only location or the case's, if absent"),
    entry_id,
  }),
  event('pay_another_way', "A supervisor's choice for money that has failed or is held", {
    way: wayToPay,
    seen: z.enum(['failed', 'held']).nullish().describe('What the choice answers; a 409 if `failed` has become `held`'),
    entry_id,
  }),
  event('told_in_person', 'Staff have told the customer where the case stands', { entry_id }),
  event('contact', 'A way to reach the customer; what they have not heard is sent again', { contact, entry_id }),
  event('reply', 'What the customer said, such as their choice', { text: text().min(1) }),
  event('shown', "The customer has had a conversation's messages before them, so no answer need follow them", {
    until: z.iso.datetime().nullish().describe('The `at` of the last one shown; all so far, if absent'),
  }),
  event('photos', 'More photos, which join the earlier ones', {
    photo_file_ids: z.array(id).min(1).max(LIMITS.files_per_request),
    kept_photo_ids: keptPhotoIds,
  }),
  event('arrived', 'A transfer has reached the collection store, or a return parcel has reached us', {
    order_id: id.nullish().describe('Whose return it is, where a conversation expects parcels for several orders'),
    sku: id.nullish(),
    items: z
      .array(countedGoods)
      .max(LIMITS.items_per_return)
      .nullish()
      .describe('What is really in the parcel; all that was announced, if absent'),
    location_id: id
      .nullish()
      .describe("Where the parcel was received; the sender's only location or the return's, if absent"),
    photo_file_ids: z.array(id).max(LIMITS.files_per_request).nullish(),
  }),
  event('sent', 'Evidence that a return parcel has left', { tracking_number: id.nullish() }),
  event('method', 'An announced return comes back another way', { method: z.enum(['post', 'drop_off']) }),
  event('label', 'A return label from staff, which is sent to the customer', {
    file_id: id,
    carrier: name,
    tracking_number: id,
  }),
  event('not_found', 'Held goods cannot be found, so the next source is tried', {
    sku: id.nullish(),
    location_id: id.nullish().describe('Where they should be. Name this or the `sku` if several goods are held'),
  }),
  event('extend_hold', "The hold lasts longer, by the policy's hold time unless `by` says", {
    by: duration.optional(),
  }),
  event('collected', 'The customer has the new goods, and has paid any difference', {
    payment: payment.omit({ amount_minor: true }).optional().describe('How the difference was paid; `other` if absent'),
  }),
  event('acknowledged', 'The supplier has seen the claim', {}),
  event('accepted', 'The supplier accepts the claim, in full unless an amount says', { amount_minor: minor.nullish() }),
  event('rejected', 'The supplier rejects the claim', {}),
  event('credited', "The supplier's credit has come", { amount_minor: minor.nullish() }),
  event('take', 'You will see to this safety report, so the alerts stop', {}),
  event('dealt_with', 'Closes a safety report', {
    finding: text().trim().min(1).describe('What was found and done; for staff only'),
    no_harm: z.boolean().default(false).describe('It was a false alarm'),
    customer_note: text(LIMITS.customer_note).nullish().describe('Sent to the customer'),
  }),
  event(
    'pulled',
    'A floor has taken the recalled goods out. What is left of the product goes back on sale there, unless all of it is recalled',
    {
      location_id: id,
      qty: stockLevel,
      confirmed: z.boolean().optional().describe('The count is right, although it is above the stock on record'),
      recount: z.boolean().optional().describe('It replaces the earlier count, also once the recall has closed'),
    },
  ),
  event(
    'lift_stop',
    'A product of which every lot was recalled may be sold again, also once the recall has closed',
    {},
  ),
  event('left_out', "Asks again about the lines of today's sweep that were rejected or left out", {}),
  event(
    'cancel',
    "Possible while every remedy is still reserved, or a return's refund has yet to be handed over. On a late order, the customer's wish to stop it",
    {},
  ),
  event('shop', 'What to do about operations that a connected system has refused, or keeps failing to answer', {
    action: z.enum(['retry', 'done', 'give_up']).describe('`done` means that a person has seen to it'),
    operation_id: z.string().max(300).nullish().describe('All that are unconfirmed, if absent'),
  }),
  event('resume', "Starts the case's workflow again if it has none", {}),
]);
export type CaseEvent = z.infer<typeof caseEvent>;
export type CaseEventOf<Type extends CaseEvent['type']> = Extract<CaseEvent, { type: Type }>;
