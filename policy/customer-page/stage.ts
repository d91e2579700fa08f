import type { CaseStatus, WaitingFor } from '../contracts/cases.ts';
import type { CustomerKind, CustomerStage } from '../contracts/customer-page.ts';

interface Standing {
  kind: CustomerKind;
  status: CaseStatus;
  waiting_for: WaitingFor | null;
  outcome: string | null;
}

const WHILE_WAITING: Partial<Record<WaitingFor, CustomerStage>> = {
  approval: 'review',
  customer: 'choice',
  specialist: 'specialist',
  photos: 'photos',
  transfer: 'transfer',
  collection: 'collection',
  delivery: 'parcel',
  settlement: 'payment',
};

/** Where a case stands, as its customer may know it. */
export function stageOf({ kind, status, waiting_for, outcome }: Standing): CustomerStage {
  if (waiting_for === 'settlement' && status !== 'closed') return 'payment';
  if (outcome === 'cancelled') return 'cancelled';
  if (outcome === 'rejected' || outcome === 'expired' || outcome === 'refused') return 'declined';
  if (outcome !== null) return 'done';
  // Goodwill that a person is still weighing has not been promised.
  if (kind === 'late_order') return 'delivery';
  if (kind === 'conversation' && (waiting_for === 'customer' || waiting_for === null)) return 'chat';
  if (kind === 'conversation' && waiting_for === 'collection') return 'difference';
  return (waiting_for && WHILE_WAITING[waiting_for]) ?? 'working';
}
