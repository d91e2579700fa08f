import type { Page } from '../../../policy/contracts/common.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { conflict, notFound, refuseField } from '../../../policy/refusal.ts';
import type { LabelPrice, MarkdownFilter, MarkdownView, PlanView, WalkList } from '../../../policy/sweeps/contracts.ts';
import { planLists } from '../../../policy/sweeps/plan.ts';
import { localDate } from '../../../policy/time.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { requireCase } from '../../core/cases/queries.ts';
import type { CaseRow } from '../../core/cases/scope.ts';
import { requireSeenCase } from '../../core/cases/visibility.ts';
import { requireLocation } from '../../core/retail/locations.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { renderLabelSheet } from '../../files/labels/sheet.ts';
import { renderZpl } from '../../files/labels/zpl.ts';
import type { FileRow } from '../../files/stored.ts';
import { recallsOfLots } from '../recalls/commands.ts';
import { appliedTotals } from './record/actions.ts';
import { actionOnLabel, listMarkdowns, markdownsToLabel } from './record/markdowns.ts';
import { stateOf, sweepEntries, sweepToday } from './record/state.ts';
import { walkListOf } from './record/walk.ts';

export async function requireSweep({ db }: CommandContext, staff: Staff, case_id: string): Promise<CaseRow> {
  const aCase = await requireSeenCase(db, staff, case_id);
  if (aCase.kind !== 'sweep') throw notFound('sweep');
  return aCase;
}

export async function viewPlan(context: CommandContext, staff: Staff, case_id: string): Promise<PlanView> {
  const aCase = await requireSweep(context, staff, case_id);
  const { plan, export_notes: notes } = stateOf({ case: aCase });
  if (!plan) throw conflict('This sweep has no plan yet');
  const { labels } = await labelsInForce(context, aCase);
  const applied = { ...(await appliedTotals(context.db, case_id)), labels: labels.length };
  return { ...plan, notes, applied, ...planLists(await sweepEntries(context.db, case_id)) };
}

async function labelsInForce({ db }: Pick<CommandContext, 'db'>, aCase: CaseRow) {
  const { policy } = await loadTenant(db, aCase.tenant_id, aCase.policy_version);
  const { time_zone } = await requireLocation(db, aCase.tenant_id, aCase.location_id ?? '', 'id', 'not_found');
  const today = sweepToday({ case: aCase, now: new Date(), time_zone: time_zone ?? policy.time_zone });
  return { labels: await markdownsToLabel(db, aCase.id, today), currency: policy.currency };
}

const noLabels = () => conflict('No markdown of this sweep is in force, so it has no labels');

export async function labelsAsZpl(context: CommandContext, staff: Staff, case_id: string): Promise<string> {
  const { labels, currency } = await labelsInForce(context, await requireSweep(context, staff, case_id));
  if (labels.length === 0) throw noLabels();
  return renderZpl(labels, currency);
}

/** A stored label sheet goes on being printed, so it is drawn again once any of its prices has ended. Null otherwise. */
export async function redrawnLabelSheet(context: Pick<CommandContext, 'db'>, file: FileRow): Promise<Buffer | null> {
  if (!file.case_id || !file.id.startsWith(`${file.case_id}-labels-`)) return null;
  const aCase = await requireCase(context.db, file.tenant_id, file.case_id);
  const { labels, currency } = await labelsInForce(context, aCase);
  if (labels.length === 0) throw noLabels();
  const stored = stateOf({ case: aCase }).labels;
  if (stored?.file_id === file.id && stored.count === labels.length) return null;
  return renderLabelSheet(labels, currency, new Date());
}

export async function viewMarkdowns(
  { db }: CommandContext,
  tenant_id: string,
  location_id: string,
  filter: MarkdownFilter,
): Promise<Page<MarkdownView>> {
  const { time_zone } = await requireLocation(db, tenant_id, location_id, 'id', 'not_found');
  const on = filter.on ?? localDate(new Date(), time_zone ?? (await loadTenant(db, tenant_id)).policy.time_zone);
  return listMarkdowns(db, { tenant_id, location_id }, { ...filter, on });
}

export async function viewWalkList(context: CommandContext, staff: Staff, case_id: string): Promise<WalkList> {
  const aCase = await requireSweep(context, staff, case_id);
  return {
    location_id: aCase.location_id ?? '',
    sweep_date: stateOf({ case: aCase }).sweep_date,
    lines: await walkListOf(context.db, case_id),
  };
}

export async function priceOfLabel(
  { db }: CommandContext,
  tenant_id: string,
  location_id: string,
  code: string,
): Promise<LabelPrice> {
  const { time_zone } = await requireLocation(db, tenant_id, location_id, 'id', 'not_found');
  const action = await actionOnLabel(db, { tenant_id, location_id }, code);
  if (!action) throw refuseField('code', 'is no markdown label of this location', 'not_found');
  const today = localDate(new Date(), time_zone ?? (await loadTenant(db, tenant_id)).policy.time_zone);
  const recallOf = await recallsOfLots(db, { tenant_id, location_id }, [action.sku]);
  const not_for_sale = recallOf(action)
    ? 'recalled'
    : action.price_minor === null
      ? 'pulled'
      : action.expiry_date < today
        ? 'past_date'
        : null;
  return { ...action, not_for_sale, price_minor: not_for_sale ? null : action.price_minor };
}
