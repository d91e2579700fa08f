import type { Dependencies } from '../../../core/dependencies.ts';
import { candidateActivities } from './candidates.ts';
import { choiceActivities } from './choice.ts';
import { moneyActivities } from './money.ts';

export const substitutionActivities = (dependencies: Dependencies) => ({
  ...candidateActivities(dependencies),
  ...choiceActivities(dependencies),
  ...moneyActivities(dependencies),
});
