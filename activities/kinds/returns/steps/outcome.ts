import { phrase } from '../../../../policy/messages/render.ts';
import { tenderPhrase } from '../../../../policy/messages/tenders.ts';
import { claimsDefect } from '../../../../policy/returns/defects.ts';
import { whyRefused } from '../../../core/approvals/explain.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { getRemedy } from '../../../core/ledger/remedies.ts';
import { concludeCase } from '../../../core/outbox/conclude.ts';
import { currentAttempts, tendersOf } from '../../../core/payments/attempts.ts';
import { restock } from '../../../core/shop/stock.ts';
import { takerOf } from '../../../core/shop/systems.ts';
import { undoCase } from '../../../core/steps/cancel.ts';
import { step } from '../../../core/steps/step.ts';
import { exchangeParams } from '../record/exchange.ts';
import { requestOf, stateOf, updateState } from '../record/state.ts';
import { askToPassOnApproval, handGoodsBack } from '../record/store-tasks.ts';

/** Only goods that nobody has called worn or faulty go back on sale. */
async function restockReturned(scope: CaseScope, paid: RemedyRow | null): Promise<void> {
  const request = requestOf(scope);
  const { exchange, condition_verdict: seen } = stateOf(scope);
  const saleable =
    request.condition === 'unworn' && !claimsDefect(request) && !seen?.is_worn && !seen?.defect_suspected;
  if (!saleable || !takerOf(scope, 'restock')) return;
  const remedy = exchange?.collected_at ? await getRemedy(scope.trx, exchange.remedy_id) : paid;
  if (remedy) await restock(scope, remedy, request.location_id);
}

export function outcomeActivities({ db }: Dependencies) {
  return {
    /** The goods or the money have gone out, so the customer may now hear that it is done. */
    completeReturn: (case_id: string, paid_remedy_id: string | null): Promise<void> =>
      step(db, case_id, 'conclude', async (scope) => {
        const paid = paid_remedy_id === null ? null : await getRemedy(scope.trx, paid_remedy_id);
        const tenders = paid
          ? tendersOf(paid, await currentAttempts(scope.trx, { remedy_id: paid.id })).map(tenderPhrase)
          : [];
        await restockReturned(scope, paid);
        await askToPassOnApproval(scope);

        if (stateOf(scope).exchange?.collected_at) {
          const { goods } = await exchangeParams(scope);
          return concludeCase(
            scope,
            'exchanged',
            phrase(tenders.length > 0 ? 'exchange_complete_refunded' : 'exchange_complete', { goods, tenders }),
          );
        }
        const credited = paid?.kind === 'store_credit';
        updateState(scope, { resolution_type: credited ? 'store_credit' : 'refund' });
        if (tenders.length === 0) return concludeCase(scope, 'accepted_unpaid', phrase('return_accepted_unpaid', {}));
        await concludeCase(scope, credited ? 'store_credit' : 'refunded', phrase('return_paid', { tenders }));
      }),

    declineReturn: (case_id: string, outcome: 'rejected' | 'expired' | 'refused'): Promise<void> =>
      step(db, case_id, 'conclude', async (scope) => {
        await undoCase(scope);
        await handGoodsBack(scope, outcome);
        await concludeCase(scope, outcome, { ...phrase(`return_${outcome}`, {}), more: await whyRefused(scope) });
      }),
  };
}
