import { phrase } from '../../../policy/messages/render.ts';
import type { CaseScope } from '../cases/scope.ts';
import { assignTask } from '../outbox/tasks.ts';
import { endHolds, type HoldRow, liveHolds } from './stock-holds.ts';

/** Ends the case's holds and tells the stores that keep the goods, except for holds that they have not heard of. */
export async function releaseHolds(
  scope: CaseScope,
  status: 'released' | 'expired',
  { untold = [] as HoldRow[] } = {},
): Promise<void> {
  const holds = await liveHolds(scope.trx, scope.case.id);
  await endHolds(scope, holds, status);
  for (const { sku, qty, location_id } of holds.filter(({ id }) => !untold.some((hold) => hold.id === id))) {
    await assignTask(scope, phrase('hold_ended', { goods: `${qty} × ${sku}` }), { role: 'associate', location_id });
  }
}
