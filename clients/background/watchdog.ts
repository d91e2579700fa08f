import { WorkflowNotFoundError } from '@temporalio/client';
import { claimCasesToWatch } from '../../activities/core/cases/queries.ts';
import { type CaseRow, withCase } from '../../activities/core/cases/scope.ts';
import { flag, unflag } from '../../activities/core/outbox/attention.ts';
import { before } from '../../policy/time.ts';
import type { Services } from '../services.ts';
import { briefly } from '../temporal/client.ts';
import { resumePayments } from '../temporal/payments.ts';
import { restartCase } from './recovery.ts';

const BATCH = 100;

/**
 * Restarts open cases of which Temporal knows nothing. Flags those whose workflow someone has ended, and those whose
 * workflow should have moved and has not.
 */
export async function watchCases(services: Services, { every = '30s', stalled_after = '10m' } = {}): Promise<void> {
  const now = new Date();
  const stalled_since = before(now, stalled_after);
  for (const seen of await claimCasesToWatch(services.db, before(now, every), BATCH)) {
    // The relay starts a workflow for an unhandled event, so only a case without one can be left with none.
    const at_rest = seen.handled_seq === seen.last_seq;
    if (at_rest || seen.waiting_for === 'settlement') await resumePayments(services, seen);
    const workflow = at_rest ? await workflowOf(services, seen.id) : undefined;
    const orphaned = workflow === 'ended' || workflow === 'lost';
    if (!orphaned && !isStalled(seen, stalled_since) && !seen.attention.includes('stalled')) continue;

    await withCase(services.db, seen.id, async (scope) => {
      if (scope.case.status === 'closed' || scope.case.last_seq !== seen.last_seq) return;
      // An ended workflow is forgotten too in time, and that does not undo the decision to end it.
      if (workflow === 'lost' && !seen.attention.includes('no_workflow')) await restartCase(scope);
      else if (orphaned) await flag(scope, 'no_workflow');
      else if (isStalled(scope.case, stalled_since)) await flag(scope, 'stalled');
      else unflag(scope, 'stalled');
    });
  }
}

function isStalled({ status, last_event_at, wake_at }: CaseRow, since: Date): boolean {
  const should_have_moved_at = status === 'running' ? last_event_at : wake_at;
  return should_have_moved_at !== null && should_have_moved_at <= since;
}

/** Undefined while Temporal cannot say. */
async function workflowOf(services: Services, workflow_id: string): Promise<'running' | 'ended' | 'lost' | undefined> {
  try {
    const { status } = await briefly(services, () => services.temporal.workflow.getHandle(workflow_id).describe());
    return status.name === 'RUNNING' ? 'running' : 'ended';
  } catch (error) {
    return error instanceof WorkflowNotFoundError ? 'lost' : undefined;
  }
}
