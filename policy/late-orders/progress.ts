import type { OrderEvent } from './contracts.ts';
import { DELAY_STAGES, type Stage } from './stages.ts';

export const MILESTONES = [
  'placed_at',
  'pick_started_at',
  'pick_completed_at',
  'packed_at',
  'rider_assigned_at',
  'dispatched_at',
  'delivered_at',
] as const;
type Milestone = (typeof MILESTONES)[number];

const DETAILS = ['picker_id', 'station', 'rider_note', 'expected_weight_g', 'packed_weight_g'] as const;
export type Details = Pick<OrderEvent, (typeof DETAILS)[number]>;

/** All that an order's events have said, with times in epoch milliseconds. */
export interface OrderProgress {
  promised_by: number;
  times: Partial<Record<Milestone, number>> & { placed_at: number };
  /** The furthest stage that any event named as current. */
  claimed_stage: Stage | null;
  details: Details;
}

/** As much of it as a diagnosis reads. The details may be personal. */
export type Timings = Omit<OrderProgress, 'details'>;

const timesOf = (event: OrderEvent, names: readonly Milestone[]): number[] =>
  names.flatMap((name) => (event[name] ? Date.parse(event[name]) : []));

/**
 * The same for any order and any repetition of the events. The earliest promise counts, so promising again hides no
 * delay. A step that was scanned twice counts from the first time. Other details come from the event furthest along.
 */
export function mergeEvents(events: readonly OrderEvent[]): OrderProgress {
  const reach = (event: OrderEvent) => Math.max(...timesOf(event, MILESTONES));
  const inOrder = events.toSorted((a, b) => reach(a) - reach(b) || (a.event_id < b.event_id ? -1 : 1));
  const times = MILESTONES.flatMap((name) => {
    const reported = events.flatMap((event) => timesOf(event, [name]));
    return reported.length > 0 ? [[name, Math.min(...reported)]] : [];
  });
  const claimed = new Set(events.map(({ current_stage }) => current_stage?.trim().toUpperCase()));
  return {
    promised_by: Math.min(...events.map(({ promised_window }) => Date.parse(promised_window.to))),
    times: Object.fromEntries(times) as OrderProgress['times'],
    claimed_stage: DELAY_STAGES.findLast((stage) => claimed.has(stage)) ?? null,
    details: Object.fromEntries(
      DETAILS.map((name) => [name, inOrder.findLast((event) => event[name] != null)?.[name]]),
    ),
  };
}
