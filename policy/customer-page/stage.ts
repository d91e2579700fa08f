import { type CaseKind, KINDS } from '../case-kinds.ts';
import type { CaseStatus, WaitingFor } from '../contracts/cases.ts';
import type { CustomerStage } from '../contracts/customer-page.ts';

interface Standing {
  state?: { ships?: unknown };
  kind: CaseKind;
  status: CaseStatus;
  waiting_for: WaitingFor | null;
  outcome: string | null;
}

const WHILE_WAITING: Partial<Record<WaitingFor, CustomerStage>> = {
  approval: 'review',
  staff: 'review',
  customer: 'choice',
  specialist: 'specialist',
  photos: 'photos',
  transfer: 'transfer',
  collection: 'collection',
  delivery: 'parcel',
  settlement: 'payment',
};

/** Where a case stands, as its customer may know it. */
export function stageOf({ kind, status, waiting_for, outcome, state }: Standing): CustomerStage {
  if (waiting_for === 'settlement' && status !== 'closed') return 'payment';
  if (outcome === 'cancelled') return 'cancelled';
  if (outcome === 'rejected' || outcome === 'expired' || outcome === 'refused') return 'declined';
  if (outcome !== null) return 'done';
  if (waiting_for === 'collection' && state?.ships) return 'difference';
  return KINDS[kind].stageWhile?.(waiting_for) ?? (waiting_for && WHILE_WAITING[waiting_for]) ?? 'working';
}
