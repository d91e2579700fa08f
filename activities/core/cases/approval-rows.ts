import type { Reason, ReasonCode } from '../../../policy/approvals/reasons.ts';
import type { ApprovalFilter, DecisionInput } from '../../../policy/contracts/approvals.ts';
import type { ApprovalStatus, ApprovalSubject, ApprovalView } from '../../../policy/contracts/cases.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import type { Role, Staff } from '../../../policy/contracts/staff.ts';
import { type Db, readPage } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';

/** What the approver is shown. */
export type Brief = Pick<
  ApprovalView,
  | 'policy_lines'
  | 'tried'
  | 'items'
  | 'candidates'
  | 'photo_file_ids'
  | 'entry_count'
  | 'lowerable'
  | 'inspected'
  | 'refund_due_at'
  | 'resolutions'
  | 'source_location_ids'
>;

declare module '../../db/rows.ts' {
  interface Holds {
    approvals: {
      subject: ApprovalSubject;
      status: ApprovalStatus;
      roles: Role[];
      reasons: ReasonCode[];
      brief: Brief;
      decision: DecisionInput;
    };
  }
}

export type ApprovalRow = Row<'approvals'>;

export async function findApproval(db: Db, tenant_id: string, id: string): Promise<ApprovalRow | undefined> {
  return db('approvals').where({ tenant_id, id }).first();
}

export async function getApproval(db: Db, id: string): Promise<ApprovalRow> {
  const approval = await db('approvals').where({ id }).first();
  if (!approval) throw new Error(`Approval ${id} is missing`);
  return approval;
}

export async function approvalsOfCase(db: Db, case_id: string): Promise<ApprovalRow[]> {
  return db('approvals').where({ case_id }).orderBy('position');
}

/** Staff who are tied to locations see those locations' approvals, and those where they deputise. */
export function approvalsSeenBy(db: Db, { tenant_id, id, location_ids }: Staff) {
  const approvals = db('approvals').where({ tenant_id });
  if (!location_ids) return approvals;
  return approvals.whereRaw('(location_id is null or location_id = any(?) or ? = any(deputy_ids))', [location_ids, id]);
}

const URGENCY = 'not escalated, is_batch, deadline_at, position';

export async function listApprovals(db: Db, staff: Staff, filter: ApprovalFilter): Promise<Page<ApprovalRow>> {
  const { limit, cursor, role, order, ...columns } = filter;
  const query = approvalsSeenBy(db, staff).where(columns);
  if (role) void query.whereRaw('? = any(roles)', [role]);
  if (order !== 'urgency') return readPage(query, { limit, cursor }, 'asc');
  const after = `(${URGENCY}) > (select ${URGENCY} from approvals where tenant_id = ? and position = ?)`;
  if (cursor) void query.whereRaw(after, [staff.tenant_id, cursor]);
  return readPage(query.orderByRaw(URGENCY), { limit }, 'asc');
}

/** Conditional, so the first decision, expiry or withdrawal wins. Returns the approval if this call changed it. */
export async function updatePendingApproval(
  trx: Db,
  id: string,
  changes: Partial<ApprovalRow>,
): Promise<ApprovalRow | undefined> {
  return (await trx('approvals').where({ id, status: 'pending' }).update(changes).returning('*'))[0];
}

export const reasonsOf = ({ reasons, brief }: ApprovalRow): Reason[] =>
  reasons.map((code, index) => ({ code, policy_line: brief.policy_lines[index] ?? '' }));
