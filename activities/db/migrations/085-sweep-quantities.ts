export const sql = `
-- The units that a markdown was for. A revised export replaces a sweep's entries, so they cannot be asked later.
alter table sweep_actions add marked_qty numeric(15, 3);

alter table sweep_actions disable trigger append_only;
update sweep_actions s set marked_qty = coalesce(
    (select (e.fields ->> 'qty_on_hand')::numeric from case_entries e join cases c on c.id = e.case_id
      where (e.case_id, e.entry_id) = (s.case_id, s.entry_id) and e.status = 'applied' and e.approval_id is not null
        and e.fields ->> 'proposed_action' = 'MARKDOWN' and (c.state ->> 'revision')::int = s.revision),
    (select e.amount_minor::numeric / (s.regular_price_minor - s.price_minor)
       from approvals a join approval_entries e on e.approval_id = a.id
      where a.case_id = s.case_id and e.entry_id = s.entry_id and e.approved and a.ended_at <= s.applied_at
      order by a.position desc limit 1))
 where action = 'MARKDOWN';
alter table sweep_actions enable trigger append_only;

alter table batch_exports add date_order text check (date_order in ('day-first', 'month-first'));

create index on case_entries (case_id) where status = 'scheduled';
`;
