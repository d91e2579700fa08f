import type { Staff } from '../../../policy/contracts/staff.ts';
import type { IssueBatchRequest, IssueCorrection, IssueRequest, IssueView } from '../../../policy/issues/contracts.ts';
import { goodsOf } from '../../../policy/issues/facts.ts';
import { phrase } from '../../../policy/messages/render.ts';
import { conflict, forbidden, notFound, Refusal, refuseField } from '../../../policy/refusal.ts';
import { requireMayWork, worksAt } from '../../../policy/staff/permissions.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { durationMs } from '../../../policy/time.ts';
import { policyAt } from '../../../policy/versions/at-location.ts';
import { commandCase, type CommandContext } from '../../core/cases/commands.ts';
import { requireFiles } from '../../core/cases/files.ts';
import { findCase } from '../../core/cases/queries.ts';
import { tellStaff } from '../../core/outbox/queue.ts';
import { locationName, requireLocation } from '../../core/retail/locations.ts';
import { findOrder, onlyOrderCalled } from '../../core/retail/orders.ts';
import { prepareForOrder } from '../../core/shop/prepare.ts';
import { appendAudit, staffActor } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';
import { readIssue } from './queries.ts';
import { openIssueBatch, untakenIssues } from './record/batch.ts';
import { correctEntry } from './record/handover.ts';
import { receiveIssue, screenRefused } from './record/intake.ts';
import { findIssue, updateIssue } from './record/rows.ts';

export async function reportIssue(context: CommandContext, staff: Staff, request: IssueRequest): Promise<IssueView> {
  const tenant = await loadTenant(context.db, staff.tenant_id);
  const queued = await storeIssue(context.db, tenant, staff, request).catch(async (error: unknown) => {
    if (error instanceof Refusal) await context.db.transaction((trx) => screenRefused({ trx, tenant }, request));
    throw error;
  });
  if (queued) context.deliver({ id: queued, case_id: null, tenant_id: tenant.id });
  return readIssue(context, staff, request.issue_id);
}

async function storeIssue(db: Db, tenant: Tenant, staff: Staff, request: IssueRequest): Promise<string | null> {
  await prepareForOrder(db, tenant, request.order_id);
  const { queued } = await db.transaction(async (trx) => {
    const order = await onlyOrderCalled(trx, tenant.id, request.order_id);
    if (!order) throw refuseField('order_id', 'there is no such order', 'not_found');
    if (!worksAt(staff, order.location_id)) throw forbidden(`You do not work at ${order.location_id}`);
    await requireFiles(trx, tenant.id, 'photo_file_ids', request.photo_file_ids ?? [], ['image']);
    return receiveIssue({ trx, tenant, time_zone: tenant.policy.time_zone, now: new Date() }, order, {
      ...request,
      order_id: order.id,
    });
  });
  return queued;
}

export async function startIssueBatch(
  context: CommandContext,
  staff: Staff,
  request: IssueBatchRequest,
): Promise<string> {
  requireMayWork(staff, 'issue_batch', [request.location_id]);
  const tenant = await loadTenant(context.db, staff.tenant_id);
  await requireLocation(context.db, tenant.id, request.location_id);
  return context.signal(await context.db.transaction((trx) => openIssueBatch(trx, tenant, request, staffActor(staff))));
}

/** Says what an undecided issue is about, in place of the model. Its amount still follows from the policy. */
export async function correctIssue(context: CommandContext, staff: Staff, id: string, correction: IssueCorrection) {
  const { db } = context;
  const { tenant_id } = staff;
  const issue = await findIssue(db, { tenant_id, id });
  const order = issue && (await findOrder(db, tenant_id, issue.order_id));
  if (!issue || !order) throw notFound('issue');
  requireMayWork(staff, 'issue_batch', [issue.location_id]);
  for (const [index, { sku, qty }] of correction.items.entries()) {
    const ordered = goodsOf(order).find((goods) => goods.sku === sku)?.qty;
    if (ordered === undefined) throw refuseField(`items.${index}.sku`, `${sku} is not on this order`);
    if ((qty ?? 0) > ordered) throw refuseField(`items.${index}.qty`, `is more than the ${ordered} ordered`);
  }
  if (hashOf(issue.correction) === hashOf(correction)) return readIssue(context, staff, id);
  if (issue.status !== 'open') throw conflict(`This issue is already ${issue.status}`);

  const [actor, { entry_id }] = [staffActor(staff), issue];
  const batch = issue.held && issue.case_id ? await findCase(db, issue.case_id) : undefined;
  if (batch?.outcome === null) {
    await commandCase(context, batch.id, (scope) => correctEntry(scope, entry_id, correction, actor));
  } else {
    await db.transaction(async (trx) => {
      await updateIssue(trx, issue, { correction });
      await appendAudit(
        trx,
        { tenant_id },
        { action: 'issue.corrected', actor, summary: `Corrected entry ${entry_id}`, facts: correction },
      );
    });
  }
  return readIssue(context, staff, id);
}

/** An issue has no case, and so no timer, until a batch takes it. This tells supervisors when none does. */
export async function watchIssues({ db }: CommandContext): Promise<void> {
  for (const { tenant_id, location_id, count, oldest, received_at } of await untakenIssues(db)) {
    const tenant = await loadTenant(db, tenant_id);
    const { issues, overdue, time_zone } = policyAt(tenant.policy, location_id);
    const now = new Date();
    const next_batch_ms = issues.at === 'off' ? 0 : durationMs('24h');
    const overdue_ms = now.getTime() - received_at.getTime() - next_batch_ms - durationMs(overdue.after);
    if (overdue_ms < 0) continue;
    const key = `issues waiting ${oldest} ${Math.floor(overdue_ms / durationMs(overdue.repeat_every))}`;
    const alert = phrase('issues_waiting', { location: await locationName(db, tenant_id, location_id), count });
    await db.transaction((trx) =>
      tellStaff({ trx, tenant, time_zone, now, key }, alert, { role: 'supervisor', location_id }),
    );
  }
}
