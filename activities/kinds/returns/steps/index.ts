import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { sortActivities } from '../../../core/steps/sort.ts';
import { alternativeActivities } from './alternatives.ts';
import { collectionActivities } from './collection.ts';
import { decisionActivities } from './decision.ts';
import { defectActivities } from './defects.ts';
import { inspectionActivities } from './inspection.ts';
import { instructionActivities } from './instructions.ts';
import { outcomeActivities } from './outcome.ts';
import { parcelActivities } from './parcel.ts';
import { photoActivities } from './photos.ts';
import { purchaseActivities } from './purchase.ts';
import { readingActivities } from './readings.ts';
import { sourcingActivities } from './sourcing.ts';

export const returnActivities = (dependencies: Dependencies) =>
  sortActivities(
    {
      ...purchaseActivities(dependencies),
      ...readingActivities(dependencies),
      ...photoActivities(dependencies),
      ...defectActivities(dependencies),
      ...decisionActivities(dependencies),
      ...sourcingActivities(dependencies),
      ...collectionActivities(dependencies),
      ...alternativeActivities(dependencies),
      ...instructionActivities(dependencies),
      ...parcelActivities(dependencies),
      ...inspectionActivities(dependencies),
      ...outcomeActivities(dependencies),
    },
    'searchSalesSystem',
    'readReceipt',
    'assessCondition',
    'classifyDefect',
    'lookUpStock',
    'sendInstructions',
    'offerAlternatives',
  );
