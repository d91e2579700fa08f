import type { Report, ReportName } from '../../../policy/contracts/reports.ts';
import { sum } from '../../../policy/money.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import { type Layout, ratio, reportOf } from './tables.ts';

export interface Period {
  tenant_id: string;
  from: Date;
  to: Date;
  zone: string;
  /** Null for everywhere. */
  location_ids: string[] | null;
}

interface Definition extends Layout {
  sql: string;
}

/** Of the case `c`, by the time `at`. */
const within = (at: string) =>
  `c.tenant_id = :tenant_id and ${at} between :from and :to and (cast(:location_ids as text[]) is null or c.location_id = any(:location_ids))`;

const SETTLED = `remedies r join cases c on c.id = r.case_id
  left join case_entries e on c.kind = 'issue_batch' and e.case_id = c.id and e.fields ->> 'remedy_id' = r.id
  left join lateral (
    select sum((line ->> 'paid_minor')::bigint) - coalesce(min((m.document -> 'payment' ->> 'amount_minor')::bigint), 0) as carried_minor,
           bool_and(r.claim -> 'lines' @> jsonb_build_array(jsonb_build_object('sku', line -> 'sku'))) as same_again
      from order_amendments m, jsonb_array_elements(m.document -> 'lines') line
     where r.kind = 'exchange' and (m.tenant_id, m.order_id) = (r.tenant_id, r.order_id)
       and starts_with(line ->> 'line_id', r.id || '-line-')) goods on true
 where ${within('r.authorised_at')} and r.status = 'settled'`;
const PAID = `${SETTLED} and r.amount_minor > 0`;

/** Of the remedy `r` of the case `c`. A chat of format 1 took its goods back by itself. */
export const IS_RETURN = `(c.kind = 'return' or c.kind = 'conversation' and exists (
  select from writes w where w.case_id = c.id and w.remedy_id = r.id and w.plan -> 'returning' is not null))`;

/** A conversation's intent is only that of its last message, so the write that was paid says why. */
const WRITE_REASON = `select case w.plan -> 'returning' ->> 'defect' when 'true' then 'defect' when 'false' then 'changed_mind' else w.tool end
  from writes w where w.case_id = c.id and w.remedy_id = r.id`;

const MOST_REASONS = 200;

/** A batch that is marked down again counts under each step, with the units that it then had. */
const markdownResults = (column: 'band' | 'category', label: string): Definition => ({
  title: `Did the markdowns work? By ${column}`,
  description: "What became of marked-down units, by the store's next exports. Those not yet seen in one are left out",
  columns: {
    key: [label, 'name'],
    units: ['Marked down', 'count'],
    sold: ['Sold', 'count'],
    written_off: ['Written off', 'count'],
    share: ['Share sold', 'share'],
    revenue: ['Took in', 'money'],
    lost: ['Lost', 'money'],
  },
  total: ({ sold, units }) => ({ share: ratio(sold, units) }),
  sql: `select key, sum(marked_qty) as units, sum(sold) as sold, sum(written_off) as written_off, sum(sold) / nullif(sum(marked_qty), 0) as share,
               sum(round(sold * price_minor)) as revenue, sum(round(written_off * regular_price_minor)) as lost
          from (select coalesce(s.${column}, '') as key, s.*, marked_qty - left_qty as sold,
                       case when left_on > expiry_date or (
                              select action <> 'MARKDOWN' from sweep_actions next
                               where (next.tenant_id, next.location_id, next.sku, next.batch_id, next.expiry_date) = (s.tenant_id, s.location_id, s.sku, s.batch_id, s.expiry_date)
                                 and next.position > s.position order by next.position limit 1) then left_qty else 0 end as written_off
                  from sweep_actions s join cases c on c.id = s.case_id where ${within('s.applied_at')} and left_qty is not null) seen
         group by 1 order by 2 desc, 1 limit ${MOST_REASONS}`,
});

