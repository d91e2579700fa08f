import type { SalesSystem } from '../../../connectors/capabilities/sales.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { amendOrder } from '../../../core/payments/amendments.ts';
import { lockOrder, setOrderStatus, setShippingAddress } from '../../../core/retail/orders.ts';
import { dispatchGoods } from '../../../core/shop/reship.ts';
import { searchStoredSales } from '../../../core/shop/stored-sales.ts';
import type { Db } from '../../../db/database.ts';
import { asStep } from './operations.ts';

/** The sales that the retailer has put or imported into Makegood. */
export const builtinSales = (db: Db): SalesSystem => ({
  name: 'builtin',
  search: (tenant_id, query) => searchStoredSales(db, tenant_id, query),
  operations: {
    cancel_order: asStep(db, (scope, { tenant_id, order_id }) =>
      whileOrderIs(scope, order_id, ['placed', 'cancelled'], () =>
        setOrderStatus(scope.trx, tenant_id, order_id, { status: 'cancelled' }, scope.now),
      ),
    ),
    change_address: asStep(db, (scope, { tenant_id, order_id, address }) =>
      whileOrderIs(scope, order_id, ['placed'], () => setShippingAddress(scope.trx, tenant_id, order_id, address)),
    ),
    // Our orders keep their lines. The ledger says which units are used up.
    amend_order: asStep(db, (scope, { order_id, add }) =>
      whileOrderIs(scope, order_id, ['placed'], () => amendOrder(scope, order_id, { lines: add })),
    ),
    reship: asStep(db, (scope, { order_id, goods }) =>
      whileOrderIs(scope, order_id, ['shipped', 'delivered'], () => dispatchGoods(scope, order_id, goods)),
    ),
  },
});

async function whileOrderIs(scope: CaseScope, order_id: string, statuses: string[], change: () => Promise<void>) {
  const order = await lockOrder(scope.trx, scope.tenant.id, order_id);
  if (!order) return { refused: 'no_such_order' };
  return statuses.includes(order.status) ? change() : { refused: `order_${order.status}` };
}
