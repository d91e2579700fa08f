import { z } from 'zod';
import { dailyAt } from '../contracts/batches.ts';
import { date, duration, id, instant, text } from '../contracts/common.ts';
import type { Timings } from './progress.ts';
import { DELAY_STAGES } from './stages.ts';

export const cause = z.enum([...DELAY_STAGES, 'UNKNOWN']);

const settings = {
  tolerance: duration.describe('How far past its promised window an order may run before it counts as late'),
  recheck_every: duration.describe('How often a late order is weighed again while no event comes'),
  overdue_after: duration.describe('This long past its promise, an undelivered order goes before staff'),
  cancel_until: z
    .enum(['dispatch', 'delivery'])
    .describe('Until when a customer can stop a late order; `delivery` where riders can be called back'),
  eta_samples: z.int().min(1).max(100).describe('Observed durations that each stage needs before a time is promised'),
  eta_look_back: duration.describe('How old those durations may be'),
  roll_up_at: dailyAt.describe(
    "When supervisors get the day's delays, in the location's zone. A time before noon covers the day before",
  ),
};

export const lateOrdersPolicy = z.strictObject({
  tolerance: settings.tolerance.default('5m'),
  recheck_every: settings.recheck_every.default('2m'),
  overdue_after: settings.overdue_after.default('2h'),
  cancel_until: settings.cancel_until.default('dispatch'),
  eta_samples: settings.eta_samples.default(5),
  eta_look_back: settings.eta_look_back.default('14d'),
  roll_up_at: settings.roll_up_at.default('off'),
});

export const stageNorms = z.strictObject({
  PICK_QUEUE: duration.default('2m').describe('The usual time until `pick_started_at`'),
  ITEM_HUNT: duration.default('5m').describe('From then until `pick_completed_at`'),
  PACKING: duration.default('2m').describe('Until `packed_at`'),
  RIDER_UNASSIGNED: duration.default('3m').describe('Until `rider_assigned_at`, or else `dispatched_at`'),
  IN_TRANSIT: duration.default('10m').describe('Until `delivered_at`'),
});

export const lateOrderOverrides = {
  late_orders: z.strictObject(settings).partial().optional(),
  stage_norms: z.partialRecord(z.enum(DELAY_STAGES), duration).optional(),
};

const grams = z.number().min(0).max(10_000_000);
const label = z.union([id, z.int().transform(String)]);

export const orderEvent = z.object({
  event_id: id,
  order_id: id,
  promised_window: z
    .object({ from: instant, to: instant })
    .refine(({ from, to }) => !(Date.parse(from) > Date.parse(to)), {
      path: ['to'],
      message: 'must not be before `from`',
    }),
  placed_at: instant,
  pick_started_at: instant.nullish(),
  pick_completed_at: instant.nullish(),
  packed_at: instant.nullish(),
  rider_assigned_at: instant.nullish(),
  dispatched_at: instant.nullish(),
  delivered_at: instant.nullish(),
  current_stage: text(100).nullish(),
  picker_id: label.nullish(),
  station: label.nullish(),
  rider_note: text().nullish(),
  expected_weight_g: grams.nullish(),
  packed_weight_g: grams.nullish(),
});
export type OrderEvent = z.infer<typeof orderEvent>;

export const lateOrderState = z.object({
  at_risk: z.boolean(),
  stage: cause.nullable().describe('Null for an order that was never at risk'),
  minutes_late: z.int().describe('Past the end of the promised window, so far'),
  promised_by: z.string().nullable(),
  revised_eta: z.string().nullable(),
  told_eta: z.string().nullable().describe('The ETA in the latest notice to the customer'),
  order_status: z.enum(['underway', 'delivered', 'cancelled']),
  cancellation: z.enum(['stopped', 'too_late']).nullable().describe("What came of the customer's wish to cancel"),
  ran_its_course: z.boolean().describe('False while the case is under way, and if it was cancelled in Temporal'),
  recheck_at: z.string().nullable(),
  reported_stages: z.array(cause).describe('Those that the floor has been told of'),
  remedy_band: z.string().nullable(),
  goodwill_minor: z.int().describe('What the band gives for the whole delay, not what is still to be paid'),
  goodwill_asked_minor: z.int().optional().describe('What waits for approval'),
  goodwill_granted_minor: z.int().optional().describe('What a person has approved'),
  reason: z.string().nullable(),
  weighed: z.string().nullable().describe('The delay that the band was last worked out for'),
  rule_failed: z.boolean().describe("Whether the tenant's band failed, the last time that it was worked out"),
  assessed: z
    .object({ timings: z.custom<Timings>(), now: z.int(), order_value_minor: z.int() })
    .nullable()
    .describe('What `at_risk`, `stage` and `minutes_late` rest on'),
  proposed_minor: z.int().describe('The `goodwill_minor` behind the latest proposal'),
  answered_minor: z.int().describe('The highest `goodwill_minor` whose proposal was decided or expired'),
});
export type LateOrderState = z.infer<typeof lateOrderState>;

export const rollUpRequest = z.object({
  location_id: id,
  date: date.optional().describe("Today in the location's zone, if left out"),
});
export type RollUpRequest = z.infer<typeof rollUpRequest>;

export const dayCounts = z.object({
  orders: z.int(),
  late: z.int(),
  by_stage: z.array(z.object({ stage: cause, count: z.int() })).describe('The commonest first'),
  by_hour: z
    .array(z.object({ hour: z.int(), stage: cause, count: z.int() }))
    .describe('By the local hour in which the order was placed'),
});
export type DayCounts = z.infer<typeof dayCounts>;

export const rollUpView = z.object({
  location_id: z.string(),
  date: z.string(),
  ...dayCounts.shape,
  summary: z.string().nullable().describe('Null until it has been worded'),
});
export type RollUpView = z.infer<typeof rollUpView>;
