import { phrase } from '../../../../policy/messages/render.ts';
import { shorten } from '../../../../policy/messages/shorten.ts';
import type { SafetyReportRequest, SafetyReportState } from '../../../../policy/safety/contracts.ts';
import { defer } from '../../../core/cases/deferred.ts';
import type { Recorded } from '../../../core/cases/events.ts';
import { openCase } from '../../../core/cases/open.ts';
import type { TenantScope } from '../../../core/cases/scope.ts';
import { contactOf } from '../../../core/outbox/contact.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { loadTenant } from '../../../core/tenants/policies.ts';
import type { Db } from '../../../db/database.ts';
import { hashOf } from '../../../files/hashes.ts';
import { fetchBackRestocked, goodsIn } from './goods.ts';
import type { Account } from './sources.ts';
import { harmInWords, requestOf } from './state.ts';

export interface Finding extends Pick<SafetyReportState, 'harm' | 'recognised_by'> {
  /** The caller gives the customer `safety_received` itself. */
  answered?: boolean;
}

const openReportFrom = (trx: Db, tenant_id: string, { source_id }: Account) =>
  trx('cases')
    .where({ tenant_id, outcome: null })
    .whereRaw("kind = 'safety_report' and request ->> 'source_id' = ?", [source_id])
    .first();

/** Opens the report and queues its alert. Null if these words, or an open report from the same source, have one. */
export async function openSafetyReport(
  { trx, tenant }: Pick<TenantScope, 'trx' | 'tenant'>,
  account: Account,
  { answered = false, ...finding }: Finding,
): Promise<Recorded | null> {
  const { source, source_id, text, order_id, customer_id, contact } = account;
  const open = await openReportFrom(trx, tenant.id, account);
  if (open && requestOf({ case: open }).text !== text)
    await defer(trx, { tenant_id: tenant.id, type: 'more_on_harm', subject_id: open.id });
  if (open) return null;
  const { order, skus, names } = await goodsIn(trx, tenant.id, account);
  const opening = {
    kind: 'safety_report',
    // A chat may report harm again after its first report was closed, so the words are part of what a report is.
    caller_id: `${source_id} ${hashOf(text)}`,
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
