export const sql = `
-- An issue's entry and a late order each kept only what was proposed.
update case_entries e
   set fields = e.fields || jsonb_build_object('granted', (
         select jsonb_build_object('kind', r.kind, 'amount_minor', r.amount_minor) from remedies r
          where r.id = e.fields ->> 'remedy_id' and e.status in ('paying', 'replacing', 'applied')))
  from cases c
 where c.id = e.case_id and c.kind = 'issue_batch';

update cases c
   set state = c.state || (
         select jsonb_build_object(
                  'goodwill_asked_minor',
                  coalesce(sum(amount_minor) filter (where authorised_at is null), 0),
                  'goodwill_granted_minor',
                  coalesce(sum(amount_minor) filter (where authorised_at is not null), 0))
           from remedies r where r.case_id = c.id and r.kind = 'goodwill' and r.status <> 'released')
 where c.kind = 'late_order' and c.id in (select case_id from remedies where kind = 'goodwill');
`;
