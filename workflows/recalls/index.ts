import type { CaseResult, CaseStart } from '../../policy/case-protocol.ts';
import { answering } from '../batches/answering.ts';
import { awaitApprovals } from '../batches/approvals.ts';
import { inPages } from '../batches/pages.ts';
import { awaitApproval } from '../cases/approval.ts';
import { runCase } from '../cases/run-case.ts';
import { RunningCase } from '../cases/running-case.ts';
import { supplierClaim } from '../claims/index.ts';
import { payThroughProvider } from '../credit/index.ts';
import { activitiesOf } from '../shared/activities.ts';
import { startCase } from '../shared/children.ts';

const { database, lengthy } = activitiesOf<'recall'>();

/** A page holds its orders' locks, so it is small enough that a till never waits long. */
const page_size = 25;

/** One product comes off the shelves, and everyone who bought it is warned and refunded. */
export function recall(start: CaseStart): Promise<CaseResult> {
  return runCase(start, async (aCase) => {
    await lengthy.findBuyers(aCase.id, 'at first');
    if (!(await isApproved(aCase))) return database.concludeRecall(aCase.id, 'rejected');

    await database.takeOffSale(aCase.id);
    await lengthy.findBuyers(aCase.id, 'since');
    await answering(aCase, { name: 'warn', statuses: ['pending'], page_size }, database.warnBuyers);
    await refundBuyers(aCase, 1);

    // A return that had the goods reserved may have ended without paying for them.
    await inPages(aCase, { name: 'price again', statuses: ['made_good'], page_size }, database.priceAgain);
    await refundBuyers(aCase, 2);

    await claimFromSupplier(aCase);
    await aCase.until(() => database.checkPulls(aCase.id));
    await claimFromSupplier(aCase);
    await database.concludeRecall(aCase.id, 'recalled');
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

async function refundBuyers(aCase: RunningCase, round: number): Promise<void> {
  await lengthy.askAboutRefunds(aCase.id, `round ${round}`);
  await awaitApprovals(aCase, async ({ approval_id, status }) => {
    if (status === 'expired') return lengthy.askAboutRefunds(aCase.id, approval_id, { expired: approval_id });
    const pass = { approval_id, page_size };
    await answering(
      aCase,
      { ...pass, name: `leave out ${approval_id}`, statuses: ['rejected', 'expired'] },
      database.leaveOut,
    );
    await answering(aCase, { ...pass, name: `pay ${approval_id}`, statuses: ['approved'] }, async (page) => {
      await Promise.all((await database.payPage(page)).map((remedy_id) => payThroughProvider(aCase, remedy_id)));
      await database.finishRecallPage(page);
    });
    await database.announceCarriedOut(aCase.id, approval_id);
  });
}

/** It opens once there is something to claim. A floor that counts later adds to it. */
async function claimFromSupplier(aCase: RunningCase): Promise<void> {
  const claim = await database.claimFromSupplier(aCase.id);
  if (claim) await startCase(supplierClaim, claim);
}
