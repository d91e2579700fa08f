import type { Reason } from '../../../policy/approvals/reasons.ts';
import { isBatch } from '../../../policy/case-kinds.ts';
import type { ApprovalSubject } from '../../../policy/contracts/cases.ts';
import type { Role } from '../../../policy/contracts/staff.ts';
import { phrase } from '../../../policy/messages/render.ts';
import { hasRole } from '../../../policy/staff/permissions.ts';
import { after } from '../../../policy/time.ts';
import { type ApprovalRow, type Brief, updatePendingApproval } from '../cases/approval-rows.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import { audit, type CaseScope, nextId } from '../cases/scope.ts';
import { withDoubts } from '../ledger/doubts.ts';
import { describeRemedy } from '../ledger/remedies.ts';
import { announceApproval } from '../outbox/approval-cards.ts';
import { tellStaff } from '../outbox/queue.ts';
import { findStaff } from '../tenants/staff.ts';
import { type ApprovalEntry, insertEntries, totalOf } from './entries.ts';

export interface ApprovalRequest {
  subject: ApprovalSubject;
  reasons: Reason[];
  /** The first role's channel is told. */
  roles?: [Role, ...Role[]];
  remedy?: RemedyRow;
  /** For money that is no remedy, because none of it leaves the order. */
  amount_minor?: number;
  /** What it is about, in a batch. Of a bulk approval, the approver may pick some. */
  entries?: ApprovalEntry[];
  brief?: Partial<Omit<Brief, 'policy_lines' | 'entry_count'>>;
}

const EMPTY_BRIEF = {
  tried: [],
  items: [],
  candidates: [],
  photo_file_ids: [],
  resolutions: [],
  source_location_ids: [],
};

/** Asks a person. An earlier request about the same remedy is superseded, because its facts no longer hold. */
export async function requestApproval(scope: CaseScope, request: ApprovalRequest): Promise<string> {
  const { subject, roles = ['supervisor'], remedy, entries = [] } = request;
  const { trx, tenant, now, case: aCase } = scope;
  const reasons = remedy ? await withDoubts(trx, remedy, request.reasons) : request.reasons;
  if (remedy) await endApprovals(scope, 'superseded', { remedy_id: remedy.id });

  const requester = aCase.opened_by === null ? undefined : await findStaff(trx, tenant.id, { id: aCase.opened_by });
  const deputy_ids = requester?.deputy_id && hasRole(requester, roles) ? [requester.deputy_id] : [];
  const policy_lines = reasons.map((reason) => reason.policy_line);
  const due_at = remedy?.owed && request.brief?.refund_due_at ? new Date(request.brief.refund_due_at) : null;
  const approval = {
    id: await nextId(scope, 'approvals', 'approval'),
    tenant_id: tenant.id,
    case_id: aCase.id,
    location_id: aCase.location_id,
    is_batch: isBatch(aCase.kind),
    subject,
    roles,
    reasons: reasons.map((reason) => reason.code),
    brief: { ...EMPTY_BRIEF, ...request.brief, policy_lines, entry_count: subject === 'entries' ? entries.length : 0 },
    remedy_id: remedy?.id ?? null,
    amount_minor: remedy?.amount_minor ?? request.amount_minor ?? totalOf(entries),
    currency: tenant.policy.currency,
    owed: remedy?.owed ?? false,
    requested_by: aCase.opened_by,
    deputy_ids,
    requested_at: now,
    deadline_at: due_at ?? after(now, tenant.policy.approvals.deadline),
    // A legal deadline does not wait for the usual escalation.
    escalated: due_at !== null && due_at <= after(now, tenant.policy.approvals.deadline),
  };
  await trx('approvals').insert(approval);
  await insertEntries(trx, approval.id, entries);

  const { id: approval_id, remedy_id, amount_minor } = approval;
  await audit(scope, {
    action: 'approval.requested',
    summary: `Asked ${roles.join(' or ')} about ${remedy ? describeRemedy(remedy) : `the ${subject.replace('_', ' ')}`}`,
    facts: { approval_id, subject, reasons: approval.reasons, remedy_id, amount_minor },
  });
  const ask = phrase('approval_requested', {
    deadline: { at: approval.deadline_at.toISOString() },
    why: policy_lines.join(' '),
  });
  await tellStaff(scope, ask, { role: roles[0], staff_ids: deputy_ids, approval_id });
  return approval_id;
}

export const withdrawApprovals = (scope: CaseScope): Promise<void> => endApprovals(scope, 'withdrawn');

async function endApprovals(scope: CaseScope, status: Unanswered, which: { remedy_id?: string } = {}): Promise<void> {
  const pending = scope.trx('approvals').where({ ...which, case_id: scope.case.id, status: 'pending' });
  for (const approval of await pending.orderBy('position')) await endUnanswered(scope, approval, status);
}

type Unanswered = 'superseded' | 'expired' | 'withdrawn';

export async function endUnanswered(scope: CaseScope, { id }: ApprovalRow, status: Unanswered): Promise<void> {
  if (!(await updatePendingApproval(scope.trx, id, { status, ended_at: scope.now }))) return;
  await audit(scope, { action: `approval.${status}`, summary: `Approval ${status}`, result: { approval_id: id } });
  await announceApproval(scope, id);
}
