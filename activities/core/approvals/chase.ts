import { nextChase } from '../../../policy/approvals/schedule.ts';
import type { Waiting } from '../../../policy/case-protocol.ts';
import { phrase } from '../../../policy/messages/render.ts';
import { formatMoney } from '../../../policy/money.ts';
import { worksAt } from '../../../policy/staff/permissions.ts';
import { codeInWords } from '../../../policy/words.ts';
import { type ApprovalRow, getApproval, updatePendingApproval } from '../cases/approval-rows.ts';
import { audit, type CaseScope } from '../cases/scope.ts';
import { tellStaff } from '../outbox/queue.ts';
import { findStaff, staffWithRoles } from '../tenants/staff.ts';
import { endUnanswered } from './requests.ts';

const SUMMARIES = { remind: 'Remind the approver', escalate: 'Escalate the approval', expire: 'Approval deadline' };

type Pending = Pick<ApprovalRow, 'id' | 'owed' | 'chases' | 'requested_at' | 'reasons' | 'amount_minor' | 'currency'>;

/** The wait for it, until its next reminder, escalation or deadline. */
export function waitForApproval({ tenant }: CaseScope, approval: Pending): Required<Omit<Waiting, 'busy'>> {
  const {
    owed,
    chases,
    requested_at,
    reasons: [reason = 'approval'],
    amount_minor,
    currency,
  } = approval;
  const { action, after_ms } = nextChase(tenant.policy.approvals, owed, chases);
  const why = codeInWords(reason);
  return {
    waiting_for: 'approval',
    about: amount_minor === null ? why : `${why}: ${formatMoney(amount_minor, currency)}`,
    alarm: { at_ms: requested_at.getTime() + after_ms, summary: SUMMARIES[action], number: chases },
  };
}

/** The waits for all of the case's pending approvals, the next to be chased first. */
export async function approvalWaits(scope: CaseScope) {
  const pending = await scope
    .trx('approvals')
    .where({ case_id: scope.case.id, status: 'pending' })
    .select('id', 'owed', 'chases', 'requested_at', 'reasons', 'amount_minor', 'currency');
  return pending
    .map((approval) => ({ approval_id: approval.id, wait: waitForApproval(scope, approval) }))
    .toSorted((a, b) => a.wait.alarm.at_ms - b.wait.alarm.at_ms);
}

/** A batch may have a hundred due together. The rest follow at once. */
const CHASED_AT_ONCE = 50;

/** Chases those that are due by `due_ms`, or by now. Returns whether there were any. */
export async function chaseDue(scope: CaseScope, due_ms = 0): Promise<boolean> {
  const due = (await approvalWaits(scope)).filter(
    ({ wait }) => wait.alarm.at_ms <= Math.max(due_ms, scope.now.getTime()),
  );
  for (const { approval_id, wait } of due.slice(0, CHASED_AT_ONCE))
    await chaseApproval(scope, approval_id, wait.alarm.number);
  return due.length > 0;
}

/** Does nothing if a decision was recorded first, so the timer never beats a timely answer. */
export async function chaseApproval(scope: CaseScope, approval_id: string, number: number): Promise<void> {
  const approval = await getApproval(scope.trx, approval_id);
  if (approval.status !== 'pending' || approval.chases !== number) return;
  const { action } = nextChase(scope.tenant.policy.approvals, approval.owed, number);
  await (action === 'expire' ? endUnanswered(scope, approval, 'expired') : chase(scope, approval, action));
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
export async function deputiesFor({ trx, tenant }: CaseScope, approval: ApprovalRow): Promise<string[]> {
  const approvers = (await staffWithRoles(trx, tenant.id, approval.roles)).filter((staff) =>
    worksAt(staff, approval.location_id),
  );
  const deputies = new Set([...approval.deputy_ids, ...approvers.flatMap((staff) => staff.deputy_id ?? [])]);
  return [...deputies].filter((id) => id !== approval.requested_by);
}
