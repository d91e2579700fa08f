export const sql = `
-- A task has the id of its alert, which holds its words.
create table tasks (
  id text primary key references messages,
  position bigint generated always as identity,
  tenant_id text not null,
  case_id text not null references cases,
  location_id text,
  role text not null,
  subject text not null,
  about text,
  done_on_case boolean not null default false,
  done_at timestamptz,
  done_by text
);
create index on tasks (tenant_id, position) where done_at is null;
create index on tasks (about) where done_at is null;
create index on tasks (case_id);

-- A task about a record ends when that record moves on, by whatever path.
create function end_tasks_about() returns trigger language plpgsql as $$
begin
  update tasks set done_at = now() where about = old.id and done_at is null;
  return null;
end $$;
create trigger end_tasks after update of status on payment_attempts for each row
  when (old.status = 'awaiting_person' and new.status <> old.status) execute function end_tasks_about();
create trigger end_tasks after update of status on holds for each row
  when (new.status <> old.status) execute function end_tasks_about();
create trigger end_tasks after update of waiting_for on writes for each row
  when (old.waiting_for is not null and new.waiting_for is distinct from old.waiting_for)
  execute function end_tasks_about();

-- Recent messages and parcels that were only ever an alert. One that names a person was in their inbox.
insert into tasks (id, tenant_id, case_id, location_id, role, subject)
select m.id, m.tenant_id, m.case_id, m.recipient ->> 'location_id', m.recipient ->> 'role', m.template
  from messages m join cases c on c.id = m.case_id
 where m.template in ('customer_wrote', 'parcel_differs', 'parcel_not_covered') and m.recipient -> 'staff_ids' = '[]'
   and m.created_at > now() - interval '14 days' and c.erased_at is null
 order by m.position;
`;
