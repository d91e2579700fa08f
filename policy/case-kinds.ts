import type { KindFacts } from './kind-facts.ts';
import * as kinds from './kinds.ts';
import type { WorkLane } from './lanes.ts';

type Kinds = typeof kinds;
export type CaseKind = keyof Kinds;
export type CaseOutcome = Kinds[CaseKind]['outcomes'][number] | 'cancelled';
export type KindsEntryStatus = Extract<Kinds[CaseKind], { is_batch: true }>['entry_statuses'][number];
export type KindsReason = Kinds[CaseKind]['reasons'][number];

export type CustomersKind = { [Kind in CaseKind]: Kinds[Kind]['customers'] extends 'one' ? Kind : never }[CaseKind];

export const KINDS: Record<CaseKind, KindFacts> = kinds;
export const CASE_KINDS = (Object.keys(kinds) as CaseKind[]).toSorted((a, b) => KINDS[a].listed - KINDS[b].listed);

export const isBatch = (kind: CaseKind): boolean => KINDS[kind].is_batch === true;

export const laneOf = (kind: CaseKind): WorkLane =>
  isBatch(kind) ? 'batch' : KINDS[kind].at_counter ? 'counter' : 'live';
