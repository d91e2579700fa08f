import { patched } from '@temporalio/workflow';
import type { Verdict } from '../../activities/core/approvals/apply.ts';
import type { PageRef, Pass, ScheduledRun } from '../../policy/batches/protocol.ts';
import type { CaseResult, CaseStart } from '../../policy/case-protocol.ts';
import { REMOVALS } from '../../policy/sweeps/removals.ts';
import { awaitApprovals } from '../batches/approvals.ts';
import { onceADay } from '../batches/daily.ts';
import { inPages, pageSummary } from '../batches/pages.ts';
import { runCase } from '../cases/run-case.ts';
import type { RunningCase } from '../cases/running-case.ts';
import { askingShop } from '../cases/shop-confirmation.ts';
import { activitiesOf, orElse } from '../shared/activities.ts';
import { startCase } from '../shared/children.ts';

const { database, lengthy, model } = activitiesOf<'sweep'>();

/** One location's dated stock on one day. A revised export sends it round again. */
export function sweep(start: CaseStart): Promise<CaseResult> {
  return runCase(start, async (aCase) => {
    for (;;) {
      const revision = await database.sweepRevision(aCase.id);
      const readable = await lengthy.readExport(aCase.id, revision);
      if (readable) await proposePlan(aCase, revision);
      await awaitApprovals(
        aCase,
        (verdict) => carryOut(aCase, verdict),
        (approval_id) => pullAtMidnight(aCase, approval_id),
      );
      await aCase.until(() => lengthy.printLabels(aCase.id));
      if (await database.concludeSweep(aCase.id, revision, readable)) return;
    }
  });
}

/** Code gives every number. Models only add words, so the plan stands without them. */
async function proposePlan(aCase: RunningCase, revision: number): Promise<void> {
  await inPages(aCase, { name: `assess export ${revision}`, page_size: 500 }, (page) =>
    database.showing(pageSummary(page)).assessLines(page),
  );
  const explain = async (page: PageRef) => {
    if ((await orElse(model.showing(pageSummary(page)).explainLines(page), 'gave up')) === 'gave up')
      await database.finishPage(page);
  };
  const pass = { name: `explain export ${revision}`, page_size: 50, concurrency: 4 };
  if (patched('look-over-quiet-lines-in-bulk')) {
    await inPages(aCase, { ...pass, statuses: ['proposed'] }, explain);
    // A line with nothing to do gets words only if it looks wrong, so its pages can be long.
    await inPages(
      aCase,
      { ...pass, name: `look over export ${revision}`, statuses: ['no_action'], page_size: 250 },
      explain,
    );
  } else await inPages(aCase, { ...pass, statuses: ['proposed', 'no_action'] }, explain);
  await lengthy.countPlan(aCase.id, revision);
  await orElse(model.writePlan(aCase.id, revision), null);
  await lengthy.askManager(aCase.id, revision);
}

async function carryOut(aCase: RunningCase, { approval_id, status }: Verdict): Promise<void> {
  if (status !== 'approved') return;
  const approved = { name: `apply ${approval_id}`, approval_id, statuses: ['approved' as const] };
  // Markdowns may wait for a store system, and past-date goods must not stay on sale meanwhile.
  const removals = { ...approved, name: `pull ${approval_id}`, field: { name: 'proposed_action', values: REMOVALS } };
  await apply(aCase, removals);
  await askingShop(aCase, () => lengthy.briefFloor(aCase.id, approval_id, { pulls_ahead: true }));
  await apply(aCase, approved);
  const briefed = await askingShop(aCase, () => lengthy.briefFloor(aCase.id, approval_id));
  // These prices are in force, so their labels do not wait for the rest of the plan.
  if (briefed === 'more to come') await lengthy.printLabels(aCase.id, { waits: false });
}

/** A sweep for tomorrow is approved while goods that expire today may still be sold. */
async function pullAtMidnight(aCase: RunningCase, approval_id: string): Promise<void> {
  await apply(aCase, { name: `pull at midnight ${approval_id}`, approval_id, statuses: ['scheduled'] });
  await askingShop(aCase, () => lengthy.briefFloor(aCase.id, approval_id, { fallen_due: true }));
}

const apply = (aCase: RunningCase, pass: Omit<Pass, 'page_size'>): Promise<void> =>
  inPages(aCase, { ...pass, page_size: 250 }, (page) =>
    askingShop(aCase, () => database.showing(pageSummary(page)).applyEntries(page)),
  );

export const scheduledSweep = (run: ScheduledRun): Promise<void> =>
  onceADay(run, async (day) => {
    const start = await database.openScheduledSweep(run, day);
    if (start) await startCase(sweep, start);
  });
