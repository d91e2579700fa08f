import type { Order } from '../../../policy/contracts/retail.ts';
import { claimRemainder, whyUnstoppable } from '../../../policy/late-orders/stopping.ts';
import { publish } from '../cases/publish.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import { audit, type CaseScope } from '../cases/scope.ts';
import { findProgress } from '../retail/order-progress.ts';
import { setOrderStatus } from '../retail/orders.ts';
import { lockLedger } from './accounts.ts';
import { reserveRemedy } from './remedies.ts';

/** A resync may carry a status that the order's own events have overtaken. */
export async function whyNotStop({ trx, tenant }: CaseScope, order: Order, options: { recall?: boolean } = {}) {
  const { delivered_at, dispatched_at } = (await findProgress(trx, { tenant_id: tenant.id, order_id: order.id })) ?? {};
  const status = delivered_at ? 'delivered' : dispatched_at ? 'shipped' : 'placed';
  return whyUnstoppable(order, options) ?? whyUnstoppable({ status }, options);
}

/**
 * Cancels an order and reserves what the customer is then owed, which the caller gets authorised. The caller has asked
 * `whyNotStop` under the order's lock, or a connected system has already cancelled the order. Null where nothing was
 * collected, as with cash on delivery.
 */
export async function stopOrder(scope: CaseScope, order_id: string): Promise<RemedyRow | null> {
  const { trx, tenant, now } = scope;
  const ledger = await lockLedger(trx, tenant.id, order_id);
  await setOrderStatus(trx, tenant.id, order_id, { status: 'cancelled' }, now);
  await audit(scope, { action: 'order.stopped', summary: 'The order was stopped', result: { order_id } });
  await publish(scope, 'picker.stop', { order_id });
  const claim = claimRemainder(ledger, tenant.policy);
  return claim && reserveRemedy(scope, ledger, { kind: 'refund', claim, owed: true });
}
