import { addDays } from '../../../policy/batches/daily.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { type RefusalKind, refuseField } from '../../../policy/refusal.ts';
import { requireMayWork } from '../../../policy/staff/permissions.ts';
import type { BatchExportView, SweepRequest, Ticks } from '../../../policy/sweeps/contracts.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { localDate } from '../../../policy/time.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { withCase } from '../../core/cases/scope.ts';
import { requireLocation } from '../../core/retail/locations.ts';
import { appendAudit, staffActor } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { requireSweep } from './queries.ts';
import { findBatchExport, openExport, saveBatchExport } from './record/exports.ts';
import { openSweep, receiveExport } from './record/state.ts';
import { tickLines } from './record/walk.ts';

type Export = Omit<SweepRequest, 'sweep_date'>;

/** Whoever sends a file that no sweep could read hears so at once. */
async function admitExport(
  { db }: CommandContext,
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

export async function startSweep(context: CommandContext, staff: Staff, request: SweepRequest): Promise<string> {
  const { tenant, time_zone } = await admitExport(context, staff, request, 'invalid');
  const tomorrow = addDays(localDate(new Date(), time_zone), 1);
  if (request.sweep_date > tomorrow)
    throw refuseField('sweep_date', `can be tomorrow at the latest, which is ${tomorrow}`);
  const recorded = await context.db.transaction(async (trx) => {
    const opened = await openSweep(trx, tenant, request);
    return receiveExport(trx, opened.case.id, request, staff.id);
  });
  return context.signal(recorded);
}

export async function setBatchExport(context: CommandContext, staff: Staff, sent: Export): Promise<BatchExportView> {
  const tenant_id = (await admitExport(context, staff, sent, 'not_found')).tenant.id;

  return context.db.transaction(async (trx) => {
    await saveBatchExport(trx, { tenant_id, location_id: sent.location_id }, sent);
    const entry = { action: 'sweep.export_set', actor: staffActor(staff), summary: 'Set a batch export', facts: sent };
    await appendAudit(trx, { tenant_id }, entry);
    const { set_at = new Date() } = (await findBatchExport(trx, tenant_id, sent.location_id)) ?? {};
    return { ...sent, set_at: set_at.toISOString() };
  });
}

export async function tickWalkList(
  context: CommandContext,
  staff: Staff,
  case_id: string,
  ticks: Ticks,
): Promise<void> {
  await requireSweep(context, staff, case_id);
  await withCase(context.db, case_id, (scope) => tickLines(scope, staff, ticks));
}

export { chaseUntickedPulls } from './record/walk.ts';
