import { type Client, WorkflowNotFoundError } from '@temporalio/client';
import { withCase } from '../../activities/core/cases/scope.ts';
import type { Db } from '../../activities/db/database.ts';
import { openCaseIds, restartCase } from '../../activities/services/cases/watch.ts';
import type { TaskQueues } from '../../workflows/signals.ts';

const AT_ONCE = 20;

/**
 * For when Postgres and Temporal no longer tell the same story. A workflow that is ahead of the record would skip
 * steps that the record has lost, so every one is ended, and every open case begins again from the record.
 */
export async function recover(
  db: Db,
  temporal: Client,
  { live, batch }: TaskQueues,
): Promise<{ ended: number; restarted: number }> {
  const case_ids = await openCaseIds(db);

  // The list lags a little, so the open cases' own workflows are ended whether it shows them or not.
  const workflow_ids = new Set(case_ids);
  const query = `ExecutionStatus = 'Running' AND TaskQueue IN (${JSON.stringify(live)}, ${JSON.stringify(batch)})`;
  for await (const { workflowId } of temporal.workflow.list({ query })) workflow_ids.add(workflowId);

  let ended = 0;
  await forEach(workflow_ids, async (workflow_id) => {
    try {
      await temporal.workflow.getHandle(workflow_id).terminate('makegood recover');
      ended++;
    } catch (error) {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
    }
  });
  await forEach(new Set(case_ids), (case_id) => withCase(db, case_id, restartCase));
  return { ended, restarted: case_ids.length };
}

async function forEach(ids: Set<string>, work: (id: string) => Promise<void>): Promise<void> {
  const left = ids.values();
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      for (const id of left) await work(id);
    }),
  );
}
