import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { sortActivities } from '../../../core/steps/sort.ts';
import { applyingActivities } from './applying.ts';
import { explainingActivities } from './explaining.ts';
import { floorActivities } from './floor.ts';
import { planningActivities } from './planning.ts';
import { readingActivities } from './reading.ts';

export const sweepActivities = (dependencies: Dependencies) =>
  sortActivities(
    {
      ...readingActivities(dependencies),
      ...explainingActivities(dependencies),
      ...planningActivities(dependencies),
      ...applyingActivities(dependencies),
      ...floorActivities(dependencies),
    },
    'readExport',
    'explainLines',
    'countPlan',
    'writePlan',
    'askManager',
    'briefFloor',
    'printLabels',
  );
