import { z } from 'zod';
import { id, instant, pageQuery } from './common.ts';

export const endpointView = z.object({
  id: z.string(),
  origin: z.string().describe('The rest of the address may be secret, and is not shown'),
  event_types: z.array(z.string()),
  gone_at: z.string().nullable().describe('When it answered 410. Nothing is sent to it until something is resent'),
  queued: z.int(),
  failed: z.int(),
});
export type EndpointView = z.infer<typeof endpointView>;

const deliveryStatus = z.enum(['queued', 'delivered', 'failed']);
export type DeliveryStatus = z.infer<typeof deliveryStatus>;

export const deliveryView = z.object({
  id: z.string().describe('Its `webhook-id`, the same on every attempt'),
  endpoint_id: z.string(),
  type: z.string(),
  case_id: z.string().nullable(),
  status: deliveryStatus,
  created_at: z.string(),
  next_attempt_at: z.string().nullable(),
  body: z.record(z.string(), z.unknown()),
  attempts: z.array(
    z.object({
      at: z.string(),
      status: z.string().describe('`unknown` and `sending` may have arrived'),
      code: z.string().nullable().describe("The HTTP status, or a network error's code"),
    }),
  ),
});
export type DeliveryView = z.infer<typeof deliveryView>;

export const deliveryFilter = pageQuery.extend({
  status: deliveryStatus.optional(),
  endpoint_id: id.optional(),
  type: id.optional(),
  case_id: id.optional(),
});
export type DeliveryFilter = z.infer<typeof deliveryFilter>;

export const resendRequest = z.object({ since: instant.optional().describe('Only events from then on') });
export const resendView = z.object({ resent: z.int() });

export const eventTypeView = z.object({
  type: z.string(),
  schema: z.record(z.string(), z.unknown()).describe('A JSON Schema of the body'),
});
