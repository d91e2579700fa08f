import { z } from 'zod';
import { attention, caseKind, remedyKind, waitingFor } from './cases.ts';

// What goes out to a retailer's own systems: ids, codes and amounts. A customer's id may be a phone number, so it stays.

const ofCase = {
  case_id: z.string(),
  case_kind: caseKind,
  location_id: z.string().nullable(),
  order_id: z.string().nullable(),
};
const event = <Shape extends z.ZodRawShape>(when: string, shape: Shape) =>
  z.object({ ...ofCase, ...shape }).describe(when);

const goods = { sku: z.string(), qty: z.number() };
const remedy = {
  remedy_id: z.string(),
  kind: remedyKind,
  amount_minor: z.int(),
  currency: z.string(),
  shipping_minor: z.int(),
  lines: z.array(z.object({ line_id: z.string(), ...goods, amount_minor: z.int() })),
};
const hold = {
  hold_id: z.string(),
  ...goods,
  source_id: z.string().describe('The location that the goods come from'),
  held_at: z.string().describe('The location whose stock they count in'),
  status: z.enum(['in_transit', 'ready', 'taken', 'released', 'expired', 'not_found']),
};
const missing = { ...goods, line_ids: z.array(z.string()) };
const batch = { sku: z.string(), batch_id: z.string(), expiry_date: z.string() };

/** Each type's `data`. */
export const WEBHOOK_EVENTS = {
  'case.opened': event('A case was opened', {}),
  'case.waiting': event('A case began to wait for something else', { waiting_for: waitingFor }),
  'case.needs_attention': event('A case needs a person now', { attention: z.array(attention) }),
  'case.concluded': event('A case has its outcome; money may still have to move', { outcome: z.string() }),
  'case.closed': event('Its money has moved and its customer has been told', { outcome: z.string().nullable() }),
  'case.reopened': event('A concluded or closed case has more to do', {}),

  'remedy.reserved': event('A remedy was proposed. It may have no authority yet', remedy),
  'remedy.lowered': event('A reserved remedy was lowered to this amount', remedy),
  'remedy.released': event('A remedy will not be paid', remedy),
  'remedy.submitted': event('Payment has begun', remedy),
  'remedy.unknown': event('A provider has not said whether it paid', remedy),
  'remedy.settled': event('The money has moved, or for an exchange the goods', remedy),
  'remedy.failed': event(
    'A payment failed, perhaps after it had settled, or cannot be confirmed. Staff settle it on the case',
    remedy,
  ),

  'hold.placed': event('Stock was set aside, and any connected stock system has confirmed it', hold),
  'hold.arrived': event('Held goods have reached the store where they are collected', hold),
  'hold.ended': event('Held goods were taken, released or not found, or the hold expired', hold),

  'picker.swap': event('Pick the substitute instead of the missing goods', { ...missing, substitute_sku: z.string() }),
  'picker.skip': event('Leave the missing goods out', { ...missing, reason: z.string().nullable() }),
  'picker.stop': event('The order is cancelled, so do not pick or ship it', {}),

  'price.marked_down': event('A sweep lowered these prices. A large sweep sends several', {
    currency: z.string(),
    batches: z.array(
      z.object({
        ...batch,
        barcode: z.string().describe("On the batch's new label"),
        regular_price_minor: z.int().nullable(),
        price_minor: z.int().nullable(),
      }),
    ),
  }),
  'price.withdrawn': event('A sweep took these batches off sale, which ends any markdown', {
    batches: z.array(z.object({ ...batch, action: z.string(), removed_qty: z.number() })),
  }),

  'webhook.test': z.object({}).describe('An admin asked for a test'),
};

export type WebhookType = keyof typeof WEBHOOK_EVENTS;
export const WEBHOOK_TYPES = Object.keys(WEBHOOK_EVENTS) as WebhookType[];

/** What the publisher must say. The rest comes from the case. */
export type WebhookData<Type extends WebhookType> = Omit<
  z.input<(typeof WEBHOOK_EVENTS)[Type]>,
  keyof typeof ofCase
> & {
  order_id?: string;
};

/** The body of a request. */
export const webhookBody = (type: WebhookType) =>
  z
    .object({
      type: z.literal(type),
      timestamp: z.iso.datetime().describe('When it happened, however late it is sent'),
      tenant_id: z.string(),
      sequence: z.int().describe("Rises with each of a case's events, with gaps"),
      data: WEBHOOK_EVENTS[type],
    })
    .describe(WEBHOOK_EVENTS[type].description ?? type);
