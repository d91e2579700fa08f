import type { Readable } from 'node:stream';
import {
  type FileFormat,
  type Report,
  type ReportName,
  reportName,
  type ReportQuery,
  type ReportsView,
} from '../../../policy/contracts/reports.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { forbidden, notFound, refuseField } from '../../../policy/refusal.ts';
import { worksAt } from '../../../policy/staff/permissions.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { before, boundOf, durationMs, localDate } from '../../../policy/time.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';
import { spreadsheet } from '../../files/spreadsheet.ts';
import { measureSupport } from '../../kinds/conversations/queries.ts';
import { isQueried, queryReport } from './queries.ts';
import { returnRates } from './return-rates.ts';
import { sheetOf } from './tables.ts';

type Days = Required<Pick<ReportQuery, 'from' | 'to'>>;

function daysOf({ policy }: Tenant, query: ReportQuery): Days {
  const to = query.to ?? localDate(new Date(), policy.time_zone);
  const from = query.from ?? localDate(before(new Date(to), '29d'), 'UTC');
  if (from > to) throw refuseField('from', `is after ${to}`);
  return { from, to };
}

/** Someone who is tied to locations gets the figures of those alone. */
function locationsOf(staff: Staff, { location_id }: ReportQuery): string[] | null {
  if (!location_id) return staff.location_ids ?? null;
  if (!worksAt(staff, location_id)) throw forbidden(`You do not work at ${location_id}`);
  return [location_id];
}

async function supportReport(db: Db, tenant: Tenant, days: Days, location_ids: string[] | null): Promise<Report> {
  const measured = await measureSupport(db, tenant, days, location_ids);
  const aims = tenant.policy.support_aims;
  const rows = [
    { measure: 'Self-served', unit: 'share', value: measured.self_served_share, aim: aims.self_served_share },
    {
      measure: 'Resolved at first contact',
      unit: 'share',
      value: measured.first_contact_resolution,
      aim: aims.first_contact_resolution,
    },
    {
      measure: 'Handle time',
      unit: 'seconds',
      value: measured.mean_handle_seconds,
      aim: durationMs(aims.handle_time) / 1000,
    },
    { measure: 'Wait for a specialist', unit: 'seconds', value: measured.mean_specialist_wait_seconds, aim: null },
    { measure: 'Rating out of 5', unit: 'count', value: measured.mean_rating, aim: null },
  ];
  return {
    name: 'support',
    title: 'The support agent against its aims',
    description: `Conversations: ${measured.conversations}, of which ${measured.ended} have ended and ${measured.handed_off} went to a specialist`,
    columns: [
      { key: 'measure', label: 'Measure', unit: 'text' },
      { key: 'unit', label: 'Unit', unit: 'text' },
      { key: 'value', label: 'Measured', unit: 'count' },
      { key: 'aim', label: 'Aim', unit: 'count' },
    ],
    rows: measured.conversations === 0 ? [] : rows,
    total: { measure: 'Conversations', unit: 'count', value: measured.conversations, aim: null },
  };
}

const MOST_RATES = 200;

/** All of them, or `only` one with all of its rows. */
async function reportsOf(
  db: Db,
  tenant: Tenant,
  staff: Staff,
  query: ReportQuery,
  only?: ReportName,
): Promise<Report[]> {
  const days = daysOf(tenant, query);
  const location_ids = locationsOf(staff, query);
  const zone = tenant.policy.time_zone;
  const period = {
    from: boundOf(days.from, zone, 'start'),
    to: boundOf(days.to, zone, 'end'),
    zone,
    tenant_id: tenant.id,
    location_ids,
  };

  const reports: Report[] = [];
  let rates: Report[] | undefined;
  for (const name of only ? [only] : reportName.options) {
    if (name === 'support') reports.push(await supportReport(db, tenant, days, location_ids));
    else if (isQueried(name)) reports.push(await queryReport(db, name, period));
    else {
      rates ??= await returnRates(db, period, only ? Infinity : MOST_RATES);
      reports.push(...rates.filter((report) => report.name === name));
    }
  }
  return reports;
}

export async function readReports(db: Db, staff: Staff, query: ReportQuery): Promise<ReportsView> {
  const tenant = await loadTenant(db, staff.tenant_id);
  return { ...daysOf(tenant, query), reports: await reportsOf(db, tenant, staff, query) };
}

export async function reportAsFile(
  db: Db,
  staff: Staff,
  { name, format }: { name: ReportName; format: FileFormat },
  query: ReportQuery,
): Promise<Readable> {
  const tenant = await loadTenant(db, staff.tenant_id);
  const [report] = await reportsOf(db, tenant, staff, query, name);
  if (!report) throw notFound('report');
  return spreadsheet(sheetOf(report), format, tenant.policy.currency);
}
