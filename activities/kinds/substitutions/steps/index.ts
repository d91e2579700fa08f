import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { sortActivities } from '../../../core/steps/sort.ts';
import { candidateActivities } from './candidates.ts';
import { choiceActivities } from './choice.ts';
import { moneyActivities } from './money.ts';
import { linkFollower } from './payment-links.ts';

export const substitutionActivities = (dependencies: Dependencies) =>
  sortActivities(
    {
      ...candidateActivities(dependencies),
      ...choiceActivities(dependencies),
      ...moneyActivities(dependencies),
      followPaymentLink: linkFollower(dependencies),
    },
    'findCandidates',
    'rankCandidates',
    'candidatesStillInStock',
    'followPaymentLink',
  );
