import type { Order } from '../../../../policy/contracts/retail.ts';
import type { Tenant } from '../../../../policy/tenant.ts';
import { openAndEnter } from '../../../core/cases/open.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import type { Db } from '../../../db/database.ts';
import { OPENING_STATE } from './state.ts';

/** Does `work` on the order's one case, which it opens if need be. */
export function withLateOrder<Result>(
  trx: Db,
  tenant: Tenant,
  order: Order,
  work: (scope: CaseScope) => Promise<Result>,
): Promise<Result> {
  const opening = {
    kind: 'late_order' as const,
    caller_id: order.id,
    location_id: order.location_id,
    // Reporting a scan asks for no money, so it bars nobody from approving.
    opened_by: null,
    request: { order_id: order.id },
    state: OPENING_STATE,
    summary: 'Watching the order',
  };
  const admit = async (scope: CaseScope) =>
    void Object.assign(scope.case, { order_id: order.id, customer_id: order.customer_id ?? null });
  return openAndEnter(trx, tenant, opening, admit, work);
}