const DEFINITIONS = {
  money: {
    title: 'Money by kind and reason',
    description: 'What was paid to customers, sent again or absorbed, by the day on which it was authorised',
    columns: {
      case_kind: ['Case', 'text'],
      reason: ['Reason', 'text'],
      kind: ['Paid as', 'text'],
      payments: ['Payments', 'count'],
      amount: ['Amount', 'money'],
    },
    // A till may send any words as a reason, so the smallest are put together.
    sql: `with paid as (
          select c.kind as case_kind, case r.kind when 'exchange' then 'replacement' else r.kind end as kind,
                   count(*) as payments, sum(coalesce(goods.carried_minor, r.amount_minor)) as amount,
                 lower(coalesce(case c.kind when 'return' then c.request ->> 'reason'
                                            when 'conversation' then (${WRITE_REASON})
                                            when 'late_order' then coalesce(c.state ->> 'stage', 'cancelled')
                                            when 'substitution' then coalesce(c.state ->> 'reason', c.state ->> 'resolution')
                                            else e.fields ->> 'type' end, 'other')) as reason
            from ${SETTLED} and (r.amount_minor > 0 or goods.same_again) group by 1, 2, 5
            union all
            select c.kind, 'absorbed', count(*), sum((m.document ->> 'absorbed_minor')::bigint), 'dearer_substitute'
              from order_amendments m join cases c on c.id = m.document ->> 'case_id'
             where m.tenant_id = :tenant_id and ${within("instant(m.document ->> 'at')")} and m.document -> 'absorbed_minor' is not null
             group by 1)
          select case_kind, kind, sum(payments) as payments, sum(amount) as amount,
                 case when place <= ${MOST_REASONS} then reason else 'other' end as reason
            from (select *, row_number() over (order by amount desc, reason) as place from paid) ranked
           group by 1, 2, 5 order by amount desc`,
  },
  automatic: {
    title: 'The automatic share',
    description: 'Payments that policy authorised by itself, against those that a person approved',
    columns: {
      day: ['Day', 'date'],
      by_policy: ['By policy', 'count'],
      by_person: ['By a person', 'count'],
      share: ['Automatic', 'share'],
    },
    total: ({ by_policy = 0, by_person = 0 }) => ({ share: ratio(by_policy, by_policy + by_person) }),
    sql: `select to_char(r.authorised_at at time zone :zone, 'YYYY-MM-DD') as day, count(r.decision_position) as by_policy,
                 count(r.approval_id) as by_person, count(r.decision_position) * 1.0 / count(*) as share
            from ${PAID} group by 1 order by 1`,
  },
  decisions: {
    title: 'Time to decision',
    description: "From a request for approval to a person's answer",
    columns: {
      case_kind: ['Case', 'text'],
      decided: ['Decided', 'count'],
      expired: ['Expired', 'count'],
      median: ['Median', 'seconds'],
      slow: ['90th percentile', 'seconds'],
    },
    sql: `select c.kind as case_kind, count(a.decided_by) as decided, count(*) filter (where a.status = 'expired') as expired,
                 percentile_cont(0.5) within group (order by waited) filter (where a.decided_by is not null) as median,
                 percentile_cont(0.9) within group (order by waited) filter (where a.decided_by is not null) as slow
            from approvals a join cases c on c.id = a.case_id, extract(epoch from a.ended_at - a.requested_at) waited
           where ${within('a.ended_at')} and (a.decided_by is not null or a.status = 'expired') group by 1 order by 1`,
  },
  delays: {
    title: 'Delay by stage',
    description: 'Late orders, by the stage that held them up most',
    columns: { stage: ['Stage', 'text'], orders: ['Orders', 'count'], late: ['Mean delay', 'seconds'] },
    total: ({ orders }, rows) => ({
      late: ratio(sum(rows.map((row) => Number(row.orders) * Number(row.late))), orders),
    }),
    sql: `select lower(c.state ->> 'stage') as stage, count(*) as orders, avg((c.state ->> 'minutes_late')::int) * 60 as late
            from cases c where ${within('c.opened_at')} and c.kind = 'late_order' and c.state ->> 'stage' is not null
           group by 1 order by orders desc`,
  },
  substitutions: {
    title: 'Substitution acceptance',
    description: 'What customers did when they were offered a substitute',
    columns: { answer: ['Answer', 'text'], offers: ['Offers', 'count'], share: ['Share', 'share'] },
    total: ({ offers }) => ({ share: ratio(offers, offers) }),
    sql: `select case when q.status = 'expired' then 'no_answer' when q.answer = 'skip' then 'skipped' else 'accepted' end as answer,
                 count(*) as offers, count(*) / sum(count(*)) over () as share
            from questions q join cases c on c.id = q.case_id
           where ${within('c.opened_at')} and c.kind = 'substitution' and q.status in ('answered', 'expired') group by 1 order by 1`,
  },
  waste: {
    title: 'Markdowns and write-offs',
    description:
      'What the expiry sweeps gave away and took off sale. Each unit counts once, under the last thing done to it',
    columns: {
      day: ['Day', 'date'],
      batches: ['Batches', 'count'],
      markdowns: ['Markdowns', 'money'],
      write_offs: ['Pulled or written off', 'money'],
    },
    // Units that were still there at a batch's next markdown, or at its pull, did not sell at this price.
    sql: `select to_char(s.applied_at at time zone :zone, 'YYYY-MM-DD') as day,
                 count(distinct (s.location_id, s.sku, s.batch_id, s.expiry_date)) as batches,
                 coalesce(sum(round(greatest(s.marked_qty - later.unsold, 0) * (s.regular_price_minor - s.price_minor))), 0) as markdowns,
                 coalesce(sum(round(s.removed_qty * s.regular_price_minor)), 0) as write_offs
            from sweep_actions s join cases c on c.id = s.case_id,
                 lateral (select coalesce((array_agg(l.marked_qty order by l.position))[1], sum(l.removed_qty), 0) as unsold
                            from sweep_actions l
                           where (l.tenant_id, l.location_id, l.sku, l.batch_id, l.expiry_date)
                               = (s.tenant_id, s.location_id, s.sku, s.batch_id, s.expiry_date) and l.position > s.position) later
           where ${within('s.applied_at')} and (s.action = 'MARKDOWN' or s.removed_qty > 0) group by 1 order by 1`,
  },
  models: {
    title: 'Model cost per case',
    description: 'Over all cases opened, whether or not they asked a model. The offline model costs nothing',
    columns: {
      case_kind: ['Case', 'text'],
      cases: ['Cases', 'count'],
      calls: ['Paid calls', 'count'],
      cost: ['Cost', 'usd'],
      per_case: ['Per case', 'usd'],
    },
    total: ({ cost, cases }) => ({ per_case: ratio(cost, cases) }),
    sql: `select c.kind as case_kind, count(distinct c.id) as cases, count(m.position) as calls,
                 coalesce(sum(m.cost_micro_usd), 0) / 1e6 as cost, coalesce(sum(m.cost_micro_usd), 0) / 1e6 / count(distinct c.id) as per_case
            from cases c left join model_calls m on m.case_id = c.id and not m.offline
           where ${within('c.opened_at')} group by 1 order by 1`,
  },
  markdowns_by_band: markdownResults('band', 'Band'),
  markdowns_by_category: markdownResults('category', 'Category'),
  revenue_kept: {
    title: 'Revenue kept',
    description: 'What came back, by how it was settled. An exchange and store credit keep its value in the shop',
    columns: {
      kind: ['Settled as', 'text'],
      returns: ['Returns', 'count'],
      amount: ['Value', 'money'],
      kept: ['Kept', 'money'],
      share: ['Share kept', 'share'],
    },
    total: ({ kept, amount }) => ({ share: ratio(kept, amount) }),
    sql: `select kind, count(distinct case_id) as returns, sum(amount) as amount,
                 coalesce(sum(amount) filter (where kind <> 'refund'), 0) as kept, (kind <> 'refund')::int as share
            from (select r.kind, r.case_id, coalesce(goods.carried_minor,
                           (select sum((s ->> 'amount_minor')::bigint) from jsonb_array_elements(r.claim -> 'sources') s
                             where s ->> 'account' <> 'bonus')) as amount
                    from ${SETTLED} and ${IS_RETURN}) returned
           where amount > 0 group by 1 order by 1`,
  },
} satisfies Partial<Record<ReportName, Definition>>;

export const isQueried = (name: ReportName): name is keyof typeof DEFINITIONS => name in DEFINITIONS;

export async function queryReport(db: Db, name: keyof typeof DEFINITIONS, period: Period): Promise<Report> {
  const definition: Definition = DEFINITIONS[name];
  return reportOf(name, definition, await rowsOf(db, definition.sql, { ...period }));
}
