import { type Claim, worthOf } from '../../../../policy/ledger/claims.ts';
import { bonusIn, lessFee } from '../../../../policy/ledger/parts.ts';
import { formatMoney } from '../../../../policy/money.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { narrowRemedy } from '../../../core/ledger/remedies.ts';
import { stateOf } from './state.ts';
import { faultyItems, liveItems } from './wish.ts';

/** No fee falls on a defect, even one that only the photos showed. What an approver has taken off counts towards it. */
export function lessFeeDue(scope: CaseScope, { claim, approval_id }: RemedyRow): Claim {
  if (claim.fee_minor || faultyItems(scope).length === liveItems(scope).length) return claim;
  const lowered_minor =
    approval_id === null ? 0 : worthOf(claim) + (claim.rounding_minor ?? 0) + bonusIn(claim) - claim.amount_minor;
  return lessFee(claim, Math.max(0, (stateOf(scope).terms?.fee_minor ?? 0) - lowered_minor));
}

export async function chargeFee(scope: CaseScope, remedy: RemedyRow): Promise<RemedyRow> {
  const claim = lessFeeDue(scope, remedy);
  if (claim === remedy.claim) return remedy;
  return narrowRemedy(
    scope,
    remedy,
    claim,
    `A return fee of ${formatMoney(claim.fee_minor ?? 0, remedy.currency)} is taken off`,
  );
}
