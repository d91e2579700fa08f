import type { Checked } from '../../../../policy/case-protocol.ts';
import type { Cause } from '../../../../policy/late-orders/stages.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { check } from '../../../core/steps/check.ts';
import { sortActivities } from '../../../core/steps/sort.ts';
import { noticeActivities } from './notices.ts';
import { checkDelay, checkMoney } from './review.ts';
import { rollUpActivities } from './roll-up.ts';

export const lateOrderActivities = (dependencies: Dependencies) =>
  sortActivities(
    {
      checkDelay: (case_id: string, paying: string[]) =>
        check(dependencies, case_id, (scope) => checkDelay(scope, paying)),
      checkLateOrderMoney: (case_id: string, paying: string[]) =>
        check(dependencies, case_id, (scope) => checkMoney(scope, paying)),
      /** Only a run of format 1 calls this, which then starts again. */
      reviewLateOrder: async (_case_id: string): Promise<Checked<Format1Task>> => ({ result: { task: 'start_again' } }),
      ...noticeActivities(dependencies),
      ...rollUpActivities(dependencies),
    },
    'draftLateNotice',
    'wordLateOrders',
  );

type Format1Task =
  | { task: 'none' }
  | { task: 'start_again' }
  | { task: 'tell_customer'; stage: Cause }
  | { task: 'pay'; remedy_id: string }
  | { task: 'apply_decision'; approval_id: string }
  | { task: 'chase_approver'; approval_id: string; number: number };
