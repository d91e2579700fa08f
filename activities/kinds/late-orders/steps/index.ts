import type { Look } from '../../../../policy/case-protocol.ts';
import type { Dependencies } from '../../../core/dependencies.ts';
import { whileUnderway } from '../../../core/steps/step.ts';
import { noticeActivities } from './notices.ts';
import { type Due, review } from './review.ts';
import { rollUpActivities } from './roll-up.ts';

export const lateOrderActivities = (dependencies: Dependencies) => ({
  reviewLateOrder: (case_id: string, paying: string[]): Promise<Look<Due>> =>
    whileUnderway(dependencies.db, case_id, (scope) => review(scope, paying)),
  ...noticeActivities(dependencies),
  ...rollUpActivities(dependencies),
});
