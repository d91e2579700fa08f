import type { Dependencies } from '../../../core/dependencies.ts';
import { applyingActivities } from './applying.ts';
import { explainingActivities } from './explaining.ts';
import { floorActivities } from './floor.ts';
import { planningActivities } from './planning.ts';
import { readingActivities } from './reading.ts';

export const sweepActivities = (dependencies: Dependencies) => ({
  ...readingActivities(dependencies),
  ...explainingActivities(dependencies),
  ...planningActivities(dependencies),
  ...applyingActivities(dependencies),
  ...floorActivities(dependencies),
});
