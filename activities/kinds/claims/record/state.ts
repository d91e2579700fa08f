import {
  supplierClaimRequest,
  supplierClaimState,
  type SupplierClaimStatus,
} from '../../../../policy/claims/contracts.ts';
import { isFinal, NEXT_STATUSES } from '../../../../policy/claims/transitions.ts';
import { goodsInWords } from '../../../../policy/messages/goods.ts';
import { type Phrase, phrase } from '../../../../policy/messages/render.ts';
import { formatMoney, shareOf } from '../../../../policy/money.ts';
import { conflict, refuseField } from '../../../../policy/refusal.ts';
import { passOn } from '../../../core/cases/kind.ts';
import { caseRecord } from '../../../core/cases/record.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { unflag } from '../../../core/outbox/attention.ts';
import { tellStaff, tellSupplier } from '../../../core/outbox/queue.ts';
import { messagesOfCase } from '../../../core/outbox/rows.ts';
import { findSupplier, type SupplierRow } from '../../../core/retail/suppliers.ts';

export const record = caseRecord(supplierClaimRequest, supplierClaimState);
export const { requestOf, stateOf, updateState } = record;

export async function supplierOf(scope: CaseScope): Promise<SupplierRow | undefined> {
  const { supplier_id } = stateOf(scope);
  return supplier_id === null ? undefined : findSupplier(scope.trx, scope.tenant.id, supplier_id);
}

/** The share of a cost that the supplier's terms give back. */
export const creditFor = (supplier: SupplierRow | undefined, cost_minor: number): number =>
  shareOf(cost_minor, Math.round((supplier?.claim_terms.credit_pct ?? 100) * 100), 10_000);

/** Purchasing and the store that took the goods back hear of each change. */
export async function announceClaim(scope: CaseScope): Promise<void> {
  const { rma_status: status, claimed_minor, accepted_minor, credited_minor } = stateOf(scope);
  const amount = { minor: credited_minor ?? accepted_minor ?? claimed_minor };
  const news: Phrase = phrase('claim_changed', { goods: goodsInWords(requestOf(scope).lines), status, amount });
  await tellStaff(scope, news, { role: 'purchasing' });
  if (scope.case.location_id !== null) await tellStaff(scope, news, { role: 'associate' });
}

/** Goes to whoever was sent the claim, or they would still credit it. */
async function tellSupplierOfWithdrawal(scope: CaseScope): Promise<void> {
  const claimed = (await messagesOfCase(scope.trx, scope.case.id)).findLast(
    ({ audience, status }) => audience === 'supplier' && status !== 'failed',
  );
  if (claimed?.audience === 'supplier') await tellSupplier(scope, claimed.recipient, phrase('claim_withdrawn', {}));
}

/** Records the supplier's answer, or our own withdrawal, on the claim and on its return. Returns what to note about it. */
export async function advanceClaim(
  scope: CaseScope,
  status: SupplierClaimStatus,
  amount_minor?: number | null,
): Promise<string> {
  const { rma_status, claimed_minor, accepted_minor, return_id } = stateOf(scope);
  if (!NEXT_STATUSES[rma_status].includes(status)) {
    throw conflict(
      `This claim is ${rma_status}${isFinal(rma_status) ? '' : `, and can become only ${NEXT_STATUSES[rma_status].join(' or ')}`}`,
    );
  }
  if (amount_minor != null && amount_minor > claimed_minor)
    throw refuseField(
      'amount_minor',
      `can be at most ${formatMoney(claimed_minor, scope.tenant.policy.currency)}, the amount claimed`,
    );

  updateState(scope, { rma_status: status, changed_at: scope.now.toISOString() });
  if (status === 'accepted') updateState(scope, { accepted_minor: amount_minor ?? claimed_minor });
  if (status === 'credited') updateState(scope, { credited_minor: amount_minor ?? accepted_minor ?? claimed_minor });
  scope.case.chases = 0;
  unflag(scope, 'overdue');
  await announceClaim(scope);
  if (status === 'cancelled') await tellSupplierOfWithdrawal(scope);

  // A claim may lock its return, because a return never locks a claim that already exists.
  const claim_id = scope.case.id;
  await passOn(scope.trx, return_id, { key: `${claim_id} ${status}`, type: 'claim', detail: { claim_id, status } });
  return `The supplier has ${status} the claim`;
}
