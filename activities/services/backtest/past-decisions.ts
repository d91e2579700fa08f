import type { PastDecision } from '../../../policy/backtest/decisions.ts';
import { type Db, letOthersIn, rowsOf } from '../../db/database.ts';

const PAGE_SIZE = 500;

export interface Span {
  tenant_id: string;
  from: Date;
  to: Date;
}

const WITHIN = 'd.tenant_id = :tenant_id and d.at between :from and :to';

/**
 * For a row `d` of `decisions`, its `Cut`. Each kind of case records a person's answer in its own way. What was taken
 * off for the state of a parcel is no answer to the decision: a higher cap would not have paid it.
 */
const CUT = `case d.type
  when 'shelf' then
    (select jsonb_build_object('to_minor', 0, 'at_ms', 0, 'by_person', true) from case_entries e
      where e.case_id = d.case_id and e.entry_id = substr(d.matter, length(d.case_id) + 2)
        and e.status in ('rejected', 'expired'))
  when 'delay' then
    (select jsonb_build_object('to_minor', coalesce(sum(r.amount_minor) filter (where r.status <> 'released'), 0),
                               'at_ms', 0, 'by_person', true)
       from remedies r where r.case_id = d.case_id and r.kind = 'goodwill'
     having coalesce(sum(r.amount_minor) filter (where r.status <> 'released'), 0) < (d.outcome ->> 'amount_minor')::bigint)
  else
    (select jsonb_build_object(
              'to_minor', case r.status when 'released' then 0 else r.amount_minor end,
              'at_ms', (select extract(epoch from max(at)) * 1000 from ledger_entries
                         where remedy_id = r.id and movement = 'release'),
              'by_person', (r.authorised_at is null or exists
                (select from approvals a where a.id = r.approval_id and a.approved_amount_minor < a.amount_minor))
                and not exists
                (select from approvals a where a.case_id = r.case_id and a.remedy_id = r.id and a.brief @> '{"inspected": true}'))
       from remedies r
      where r.id = d.remedy_id and (r.status = 'released' or r.amount_minor < (d.outcome ->> 'amount_minor')::bigint))
  end`;

export async function countDecisions(db: Db, span: Span): Promise<number> {
  const [row] = await rowsOf<{ count: number }>(db, `select count(*) from decisions d where ${WITHIN}`, { ...span });
  return row?.count ?? 0;
}

/** Oldest first. Each page is one query, so no connection is held while the reader works. */
export async function* pagesOfDecisions(db: Db, span: Span): AsyncGenerator<PastDecision[]> {
  const pause = letOthersIn(db);
  for (let after = { at: span.from, position: 0 }; ;) {
    const page = await rowsOf<PastDecision & { position: number }>(
      db,
      `select d.position, d.type, d.facts, d.outcome, d.at, d.case_id, d.order_id, d.customer_number,
              c.kind as case_kind, c.policy_version, c.location_id, c.opened_by, c.opened_by_agent, ${CUT} as cut,
              (select true from decisions later
                where later.tenant_id = d.tenant_id and later.order_id = d.order_id and later.position > d.position
                limit 1) is not null as order_goes_on
         from (select * from decisions d where ${WITHIN} and (d.at, d.position) > (:from, :position)
                order by d.at, d.position limit ${PAGE_SIZE}) d
         join cases c on c.id = d.case_id
        order by d.at, d.position`,
      { ...span, from: after.at, position: after.position },
    );
    const last = page.at(-1);
    if (!last) return;
    yield page;
    after = last;
    await pause();
  }
}
