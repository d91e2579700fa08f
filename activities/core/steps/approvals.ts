import { nextChase } from '../../../policy/approvals/schedule.ts';
import type { Alarm, Look } from '../../../policy/case-protocol.ts';
import type { RemedyKind } from '../../../policy/contracts/cases.ts';
import { phrase } from '../../../policy/messages/render.ts';
import { worksAt } from '../../../policy/staff/permissions.ts';
import { noteDecisions } from '../../kinds/returns/record/state.ts';
import { explainDecision } from '../approvals/explain.ts';
import { endUnanswered, requestApproval } from '../approvals/requests.ts';
import { type ApprovalRow, getApproval, updatePendingApproval } from '../approvals/rows.ts';
import { audit, type CaseScope } from '../cases/scope.ts';
import type { Dependencies } from '../dependencies.ts';
import { getRemedy, lowerRemedy, releaseRemedy, type RemedyRow, updateRemedy } from '../ledger/remedies.ts';
import { flag } from '../outbox/attention.ts';
import { tellStaff } from '../outbox/queue.ts';
import { findStaff, staffWithRoles } from '../tenants/staff.ts';
import { step, whileUnderway } from './step.ts';

export interface Verdict {
  approval_id: string;
  status: 'approved' | 'rejected' | 'photos_requested' | 'expired' | 'superseded' | 'withdrawn';
  /** What an approved remedy is now, since the approver may have chosen another resolution. */
  kind?: RemedyKind;
}

const SUMMARIES = { remind: 'Remind the approver', escalate: 'Escalate the approval', expire: 'Approval deadline' };

export function chaseAlarm({ tenant }: CaseScope, { owed, chases, requested_at }: ApprovalRow): Alarm {
  const { action, after_ms } = nextChase(tenant.policy.approvals, owed, chases);
  return { at_ms: requested_at.getTime() + after_ms, summary: SUMMARIES[action], number: chases };
}

export function approvalActivities({ db }: Dependencies) {
  return {
    checkApproval: (case_id: string, approval_id: string): Promise<Look<null>> =>
      whileUnderway(db, case_id, async (scope) => {
        const approval = await getApproval(scope.trx, approval_id);
        if (approval.status !== 'pending') return { result: null };
        return { waiting_for: 'approval', alarm: chaseAlarm(scope, approval) };
      }),

    /** Does nothing if a decision was recorded first, so the timer never beats a timely answer. */
    chaseApproval: (case_id: string, approval_id: string, number: number): Promise<void> =>
      whileUnderway(db, case_id, async (scope) => {
        const approval = await getApproval(scope.trx, approval_id);
        if (approval.status !== 'pending' || approval.chases !== number) return;
        const { action } = nextChase(scope.tenant.policy.approvals, approval.owed, number);
        await (action === 'expire' ? endUnanswered(scope, approval, 'expired') : chase(scope, approval, action));
      }),

    /** Carries an ended approval into the ledger. A rejection of owed money only leads to a new request. */
    applyApproval: (case_id: string, approval_id: string): Promise<Verdict | { ask_again: string }> =>
      step(db, case_id, `apply ${approval_id}`, async (scope) => {
        const approval = await getApproval(scope.trx, approval_id);
        const verdict = await apply(scope, approval);
        if ('status' in verdict) await explainDecision(scope, approval);
        if (scope.case.kind === 'return') await noteDecisions(scope);
        return verdict;
      }),
  };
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

async function chase(scope: CaseScope, approval: ApprovalRow, action: 'remind' | 'escalate'): Promise<void> {
  const escalating = action === 'escalate';
  const deputy_ids = escalating ? await deputiesFor(scope, approval) : approval.deputy_ids;
  await updatePendingApproval(scope.trx, approval.id, {
    chases: approval.chases + 1,
    escalated: escalating || approval.escalated,
    deputy_ids,
  });
  await audit(scope, {
    action: escalating ? 'approval.escalated' : 'approval.reminded',
    summary: escalating ? `Escalated to ${deputy_ids.join(', ') || 'the admins'}` : 'Reminded the approvers',
    result: { approval_id: approval.id, deputy_ids },
  });

  const news = phrase(escalating ? 'approval_escalated' : 'approval_reminder', {
    since: { at: approval.requested_at.toISOString() },
  });
  const to = { staff_ids: deputy_ids, approval_id: approval.id };
  await tellStaff(scope, news, { role: approval.roles[0] ?? 'supervisor', ...to });
  if (escalating && !(await reachesAny(scope, deputy_ids))) await tellStaff(scope, news, { role: 'admin', ...to });
}

/** Only Slack has an address for one person. */
async function reachesAny({ trx, tenant }: CaseScope, staff_ids: string[]): Promise<boolean> {
  const people = await Promise.all(staff_ids.map((id) => findStaff(trx, tenant.id, { id })));
  return people.some((staff) => staff?.slack_user_id);
}

/** The deputies of everyone who could have answered. */
async function deputiesFor({ trx, tenant }: CaseScope, approval: ApprovalRow): Promise<string[]> {
  const approvers = (await staffWithRoles(trx, tenant.id, approval.roles)).filter((staff) =>
    worksAt(staff, approval.location_id),
  );
  const deputies = new Set([...approval.deputy_ids, ...approvers.flatMap((staff) => staff.deputy_id ?? [])]);
  return [...deputies].filter((id) => id !== approval.requested_by);
}
