export const sql = `
alter table products add cost_minor bigint, add tax_rate_pct numeric(6, 3);

alter table payment_attempts add settled_at timestamptz, add reversed_at timestamptz, add handed_over_by text,
  add location_id text;
comment on column payment_attempts.reversed_at is 'When it failed, if it had settled before.';

-- A ledger entry does not name its attempt. The last to settle is the one that stands, and earlier ones were reversed.
with settlings as (
  select remedy_id, account, at, position,
         row_number() over (partition by remedy_id, account order by position desc) as from_last
    from ledger_entries where movement = 'settle' and remedy_id is not null
     and (account in ('goodwill', 'bonus') or account like 'payment:%')),
candidates as (
  select id, remedy_id, account,
         row_number() over (partition by remedy_id, account
                            order by status = 'settled' desc, (provider_ref is not null or paid_by = 'outside') desc, position desc) as from_last
    from payment_attempts where status in ('settled', 'failed'))
update payment_attempts p
   set settled_at = date_trunc('milliseconds', s.at),
       reversed_at = (select date_trunc('milliseconds', min(e.at)) from ledger_entries e
                       where (e.remedy_id, e.account, e.movement) = (s.remedy_id, s.account, 'reverse') and e.position > s.position)
  from candidates c join settlings s using (remedy_id, account, from_last) where c.id = p.id;

update payment_attempts p
   set location_id = coalesce(c.location_id, o.document ->> 'location_id'),
       handed_over_by = (select substr(e.actor, 7) from case_events e
                          where p.paid_by = 'person' and e.case_id = p.case_id and e.type = 'paid_out'
                          order by abs(extract(epoch from e.recorded_at - p.settled_at)) limit 1)
  from remedies r join cases c on c.id = r.case_id join orders o on (o.tenant_id, o.id) = (r.tenant_id, r.order_id)
 where r.id = p.remedy_id and p.settled_at is not null;

create index on payment_attempts (tenant_id, settled_at) where settled_at is not null;
create index on payment_attempts (tenant_id, reversed_at) where reversed_at is not null;
create trigger booked_once before update on payment_attempts for each row
  when (old.settled_at is not null and (new.settled_at, new.amount_minor, new.method) is distinct from (old.settled_at, old.amount_minor, old.method)
        or old.reversed_at is not null and new.reversed_at is distinct from old.reversed_at)
  execute function refuse_change();

create table credit_notes (
  remedy_id text primary key references remedies,
  position bigint generated always as identity,
  tenant_id text not null,
  order_id text not null,
  case_id text not null,
  issued_at timestamptz not null,
  policy_version integer not null,
  year integer,
  prefix text,
  serial integer,
  total_minor bigint not null,
  has_unknown_rate boolean not null,
  content jsonb not null,
  number text generated always as (prefix || lpad(serial::text, greatest(6, length(serial::text)), '0')) stored
);
comment on table credit_notes is 'What each refund gave back of its sale. Only one with a year is issued as a document.';
create unique index on credit_notes (tenant_id, year, serial) where serial is not null;
create index on credit_notes (tenant_id, number) where number is not null;
create index on credit_notes (tenant_id, issued_at);
create index on credit_notes (tenant_id, order_id);
create index on credit_notes (case_id);

create table credit_note_counters (
  tenant_id text not null references tenants,
  year integer not null,
  last_serial integer not null,
  primary key (tenant_id, year)
);

-- It runs as the transaction commits. So the counter is the last lock that anyone takes, and is held for no round trip.
create function number_credit_note() returns trigger language plpgsql as $$
declare next integer;
begin
  insert into credit_note_counters as c values (new.tenant_id, new.year, 1)
    on conflict (tenant_id, year) do update set last_serial = c.last_serial + 1 returning last_serial into next;
  update credit_notes set serial = next where remedy_id = new.remedy_id;
  return null;
end $$;
create constraint trigger number_at_commit after insert on credit_notes deferrable initially deferred
  for each row when (new.year is not null) execute function number_credit_note();

create trigger append_only
  before update of remedy_id, tenant_id, order_id, case_id, issued_at, policy_version, year, prefix, total_minor, has_unknown_rate, content
  or delete or truncate on credit_notes execute function refuse_change();
create trigger numbered_once before update of serial on credit_notes for each row
  when (old.serial is not null or old.year is null) execute function refuse_change();

-- Earlier refunds get no number. Their sales had no rates, so only tax that was added on top is known.
with settled as (
  select r.*, c.policy_version, o.document, first.at, first.total_minor
    from remedies r join cases c on c.id = r.case_id join orders o on (o.tenant_id, o.id) = (r.tenant_id, r.order_id),
         lateral (select max(at) as at, sum(amount_minor) as total_minor, count(*) as tenders from (
           select min(settled_at) as at, min(amount_minor) as amount_minor from payment_attempts
            where remedy_id = r.id and account like 'payment:%' and settled_at is not null group by account) each) first
   where first.tenders > 0
     and first.tenders = (select count(*) from jsonb_array_elements(r.claim -> 'sources') s where s ->> 'account' like 'payment:%')),
claimed as (
  select s.id, s.total_minor, l.*, sold.line ->> 'name' as name, (sold.line ->> 'tax_minor')::numeric / nullif(a.capacity, 0) as tax_share,
         sum(l.amount_minor) over (partition by s.id) + (s.claim ->> 'shipping_minor')::bigint as worth
    from settled s cross join jsonb_to_recordset(s.claim -> 'lines') as l (line_id text, sku text, qty numeric, amount_minor bigint)
    left join ledger_accounts a on (a.tenant_id, a.order_id, a.name) = (s.tenant_id, s.order_id, 'value:' || l.line_id)
    left join lateral (
      select line from (
        select jsonb_array_elements(s.document -> 'lines') as line
        union all select jsonb_array_elements(m.document -> 'lines') from order_amendments m
                   where (m.tenant_id, m.order_id) = (s.tenant_id, s.order_id)) lines
       where line ->> 'line_id' = l.line_id limit 1) sold on true),
parts as (
  select id, sum(gross) as gross_minor,
         jsonb_agg(jsonb_build_object('kind', 'goods', 'line_id', line_id, 'sku', sku, 'name', coalesce(name, sku), 'qty', qty, 'rate_pct', null,
                                      'gross_minor', gross, 'tax_minor', coalesce(floor(gross * tax_share + 1e-9), 0))) as lines
    from claimed, lateral (select floor(amount_minor::numeric * least(total_minor, worth) / greatest(worth, 1)) as gross) lowered group by id)
insert into credit_notes (remedy_id, tenant_id, order_id, case_id, issued_at, policy_version, total_minor, has_unknown_rate, content)
select s.id, s.tenant_id, s.order_id, s.case_id, s.at, s.policy_version, s.total_minor, true,
       jsonb_build_object('buyer', null,
         'sale', jsonb_build_object('number', coalesce(s.document ->> 'receipt_number', s.order_id), 'date', left(s.document ->> 'placed_at', 10),
                                    'channel', s.document ->> 'channel', 'region', null),
         'lines', coalesce(p.lines, '[]') || case when rest = 0 then '[]' else jsonb_build_array(jsonb_build_object(
           'kind', case when (s.claim ->> 'shipping_minor')::bigint > 0 then 'shipping' else 'other' end, 'line_id', null, 'sku', null,
           'name', 'Other', 'qty', 1, 'rate_pct', null, 'gross_minor', rest, 'tax_minor', 0)) end)
  from settled s left join parts p using (id), lateral (select s.total_minor - coalesce(p.gross_minor, 0) as rest) unlisted
 order by s.at;

alter table credit_entries add position bigint generated always as identity, add spend_id text, add staff_id text,
  add reverses text, add unique (tenant_id, reverses);
comment on column credit_entries.reverses is 'The key of the spend that it takes back.';
create index on credit_entries (tenant_id, at);
create index on credit_entries (tenant_id, account_id, at);

-- For a time that JSON holds. It has its offset, so no setting can change what it means.
create function instant(iso text) returns timestamptz language plpgsql immutable as $$ begin return iso::timestamptz; end $$;
create index on order_amendments (tenant_id, instant(document ->> 'at'));

-- Goods leave the books at the cost that they had on that day.
alter table returned_goods add released_at timestamptz, add cost_minor bigint;
alter table sweep_actions add cost_minor bigint;
create function note_cost() returns trigger language plpgsql as $$
begin
  new.cost_minor := (select cost_minor from products where (tenant_id, sku) = (new.tenant_id, new.sku));
  return new;
end $$;
create trigger note_cost before insert on returned_goods for each row when (new.disposition = 'write_off') execute function note_cost();
create trigger note_released_cost before update of released_as on returned_goods for each row
  when (new.released_as = 'write_off') execute function note_cost();
create trigger note_cost before insert on sweep_actions for each row when (new.removed_qty > 0) execute function note_cost();
create index on returned_goods (tenant_id, coalesce(released_at, received_at)) where coalesce(released_as, disposition) = 'write_off';
create index on sweep_actions (tenant_id, applied_at) where removed_qty > 0;
create index on cases (tenant_id, instant(state ->> 'changed_at')) where kind = 'supplier_claim' and state ->> 'rma_status' = 'credited';

insert into staff (tenant_id, id, role, name) select id, 'finance', 'finance', 'Demo finance' from tenants where demo on conflict do nothing;
`;
