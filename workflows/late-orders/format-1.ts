import { RunningCase } from '../cases/running-case.ts';
import { startPaying } from '../credit/index.ts';
import { activitiesOf, orElse } from '../shared/activities.ts';

const { database, hurriedModel } = activitiesOf<'late_order'>();
/**
 * Replays a run that began under format 1, which asked the record for one task at a time. Once it has caught up with
 * its history, it starts again as today's workflow.
 */
export async function replayFormat1(aCase: RunningCase): Promise<void> {
  for (;;) {
    const due = await aCase.until(() => database.reviewLateOrder(aCase.id));
    if (due.task === 'start_again') return aCase.startAgain();
    if (due.task === 'none') return;
    if (due.task === 'chase_approver') await database.chaseApproval(aCase.id, due.approval_id, due.number);
    if (due.task === 'apply_decision') await database.applyApproval(aCase.id, due.approval_id);
    if (due.task === 'pay') await startPaying(aCase, due.remedy_id);
    if (due.task !== 'tell_customer') continue;
    await orElse(hurriedModel.draftLateNotice(aCase.id, due.stage), null);
    await database.sendStandardLateNotice(aCase.id, due.stage);
  }
}
