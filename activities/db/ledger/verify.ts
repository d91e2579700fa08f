import { WRITE_CHECKS } from '../conversations/verify.ts';
import { type Db, rowsOf } from '../database.ts';
import { HAS_AUTHORITY } from './authority.ts';

export interface Finding {
  check: string;
  /** The remedy, order or account at fault. */
  id: string;
}

const PAID = "p.tenant_id = :tenant_id and p.status not in ('failed', 'created', 'withdrawn')";

/** The sum of those payments of the order `o`, at the sale or by an amendment, of which `condition` is true. */
const paymentsWhere = (condition: string) => `
  (select coalesce(sum((paid ->> 'amount_minor')::bigint), 0)
     from (select jsonb_array_elements(o.document -> 'payments') as paid
           union all
           select a.document -> 'payment' from order_amendments a where (a.tenant_id, a.order_id) = (o.tenant_id, o.id)) payments
    where ${condition})`;

// Each query returns what breaks its rule. They start from the payments and the orders as stored, and not from the
// running totals that the ledger's own constraints guard.
const CHECKS: Record<string, string> = {
  'a payment has no authority': `
    select r.id from remedies r
     where r.tenant_id = :tenant_id and exists (select from payment_attempts where remedy_id = r.id) and not ${HAS_AUTHORITY}`,

  'a remedy was not paid exactly its amount': `
    select r.id from remedies r left join payment_attempts p on p.remedy_id = r.id and ${PAID}
     where r.tenant_id = :tenant_id group by r.id
    having coalesce(sum(p.amount_minor), 0) > r.amount_minor
        or r.status = 'settled' and coalesce(sum(p.amount_minor), 0) <> r.amount_minor
        or r.status in ('reserved', 'released') and count(p.id) > 0`,

  'an order was paid back more than was collected': `
    select o.id from orders o
      join remedies r on (r.tenant_id, r.order_id) = (o.tenant_id, o.id) and r.kind <> 'goodwill'
      join payment_attempts p on p.remedy_id = r.id and ${PAID}
     group by o.tenant_id, o.id
    having sum(p.amount_minor) > ${paymentsWhere('true')}
        or sum(p.amount_minor) filter (where p.paid_by <> 'door') >
           ${paymentsWhere("paid ->> 'method' <> 'cash_on_delivery' or o.document ->> 'status' = 'delivered'")}`,

  'the amount due was not lowered by exactly what was approved': `
    select order_id as id from (
        select order_id, (document ->> 'waived_minor')::bigint as amount from order_amendments where tenant_id = :tenant_id
        union all
        select r.order_id, -p.amount_minor from payment_attempts p join remedies r on r.id = p.remedy_id
         where ${PAID} and p.paid_by = 'door') both_sides
     group by order_id having sum(amount) <> 0`,

  'a price difference was booked without approval': `
    select m.order_id as id from order_amendments m
     where m.tenant_id = :tenant_id and (m.document -> 'repriced' is not null or m.document -> 'absorbed_minor' is not null)
       and not exists (select from approvals a
                        where a.id = m.document ->> 'approval_id' and a.status = 'approved' and a.approved_amount_minor >=
                              coalesce((m.document -> 'payment' ->> 'amount_minor')::bigint, 0)
                            + coalesce((m.document ->> 'absorbed_minor')::bigint, 0))`,

  'a ledger account does not equal its entries': `
    select a.order_id || ' ' || a.name as id from ledger_accounts a
      left join ledger_entries e on (e.tenant_id, e.order_id, e.account) = (a.tenant_id, a.order_id, a.name)
     where a.tenant_id = :tenant_id group by a.tenant_id, a.order_id, a.name
    having a.reserved <> coalesce(sum(case when e.movement in ('reserve', 'reverse') then e.amount else -e.amount end), 0)
        or a.settled <> coalesce(sum(case e.movement when 'settle' then e.amount when 'reverse' then -e.amount end), 0)`,

  'a credit balance does not equal its entries': `
    select a.id from credit_accounts a left join credit_entries e on (e.tenant_id, e.account_id) = (a.tenant_id, a.id)
     where a.tenant_id = :tenant_id group by a.tenant_id, a.id
    having a.balance_minor <> coalesce(sum(e.amount_minor), 0)`,
};

export async function verifyLedger(db: Db, tenant_id: string): Promise<{ payments: number; findings: Finding[] }> {
  const findings: Finding[] = [];
  for (const [check, sql] of Object.entries({ ...CHECKS, ...WRITE_CHECKS })) {
    for (const { id } of await rowsOf<{ id: string }>(db, sql, { tenant_id })) findings.push({ check, id });
  }
  const [all] = await rowsOf<{ count: number }>(db, `select count(*) from payment_attempts p where ${PAID}`, {
    tenant_id,
  });
  return { payments: all?.count ?? 0, findings };
}
