import { ActivityFailure, workflowInfo } from '@temporalio/workflow';
import type { PageRef, Pass } from '../../policy/batches/protocol.ts';
import type { RunningCase } from '../cases/running-case.ts';
import { coreProxies } from '../shared/activities.ts';

const { database } = coreProxies;

interface Paging extends Pass {
  /** Pages under way at once. Their transactions take turns, so more than one helps only where they wait on others. */
  concurrency?: number;
}

/**
 * Does `work` on each page that is not finished yet. `work` must end in a `pageStep` or in `finishPage`. If one of its
 * activities gives up, the page's entries are flagged and the other pages go on.
 */
export async function inPages(
  aCase: RunningCase,
  { concurrency = 1, ...pass }: Paging,
  work: (page: PageRef) => Promise<unknown>,
): Promise<void> {
  const ranges = await database.unfinishedPages(aCase.id, pass);

  async function takePages(): Promise<void> {
    for (let range = ranges.shift(); range; range = ranges.shift()) {
      const page = { case_id: aCase.id, pass, range };
      try {
        await work(page);
      } catch (error) {
        if (!(error instanceof ActivityFailure)) throw error;
        await database.flagPage(page);
      }
      if (workflowInfo().continueAsNewSuggested) return;
    }
  }

  while (ranges.length > 0) {
    const lanes = await Promise.allSettled(Array.from({ length: concurrency }, takePages));
    for (const lane of lanes) if (lane.status === 'rejected') throw lane.reason;
    await aCase.keepHistoryShort();
  }
}

export const pageSummary = ({ range: [first, last, size] }: PageRef): string =>
  `${size} of entries ${first} to ${last}`;
