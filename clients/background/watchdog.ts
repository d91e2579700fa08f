import { WorkflowNotFoundError } from '@temporalio/client';
import { leaseCasesToWatch } from '../../activities/core/cases/queries.ts';
import { judgeProgress, type WorkflowStanding } from '../../activities/services/cases/watch.ts';
import { before } from '../../policy/time.ts';
import type { Services } from '../services.ts';
import { briefly } from '../temporal/client.ts';
import { resumePayments } from '../temporal/payments.ts';

const BATCH = 100;

/**
 * Restarts open cases of which Temporal knows nothing. Flags those whose workflow someone has ended, and those whose
 * workflow should have moved and has not.
 */
export async function watchCases(services: Services, { every = '30s', stalled_after = '10m' } = {}): Promise<void> {
  const now = new Date();
  const stalled_since = before(now, stalled_after);
  for (const seen of await leaseCasesToWatch(services.db, before(now, every), BATCH)) {
    // The relay starts a workflow for an unhandled event, so only a case without one can be left with none.
    const at_rest = seen.handled_seq === seen.last_seq;
    if ((at_rest || seen.waiting_for === 'settlement') && !seen.attention.includes('parked'))
      await resumePayments(services, seen);
    const workflow = at_rest ? await workflowOf(services, seen.id) : undefined;
    await judgeProgress(services.db, seen, workflow, stalled_since);
  }
}

/** Undefined while Temporal cannot say. */
async function workflowOf(services: Services, workflow_id: string): Promise<WorkflowStanding> {
  try {
    const { status } = await briefly(services, () => services.temporal.workflow.getHandle(workflow_id).describe());
    return status.name === 'RUNNING' ? 'running' : 'ended';
  } catch (error) {
    return error instanceof WorkflowNotFoundError ? 'lost' : undefined;
  }
}
