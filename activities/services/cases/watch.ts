import { recordEvent } from '../../core/cases/events.ts';
import { audit, type CaseRow, type CaseScope, withCase } from '../../core/cases/scope.ts';
import { flag, unflag } from '../../core/outbox/attention.ts';
import type { AttemptRow } from '../../core/payments/attempts.ts';
import type { Db } from '../../db/database.ts';

/** Records the event for which the relay starts a new workflow. That finds its way by the case's stored steps. */
export async function restartCase(scope: CaseScope): Promise<void> {
  await recordEvent(scope, { key: `restart ${scope.case.last_seq}`, type: 'resume' });
  scope.case.relay_at = scope.now;
  await audit(scope, { action: 'case.restarted', summary: 'Restarted from its record' });
}

export const openCaseIds = (db: Db): Promise<string[]> =>
  db<{ id: string; status: string }>('cases').whereNot({ status: 'closed' }).pluck('id');

/** Only a person knows whether these were paid out after the backup was made. */
export async function duePayouts(db: Db): Promise<AttemptRow[]> {
  return db('payment_attempts').where({ status: 'awaiting_person' }).orderBy('position');
}

function isStalled({ status, attention, last_event_at, wake_at }: CaseRow, since: Date): boolean {
  const should_have_moved_at = status === 'running' && !attention.includes('parked') ? last_event_at : wake_at;
  return should_have_moved_at !== null && should_have_moved_at <= since;
}

export type WorkflowStanding = 'running' | 'ended' | 'lost' | undefined;

/** Restarts, flags or clears a case, unless it has had an event since it was `seen`. */
export async function judgeProgress(
  db: Db,
  seen: CaseRow,
  workflow: WorkflowStanding,
  stalled_since: Date,
): Promise<void> {
  const orphaned = workflow === 'ended' || workflow === 'lost';
  if (!orphaned && !isStalled(seen, stalled_since) && !seen.attention.includes('stalled')) return;
  await withCase(db, seen.id, async (scope) => {
    if (scope.case.status === 'closed' || scope.case.last_seq !== seen.last_seq) return;
    // An ended workflow is forgotten too in time, and that does not undo the decision to end it.
    if (workflow === 'lost' && !seen.attention.includes('no_workflow')) await restartCase(scope);
    else if (orphaned) await flag(scope, 'no_workflow');
    else if (isStalled(scope.case, stalled_since)) await flag(scope, 'stalled');
    else unflag(scope, 'stalled');
  });
}
