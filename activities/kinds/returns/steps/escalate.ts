import { type Phrase, phrase } from '../../../../policy/messages/render.ts';
import { paidLines } from '../../../../policy/orders/paid-lines.ts';
import type { Resolution } from '../../../../policy/returns/contracts.ts';
import { type ApprovalRequest, requestApproval } from '../../../core/approvals/requests.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import { updateState, requestOf, stateOf } from '../record/state.ts';

/** The goods brought back, under the names that they were sold by. */
export async function namedItems(scope: CaseScope): Promise<{ sku: string; qty: number; name: string }[]> {
  const {
    trx,
    tenant,
    case: { order_id },
  } = scope;
  const { items } = requestOf(scope);
  const order = order_id === null ? undefined : await findOrder(trx, tenant.id, order_id);
  const sold = new Map(order && paidLines(order).map((line) => [line.sku, line.name]));
  const products = await productsBySku(
    trx,
    tenant.id,
    items.map((item) => item.sku),
  );
  return items.map(({ sku, qty }) => ({ sku, qty, name: sold.get(sku) || products.get(sku)?.name || sku }));
}

/** Puts the return in the supervisors' queue with all that is known, and tells the customer. */
export async function escalate(
  scope: CaseScope,
  request: ApprovalRequest,
  news: Phrase = phrase('return_escalated', {}),
): Promise<string> {
  const { tried, photo_file_ids } = stateOf(scope);
  const opening = requestOf(scope);
  const may_exchange =
    !request.remedy?.owed && (opening.resolution === 'exchange' || opening.items.some((item) => item.exchange_sku));
  const resolutions: Resolution[] = ['refund', 'store_credit', ...(may_exchange ? (['exchange'] as const) : [])];

  updateState(scope, { escalation_reason: request.reasons[0]?.code ?? null });
  await tellCustomer(scope, news);
  const brief = { items: await namedItems(scope), tried, photo_file_ids, resolutions, ...request.brief };
  return requestApproval(scope, { ...request, brief });
}
