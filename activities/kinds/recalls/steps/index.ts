import type { CaseStart } from '../../../../policy/case-protocol.ts';
import { sum } from '../../../../policy/money.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { concludeCase } from '../../../core/outbox/conclude.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import { resumeSale } from '../../../core/retail/stock.ts';
import { check } from '../../../core/steps/check.ts';
import { sortActivities } from '../../../core/steps/sort.ts';
import { step, whileUnderway } from '../../../core/steps/step.ts';
import { rowsOf } from '../../../db/database.ts';
import { openSupplierClaim } from '../../claims/commands.ts';
import { costOfPulled, shelvesOf, takeOffSale } from '../record/shelves.ts';
import { requestOf, stateOf, updateState } from '../record/state.ts';
import { findingActivities } from './finding.ts';
import { refundingActivities } from './refunding.ts';

async function claimFromSupplier(scope: CaseScope): Promise<CaseStart | null> {
  const {
    trx,
    tenant,
    case: { id: case_id },
  } = scope;
  const { sku, name, batch_id } = stateOf(scope);
  const [refunded] = await rowsOf<{ qty: number; amount_minor: number }>(
    trx,
    `select coalesce(sum((line ->> 'qty')::numeric), 0) as qty, coalesce(sum((line ->> 'amount_minor')::bigint), 0) as amount_minor
       from remedies, jsonb_array_elements(claim -> 'lines') line where case_id = :case_id and status <> 'released'`,
    { case_id },
  );
  const pulled_qty = sum((await shelvesOf(trx, case_id)).map((shelf) => shelf.pulled_qty ?? 0));
  const product = (await productsBySku(trx, tenant.id, [sku])).get(sku);
  const { qty: refunded_qty = 0, amount_minor: paid_minor = 0 } = refunded ?? {};
  const sold_minor =
    product?.cost_minor == null
      ? Math.round(paid_minor / (1 + (product?.tax_rate_pct ?? 0) / 100))
      : await costOfPulled(scope, refunded_qty);
  const lot = batch_id ? `, lot ${batch_id}` : '';
  const lines = [
    { sku, name: `${name}${lot} (refunded)`, qty: refunded_qty, amount_minor: sold_minor },
    { sku, name: `${name}${lot} (pulled)`, qty: pulled_qty, amount_minor: await costOfPulled(scope, pulled_qty) },
  ].filter(({ qty }) => qty > 0);
  if (lines.length === 0 || stateOf(scope).supplier_claim_id) return null;
  const evidence = {
    photo_file_ids: [],
    fault_description: requestOf(scope).reason,
    fault_type: 'recall',
    confidence: null,
    explanation: null,
    confirmed_by: 'inspection' as const,
  };
  const start = await openSupplierClaim(scope, {
    supplier_id: product?.supplier_id ?? null,
    order_id: null,
    lines,
    ...evidence,
  });
  updateState(scope, { supplier_claim_id: start.case_id });
  return start;
}

const uncounted = ({ trx, case: { id } }: CaseScope) => shelvesOf(trx, id).whereNull('pulled_qty');

export function recallActivities(dependencies: Dependencies) {
  const { db } = dependencies;
  return sortActivities(
    {
      ...findingActivities(dependencies),
      ...refundingActivities(dependencies),

      takeOffSale: (case_id: string): Promise<void> => step(db, case_id, 'take off sale', takeOffSale),

      /** Returns the claim, if this has opened it. */
      claimFromSupplier: (case_id: string): Promise<CaseStart | null> => whileUnderway(db, case_id, claimFromSupplier),

      checkPulls: (case_id: string) =>
        check<null>(dependencies, case_id, async (scope) => {
          const { length } = await uncounted(scope);
          return length === 0
            ? { result: null }
            : { waiting_for: 'staff', about: `Floors that have not counted: ${length}` };
        }),

      concludeRecall: (case_id: string, outcome: 'recalled' | 'rejected'): Promise<void> =>
        step(db, case_id, 'conclude', async (scope) => {
          const counted = shelvesOf(scope.trx, case_id).clearOrder().select('location_id');
          if (outcome === 'recalled')
            await resumeSale(scope.trx, scope.tenant.id, stateOf(scope).sku).whereNotIn('location_id', counted);
          await concludeCase(scope, outcome, null);
        }),
    },
    'findBuyers',
    'askAboutRefunds',
  );
}
