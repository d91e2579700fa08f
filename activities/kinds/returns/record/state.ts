import { z } from 'zod';
import { supplierClaimStatus } from '../../../../policy/claims/contracts.ts';
import { returnRequest, returnState } from '../../../../policy/returns/contracts.ts';
import { approvalsOfCase } from '../../../core/cases/approval-rows.ts';
import { caseRecord } from '../../../core/cases/record.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { standingRemedies } from '../../../core/ledger/remedies.ts';

export const record = caseRecord(returnRequest, returnState);
export const { requestOf, stateOf, updateState } = record;

export const noteTried = (scope: CaseScope, ...tried: string[]): void =>
  updateState(scope, { tried: [...stateOf(scope).tried, ...tried] });

/** Brings what has been decided so far into the return's state: people's notes, and who authorised its money. */
export async function noteDecisions(scope: CaseScope): Promise<void> {
  const approvals = await approvalsOfCase(scope.trx, scope.case.id);
  const notes = approvals.flatMap(({ decision }) => decision?.note || []);
  const remedy = (await standingRemedies(scope.trx, scope.case.id)).at(-1);
  updateState(scope, {
    supervisor_notes: notes.join('\n') || null,
    cap_authorization: remedy?.authorised_at ? (remedy.approval_id === null ? 'policy' : 'supervisor') : null,
  });
}

export async function noteSupplierClaim(scope: CaseScope, news: object): Promise<void> {
  const { claim_id, status } = z.object({ claim_id: z.string(), status: supplierClaimStatus }).parse(news);
  if (stateOf(scope).supplier_claim_id === claim_id) updateState(scope, { rma_status: status });
  await audit(scope, { action: `claim.${status}`, summary: `The supplier claim is ${status}`, result: { claim_id } });
}
