import { sleep } from '@temporalio/workflow';
import type { Verdict } from '../../activities/core/approvals/apply.ts';
import { backOffMs } from '../../policy/back-off.ts';
import type { EntryStatus, PageRef, Pass, ScheduledRun } from '../../policy/batches/protocol.ts';
import type { CaseResult, CaseStart } from '../../policy/case-protocol.ts';
import { awaitApprovals } from '../batches/approvals.ts';
import { onceADay } from '../batches/daily.ts';
import { inPages, pageSummary } from '../batches/pages.ts';
import { runCase } from '../cases/run-case.ts';
import type { RunningCase } from '../cases/running-case.ts';
import { askingShop } from '../cases/shop-confirmation.ts';
import { startPaying } from '../credit/index.ts';
import { deliver } from '../delivery/index.ts';
import { activitiesOf, orElse } from '../shared/activities.ts';
import { signalCase, startCase } from '../shared/children.ts';

const { database, model } = activitiesOf<'issue_batch'>();

/** A page holds its orders' locks, so it is small enough that a till never waits long. */
const page_size = 25;

/** One location's undecided complaints: read, priced, put to a person, and answered one by one. */
export function issueBatch(start: CaseStart): Promise<CaseResult> {
  return runCase(start, async (aCase) => {
    await inPages(aCase, { name: 'classify', page_size: 20, concurrency: 4 }, (page) =>
      model.showing(pageSummary(page)).classifyIssues(page),
    );
    await answering(aCase, { name: 'propose', statuses: ['classified'], page_size }, database.proposeRemedies);

    if ((await orElse(model.sendFixList(aCase.id), 'unsent')) === 'unsent') await database.sendPlainFixList(aCase.id);

    await database.askAboutIssues(aCase.id);
    await awaitApprovals(aCase, (verdict) => carryOut(aCase, verdict));

    const undecided: Pass = { name: 'carry over', statuses: ['queued', 'deferred', 'flagged'], page_size };
    await answering(aCase, undecided, database.leaveForNextBatch);
    await database.concludeIssueBatch(aCase.id);
  });
}

async function carryOut(aCase: RunningCase, { approval_id, status }: Verdict): Promise<void> {
  const pass = (name: string, ...statuses: EntryStatus[]) => ({
    name: `${name} ${approval_id}`,
    approval_id,
    statuses,
    page_size,
  });

  await answering(aCase, pass('follow', 'approved', 'rejected', 'expired'), (page) =>
    database.followVerdict(page, status),
  );
  if (status === 'approved') {
    // A slow bank, or cash that someone must hand over, holds up nobody else. Each customer is told as theirs settles.
    await answering(aCase, pass('pay', 'paying'), async (page) => {
      for (const remedy_id of await database.remediesToPay(page)) await startPaying(aCase, remedy_id);
      await database.finishPage(page);
    });
    // Last, because each may have to wait for a connected system.
    await answering(aCase, { ...pass('replace', 'replacing'), page_size: 1 }, (page) =>
      askingShop(aCase, () => database.shipReplacement(page)),
    );
    await database.announceCarriedOut(aCase.id, approval_id);
  }
  if (status !== 'expired') await database.askAboutMoreIssues(aCase.id, approval_id);
}

/** As `inPages`, but a page's customers are written to before the next page begins, which bounds the sends under way. */
const answering = (aCase: RunningCase, pass: Pass, work: (page: PageRef) => Promise<unknown>): Promise<void> =>
  inPages(aCase, pass, async (page) => {
    await work(page);
    let untried = await database.untriedAnswers(aCase.id);
    await Promise.all(untried.map((message_id) => deliver({ case_id: aCase.id, message_id })));
    for (let tries = 1; untried.length > 0 && tries <= 6; tries++) {
      await sleep(backOffMs(tries, 200), { summary: "Let the page's messages leave" });
      untried = await database.untriedAnswers(aCase.id);
    }
  });

export const scheduledIssueBatch = (run: ScheduledRun): Promise<void> =>
  onceADay(run, async (day) => {
    for (let tries = 1; tries <= 11; tries++) {
      const earlier = await database.endEarlierIssueBatches(run);
      if (earlier.length === 0) break;
      await Promise.all(earlier.map(signalCase));
      await sleep(backOffMs(tries, 500), { summary: "Let yesterday's batch hand over its undecided issues" });
    }
    const start = await database.openScheduledIssueBatch(run, day);
    if (start) await startCase(issueBatch, start);
  });
