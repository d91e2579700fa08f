const announcing = (table: string, topic: string, events: string, when = 'true') => `
create trigger announce_change after ${events} on ${table} for each row when (${when})
  execute function announce_change('${topic}');`;

export const sql = `
alter table cases add dormant boolean not null default false;
comment on column cases.dormant is 'It has needed no workflow so far. Any event gives it one, as does its wake_at.';
create index on cases (tenant_id, location_id, wake_at) where dormant and status = 'waiting';

create table alarm_clocks (
  tenant_id text not null references tenants,
  location_id text not null,
  due_at timestamptz,
  primary key (tenant_id, location_id)
);
comment on column alarm_clocks.due_at is 'When its workflow next looks at the location''s dormant cases.';

alter table payment_attempts add case_calls_until timestamptz;
comment on column payment_attempts.case_calls_until is 'Until then the first call is the case''s own workflow''s to make, and nobody else calls.';

alter table approvals add is_batch boolean not null default false;
update approvals set is_batch = true where case_id in (select id from cases where kind in ('sweep', 'issue_batch'));
create index on approvals (tenant_id, (not escalated), is_batch, deadline_at, position) where status = 'pending';

-- Tells open consoles what to read again, in whichever process they are.
create function announce_change() returns trigger language plpgsql as $$
begin
  perform pg_notify('changed', new.tenant_id || ' ' || tg_argv[0]);
  return null;
end $$;
${announcing('approvals', 'approvals', 'insert or update')}
${announcing('tasks', 'tasks', 'insert or update')}
${announcing('inbox', 'messages', 'insert or update of status')}
${announcing('issues', 'issues', 'insert or update of status, held')}
${announcing('erasures', 'erasures', 'insert or update of status, waits_for')}
${announcing('payment_differences', 'payment-differences', 'insert or update')}
${announcing('reconciliations', 'reconciliations', 'insert or update')}
${announcing('messages', 'webhook-deliveries', 'update of status', "new.audience = 'webhook'")}

create function announce_case_change() returns trigger language plpgsql as $$
begin
  perform pg_notify('changed', concat_ws(' ', new.tenant_id, case when not new.dormant then 'cases' end, 'case:' || upper(right(new.id, 8)),
    case when old.attention <> new.attention then 'attention' end,
    case when 'specialist' in (old.waiting_for, new.waiting_for) then 'handoffs' end));
  return null;
end $$;
create trigger announce_change after update on cases for each row
  when (new.status <> 'running' and (old.status, old.handled_seq, old.state) <> (new.status, new.handled_seq, new.state)
        or old.attention <> new.attention
        or old.waiting_for = 'specialist' and (old.waiting_for, old.outcome) is distinct from (new.waiting_for, new.outcome) or old.state -> 'progress' is distinct from new.state -> 'progress')
  execute function announce_case_change();

-- What changes on a case's page without a change to the case's own row.
create function announce_part_change() returns trigger language plpgsql as $$
begin
  perform pg_notify('changed', new.tenant_id || ' case:' || upper(right(new.case_id, 8)));
  return null;
end $$;
create trigger announce_part_change after update on approvals for each row execute function announce_part_change();
create trigger announce_part_change after update of status on messages for each row
  when (new.case_id is not null and old.attempted and old.status <> new.status) execute function announce_part_change();

-- Each word, and how it begins and ends, one of which a typo leaves intact. The tenant is part of every key.
create function product_keys(tenant_id text, name text) returns text[] language sql immutable parallel safe cost 5000 as $$
  select array(
    select distinct tenant_id || ' ' || key
      from regexp_split_to_table(lower(name), '[ -/:-@[-\`{-~‘’“”–—®™°।]+') as said,
           regexp_replace(said, '(?<=...)s$', '') as word,
           unnest(array[word, left(word, 3) || '-', '-' || right(word, 3)]) as key
     where length(word) > 2)
$$;
create index on products using gin (product_keys(tenant_id, name));
create index on products (tenant_id, lower(sku));
`;
