import type { GoodsRelease } from '../../../policy/contracts/goods.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { notFound } from '../../../policy/refusal.ts';
import type { QuoteRequest, QuoteView, ReturnRequest } from '../../../policy/returns/contracts.ts';
import { requireMayWork } from '../../../policy/staff/permissions.ts';
import { commandCase, type CommandContext } from '../../core/cases/commands.ts';
import { applyEvent } from '../../core/cases/events.ts';
import { rowsSeenBy } from '../../core/cases/visibility.ts';
import { releaseGoods, type ReturnedGoodsRow } from '../../core/shop/returned-goods.ts';
import { catchUpOnOrder } from '../../core/shop/sales.ts';
import { staffActor } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { openRequested } from './record/open.ts';
import { quoteFor } from './record/quote.ts';

export async function openReturn(context: CommandContext, staff: Staff, request: ReturnRequest): Promise<string> {
  requireMayWork(staff, 'return', [request.location_id]);
  const tenant = await loadTenant(context.db, staff.tenant_id);
  await catchUpOnOrder(context.db, tenant, request.order_id ?? request.receipt_number);
  const opening = { request, opened_by: staff.id, opened_by_agent: staff.is_agent };
  return (await openRequested(context, tenant, opening)).case.id;
}

/** What `openReturn` would decide now. */
export async function quoteReturn({ db }: CommandContext, staff: Staff, request: QuoteRequest): Promise<QuoteView> {
  requireMayWork(staff, 'return', [request.location_id]);
  return quoteFor(db, await loadTenant(db, staff.tenant_id), request, staff);
}

/** Returns the id of the case that the goods came back on. */
export async function releaseFromQuarantine(
  context: CommandContext,
  staff: Staff,
  id: string,
  { disposition }: GoodsRelease,
) {
  const goods = await rowsSeenBy(context.db, 'returned_goods', staff)
    .where({ id })
    .first<ReturnedGoodsRow | undefined>();
  if (!goods) throw notFound('quarantined goods');
  const event = { key: `release:${id}`, type: 'goods_released', actor: staffActor(staff), body: { disposition } };
  return commandCase(context, goods.case_id, (scope) =>
    applyEvent(scope, event, () => releaseGoods(scope, id, disposition, staff.id)),
  );
}

// For the other doors: the portal, and a conversation.
export { returnFacts, settleTerms } from './record/facts.ts';
export { quarantineStrays } from './record/goods.ts';
export { openRequested, openReturnCase } from './record/open.ts';
export { MOST_PHOTOS, receivePhotos } from './record/photos.ts';
export { quoteFor } from './record/quote.ts';
export { receiveParcel, receivingLocation } from './record/arrival.ts';
export { callOff, cancelReturn, outstanding, waiveParcel } from './record/parcel.ts';
export { stateOf as returnStateOf, updateState as updateReturnState } from './record/state.ts';
