import { z } from 'zod';
import { caseSummary, contact } from '../contracts/cases.ts';
import { duration, id, minor, phone, qty, text } from '../contracts/common.ts';
import { labelPayer, returnLabel } from '../contracts/goods.ts';
import { INTENTS } from './language/intent-phrases.ts';

export const intent = z.enum(INTENTS);

const mode = z.enum(['agent', 'copilot']).describe('As a co-pilot the agent only drafts, and a person sends');
const refundOn = z.enum(['confirmation', 'arrival']).describe('Whether the money waits for the parcel');

export const conversationsPolicy = z.strictObject({
  mode: mode.default('agent'),
  idle_after: duration.default('30m').describe('Then the conversation closes, and releases what was never confirmed'),
  email_idle_after: duration.default('3d').describe('The same, for someone who last wrote by email'),
  tone: text(500).optional().describe('How a model should sound, such as "Warm and brief. Use first names."'),
  help_articles: z
    .array(z.strictObject({ title: text(100).trim().min(1), text: text(20_000).trim().min(1) }))
    .max(100)
    .default([])
    .describe('Each a `title` and a `text`. The agent searches and cites these too. They permit nothing'),
  steps_per_turn: z.int().min(2).max(30).default(8).describe('Calls to the agent for one message'),
  turn_budget_usd: z
    .number()
    .min(0)
    .max(100)
    .default(0.5)
    .describe('A message that costs more is handed to a specialist'),
  failures_before_handoff: z
    .int()
    .min(1)
    .max(20)
    .default(3)
    .describe('Withheld replies and failed tools, for one message'),
  hand_off_when_angry: z.boolean().default(true).describe('An angry customer gets a specialist'),
  code_attempts: z.int().min(1).max(10).default(3).describe('Tries at one verification code, in the portal too'),
  code_ttl: duration.default('10m').describe('How long a code works'),
  email_code_ttl: duration.default('1h').describe('For someone who writes by email'),
  defective: z
    .strictObject({ label_paid_by: labelPayer.default('shop'), refund_on: refundOn.default('arrival') })
    .prefault({})
    .describe('For defective goods that come back by post, by any door'),
  changed_mind: z
    .strictObject({ label_paid_by: labelPayer.default('customer'), refund_on: refundOn.default('arrival') })
    .prefault({})
    .describe('For any other return by post'),
  variants_only: z.boolean().default(false).describe('An item may be swapped only within its style'),
  drop_off_days: z.int().min(1).max(90).default(7).describe('The days in which a customer is asked to post a parcel'),
  return_location_id: id.optional().describe("Where parcels go back to; the order's own location if absent"),
  return_phone: phone.optional().describe('For the carrier, on return labels'),
  parcel_weight_g: z.int().min(1).max(70_000).default(1000).describe('What a return label is bought for'),
  parcel_overdue_after: duration.default('21d').describe('Then staff are asked to decide; the refund stays reserved'),
  repeat_contact_within: duration.default('7d').describe('A customer back this soon was not resolved at first contact'),
});

const words = text().refine((value) => value.trim() !== '', 'must not be blank');

export const conversationRequest = z.object({
  conversation_id: id,
  text: words,
  customer_id: id.nullish().describe('Only if the caller has already authenticated the customer'),
  location_id: id.nullish().describe('Whose staff and channels a hand-off goes to'),
  mode: mode.optional().describe("The policy's, if absent"),
  language: contact.shape.language,
});
export type ConversationRequest = z.infer<typeof conversationRequest>;

export const orderItems = z
  .array(z.object({ sku: id, qty, line_id: id.nullish().describe('Only to choose between lines of one SKU') }))
  .min(1)
  .max(50);

const action = <Type extends string, Shape extends z.ZodRawShape>(type: Type, purpose: string, shape: Shape) =>
  z.object({ event_id: id, type: z.literal(type), ...shape }).describe(purpose);

export const specialistAction = z.discriminatedUnion('type', [
  action('claim', 'Take the conversation; any other action claims it too', {
    take_over: z.boolean().default(false).describe('From the colleague who has it'),
  }),
  action('reply', "Write to the customer, or without `text` send the co-pilot's draft", {
    text: words.optional(),
    draft_id: id.optional().describe('Refused if the draft has changed since'),
  }),
  action('verify', 'The specialist has established who the customer is', { customer_id: id }),
  action('send_code', "Send a code to this customer's contact on file, for them to type", { customer_id: id }),
  action('exception', 'Refund outside policy, up to your limit', {
    order_id: id,
    items: orderItems,
    amount_minor: minor.optional().describe('Less than was paid for the items'),
    resolution: z.enum(['refund', 'store_credit']).default('refund'),
    refund_on: refundOn.default('confirmation'),
    note: text().nullish(),
  }),
  action('decide_return', 'End the wait for a parcel or a price difference', {
    write_id: id,
    decision: z.enum(['go_ahead', 'release']).describe('`go_ahead` does without the parcel'),
  }),
  action('hand_back', 'The agent carries on, from the first message that nobody has answered', {}),
  action('reopen', 'Take up a conversation that has ended', {}),
  action('close', 'End the conversation; confirmed refunds are still seen through', {}),
]);
export type SpecialistAction = z.infer<typeof specialistAction>;

