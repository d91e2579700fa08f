import type { ApprovalFilter, DecisionInput } from '../../../policy/contracts/approvals.ts';
import type { ApprovalStatus, ApprovalSubject, ApprovalView } from '../../../policy/contracts/cases.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import type { Role, Staff } from '../../../policy/contracts/staff.ts';
import { type Db, readPage } from '../../db/database.ts';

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

export interface ApprovalRow {
  id: string;
  position: number;
  tenant_id: string;
  case_id: string;
  location_id: string | null;
  subject: ApprovalSubject;
  status: ApprovalStatus;
  roles: Role[];
  reasons: string[];
  brief: Brief;
  remedy_id: string | null;
  amount_minor: number | null;
  currency: string;
  owed: boolean;
  requested_by: string | null;
  deputy_ids: string[];
  requested_at: Date;
  deadline_at: Date;
  chases: number;
  escalated: boolean;
  decided_by: string | null;
  ended_at: Date | null;
  decision: DecisionInput | null;
  approved_amount_minor: number | null;
}

export async function findApproval(db: Db, tenant_id: string, id: string): Promise<ApprovalRow | undefined> {
  return db<ApprovalRow>('approvals').where({ tenant_id, id }).first();
}

export async function getApproval(db: Db, id: string): Promise<ApprovalRow> {
  const approval = await db<ApprovalRow>('approvals').where({ id }).first();
  if (!approval) throw new Error(`Approval ${id} is missing`);
  return approval;
}

export async function approvalsOfCase(db: Db, case_id: string): Promise<ApprovalRow[]> {
  return db<ApprovalRow>('approvals').where({ case_id }).orderBy('position');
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
  return (await trx<ApprovalRow>('approvals').where({ id, status: 'pending' }).update(changes).returning('*'))[0];
}
