import type { Services } from '../../../clients/services.ts';
import { signalRecorded } from '../../../clients/temporal/dispatch.ts';
import { addDays } from '../../../policy/batches/daily.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { conflict, notFound, type RefusalKind, refuseField } from '../../../policy/refusal.ts';
import { requireMayWork } from '../../../policy/staff/permissions.ts';
import type {
  BatchExportView,
  MarkdownFilter,
  MarkdownView,
  PlanView,
  SweepRequest,
} from '../../../policy/sweeps/contracts.ts';
import { planLists } from '../../../policy/sweeps/plan.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { localDate } from '../../../policy/time.ts';
import type { FileRow } from '../../core/cases/files.ts';
import { requireCase } from '../../core/cases/queries.ts';
import type { CaseRow } from '../../core/cases/scope.ts';
import { requireSeenCase } from '../../core/cases/visibility.ts';
import { requireLocation } from '../../core/retail/locations.ts';
import { appendAudit, staffActor } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { renderLabelSheet } from '../../files/labels/sheet.ts';
import { renderZpl } from '../../files/labels/zpl.ts';
import { appliedTotals } from './record/actions.ts';
import { findBatchExport, openExport, saveBatchExport } from './record/exports.ts';
import { listMarkdowns, markdownsToLabel } from './record/markdowns.ts';
import { openSweep, receiveExport, sweepEntries, sweepOf, sweepToday } from './record/state.ts';

type Export = Omit<SweepRequest, 'sweep_date'>;

/** Whoever sends a file that no sweep could read hears so at once. */
async function admitExport(
  { db }: Services,
  staff: Staff,
  sent: Export,
  if_unknown: RefusalKind,
): Promise<{ tenant: Tenant; time_zone: string }> {
  requireMayWork(staff, 'sweep', [sent.location_id]);
  const tenant = await loadTenant(db, staff.tenant_id);
  const location = await requireLocation(db, tenant.id, sent.location_id, 'location_id', if_unknown);
  const where = { tenant, time_zone: location.time_zone ?? tenant.policy.time_zone };
  await openExport(db, where, sent);
  return where;
}

export async function startSweep(services: Services, staff: Staff, request: SweepRequest): Promise<string> {
  const { tenant, time_zone } = await admitExport(services, staff, request, 'invalid');
  const tomorrow = addDays(localDate(new Date(), time_zone), 1);
  if (request.sweep_date > tomorrow)
    throw refuseField('sweep_date', `can be tomorrow at the latest, which is ${tomorrow}`);
  const recorded = await services.db.transaction(async (trx) => {
    const opened = await openSweep(trx, tenant, request);
    return receiveExport(trx, opened.case.id, request, staff.id);
  });
  return signalRecorded(services, recorded);
}

export async function setBatchExport(services: Services, staff: Staff, sent: Export): Promise<BatchExportView> {
  const tenant_id = (await admitExport(services, staff, sent, 'not_found')).tenant.id;
  const row = { tenant_id, ...sent, set_at: new Date() };
  return services.db.transaction(async (trx) => {
    await saveBatchExport(trx, row);
    const entry = { action: 'sweep.export_set', actor: staffActor(staff), summary: 'Set a batch export', facts: sent };
    await appendAudit(trx, { tenant_id }, entry);
    const { set_at } = (await findBatchExport(trx, tenant_id, sent.location_id)) ?? row;
    return { ...sent, set_at: set_at.toISOString() };
  });
}

async function requireSweep({ db }: Services, staff: Staff, case_id: string): Promise<CaseRow> {
  const aCase = await requireSeenCase(db, staff, case_id);
  if (aCase.kind !== 'sweep') throw notFound('sweep');
  return aCase;
}

export async function viewPlan(services: Services, staff: Staff, case_id: string): Promise<PlanView> {
  const aCase = await requireSweep(services, staff, case_id);
  const { plan, export_notes: notes } = sweepOf({ case: aCase });
  if (!plan) throw conflict('This sweep has no plan yet');
  const { labels } = await labelsInForce(services, aCase);
  const applied = { ...(await appliedTotals(services.db, case_id)), labels: labels.length };
  return { ...plan, notes, applied, ...planLists(await sweepEntries(services.db, case_id)) };
}

async function labelsInForce({ db }: Pick<Services, 'db'>, aCase: CaseRow) {
  const { policy } = await loadTenant(db, aCase.tenant_id, aCase.policy_version);
  const { time_zone } = await requireLocation(db, aCase.tenant_id, aCase.location_id ?? '', 'id', 'not_found');
  const today = sweepToday({ case: aCase, now: new Date(), time_zone: time_zone ?? policy.time_zone });
  return { labels: await markdownsToLabel(db, aCase.id, today), currency: policy.currency };
}

const noLabels = () => conflict('No markdown of this sweep is in force, so it has no labels');

export async function labelsAsZpl(services: Services, staff: Staff, case_id: string): Promise<string> {
  const { labels, currency } = await labelsInForce(services, await requireSweep(services, staff, case_id));
  if (labels.length === 0) throw noLabels();
  return renderZpl(labels, currency);
}

/** A stored label sheet goes on being printed, so it is drawn again once any of its prices has ended. Null otherwise. */
export async function redrawnLabelSheet(services: Pick<Services, 'db'>, file: FileRow): Promise<Buffer | null> {
  if (!file.case_id || !file.id.startsWith(`${file.case_id}-labels-`)) return null;
  const aCase = await requireCase(services.db, file.tenant_id, file.case_id);
  const { labels, currency } = await labelsInForce(services, aCase);
  if (labels.length === 0) throw noLabels();
  const stored = sweepOf({ case: aCase }).labels;
  if (stored?.file_id === file.id && stored.count === labels.length) return null;
  return renderLabelSheet(labels, currency, new Date());
}

export async function viewMarkdowns(
  { db }: Services,
  tenant_id: string,
  location_id: string,
  filter: MarkdownFilter,
): Promise<Page<MarkdownView>> {
  const { time_zone } = await requireLocation(db, tenant_id, location_id, 'id', 'not_found');
  const on = filter.on ?? localDate(new Date(), time_zone ?? (await loadTenant(db, tenant_id)).policy.time_zone);
  return listMarkdowns(db, { tenant_id, location_id }, { ...filter, on });
}
