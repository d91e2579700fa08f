import {
  type ClaimRequest,
  claimRequest,
  type ClaimState,
  type ClaimStatus,
} from '../../../../policy/claims/contracts.ts';
import { isFinal, NEXT_STATUSES } from '../../../../policy/claims/transitions.ts';
import { goodsInWords } from '../../../../policy/messages/goods.ts';
import { type Phrase, phrase } from '../../../../policy/messages/render.ts';
import { conflict, refuseField } from '../../../../policy/refusal.ts';
import { recordEvent } from '../../../core/cases/events.ts';
import { audit, type CaseScope, enterCase, patchState } from '../../../core/cases/scope.ts';
import { unflag } from '../../../core/outbox/attention.ts';
import { tellStaff, tellSupplier } from '../../../core/outbox/queue.ts';
import { messagesOfCase } from '../../../core/outbox/rows.ts';
import { noteOnReturn, stateOf } from '../../returns/record/state.ts';

export const claimRequestOf = (scope: CaseScope): ClaimRequest => claimRequest.parse(scope.case.request);
export const claimStateOf = (scope: CaseScope): ClaimState => scope.case.state as unknown as ClaimState;
export const noteOnClaim = (scope: CaseScope, patch: Partial<ClaimState>): void => patchState(scope, patch);

/** Purchasing and the store that took the goods back hear of each change. */
export async function announceClaim(scope: CaseScope): Promise<void> {
  const { rma_status: status, claimed_minor, accepted_minor, credited_minor } = claimStateOf(scope);
  const amount = { minor: credited_minor ?? accepted_minor ?? claimed_minor };
  const news: Phrase = phrase('claim_changed', { goods: goodsInWords(claimRequestOf(scope).lines), status, amount });
  await tellStaff(scope, news, { role: 'purchasing' });
  await tellStaff(scope, news, { role: 'associate' });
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
  status: ClaimStatus,
  amount_minor?: number | null,
): Promise<string> {
  const { rma_status, claimed_minor, accepted_minor, return_id } = claimStateOf(scope);
  if (!NEXT_STATUSES[rma_status].includes(status)) {
    throw conflict(
      `This claim is ${rma_status}${isFinal(rma_status) ? '' : `, and can become only ${NEXT_STATUSES[rma_status].join(' or ')}`}`,
    );
  }
  if (amount_minor != null && amount_minor > claimed_minor)
    throw refuseField('amount_minor', `exceeds the ${claimed_minor} claimed`);

  noteOnClaim(scope, { rma_status: status, changed_at: scope.now.toISOString() });
  if (status === 'accepted') noteOnClaim(scope, { accepted_minor: amount_minor ?? claimed_minor });
  if (status === 'credited') noteOnClaim(scope, { credited_minor: amount_minor ?? accepted_minor ?? claimed_minor });
  scope.case.chases = 0;
  unflag(scope, 'overdue');
  await announceClaim(scope);
  if (status === 'cancelled') await tellSupplierOfWithdrawal(scope);

  // A claim may lock its return, because a return never locks a claim that already exists.
  const claim_id = scope.case.id;
  await enterCase(scope.trx, return_id, (theReturn) =>
    recordEvent(theReturn, { key: `${claim_id} ${status}`, type: 'claim', detail: { claim_id, status } }, async () => {
      if (stateOf(theReturn).supplier_claim_id === claim_id) noteOnReturn(theReturn, { rma_status: status });
      await audit(theReturn, {
        action: `claim.${status}`,
        summary: `The supplier claim is ${status}`,
        result: { claim_id },
      });
    }),
  );
  return `The supplier has ${status} the claim`;
}
