import { soonest } from '../../../policy/case-protocol.ts';
import { boundOf } from '../../../policy/time.ts';
import { rowsOf } from '../../db/database.ts';
import { type Verdict, verdictSchema } from '../approvals/apply.ts';
import { approvalWaits } from '../approvals/chase.ts';
import { settleEntries } from '../batches/approvals.ts';
import { selectEntries } from '../batches/entries.ts';
import { getApproval } from '../cases/approval-rows.ts';
import type { Dependencies } from '../cases/dependencies.ts';
import { kindOf } from '../cases/kind.ts';
import type { CaseScope } from '../cases/scope.ts';
import { takeApplyStep } from './approvals.ts';
import { check } from './check.ts';
import { step } from './step.ts';

const AT_ONCE = 50;
const ACTED_ON = 'acted on ';

export const wasActedOn = async ({ trx, case: { id: case_id } }: CaseScope, due: string): Promise<boolean> =>
  (await trx('case_steps')
    .where({ case_id, name: ACTED_ON + due })
    .first('name')) !== undefined;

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

  return {
    /**
     * Finds approvals that have ended and were not acted on yet, or one whose left-over work has fallen due. The
     * list is empty once there is nothing left to wait for.
     */
    checkApprovals: (case_id: string) =>
      check<string[] | { fallen_due: string }>(dependencies, case_id, async (scope) => {
        const ended = await scope
          .trx('approvals')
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
        const due = await kindOf(scope.case).dueWork?.(scope);
        if (due && due !== 'shop') return { result: { fallen_due: 'name' in due ? due.name : due.approval_id } };
        const [[chase], scheduled] = await Promise.all([approvalWaits(scope), nextScheduled(scope)]);
        if (scheduled && scheduled.at_ms <= scope.now.getTime())
          return { result: { fallen_due: scheduled.approval_id } };
        if (!scheduled) return chase?.wait ?? (due ? { waiting_for: due } : { result: [] });
        const alarm = { at_ms: scheduled.at_ms, number: 0, summary: 'Carry out what is scheduled' };
        return chase ? { ...chase.wait, alarm: soonest(chase.wait.alarm, alarm) } : { waiting_for: 'midnight', alarm };
      }),

    /** Carries an ended approval into the ledger and its entries. Null if it only led to a new request. */
    async settleApproval(case_id: string, approval_id: string): Promise<Verdict | null> {
      const verdict = await takeApplyStep(db, case_id, approval_id);
      return step(db, case_id, `settle ${approval_id}`, verdictSchema.nullable(), async (scope) => {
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
