import type { CaseStart } from '../../policy/case-protocol.ts';
import { runCase } from '../cases/run-case.ts';
import { startPaying } from '../credit/index.ts';
import { database, hurriedModel, orElse } from '../shared/activities.ts';

/**
 * Watches one order to the door. Its events, its silences, its approvals and its customer all come in any order, so
 * nothing here waits for just one of them: each turn asks the record what is due, and does that.
 */
export function lateOrder(start: CaseStart): Promise<void> {
  return runCase(start, async (aCase) => {
    const paying: string[] = [];
    for (;;) {
      const due = await aCase.until(() => database.reviewLateOrder(aCase.id, paying));
      switch (due.task) {
        case 'tell_customer':
          await orElse(hurriedModel.draftLateNotice(aCase.id, due.stage), null);
          await database.sendStandardLateNotice(aCase.id, due.stage);
          break;
        case 'chase_approver':
          await database.chaseApproval(aCase.id, due.approval_id, due.number);
          break;
        case 'apply_decision':
          await database.applyApproval(aCase.id, due.approval_id);
          break;
        case 'pay':
          await startPaying(aCase, due.remedy_id);
          paying.push(due.remedy_id);
          break;
        case 'none':
          return;
      }
    }
  });
}
