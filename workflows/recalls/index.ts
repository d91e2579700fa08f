import type { Verdict } from '../../activities/core/approvals/apply.ts';
import type { CaseResult, CaseStart } from '../../policy/case-protocol.ts';
import { answering } from '../batches/answering.ts';
import { awaitApprovals } from '../batches/approvals.ts';
import { inPages } from '../batches/pages.ts';
import { ORDERS_PER_PAGE, startPayingPage } from '../batches/paying.ts';
import { awaitApproval } from '../cases/approval.ts';
import { runCase } from '../cases/run-case.ts';
import { RunningCase } from '../cases/running-case.ts';
import { supplierClaim } from '../claims/index.ts';
import { activitiesOf } from '../shared/activities.ts';
import { startCase } from '../shared/children.ts';

const { database, lengthy } = activitiesOf<'recall'>();

const page_size = ORDERS_PER_PAGE;

/** One product comes off the shelves, and everyone who bought it is warned and refunded. */
export function recall(start: CaseStart): Promise<CaseResult> {
  return runCase(start, async (aCase) => {
    await lengthy.findBuyers(aCase.id, 'at first');
    if (!(await isApproved(aCase))) return database.rejectRecall(aCase.id);

    await database.takeOffSale(aCase.id);
    do {
      await awaitApprovals(
        aCase,
        (verdict) => refundBuyers(aCase, verdict),
        (round) => reachBuyers(aCase, round),
      );
      await claimFromSupplier(aCase);
    } while (!(await concludes(aCase)));
  });
}

/** Silence neither starts a recall nor ends it. */
async function isApproved(aCase: RunningCase): Promise<boolean> {
  for (let round = 1; ; round++) {
    const { status, approval_id } = await awaitApproval(aCase, await database.askToRecall(aCase.id, round));
    await database.markActedOn(aCase.id, approval_id);
    if (status !== 'expired') return status === 'approved';
  }
}

/** The first round is due at once. Another is whenever a sale comes in late, or another case lets go of a sale's money. */
async function reachBuyers(aCase: RunningCase, round: string): Promise<void> {
  await lengthy.findBuyers(aCase.id, `in ${round}`);
  await answering(aCase, { name: `warn in ${round}`, statuses: ['pending'], page_size }, database.warnBuyers);
  await inPages(aCase, { name: `price again in ${round}`, statuses: ['elsewhere'], page_size }, database.priceAgain);
  await lengthy.askAboutRefunds(aCase.id, round);
}

async function refundBuyers(aCase: RunningCase, { approval_id, status }: Verdict): Promise<void> {
  if (status === 'expired') return lengthy.askAboutRefunds(aCase.id, approval_id, { expired: approval_id });
  const pass = { approval_id, page_size };
  await answering(
    aCase,
    { ...pass, name: `leave out ${approval_id}`, statuses: ['rejected', 'expired'] },
    database.leaveOut,
  );
  await answering(aCase, { ...pass, name: `pay ${approval_id}`, statuses: ['approved'] }, async (page) => {
    await startPayingPage(aCase, page);
    await database.finishRecallPage(page);
  });
  await database.announceCarriedOut(aCase.id, approval_id);
}

/** Waits for the floors and for other cases, and looks for buyers a last time. False if there is more to do. */
async function concludes(aCase: RunningCase): Promise<boolean> {
  const rounds = await aCase.until(() => database.checkRecall(aCase.id));
  if (rounds === null) return false;
  await claimFromSupplier(aCase);
  await lengthy.findBuyers(aCase.id, `after round ${rounds}`);
  return database.concludeRecall(aCase.id);
}

/** It opens once there is something to claim. Later counts and refunds change it. */
async function claimFromSupplier(aCase: RunningCase): Promise<void> {
  const claim = await database.claimFromSupplier(aCase.id);
  if (claim) await startCase(supplierClaim, claim);
}