const handoffReason = z.enum([
  'outside_policy',
  'asked_for_person',
  'angry',
  'cannot_help',
  'repeated_failure',
  'model_outage',
  'policy_unavailable',
  'not_verified',
  'turn_limit',
  'label_needed',
  'safety',
  'taken_over',
]);
export type HandoffReason = z.infer<typeof handoffReason>;

const handoffPacket = z.object({
  reason: handoffReason,
  summary: z.string(),
  transcript: z.array(z.object({ from: z.enum(['customer', 'shop']), text: z.string(), at: z.string() })),
  facts: z.array(z.string()).describe('From the record'),
  agent_facts: z.array(z.string()).describe("In the agent's words, and not checked"),
  policy_citations: z.array(z.string()),
  recommendation: z.string(),
  handed_off_at: z.string(),
  ended_at: z.string().nullable(),
});
export type HandoffPacket = z.infer<typeof handoffPacket>;

export const queuedHandoff = z.object({
  case: caseSummary,
  packet: handoffPacket.nullable().describe('Null where only a draft waits to be sent'),
  customer_name: z.string().nullable().describe('Once they are verified'),
  request: z.string().describe('What they asked for, in their words'),
  claimed_by: z.string().nullable(),
  waiting_seconds: z.int(),
});
export type QueuedHandoff = z.infer<typeof queuedHandoff>;

const chatReply = z.object({
  text: z.string(),
  citations: z.array(z.string()),
  /** The lines of the confirmation question, if the reply asks one. */
  confirm: z.array(z.string()),
  choices: z.array(z.string()).optional().describe('The text numbers them, and a reply may give the number'),
  file_ids: z.array(z.string()),
  handed_off: z.boolean(),
  asks_rating: z.boolean(),
});
export type ChatReply = z.infer<typeof chatReply>;

const writeView = z.object({
  id: z.string(),
  tool: z.string(),
  order_id: z.string().nullable(),
  status: z.enum(['proposed', 'withdrawn', 'underway', 'done', 'declined']),
  waiting_for: z.string().nullable(),
  remedy_id: z.string().nullable(),
  /** What the customer pays on top of an exchange. */
  to_collect_minor: z.int(),
});
export type WriteView = z.infer<typeof writeView>;

export const conversationState = z.object({
  intent: intent.nullable(),
  mode,
  verified: z.boolean(),
  turns: z.int(),
  turns_from_record: z.int().optional().describe('Those answered without the agent'),
  reply: chatReply.nullable(),
  draft: chatReply.extend({ id: z.string() }).nullable(),
  writes: z.array(writeView),
  labels: z.array(returnLabel),
  return_case_ids: z.array(z.string()).default([]),
  shown_return_ids: z.array(z.string()).optional().describe('Other open returns that the customer asked about'),
  /** The latest hand-off, which is open until its `ended_at`. */
  handoff: handoffPacket.nullable(),
  claimed_by: z.string().nullable(),
  specialist_wait_seconds: z.number().nullable(),
  handle_seconds: z.number(),
  rating: z.int().nullable(),
});
export type ConversationState = z.infer<typeof conversationState>;

const measure = (what: string) => z.number().nullable().describe(`${what}; null with nothing to measure`);

export const supportReport = z.object({
  conversations: z.int(),
  ended: z.int(),
  abandoned: z.int(),
  handed_off: z.int(),
  self_served_share: measure('Of those ended or handed off: resolved with no specialist and no co-pilot'),
  first_contact_resolution: measure('Of those ended: resolved, and the customer did not come back'),
  mean_handle_seconds: measure('Of those ended: from the first message to the last answer'),
  mean_specialist_wait_seconds: measure('From a hand-off to its claim'),
  turns_from_record_share: measure("Of all turns: an order's status, answered without the agent"),
  ratings: z.int(),
  mean_rating: measure('From 1 to 5'),
});
export type SupportReport = z.infer<typeof supportReport>;
