import type { Policy } from '../contracts/policy.ts';
import { sum } from '../money.ts';
import { durationMs } from '../time.ts';
import type { Timings } from './progress.ts';
import { type Cause, DELAY_STAGES, type Stage } from './stages.ts';

const MINUTE_MS = 60_000;

/** Scanners and phones keep their own clocks, so steps this close together may be stamped in either order. */
const CLOCK_SKEW_MS = 30_000;

/** An order with more time to spare than this is for a slot. Its stages count from when each had to begin. */
const SLOT_LEAD_MS = 60 * MINUTE_MS;

export type Durations = Partial<Record<Stage, number>>;

export interface Diagnosis {
  at_risk: boolean;
  stage: Cause;
  minutes_late: number;
  /** Of the finished stages. Empty if the times cannot be trusted. */
  durations: Durations;
  /** Null once the order is delivered. */
  underway: {
    stages_left: Stage[];
    /** Spent so far in the first of those. */
    elapsed_ms: number;
    /** When the order will be at risk, if nothing more is heard of it. */
    at_risk_from: number;
  } | null;
}

/** When each stage began, and last when the order arrived. A rider may be found while the order is still being picked. */
function boundaries({ times }: Timings): (number | undefined)[] {
  const { placed_at, pick_started_at, pick_completed_at, packed_at, rider_assigned_at, dispatched_at } = times;
  const with_rider =
    rider_assigned_at === undefined || packed_at === undefined ? dispatched_at : Math.max(rider_assigned_at, packed_at);
  return [placed_at, pick_started_at, pick_completed_at, packed_at, with_rider, times.delivered_at];
}

function inSequence(...times: (number | undefined)[]): boolean {
  const known = times.filter((time) => time !== undefined);
  return known.every((time, index) => time + CLOCK_SKEW_MS >= Math.max(...known.slice(0, index)));
}

function trustworthy({ times, claimed_stage }: Timings, passed: (number | undefined)[]): boolean {
  const { placed_at, packed_at, rider_assigned_at, dispatched_at, delivered_at } = times;
  return (
    !passed.includes(undefined) &&
    (claimed_stage === null || DELAY_STAGES.indexOf(claimed_stage) < passed.length) &&
    inSequence(...passed) &&
    inSequence(packed_at, dispatched_at) &&
    inSequence(placed_at, rider_assigned_at, dispatched_at, delivered_at)
  );
}

/** An order is at risk if it would miss its promise by more than the tolerance, even at the norm's pace from now on. */
export function diagnose(
  progress: Timings,
  policy: Pick<Policy, 'late_orders' | 'stage_norms'>,
  now: number,
): Diagnosis {
  const norm = (stage: Stage) => durationMs(policy.stage_norms[stage]);
  const all = boundaries(progress);
  const reached = all.findLastIndex((time) => time !== undefined);
  const passed = all.slice(0, reached + 1);
  const as_of = progress.times.delivered_at ?? Math.max(now, ...Object.values(progress.times));
  const trusted = trustworthy(progress, passed);

  const all_norms = sum(DELAY_STAGES.map(norm));
  const is_for_slot = progress.promised_by - progress.times.placed_at > all_norms + SLOT_LEAD_MS;
  const spans = DELAY_STAGES.slice(0, reached + 1).map((stage, index) => {
    const [began, ended] = [passed[index] ?? as_of, passed[index + 1] ?? as_of];
    const had_to_begin = progress.promised_by - sum(DELAY_STAGES.slice(index).map(norm));
    const counted = Math.max(0, ended - (is_for_slot ? Math.max(began, had_to_begin) : began));
    const is_wait = stage === 'PICK_QUEUE' || stage === 'RIDER_UNASSIGNED';
    return { stage, ms: is_wait ? counted : Math.max(0, ended - began), overrun: counted - norm(stage) };
  });
  const worst = spans.reduce((a, b) => (b.overrun > a.overrun ? b : a));

  const open = spans[reached];
  const stages_left = DELAY_STAGES.slice(reached);
  const at_risk_from =
    progress.promised_by + durationMs(policy.late_orders.tolerance) - sum(stages_left.slice(1).map(norm));
  return {
    at_risk: as_of + (open ? Math.max(0, norm(open.stage) - (as_of - (passed[reached] ?? as_of))) : 0) > at_risk_from,
    stage: trusted ? worst.stage : 'UNKNOWN',
    minutes_late: Math.max(0, Math.floor((as_of - progress.promised_by) / MINUTE_MS)),
    durations: trusted ? Object.fromEntries(spans.slice(0, reached).map(({ stage, ms }) => [stage, ms])) : {},
    underway: open ? { stages_left, elapsed_ms: open.ms, at_risk_from } : null,
  };
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;

/** From what other orders really took, and never from the norms. Null unless every stage left has enough of them. */
export function reviseEta(
  { stage, underway }: Diagnosis,
  observed: readonly Durations[],
  enough: number,
  now: number,
): number | null {
  if (!underway || stage === 'UNKNOWN') return null;
  const samples = underway.stages_left.map((left) => observed.flatMap((durations) => durations[left] ?? []));
  if (samples.some(({ length }) => length < enough)) return null;

  // The present stage is judged by orders that were stuck in it as long. With too few of those, it starts afresh.
  const [present = [], ...later] = samples;
  const rests = present.map((ms) => ms - underway.elapsed_ms).filter((ms) => ms > 0);
  const to_go = median(rests.length >= enough ? rests : present) + sum(later.map(median));
  return Math.ceil((now + Math.max(to_go, MINUTE_MS)) / MINUTE_MS) * MINUTE_MS;
}
