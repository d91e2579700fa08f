import { z } from 'zod';
import { CASE_KINDS, type CustomersKind, KINDS } from '../case-kinds.ts';
import { LIMITS } from '../limits.ts';
import { caseKind, remedyKind } from './cases.ts';
import { duration, id, language, text } from './common.ts';

/** It goes into a header as it is, so it holds nothing but a scheme, a host and a port. */
const origin = z
  .string()
  .max(300)
  .regex(/^https?:\/\/[a-z\d-]+(\.[a-z\d-]+)*(:\d{1,5})?$/i, 'must be an origin such as https://shop.example');

export const customerPagePolicy = z.strictObject({
  link_ttl: duration.default('14d').describe('How long a link still works after its case has closed'),
  embed_origins: z.array(origin).max(50).default([]).describe('The sites that may show the chat; none turns it off'),
  portal: z.boolean().default(true).describe('Shoppers may start returns at `/returns/{tenant}`'),
  colour: z
    .string()
    .regex(/^#[\da-f]{6}$/i, 'must be a colour such as #1a5fb4')
    .optional()
    .describe('Such as `#1a5fb4`. It is darkened where white text needs that'),
  logo: z
    .string()
    .max(100_000)
    .regex(/^data:image\/(png|jpeg|webp|svg\+xml);base64,[\w+/=]+$/, 'must be a picture as a base64 data: URL')
    .optional()
    .describe('A picture as a base64 `data:` URL, of up to 100,000 characters'),
});

const customerKind = caseKind.extract(
  CASE_KINDS.filter((kind): kind is CustomersKind => KINDS[kind].customers === 'one'),
);

export const customerStage = z.enum([
  'working',
  'review',
  'choice',
  'chat',
  'specialist',
  'photos',
  'transfer',
  'collection',
  'difference',
  'parcel',
  'delivery',
  'payment',
  'done',
  'declined',
  'cancelled',
]);
export type CustomerStage = z.infer<typeof customerStage>;

export const shopFront = z.object({
  name: z.string(),
  language: z.string(),
  locale: z.string(),
  time_zone: z.string(),
  currency: z.string(),
  sandbox: z.boolean(),
  offline_model: z.boolean(),
  colour: z.string().optional(),
  logo: z.string().optional(),
});
export type ShopFront = z.infer<typeof shopFront>;

/** All that a link shows. A field that is not named here cannot reach the customer. */
export const customerCase = z.object({
  shop: shopFront,
  reference: z.string(),
  kind: customerKind,
  stage: customerStage,
  busy: z.boolean().describe('An answer is being worked on'),
  closed: z.boolean(),
  paid: z.array(z.object({ kind: remedyKind, amount_minor: z.int() })).describe('Only what has settled'),
  collection: z
    .object({ store: z.string(), from: z.string().nullable(), until: z.string().nullable(), to_pay_minor: z.int() })
    .nullable(),
  documents: z.array(
    z.object({
      id: z.string(),
      kind: z.enum(['label', 'slip', 'proof', 'credit_note']),
      drop_off_by: z.string().nullable(),
    }),
  ),
  question: z
    .object({
      id: z.string(),
      options: z.array(z.object({ value: z.string(), label: z.string() })),
      expires_at: z.string(),
    })
    .nullable(),
  can_cancel: z.boolean().describe('The reply "cancel my order" would stop a late order'),
  parcel: z
    .object({ method: z.enum(['post', 'drop_off']), qr_code: z.string().describe('SVG'), is_sent: z.boolean() })
    .nullable()
    .describe('Of a return whose goods are still to come'),
  goods: z.array(z.object({ name: z.string(), qty: z.number() })),
  refund_due_at: z.string().nullable().describe('Of a withdrawal'),
  returns: z.array(z.object({ reference: z.string(), token: z.string() })).describe('Those that a chat has opened'),
  remembers_choice: z
    .boolean()
    .nullable()
    .describe('Whether their choice is saved for next time; null where there is none to save'),
  quick_replies: z
    .object({ question_id: z.string(), labels: z.array(z.string()) })
    .nullable()
    .describe('Of a chat. Send one as a `choice`, with its label for `value`'),
  asks_rating: z.boolean().describe('A reply from 1 to 5 rates the conversation'),
  photos: z
    .object({
      needs: z.string().describe('As the customer was told'),
      retakes: z.array(z.object({ file_id: z.string(), problem: z.string() })),
      deadline: z.string(),
    })
    .nullable(),
  messages: z.array(
    z.object({
      direction: z.enum(['in', 'out']),
      text: z.string(),
      language: z.string(),
      at: z.string(),
      by_person: z.boolean().describe('One of the staff wrote it'),
    }),
  ),
});
export type CustomerCase = z.infer<typeof customerCase>;

const words = text().trim().min(1);

export const customerEvent = z.discriminatedUnion('type', [
  z.strictObject({ event_id: id, type: z.literal('reply'), text: words }),
  z.strictObject({ event_id: id, type: z.literal('cancel') }),
  z.strictObject({ event_id: id, type: z.literal('method'), method: z.literal('drop_off') }),
  z.strictObject({ event_id: id, type: z.literal('sent'), tracking_number: id }),
  z.strictObject({ event_id: id, type: z.literal('choice'), question_id: text(300), value: text(300) }),
  z.strictObject({
    event_id: id,
    type: z.literal('photos'),
    photo_file_ids: z.array(id).min(1).max(LIMITS.files_per_request),
  }),
]);
export type CustomerEvent = z.infer<typeof customerEvent>;

export const messagesShown = z.strictObject({
  until: z.iso.datetime().describe('The `at` of the last message that the customer has had before them'),
});

/** Strict, so a visitor who names a `customer_id` is refused. */
export const chatOpening = z.strictObject({
  chat_id: z.string().min(20).max(100).describe('Random and secret: the same request again returns the same token'),
  text: words,
  language: language.optional(),
});
export type ChatOpening = z.infer<typeof chatOpening>;
