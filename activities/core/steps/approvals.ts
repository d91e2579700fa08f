import type { ApprovalStatus } from '../../../policy/contracts/cases.ts';
import type { Db } from '../../db/database.ts';
import { appliedSchema, applyApproval, applying } from '../approvals/apply.ts';
import { chaseApproval, chaseDue, waitForApproval } from '../approvals/chase.ts';
import { getApproval } from '../cases/approval-rows.ts';
import type { Dependencies } from '../cases/dependencies.ts';
import { check } from './check.ts';
import { step, whileUnderway } from './step.ts';

export const takeApplyStep = (db: Db, case_id: string, approval_id: string) =>
  step(db, case_id, applying(approval_id), appliedSchema, (scope) => applyApproval(scope, approval_id));

export function approvalActivities(dependencies: Dependencies) {
  const { db } = dependencies;
  return {
    checkApproval: (case_id: string, approval_id: string) =>
      check<ApprovalStatus>(dependencies, case_id, async (scope) => {
        const approval = await getApproval(scope.trx, approval_id);
        return approval.status === 'pending' ? waitForApproval(scope, approval) : { result: approval.status };
      }),

    chaseApproval: (case_id: string, approval_id: string, number: number) =>
      whileUnderway(db, case_id, (scope) => chaseApproval(scope, approval_id, number)),

    chaseApprovals: (case_id: string, due_ms: number) =>
      whileUnderway(db, case_id, async (scope) => {
        await chaseDue(scope, due_ms);
      }),

    applyApproval: (case_id: string, approval_id: string) => takeApplyStep(db, case_id, approval_id),
  };
}
