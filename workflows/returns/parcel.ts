import type { Verdict } from '../../activities/core/approvals/apply.ts';
import { awaitApproval } from '../cases/approval.ts';
import { RunningCase } from '../cases/running-case.ts';
import { activitiesOf } from '../shared/activities.ts';

const { database, outside } = activitiesOf<'return'>();

/** Tells the customer how to send the goods, and waits for them. False if they were never sent. */
export async function awaitGoods(aCase: RunningCase, remedy_id: string): Promise<boolean> {
  await database.acceptReturn(aCase.id, remedy_id);
  for (;;) {
    await outside.sendInstructions(aCase.id);
    const news = await aCase.until(
      () => database.checkParcel(aCase.id, remedy_id),
      (alarm) => database.chaseApprovals(aCase.id, alarm.at_ms),
    );
    if (news !== 'instructions') return news === 'ready';
  }
}

/** The remedy shrinks to what has come. Worn or damaged goods go to a person before money moves. */
export async function inspectGoods(aCase: RunningCase, remedy_id: string): Promise<Verdict['status']> {
  const approval_id = await database.inspectParcel(aCase.id, remedy_id);
  return approval_id === null ? 'approved' : (await awaitApproval(aCase, approval_id)).status;
}
