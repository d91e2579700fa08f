import type { Staff } from '../../../policy/contracts/staff.ts';
import { rolesThatMay } from '../../../policy/staff/permissions.ts';
import type { ApprovalRow } from '../../core/cases/approval-rows.ts';
import type { CaseRow } from '../../core/cases/scope.ts';
import { casesSeenBy } from '../../core/cases/visibility.ts';
import type { Db } from '../../db/database.ts';

/** One person may work for several of the tenants that share a workspace. */
export async function staffOfSlackUser(db: Db, tenant_ids: string[], slack_user_id: string): Promise<Staff[]> {
  return db<Staff>('staff').whereIn('tenant_id', tenant_ids).where({ slack_user_id }).orderBy('tenant_id');
}

export async function hasSlackApprover(db: Db, tenant_id: string): Promise<boolean> {
  const approvers = db<Staff>('staff').where({ tenant_id }).whereIn('role', rolesThatMay('decide'));
  return (await approvers.whereNotNull('slack_user_id').first('id')) !== undefined;
}

export async function findApprovalAmong(db: Db, tenant_ids: string[], id: string): Promise<ApprovalRow | undefined> {
  return db('approvals').whereIn('tenant_id', tenant_ids).where({ id }).first();
}

/** By id, by the reference that customers are given, or by order. Newest first. */
export async function searchCases(
  db: Db,
  staff: Staff,
  { words, order_ids }: { words: string; order_ids: string[] },
  limit: number,
): Promise<CaseRow[]> {
  return casesSeenBy(db, staff)
    .whereRaw('(id = :words or upper(right(id, 8)) = upper(:words) or order_id = any(:order_ids))', {
      words,
      order_ids,
    })
    .orderBy('position', 'desc')
    .limit(limit)
    .select<CaseRow[]>();
}
