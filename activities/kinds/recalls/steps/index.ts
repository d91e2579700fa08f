import type { CaseStart } from '../../../../policy/case-protocol.ts';
import { recallsAll } from '../../../../policy/recalls/affected.ts';
import { countByStatus } from '../../../core/batches/entries.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { concludeCase } from '../../../core/outbox/conclude.ts';
import { resumeSale } from '../../../core/retail/stock.ts';
import { check } from '../../../core/steps/check.ts';
import { sortActivities } from '../../../core/steps/sort.ts';
import { step, whileUnderway } from '../../../core/steps/step.ts';
import { claimFromSupplier } from '../record/claim.ts';
import { needsRound } from '../record/rounds.ts';
import { shelvesOf, takeOffSale, uncounted } from '../record/shelves.ts';
import { requestOf, stateOf, updateState } from '../record/state.ts';
import { findingActivities } from './finding.ts';
import { refundingActivities } from './refunding.ts';

export function recallActivities(dependencies: Dependencies) {
  const { db } = dependencies;
  return sortActivities(
    {
      ...findingActivities(dependencies),
      ...refundingActivities(dependencies),

      takeOffSale: (case_id: string): Promise<void> => step(db, case_id, 'take off sale', takeOffSale),

      claimFromSupplier: (case_id: string): Promise<CaseStart | null> => whileUnderway(db, case_id, claimFromSupplier),

      /** Finds how many rounds it took once every floor has counted and no sale is open, or null if another is due. */
      checkRecall: (case_id: string) =>
        check<number | null>(dependencies, case_id, async (scope) => {
          if (await needsRound(scope)) return { result: null };
          const { length } = await uncounted(scope);
          if (length > 0) return { waiting_for: 'staff', about: `Floors that have not counted: ${length}` };
          const { elsewhere } = await countByStatus(scope.trx, case_id);
          return elsewhere
            ? { waiting_for: 'staff', about: `Sales that wait for another case: ${elsewhere}` }
            : { result: stateOf(scope).rounds_done };
        }),

      rejectRecall: (case_id: string): Promise<void> =>
        step(db, case_id, 'reject', (scope) => concludeCase(scope, 'rejected', null)),

      /** False if another round is due. */
      concludeRecall: (case_id: string): Promise<boolean> =>
        whileUnderway(db, case_id, async (scope) => {
          if (await needsRound(scope)) return false;
          const counted = shelvesOf(scope.trx, case_id).clearOrder().select('location_id');
          const { sku, concluded_at } = stateOf(scope);
          if (concluded_at === null && !recallsAll(requestOf(scope)))
            await resumeSale(scope.trx, scope.tenant.id, sku).whereNotIn('location_id', counted);
          updateState(scope, { concluded_at: concluded_at ?? scope.now.toISOString() });
          await concludeCase(scope, 'recalled', null);
          return true;
        }),
    },
    'findBuyers',
    'askAboutRefunds',
  );
}
