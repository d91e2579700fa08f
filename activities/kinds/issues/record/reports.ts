import type { Page } from '../../../../policy/contracts/common.ts';
import type { Staff } from '../../../../policy/contracts/staff.ts';
import { analyse, type Analysis, type Observation, type Volume } from '../../../../policy/issues/clusters.ts';
import type { IssueReport, IssueReportFilter } from '../../../../policy/issues/contracts.ts';
import { boundOf } from '../../../../policy/time.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { rowsSeenBy } from '../../../core/cases/visibility.ts';
import { type Db, readPage, rowsOf } from '../../../db/database.ts';
import type { Row } from '../../../db/rows.ts';

declare module '../../../db/rows.ts' {
  interface Holds {
    issue_reports: { report: IssueReport };
  }
}

export type ReportRow = Row<'issue_reports'>;

const DAY = "to_char(o.placed_at at time zone :time_zone, 'YYYY-MM-DD')";
const HOUR = "to_char(o.placed_at at time zone :time_zone, 'HH24')";
const PROGRESS = 'left join order_progress p on (p.tenant_id, p.order_id) = (o.tenant_id, o.id)';

const LOT = "(line ->> 'sku') || ' ' || (line ->> 'batch_id')";
const SUPPLIER = "(select supplier_id from products where tenant_id = o.tenant_id and sku = line ->> 'sku')";
const AFFECTED = "e.fields -> 'affected_skus' @> (line -> 'sku')";
const keysOf = (key: string, of_lines = 'true') =>
  `select distinct key from (select ${key} as key from jsonb_array_elements(o.document -> 'lines') line where ${of_lines}) keys where key is not null`;

/** The batch's issues that have been read, that repeat no other, and that no other batch has counted. */
const COUNTABLE = `e.case_id = :case_id and i.entry_id = e.entry_id and e.status <> 'linked'
  and e.fields ->> 'type' is not null and coalesce(i.counted_in, :case_id) = :case_id`;

const observationsOf = ({ trx, time_zone, case: { id: case_id } }: CaseScope): Promise<Observation[]> =>
  rowsOf(
    trx,
    `select i.order_id, ${DAY} as day, e.fields ->> 'type' as type, e.fields ->> 'suspected_stage' as stage,
            jsonb_build_object(
              'picker', array_remove(array[p.picker_id], null), 'station', array_remove(array[p.station], null),
              'sku', e.fields -> 'affected_skus',
              'lot', array(${keysOf(LOT, AFFECTED)}), 'supplier', array(${keysOf(SUPPLIER, AFFECTED)}), 'hour', array[${HOUR}],
              'stage', array[e.fields ->> 'suspected_stage']) as keys
       from case_entries e, issues i join orders o on (o.tenant_id, o.id) = (i.tenant_id, i.order_id) ${PROGRESS}
      where ${COUNTABLE} order by e.position`,
    { case_id, time_zone },
  );

/** All of the location's orders on the days that the observations are from. */
async function volumesOf({ trx, tenant, time_zone, case: aCase }: CaseScope, observations: Observation[]) {
  const days = [...new Set(observations.map(({ day }) => day))].toSorted();
  const [first, last] = [days[0], days.at(-1)];
  if (!first || !last) return [];
  return rowsOf<Volume>(
    trx,
    `select dimension, ${DAY} as day, key, count(*) as orders
       from orders o ${PROGRESS}
      cross join lateral (
        values ('picker', p.picker_id), ('station', p.station), ('hour', ${HOUR})
        union select 'sku', unnest(o.skus)
                           union select 'lot', * from (${keysOf(LOT)}) lots union select 'supplier', * from (${keysOf(SUPPLIER)}) suppliers) cells (dimension, key)
      where o.tenant_id = :tenant_id and o.placed_at between :from and :to and ${DAY} = any(:days) and key is not null
        and (o.document ->> 'location_id' = :location_id and o.document ->> 'status' <> 'cancelled'
             or o.id = any(:order_ids))
      group by 1, 2, 3`,
    {
      tenant_id: tenant.id,
      location_id: aCase.location_id,
      time_zone,
      days,
      from: boundOf(first, time_zone, 'start'),
      to: boundOf(last, time_zone, 'end'),
      order_ids: observations.map(({ order_id }) => order_id),
    },
  );
}

export async function analyseBatch(scope: CaseScope): Promise<Analysis> {
  const observations = await observationsOf(scope);
  return analyse(observations, await volumesOf(scope, observations), scope.tenant.policy.issues);
}

export async function saveReport({ trx, now, tenant, case: aCase }: CaseScope, report: IssueReport): Promise<void> {
  const { id: case_id, location_id } = aCase;
  if (location_id === null) throw new Error('An issue batch has no location');
  await trx('issue_reports')
    .insert({ case_id, tenant_id: tenant.id, location_id, report, created_at: now })
    .onConflict('case_id')
    .merge(['report']);
  await trx.raw(`update issues i set counted_in = :case_id from case_entries e where ${COUNTABLE}`, { case_id });
}

export function listReports(db: Db, staff: Staff, filter: IssueReportFilter): Promise<Page<ReportRow>> {
  const { limit, cursor, ...columns } = filter;
  return readPage(rowsSeenBy(db, 'issue_reports', staff).where(columns), { limit, cursor }, 'desc');
}
