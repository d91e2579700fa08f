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

/** Oldest first. Staff who are tied to locations see those locations' approvals, and those where they deputise. */
export function listApprovals(db: Db, staff: Staff, filter: ApprovalFilter): Promise<Page<ApprovalRow>> {
  const { limit, cursor, ...columns } = filter;
  const query = db('approvals').where({ tenant_id: staff.tenant_id, ...columns });
  if (staff.location_ids) {
    void query.whereRaw('(location_id is null or location_id = any(?) or ? = any(deputy_ids))', [
      staff.location_ids,
      staff.id,
    ]);
  }
  return readPage(query, { limit, cursor }, 'asc');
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
