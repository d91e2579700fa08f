import { nextChase } from '../../../policy/approvals/schedule.ts';
import type { Look } from '../../../policy/case-protocol.ts';
import { boundOf } from '../../../policy/time.ts';
import { rowsOf } from '../../db/database.ts';
import { type ApprovalRow, getApproval } from '../approvals/rows.ts';
import { settleEntries } from '../batches/approvals.ts';
import { selectEntries } from '../batches/entries.ts';
import type { CaseScope } from '../cases/scope.ts';
import type { Dependencies } from '../dependencies.ts';
import { approvalActivities, type Verdict } from './approvals.ts';
import { step, whileUnderway } from './step.ts';

const AT_ONCE = 50;
const ACTED_ON = 'acted on ';

/** The case's pending approvals, the next to be chased first. */
async function chasesDue({ trx, tenant, case: { id: case_id } }: CaseScope) {
  const pending = await trx<ApprovalRow>('approvals')
    .where({ case_id, status: 'pending' })
    .select('id', 'owed', 'chases', 'requested_at');
  return pending
    .map(({ id, owed, chases, requested_at }) => {
      const at_ms = requested_at.getTime() + nextChase(tenant.policy.approvals, owed, chases).after_ms;
      return { id, chases, at_ms };
    })
    .sort((a, b) => a.at_ms - b.at_ms);
}

/** An approved entry that is `scheduled` waits for the start of its `due_on`. This finds the next approval with some. */
async function nextScheduled({ trx, time_zone, case: { id: case_id } }: CaseScope) {
  const [next] = await rowsOf<{ approval_id: string; due_on: string }>(
    trx,
    `select approval_id, max(fields ->> 'due_on') as due_on from case_entries
      where case_id = :case_id and status = 'scheduled' group by 1 order by 2, 1 limit 1`,
    { case_id },
  );
  return next && { approval_id: next.approval_id, at_ms: boundOf(next.due_on, time_zone, 'start').getTime() };
}

export function batchApprovalActivities(dependencies: Dependencies) {
  const { db } = dependencies;
  const single = approvalActivities(dependencies);
  return {
    /**
     * Finds approvals that have ended and were not acted on yet, or one whose scheduled entries have fallen due. The
     * list is empty once there is nothing left to wait for.
     */
    checkApprovals: (case_id: string): Promise<Look<string[] | { fallen_due: string }>> =>
      whileUnderway(db, case_id, async (scope) => {
        const ended = await scope
          .trx<ApprovalRow>('approvals')
          .where({ case_id })
          .whereNot({ status: 'pending' })
          .whereRaw('not exists (select from case_steps s where s.case_id = ? and s.name = ? || approvals.id)', [
            case_id,
            ACTED_ON,
          ])
          .orderBy('position')
          .limit(AT_ONCE)
          .pluck('id');
        if (ended.length > 0) return { result: ended };
        const [[chase], scheduled] = await Promise.all([chasesDue(scope), nextScheduled(scope)]);
        if (scheduled && scheduled.at_ms <= scope.now.getTime())
          return { result: { fallen_due: scheduled.approval_id } };
        const [alarm] = [
          ...(chase ? [{ at_ms: chase.at_ms, number: 0, summary: 'Chase the approvers' }] : []),
          ...(scheduled ? [{ at_ms: scheduled.at_ms, number: 0, summary: 'Carry out what is scheduled' }] : []),
        ].sort((a, b) => a.at_ms - b.at_ms);
        return alarm ? { waiting_for: chase ? 'approval' : 'midnight', alarm } : { result: [] };
      }),

    async chaseApprovals(case_id: string, alarm_ms: number): Promise<void> {
      const until_ms = Math.max(alarm_ms, Date.now());
      const due = (await whileUnderway(db, case_id, chasesDue)).filter(({ at_ms }) => at_ms <= until_ms);
      for (const { id, chases } of due.slice(0, AT_ONCE)) await single.chaseApproval(case_id, id, chases);
    },

    /** Carries an ended approval into the ledger and its entries. Null if it only led to a new request. */
    async settleApproval(case_id: string, approval_id: string): Promise<Verdict | null> {
      const verdict = await single.applyApproval(case_id, approval_id);
      return step(db, case_id, `settle ${approval_id}`, async (scope) => {
        if ('ask_again' in verdict) {
          await selectEntries(scope.trx, case_id, { approval_id }).update({ approval_id: verdict.ask_again });
          return null;
        }
        await settleEntries(scope, await getApproval(scope.trx, approval_id), verdict.status);
        return verdict;
      });
    },

    markActedOn: (case_id: string, approval_id: string): Promise<null> =>
      step(db, case_id, ACTED_ON + approval_id, async () => null),
  };
}
