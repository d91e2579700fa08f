import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { sortActivities } from '../../../core/steps/sort.ts';
import { askingActivities } from './asking.ts';
import { classifyingActivities } from './classifying.ts';
import { decidingActivities } from './deciding.ts';
import { proposingActivities } from './proposing.ts';
import { replacingActivities } from './replacing.ts';
import { reportingActivities } from './reporting.ts';
import { runningActivities } from './running.ts';

export const issueActivities = (dependencies: Dependencies) =>
  sortActivities(
    {
      ...runningActivities(dependencies),
      ...classifyingActivities(dependencies),
      ...proposingActivities(dependencies),
      ...reportingActivities(dependencies),
      ...askingActivities(dependencies),
      ...decidingActivities(dependencies),
      ...replacingActivities(dependencies),
    },
    'classifyIssues',
    'sendFixList',
  );
