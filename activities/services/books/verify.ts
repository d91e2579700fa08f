import { allKinds } from '../../core/cases/kind.ts';
import { HAS_AUTHORITY } from '../../core/ledger/authority.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import { BOOK_CHECKS, bookBreaches, type Breach } from './verify-books.ts';

const PAID = "p.tenant_id = :tenant_id and p.status not in ('failed', 'created', 'withdrawn')";

/** The sum of those payments of the order `o`, at the sale or by an amendment, of which `condition` is true. */
const paymentsWhere = (condition: string) => `
  (select coalesce(sum((paid ->> 'amount_minor')::bigint), 0)
     from (select jsonb_array_elements(o.document -> 'payments') as paid
           union all
           select a.document -> 'payment' from order_amendments a where (a.tenant_id, a.order_id) = (o.tenant_id, o.id)) payments
    where ${condition})`;

/** What the order `o` was paid in empties. */
const EMPTIES = `(select coalesce(sum(round(-unit_price_minor * qty) + tax_minor), 0)
  from jsonb_to_recordset(o.document -> 'lines') as l (kind text, unit_price_minor bigint, qty numeric, tax_minor bigint)
 where kind = 'deposit' and unit_price_minor < 0)`;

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
      join payment_attempts p on p.remedy_id = r.id and ${PAID} and p.account <> 'bonus'
     group by o.tenant_id, o.id
    having sum(p.amount_minor) - ${EMPTIES} > ${paymentsWhere('true')}
        or sum(p.amount_minor) filter (where p.paid_by <> 'door') - ${EMPTIES} >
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

  'a remedy reserved twice, or used more than it reserved': `
    select distinct remedy_id as id from (
        select remedy_id, count(*) filter (where movement = 'reserve') over so_far as reservations,
               sum(reserved_by(movement, amount)) over so_far as reserved, sum(settled_by(movement, amount)) over so_far as settled
          from ledger_entries where tenant_id = :tenant_id and remedy_id is not null
        window so_far as (partition by remedy_id, account order by position)) running
     where reservations <> 1 or reserved < 0 or settled < 0`,

  "a remedy's entries do not fit its status and amount": `
    select r.id from remedies r
      left join (select remedy_id, account, sum(reserved_by(movement, amount)) as reserved, sum(settled_by(movement, amount)) as settled
                   from ledger_entries where tenant_id = :tenant_id group by remedy_id, account) e on e.remedy_id = r.id
     where r.tenant_id = :tenant_id group by r.id
    having r.status in ('settled', 'released') and bool_or(e.reserved <> 0)
        or r.status in ('reserved', 'released') and bool_or(e.settled <> 0)
        or r.status <> 'released' and r.amount_minor <>
           coalesce(sum(e.reserved + e.settled) filter (where e.account in ('goodwill', 'bonus') or e.account like 'payment:%'), 0)`,

  'a remedy changed status in a way that is not allowed': `
    select distinct r.id from remedies r
      join (select result ->> 'remedy_id' as remedy_id, split_part(action, '.', 2) as status,
                   lead(split_part(action, '.', 2)) over (partition by result ->> 'remedy_id' order by position) as next
              from audit_log
             where tenant_id = :tenant_id and action in (select 'remedy.' || to_status from remedy_transitions)) logged
        on logged.remedy_id = r.id
     where r.tenant_id = :tenant_id and logged.status <> coalesce(logged.next, r.status)
       and (logged.status, coalesce(logged.next, r.status)) not in (select from_status, to_status from remedy_transitions)`,

  'a ledger account does not equal its entries': `
    select a.order_id || ' ' || a.name as id from ledger_accounts a
      left join ledger_entries e on (e.tenant_id, e.order_id, e.account) = (a.tenant_id, a.order_id, a.name)
     where a.tenant_id = :tenant_id group by a.tenant_id, a.order_id, a.name
    having a.reserved <> coalesce(sum(reserved_by(e.movement, e.amount)), 0)
        or a.settled <> coalesce(sum(settled_by(e.movement, e.amount)), 0)`,

  'a credit balance does not equal its entries': `
    select a.id from credit_accounts a left join credit_entries e on (e.tenant_id, e.account_id) = (a.tenant_id, a.id)
     where a.tenant_id = :tenant_id group by a.tenant_id, a.id
    having a.balance_minor <> coalesce(sum(e.amount_minor), 0)`,
};

export async function verifyLedger(db: Db, tenant_id: string): Promise<{ payments: number; findings: Breach[] }> {
  const findings: Breach[] = [];
  for (const [check, sql] of [CHECKS, BOOK_CHECKS, ...allKinds().map((kind) => kind.audit_checks ?? {})].flatMap(
    (checks) => Object.entries(checks),
  )) {
    for (const { id } of await rowsOf<{ id: string }>(db, sql, { tenant_id })) findings.push({ check, id });
  }
  await db.transaction(
    async (trx) => {
      for await (const breach of bookBreaches(trx, await loadTenant(trx, tenant_id))) findings.push(breach);
    },
    { isolationLevel: 'repeatable read', readOnly: true },
  );
  const [all] = await rowsOf<{ count: number }>(db, `select count(*) from payment_attempts p where ${PAID}`, {
    tenant_id,
  });
  return { payments: all?.count ?? 0, findings };
}
