export const sql = `
-- These guard new writes only, so nothing that is already stored can stop the migration. \`audit verify\` reads the rest.

create table remedy_transitions (
  from_status text not null,
  to_status text not null,
  primary key (from_status, to_status)
);
insert into remedy_transitions values
  ('reserved', 'submitted'), ('reserved', 'settled'), ('reserved', 'released'),
  ('submitted', 'unknown'), ('submitted', 'failed'), ('submitted', 'settled'),
  -- A payout that staff have not handed over yet can be cancelled.
  ('submitted', 'reserved'), ('submitted', 'released'),
  ('unknown', 'submitted'), ('unknown', 'failed'), ('unknown', 'settled'),
  ('failed', 'submitted'), ('failed', 'unknown'), ('failed', 'settled'),
  -- A provider can fail a refund weeks after it settled.
  ('settled', 'failed');

-- What one entry adds to its account's two totals.
create function reserved_by(movement text, amount bigint) returns bigint language sql immutable as $$
  select case when movement in ('reserve', 'reverse') then amount else -amount end
$$;
create function settled_by(movement text, amount bigint) returns bigint language sql immutable as $$
  select case movement when 'settle' then amount when 'reverse' then -amount else 0 end
$$;

create function refuse_unless(holds boolean, rule text, owner text) returns void language plpgsql as $$
begin
  if holds is not true then
    raise check_violation using constraint = rule, message = format('%s violates %s', owner, rule);
  end if;
end $$;

create or replace function post_ledger_entry() returns trigger language plpgsql as $$
declare
  own record;
  owner text := coalesce(new.remedy_id, new.outside_refund_id);
begin
  -- First, because the account's row lock makes a concurrent entry wait, and then count this one.
  update ledger_accounts
     set reserved = reserved + reserved_by(new.movement, new.amount),
         settled = settled + settled_by(new.movement, new.amount)
   where (tenant_id, order_id, name) = (new.tenant_id, new.order_id, new.account);

  select count(*) as entries, coalesce(sum(reserved_by(movement, amount)), 0) as reserved,
         coalesce(sum(settled_by(movement, amount)), 0) as settled
    into own
    from (select account, movement, amount from ledger_entries where remedy_id = new.remedy_id
          union all
          select account, movement, amount from ledger_entries where outside_refund_id = new.outside_refund_id) earlier
   where account = new.account;
  if new.movement = 'reserve' then
    -- An outside refund takes more as our own remedies make room.
    perform refuse_unless(own.entries = 0 or new.remedy_id is null, 'reserved_once', owner);
  else
    perform refuse_unless(
      new.amount <= case new.movement when 'reverse' then own.settled else own.reserved end,
      'within_own_reservation', owner);
  end if;
  return new;
end $$;

-- The entries are posted first, and the status follows them.
create function guard_remedy_status() returns trigger language plpgsql as $$
begin
  perform refuse_unless(
    exists (select from remedy_transitions where (from_status, to_status) = (old.status, new.status)),
    'remedy_transitions', format('%s, from %s to %s,', new.id, old.status, new.status));
  if new.status in ('settled', 'released') then
    perform refuse_unless(
      not exists (select from ledger_entries where remedy_id = new.id group by account
                  having sum(reserved_by(movement, amount)) <> 0
                      or new.status = 'released' and sum(settled_by(movement, amount)) <> 0),
      'resolved_in_full', new.id);
  end if;
  return null;
end $$;
create trigger guard_status after update of status on remedies
  for each row when (old.status <> new.status) execute function guard_remedy_status();

create function guard_remedy_claim() returns trigger language plpgsql as $$
begin
  perform refuse_unless(old.status = 'reserved' and new.amount_minor <= old.amount_minor, 'only_lowered', new.id);
  return null;
end $$;
create trigger guard_claim after update of claim on remedies
  for each row when (old.claim <> new.claim) execute function guard_remedy_claim();
`;
