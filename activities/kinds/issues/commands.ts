import type { Services } from '../../../clients/services.ts';
import { signalQueued } from '../../../clients/temporal/deliveries.ts';
import { signalRecorded } from '../../../clients/temporal/dispatch.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import type {
  IssueBatchRequest,
  IssueCorrection,
  IssueFilter,
  IssueReportFilter,
  IssueReportView,
  IssueRequest,
  IssueView,
} from '../../../policy/issues/contracts.ts';
import { hoursBetween } from '../../../policy/issues/entries.ts';
import { goodsOf } from '../../../policy/issues/facts.ts';
import { conflict, forbidden, notFound, refuseField } from '../../../policy/refusal.ts';
import { requireMayWork, worksAt } from '../../../policy/staff/permissions.ts';
import { findCase } from '../../core/cases/queries.ts';
import { withCase } from '../../core/cases/scope.ts';
import { requireFiles } from '../../core/cases/uploads.ts';
import { requireLocation } from '../../core/retail/locations.ts';
import { findOrder } from '../../core/retail/orders.ts';
import { prepareForOrder } from '../../core/shop/prepare.ts';
import { appendAudit, staffActor } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { hashOf } from '../../files/hashes.ts';
import { openIssueBatch } from './record/batch.ts';
import { correctEntry } from './record/handover.ts';
import { receiveIssue } from './record/intake.ts';
import { listIssues, type ToldIssue } from './record/listing.ts';
import { listReports } from './record/reports.ts';
import { findIssue, updateIssue } from './record/rows.ts';

export async function reportIssue(services: Services, staff: Staff, request: IssueRequest): Promise<IssueView> {
  const tenant = await loadTenant(services.db, staff.tenant_id);
  await prepareForOrder(services.db, tenant, request.order_id);
  const { queued } = await services.db.transaction(async (trx) => {
    const order = await findOrder(trx, tenant.id, request.order_id);
    if (!order) throw refuseField('order_id', 'there is no such order', 'not_found');
    if (!worksAt(staff, order.location_id)) throw forbidden(`You do not work at ${order.location_id}`);
    await requireFiles(trx, tenant.id, 'photo_file_ids', request.photo_file_ids ?? [], ['image']);
    return receiveIssue({ trx, tenant, time_zone: tenant.policy.time_zone, now: new Date() }, order, request);
  });
  if (queued) signalQueued(services, { id: queued, case_id: null, tenant_id: tenant.id });
  return readIssue(services, staff, request.issue_id);
}

export async function startIssueBatch(services: Services, staff: Staff, request: IssueBatchRequest): Promise<string> {
  requireMayWork(staff, 'issue_batch', [request.location_id]);
  const tenant = await loadTenant(services.db, staff.tenant_id);
  await requireLocation(services.db, tenant.id, request.location_id);
  return signalRecorded(
    services,
    await services.db.transaction((trx) => openIssueBatch(trx, tenant, request, staffActor(staff))),
  );
}

/** Says what an undecided issue is about, in place of the model. Its amount still follows from the policy. */
export async function correctIssue(services: Services, staff: Staff, id: string, correction: IssueCorrection) {
  const { db } = services;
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
  if (hashOf(issue.correction) === hashOf(correction)) return readIssue(services, staff, id);
  if (issue.status !== 'open') throw conflict(`This issue is already ${issue.status}`);

  const [actor, { entry_id }] = [staffActor(staff), issue];
  const batch = issue.held && issue.case_id ? await findCase(db, issue.case_id) : undefined;
  if (batch?.outcome === null) {
    const recorded = await withCase(db, batch.id, async (scope) => ({
      notice: await correctEntry(scope, entry_id, correction, actor),
      case: scope.case,
    }));
    signalRecorded(services, recorded);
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
  return readIssue(services, staff, id);
}

export async function readIssue({ db }: Services, staff: Staff, id: string): Promise<IssueView> {
  const [issue] = (await listIssues(db, staff, { id, limit: 1 })).items;
  if (!issue) throw notFound('issue');
  return viewIssue(issue);
}

export async function viewIssues({ db }: Services, staff: Staff, filter: IssueFilter): Promise<Page<IssueView>> {
  const { items, next_cursor } = await listIssues(db, staff, filter);
  return { items: items.map(viewIssue), next_cursor };
}

const viewIssue = (issue: ToldIssue): IssueView => ({
  ...issue,
  issue_id: issue.id,
  received_at: issue.received_at.toISOString(),
  age_hours: hoursBetween(issue.received_at, new Date()),
});

export async function viewReports(
  { db }: Services,
  staff: Staff,
  filter: IssueReportFilter,
): Promise<Page<IssueReportView>> {
  const { items, next_cursor } = await listReports(db, staff, filter);
  return {
    items: items.map(({ report, case_id, location_id, created_at }) => ({
      ...report,
      case_id,
      location_id,
      created_at: created_at.toISOString(),
    })),
    next_cursor,
  };
}
