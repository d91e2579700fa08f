import type { Order } from '../../../../policy/contracts/retail.ts';
import type { Tenant } from '../../../../policy/tenant.ts';
import type { Recorded } from '../../../core/cases/events.ts';
import { openCase } from '../../../core/cases/open.ts';
import type { Db } from '../../../db/database.ts';
import { OPENING_STATE } from './state.ts';

/** Opens the order's one case, or finds it. */
export function openLateOrder(trx: Db, tenant: Tenant, order: Order): Promise<Recorded> {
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
  return openCase(trx, tenant, opening, async (scope) => {
    Object.assign(scope.case, { order_id: order.id, customer_id: order.customer_id ?? null });
  });
}
