import { sleep } from '@temporalio/workflow';
import { backOffMs } from '../../policy/back-off.ts';
import type { PageRef, Pass } from '../../policy/batches/protocol.ts';
import { RunningCase } from '../cases/running-case.ts';
import { deliver } from '../delivery/index.ts';
import { coreProxies } from '../shared/activities.ts';
import { inPages } from './pages.ts';

const { database } = coreProxies;

/** As `inPages`, but a page's customers are written to before the next page begins, which bounds the sends under way. */
export const answering = (aCase: RunningCase, pass: Pass, work: (page: PageRef) => Promise<unknown>): Promise<void> =>
  inPages(aCase, pass, async (page) => {
    await work(page);
    await letAnswersLeave(aCase);
  });

export async function letAnswersLeave(aCase: RunningCase): Promise<void> {
  let untried = await database.untriedAnswers(aCase.id);
  await Promise.all(untried.map((message_id) => deliver({ case_id: aCase.id, message_id })));
  for (let tries = 1; untried.length > 0 && tries <= 6; tries++) {
    await sleep(backOffMs(tries, 200), { summary: "Let the page's messages leave" });
    untried = await database.untriedAnswers(aCase.id);
  }
}
