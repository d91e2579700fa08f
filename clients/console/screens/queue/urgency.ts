import type { CaseKind } from '../../../../policy/case-kinds.ts';
import type { QueuedApproval } from '../../../../policy/contracts/approvals.ts';

const BATCHES: CaseKind[] = ['sweep', 'issue_batch'];

/** What has escalated, then what one customer is waiting for, then the nearest deadline. */
export const byUrgency = (a: QueuedApproval, b: QueuedApproval): number =>
  Number(b.escalated) - Number(a.escalated) ||
  Number(BATCHES.includes(a.case.kind)) - Number(BATCHES.includes(b.case.kind)) ||
  a.deadline_at.localeCompare(b.deadline_at);
