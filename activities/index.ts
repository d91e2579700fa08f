import type { CaseKind } from '../policy/case-kinds.ts';
import type { Dependencies } from './core/cases/dependencies.ts';
import type { KindModule } from './core/cases/kind.ts';
import { coreActivities } from './core/steps/index.ts';
import { sortActivities } from './core/steps/sort.ts';
import * as kinds from './kinds/index.ts';
import { importSteps } from './services/import/steps.ts';
import { retentionActivities } from './services/privacy/steps.ts';
import { reconciliationSteps } from './services/reconciliation/steps.ts';

const serviceActivities = (dependencies: Dependencies) =>
  sortActivities(
    { ...reconciliationSteps(dependencies), ...retentionActivities(dependencies), ...importSteps(dependencies) },
    'compareWithProvider',
    'importRows',
    'deleteExpired',
  );

export type CoreActivities = ReturnType<typeof coreActivities>;
export type ServiceActivities = ReturnType<typeof serviceActivities>;
export type ActivitiesOf<Kind extends CaseKind> = ReturnType<(typeof kinds)[Kind]['activities']>;

/** Temporal has one namespace for them all, in which the later of two with one name would win. */
export function createActivities(
  dependencies: Dependencies,
  modules: Pick<KindModule, 'activities'>[] = Object.values(kinds),
): object {
  const groups = [coreActivities, serviceActivities, ...modules.map(({ activities }) => activities)].map((create) =>
    create(dependencies),
  );
  const entries = groups.flatMap(({ local, remote }) => [...Object.entries(local), ...Object.entries(remote)]);
  const twice = entries.find(([name], index) => entries.findIndex(([other]) => other === name) < index);
  if (twice) throw new Error(`Two activities are called ${twice[0]}`);
  return Object.fromEntries(entries);
}
