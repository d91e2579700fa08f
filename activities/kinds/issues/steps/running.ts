import type { ScheduledRun } from '../../../../policy/batches/protocol.ts';
import type { CaseStart, EventNotice } from '../../../../policy/case-protocol.ts';
import { before } from '../../../../policy/time.ts';
import { countByStatus } from '../../../core/batches/entries.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { caseStartOf } from '../../../core/cases/open.ts';
import { withCase } from '../../../core/cases/scope.ts';
import { concludeCase } from '../../../core/outbox/conclude.ts';
import { step } from '../../../core/steps/step.ts';
import { loadTenant } from '../../../core/tenants/policies.ts';
import { openIssueBatch } from '../record/batch.ts';
import { handOver } from '../record/handover.ts';
import { stateOf, updateState } from '../record/state.ts';
import { recountCorrected } from './recounting.ts';

/** A batch that is older belongs to an earlier day, even after a short one. */
const YESTERDAYS = '20h';

export function runningActivities({ db }: Dependencies) {
  return {
    /** Ends the waits of the location's batches from earlier days. Returns those that have yet to let their issues go. */
    async endEarlierIssueBatches({ tenant_id, location_id }: ScheduledRun): Promise<(EventNotice | null)[]> {
      const earlier = await db('cases')
        .where({ tenant_id, location_id, kind: 'issue_batch', outcome: null })
        .whereIn('status', ['running', 'waiting'])
        .where('opened_at', '<', before(new Date(), YESTERDAYS))
        .pluck<string[]>('id');
      const notices = [];
      for (const case_id of earlier) notices.push(await withCase(db, case_id, handOver));
      return notices;
    },

    openScheduledIssueBatch: ({ tenant_id, location_id }: ScheduledRun, day: string): Promise<CaseStart | null> =>
      db.transaction(async (trx) => {
        const request = { batch_id: `daily ${location_id} ${day}`, location_id };
        const { case: aCase, notice } = await openIssueBatch(trx, await loadTenant(trx, tenant_id), request);
        return notice && caseStartOf(aCase);
      }),

    concludeIssueBatch: (case_id: string): Promise<void> =>
      step(db, case_id, 'conclude', async (scope) => {
        const counts = await countByStatus(scope.trx, case_id);
        const undecided = (counts.expired ?? 0) + (counts.deferred ?? 0) + (counts.flagged ?? 0);
        updateState(scope, { undecided });
        await recountCorrected(scope);
        const outcome = undecided > 0 ? 'carried_over' : 'decided';
        await concludeCase(scope, stateOf(scope).issue_count === 0 ? 'no_issues' : outcome, null);
      }),
  };
}
