export const sql = `
alter table cases add parent_id text references cases, add child_ids text[] not null default '{}';
comment on column cases.parent_id is 'The open case that speaks for this one, and whose lock is taken before this one''s.';
comment on column cases.child_ids is 'The cases that it opened and reports on.';

alter table remedies add split_from text references remedies;
comment on column remedies.split_from is 'The remedy that it was a part of when that was authorised.';

alter table return_shipments drop constraint return_shipments_write_id_fkey;
alter table return_shipments rename write_id to key;

alter table stock add quarantined numeric(15, 3) not null default 0 check (quarantined >= 0);

create table returned_goods (
  id text primary key,
  position bigint generated always as identity,
  tenant_id text not null references tenants,
  case_id text not null references cases,
  order_id text,
  line_id text,
  sku text not null,
  qty numeric(15, 3) not null check (qty > 0),
  location_id text not null,
  condition text,
  disposition text not null,
  received_at timestamptz not null,
  unpaid boolean not null default false,
  released_as text check (released_as is null or disposition = 'quarantine'),
  released_by text
);
comment on column returned_goods.unpaid is 'No return covers it, so it is still its sender''s.';
create index on returned_goods (case_id);
create index on returned_goods (tenant_id, order_id) where unpaid;
create index on returned_goods (tenant_id, position) where disposition = 'quarantine' and released_as is null;

create index on cases (tenant_id, (state -> 'label' ->> 'tracking_number')) where state -> 'label' ->> 'tracking_number' is not null;
create index on cases (tenant_id, (state -> 'sent' ->> 'tracking_number')) where state -> 'sent' ->> 'tracking_number' is not null;
create trigger announce_change after insert or update on returned_goods for each row
  when (new.disposition = 'quarantine') execute function announce_change('quarantine');

create table portal_visits (
  token_hash text primary key,
  tenant_id text not null references tenants,
  order_id text,
  number_hash text not null,
  is_gift boolean not null,
  gift_hash text,
  code_hash text not null,
  tries integer not null default 0,
  verified boolean not null default false,
  begun_at timestamptz not null
);
comment on column portal_visits.order_id is 'Null after a wrong guess, which must look like a right one.';
create index on portal_visits (tenant_id, order_id);
create index on portal_visits (tenant_id, number_hash);
create index on portal_visits (begun_at);

create trigger end_tasks after update of waiting_for on cases for each row
  when (old.waiting_for is not null and new.waiting_for is distinct from old.waiting_for)
  execute function end_tasks_about();

-- A chat that waits for a parcel opens its return when it next looks, so that Receiving and the tills can find it.
insert into deferred_work (tenant_id, type, subject_id)
select distinct tenant_id, 'open_returns', case_id from writes where status = 'underway' and waiting_for = 'delivery';
`;
