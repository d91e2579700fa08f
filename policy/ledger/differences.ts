import type { DifferenceKind } from '../contracts/reconciliation.ts';
import type { ProviderRefund } from './provider-refunds.ts';
import type { AttemptStatus } from './tenders.ts';

export const EXPLANATIONS: Record<DifferenceKind, string> = {
  outside_refund: 'A refund was made outside Makegood, and no webhook told of it. It is now in the ledger.',
  outside_refund_failed:
    'A refund that was made outside Makegood has failed, or a chargeback was won. Its customer may still be owed the money.',
  unknown_payment: 'The provider has refunded a payment that no order names, or that several do.',
  overpaid: 'With a refund made outside Makegood, more has gone back than was paid for this order or these goods.',
  missing_at_provider: 'The ledger has a refund that the provider does not have, so the customer may be unpaid.',
  amount_differs: 'The provider refunded another amount or currency than the ledger has.',
  failed_at_provider: 'A refund failed after it had settled, and no webhook told of it. Its case has reopened.',
  pending_at_provider:
    'The ledger has this refund as settled, and the provider does not. It may wait for the customer.',
  paid_after_failing:
    'The ledger has this refund as failed, but the provider has paid it. Unless its case is held, the customer was paid twice.',
  paid_twice: 'The provider has a second refund under the key of one of ours, so the customer was paid twice.',
  charge_not_due: 'The customer paid a payment link whose charge was no longer due. Refund it at the provider.',
  provider_unreachable:
    "The comparison with this provider did not finish. Run makegood doctor, and if it finds no fault, read the worker's log.",
};

interface Entered {
  status: AttemptStatus;
  amount_minor: number;
  currency: string;
}

/** How the provider's word on one of our refunds contradicts the ledger. One that has merely moved on does not. */
export function contradictions(ours: Entered, theirs: Pick<ProviderRefund, keyof Entered>): DifferenceKind[] {
  const kinds: DifferenceKind[] = [];
  if (ours.amount_minor !== theirs.amount_minor || ours.currency !== theirs.currency) kinds.push('amount_differs');
  if (ours.status === 'settled' && theirs.status === 'failed') kinds.push('failed_at_provider');
  if (ours.status === 'settled' && theirs.status === 'pending') kinds.push('pending_at_provider');
  if (ours.status === 'failed' && theirs.status !== 'failed') kinds.push('paid_after_failing');
  return kinds;
}
