import type { Order } from '../../../../policy/contracts/retail.ts';
import type { Phrase } from '../../../../policy/messages/render.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import { endHolds, liveHolds, lockStock } from '../../../core/shop/stock-holds.ts';
import { type WriteRow, writesOf } from './writes.ts';

// Goods that were swapped into an unshipped order may leave from another location than the rest of it.

/** Tells the floor of every location that is to send some of the order. */
export async function tellSenders(scope: CaseScope, order: Order, news: Phrase): Promise<void> {
  const case_ids = order.amendments.map(({ case_id }) => case_id);
  const writes = await scope.trx<WriteRow>('writes').whereIn('case_id', case_ids).where({ order_id: order.id });
  const others = writes.flatMap(({ progress }) => progress.sent_from ?? []);
  for (const location_id of new Set([order.location_id, ...others]))
    await assignTask(scope, news, { role: 'floor', location_id });
}

/** For the end of a conversation: what it supplied leaves the stock, unless its order was cancelled before it shipped. */
export async function handOverSupplied(scope: CaseScope): Promise<void> {
  const { trx, tenant } = scope;
  const holds = await liveHolds(trx, scope.case.id);
  if (holds.length === 0) return;
  const unsent: string[] = [];
  for (const { order_id, plan, progress } of await writesOf(scope)) {
    if (plan.only_unshipped && order_id !== null && (await findOrder(trx, tenant.id, order_id))?.status === 'cancelled')
      unsent.push(...(progress.hold_ids ?? []));
  }
  await lockStock(
    scope,
    holds.map(({ sku }) => sku),
  );
  for (const hold of holds) await endHolds(scope, [hold], unsent.includes(hold.id) ? 'released' : 'taken');
}
