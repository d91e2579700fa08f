import { patched, sleep } from '@temporalio/workflow';
import type { Verdict } from '../../activities/core/approvals/apply.ts';
import { backOffMs } from '../../policy/back-off.ts';
import { CARRY_OVER_EARLY, type EntryStatus, type ScheduledRun } from '../../policy/batches/protocol.ts';
import type { CaseResult, CaseStart } from '../../policy/case-protocol.ts';
import { answering, letAnswersLeave } from '../batches/answering.ts';
import { awaitApprovals } from '../batches/approvals.ts';
import { onceADay } from '../batches/daily.ts';
import { inPages, pageSummary } from '../batches/pages.ts';
import { ORDERS_PER_PAGE, startPayingPage } from '../batches/paying.ts';
import { runCase } from '../cases/run-case.ts';
import type { RunningCase } from '../cases/running-case.ts';
import { activitiesOf, orElse } from '../shared/activities.ts';
import { signalCase, startCase } from '../shared/children.ts';
import { payAndReplaceAsFormat1 } from './format-1.ts';

const { database, model } = activitiesOf<'issue_batch'>();

const page_size = ORDERS_PER_PAGE;

/** One location's undecided complaints: read, priced, put to a person, and answered one by one. */
export function issueBatch(start: CaseStart): Promise<CaseResult> {
  return runCase(start, async (aCase) => {
    await inPages(aCase, { name: 'classify', page_size: 20, concurrency: 4 }, (page) =>
      model.showing(pageSummary(page)).classifyIssues(page),
    );
    await answering(aCase, { name: 'propose', statuses: ['classified'], page_size }, database.proposeRemedies);

    if ((await orElse(model.sendFixList(aCase.id), 'unsent')) === 'unsent') await database.sendPlainFixList(aCase.id);

    await database.askAboutIssues(aCase.id);
    await awaitApprovals(
      aCase,
      (verdict) => carryOut(aCase, verdict),
      (due) => (due === CARRY_OVER_EARLY ? carryOverEarly(aCase) : shipNextReplacement(aCase)),
    );

    await carryOver(aCase, 'carry over');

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
    if (patched('issue-approvals-go-on-by-themselves')) {
      await answering(aCase, pass('pay', 'paying'), async (page) => {
        await startPayingPage(aCase, page);
        await database.finishPage(page);
      });
    } else await payAndReplaceAsFormat1(aCase, pass('pay', 'paying'), pass('replace', 'replacing'));
    await database.announceCarriedOut(aCase.id, approval_id);
  }
  if (status !== 'expired') await database.askAboutMoreIssues(aCase.id, approval_id);
}

async function shipNextReplacement(aCase: RunningCase): Promise<void> {
  await database.shipNextReplacement(aCase.id);
  await letAnswersLeave(aCase);
}

const carryOver = (aCase: RunningCase, name: string) =>
  answering(aCase, { name, statuses: ['queued', 'deferred', 'flagged'], page_size }, database.leaveForNextBatch);

async function carryOverEarly(aCase: RunningCase): Promise<void> {
  await carryOver(aCase, CARRY_OVER_EARLY);
  await database.markActedOn(aCase.id, CARRY_OVER_EARLY);
}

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
