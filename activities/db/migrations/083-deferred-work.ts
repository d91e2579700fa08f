export const sql = `
-- What one case leaves for another, whose lock it may not take. A row is deleted in the transaction that does its work.
create table deferred_work (
  position bigint generated always as identity primary key,
  tenant_id text not null references tenants,
  type text not null,
  subject_id text not null,
  amount_minor bigint not null default 0,
  due_at timestamptz not null default now()
);

-- Earlier versions only sent an alert about these two.
insert into deferred_work (tenant_id, type, subject_id)
select claim.tenant_id, 'withdraw_claim', claim.id
  from cases claim join cases its_return on its_return.id = claim.state ->> 'return_id'
 where claim.kind = 'supplier_claim' and claim.outcome is null
   and its_return.outcome in ('rejected', 'expired', 'refused', 'cancelled');

insert into deferred_work (tenant_id, type, subject_id, amount_minor)
select o.tenant_id, 'owe_left_over', o.id, sum(r.amount_minor)
  from orders o join remedies r on (r.tenant_id, r.order_id) = (o.tenant_id, o.id)
 where o.stopped_at is not null and o.erased_at is null and r.status = 'released' and r.kind <> 'goodwill'
   and exists (select from ledger_entries e where e.remedy_id = r.id and e.movement = 'release' and e.at >= o.stopped_at)
 group by o.tenant_id, o.id;
`;
