import { goodsOf } from '../../../../policy/issues/facts.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { shorten } from '../../../../policy/messages/shorten.ts';
import type { SafetyReportRequest, SafetyReportState } from '../../../../policy/safety/contracts.ts';
import type { Recorded } from '../../../core/cases/events.ts';
import { openCase } from '../../../core/cases/open.ts';
import type { TenantScope } from '../../../core/cases/scope.ts';
import { contactOf } from '../../../core/outbox/contact.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import { loadTenant } from '../../../core/tenants/policies.ts';
import type { Db } from '../../../db/database.ts';
import { hashOf } from '../../../files/hashes.ts';
import { fetchBackRestocked } from './goods.ts';
import { type Account, goodsMeant } from './sources.ts';
import { harmInWords } from './state.ts';

export interface Finding extends Pick<SafetyReportState, 'harm' | 'recognised_by'> {
  /** The caller gives the customer `safety_received` itself. */
  answered?: boolean;
}

/** A chat may report harm again after its first report was closed, so the words are part of what a report is. */
async function callerIdOf(trx: Db, tenant_id: string, { source_id, text }: Account): Promise<string | null> {
  const open = await trx('cases')
    .where({ tenant_id, outcome: null })
    .whereRaw("kind = 'safety_report' and request ->> 'source_id' = ?", [source_id])
    .first('id');
  return open ? null : `${source_id} ${hashOf(text)}`;
}

/** Opens the report and queues its alert. Null if these words, or an open report from the same source, have one. */
export async function openSafetyReport(
  { trx, tenant }: Pick<TenantScope, 'trx' | 'tenant'>,
  account: Account,
  { answered = false, ...finding }: Finding,
): Promise<Recorded | null> {
  const { source, source_id, text, order_id, customer_id, contact } = account;
  const caller_id = await callerIdOf(trx, tenant.id, account);
  if (caller_id === null) return null;
  const order = order_id === null ? undefined : await findOrder(trx, tenant.id, order_id);
  const skus = goodsMeant(order, account);
  const catalogue = await productsBySku(trx, tenant.id, skus);
  const sold = order ? goodsOf(order) : [];
  const names = skus.map((sku) => sold.find((each) => each.sku === sku)?.name ?? catalogue.get(sku)?.name ?? sku);
  const opening = {
    kind: 'safety_report',
    caller_id,
    location_id: account.location_id ?? order?.location_id ?? null,
    opened_by: null,
    request: { source, source_id, text } satisfies SafetyReportRequest,
    state: {
      ...finding,
      skus,
      names,
      alerts: 1,
      taken_by: null,
      taken_at: null,
      finding: null,
    } satisfies SafetyReportState,
    summary: 'A customer may have been harmed',
  } as const;
  const opened = await openCase(trx, await loadTenant(trx, tenant.id), opening, async (scope) => {
    Object.assign(scope.case, { order_id, customer_id, contact });
    const about = [order_id && `Order ${order_id}.`, names.length > 0 && `${shorten(names.join(', '), 200)}.`]
      .filter(Boolean)
      .join(' ');
    const alert = phrase('safety_alert', { harm: harmInWords(scope), about, said: shorten(text, 500) });
    await assignTask(scope, alert, { role: scope.tenant.policy.safety.role, done_on_case: true, urgent: true });
    await fetchBackRestocked(scope);
    const { email, phone } = await contactOf(scope);
    const answer = phrase(account.handed_in ? 'safety_received_with_goods' : 'safety_received', {});
    if (!answered && (email || phone)) await tellCustomer(scope, answer, { topic: null, urgent: true });
  });
  if (!opened.notice) return null;
  // Most callers are in the middle of their own work, and leave the signal to the relay.
  await trx('cases').where({ id: opened.case.id }).update({ relay_at: new Date() });
  return opened;
}
