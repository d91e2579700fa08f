import { z } from 'zod';
import { approvalStatus, remedyKind } from '../../../policy/contracts/cases.ts';
import { type ApprovalRow, getApproval, updatePendingApproval } from '../cases/approval-rows.ts';
import { kindOf } from '../cases/kind.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import type { CaseScope } from '../cases/scope.ts';
import { getRemedy, lowerRemedy, releaseRemedy, updateRemedy } from '../ledger/remedies.ts';
import { flag } from '../outbox/attention.ts';
import { deputiesFor } from './chase.ts';
import { explainDecision } from './explain.ts';
import { requestApproval } from './requests.ts';

export const verdictSchema = z.object({
  approval_id: z.string(),
  status: approvalStatus.exclude(['pending']),
  /** What an approved remedy is now, since the approver may have chosen another resolution. */
  kind: remedyKind.optional(),
});
export type Verdict = z.infer<typeof verdictSchema>;
export const appliedSchema = verdictSchema.or(z.object({ ask_again: z.string() }));

/** The name of the step that applies it. */
export const applying = (approval_id: string): string => `apply ${approval_id}`;

/** Carries an ended approval into the ledger. A rejection of owed money only leads to a new request. */
export async function applyApproval(scope: CaseScope, approval_id: string): Promise<z.infer<typeof appliedSchema>> {
  const approval = await getApproval(scope.trx, approval_id);
  const result = await apply(scope, approval);
  if ('status' in result) await explainDecision(scope, approval);
  await kindOf(scope.case).onApprovalApplied?.(scope);
  return result;
}

async function apply(scope: CaseScope, approval: ApprovalRow): Promise<Verdict | { ask_again: string }> {
  const { id: approval_id, status, remedy_id } = approval;
  if (status === 'pending') throw new Error(`Approval ${approval_id} is still pending`);
  const answers_for_money = approval.subject === 'remedy' && ['approved', 'rejected', 'expired'].includes(status);
  if (remedy_id === null || !answers_for_money) return { approval_id, status };

  const remedy = await getRemedy(scope.trx, remedy_id);
  // A rejection carries an amount, of zero, only where it records how owed money was otherwise made good.
  if (approval.approved_amount_minor !== null) {
    const { kind } = await authorise(scope, await lowerRemedy(scope, remedy, approval.approved_amount_minor), approval);
    return { approval_id, status: 'approved', kind };
  }
  if (remedy.owed) return { ask_again: await escalateOwed(scope, remedy, approval) };
  await releaseRemedy(scope, remedy);
  return { approval_id, status };
}

function authorise({ trx, now }: CaseScope, remedy: RemedyRow, { id, decision }: ApprovalRow): Promise<RemedyRow> {
  const kind = decision?.resolution ?? remedy.kind;
  return updateRemedy(trx, remedy, { kind, approval_id: id, decision_position: null, authorised_at: now });
}

async function escalateOwed(scope: CaseScope, remedy: RemedyRow, rejected: ApprovalRow): Promise<string> {
  const policy_line = 'This money is owed, so a rejection cannot end it. Approve it, or record how it was made good.';
  const { subject, brief } = rejected;
  const id = await requestApproval(scope, { subject, brief, remedy, reasons: [{ code: 'owed', policy_line }] });
  const deputy_ids = await deputiesFor(scope, rejected);
  await updatePendingApproval(scope.trx, id, { escalated: true, deputy_ids });
  await flag(scope, 'overdue');
  return id;
}
