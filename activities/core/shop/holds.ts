import type { CaseScope } from '../cases/scope.ts';
import { operationCount, operationsOf } from './rows.ts';
import { connected } from './systems.ts';

const DONE = ['applied', 'by_hand'];

/** True too where no connected system was asked for the hold. */
export async function isConfirmed({ trx, case: aCase }: CaseScope, hold_id: string): Promise<boolean> {
  if (operationCount(aCase) === 0) return true;
  const placing = await operationsOf(trx, aCase.id)
    .whereRaw('operation @> ?::jsonb', [JSON.stringify({ kind: 'place_hold', hold_id })])
    .first();
  return !placing || DONE.includes(placing.status);
}

/**
 * Whether the case has had the stock system itself put `sku` on an order. It has not where the goods went over the
 * counter, where another system keeps the orders, or where this one cannot change them.
 */
export async function isOnOrder(scope: CaseScope, sku: string): Promise<boolean> {
  const system = connected(scope, 'stock')?.name;
  if (!system) return false;
  const forms = [{ add: [{ sku }] }, { goods: [{ sku }] }].map((form) => JSON.stringify(form));
  const ordering = await operationsOf(scope.trx, scope.case.id)
    .where({ system })
    .whereNot({ status: 'declined' })
    .whereRaw('(operation @> ?::jsonb or operation @> ?::jsonb)', forms)
    .first();
  return ordering !== undefined;
}
