import type { BooksView, Days } from '../../../policy/contracts/books.ts';
import type { Report } from '../../../policy/contracts/reports.ts';
import { sum } from '../../../policy/money.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { localDate } from '../../../policy/time.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import { type Layout, reportOf } from '../reports/tables.ts';
import { creditLiability } from './credit.ts';
import { JOURNAL } from './journal.ts';
import { EXCHANGED_AT, WRITE_OFFS } from './lists.ts';
import { allOf, boundsOf } from './paging.ts';

const ACCOUNTS: Layout = {
  title: 'Totals by account',
  description: "The period's journal, added up",
  columns: {
    account: ['Account', 'name'],
    account_name: ['Name', 'text'],
    debit_minor: ['Debit', 'money'],
    credit_minor: ['Credit', 'money'],
  },
};

const TAX: Layout = {
  title: 'Tax by rate',
  description: 'What was given back, less what was supplied in exchange',
  columns: { rate: ['Rate', 'text'], net_minor: ['Net', 'money'], tax_minor: ['Tax', 'money'] },
};

const CASH: Layout = {
  title: 'Paid out by staff',
  description: 'To check against each drawer',
  columns: {
    date: ['Day', 'date'],
    store: ['Store', 'name'],
    staff: ['By', 'name'],
    payouts: ['Payouts', 'count'],
    cash_minor: ['Cash', 'money'],
    other_minor: ['In another way', 'money'],
    taken_minor: ['Cash taken for exchanges', 'money'],
  },
};

export async function journalTotals(db: Db, tenant: Tenant, days: Days): Promise<Record<'accounts' | 'tax', Report>> {
  const accounts = new Map<
    string,
    { account: string; account_name: string; debit_minor: number; credit_minor: number }
  >();
  const rates = new Map<string, { rate: string; net_minor: number; tax_minor: number }>();
  for await (const { account, account_name, debit_minor, credit_minor, tax_rate: rate } of allOf(
    db,
    tenant,
    JOURNAL,
    days,
  )) {
    const key = `${account} ${account_name}`;
    const total = accounts.get(key) ?? { account, account_name, debit_minor: 0, credit_minor: 0 };
    total.debit_minor += debit_minor;
    total.credit_minor += credit_minor;
    accounts.set(key, total);
    if (rate === null) continue;
    const at_rate = rates.get(rate) ?? { rate, net_minor: 0, tax_minor: 0 };
    at_rate[account_name === 'tax' ? 'tax_minor' : 'net_minor'] += debit_minor - credit_minor;
    rates.set(rate, at_rate);
  }
  const inOrder = <Row>(rows: Map<string, Row>) =>
    [...rows].toSorted(([a], [b]) => a.localeCompare(b, 'en', { numeric: true })).map(([, row]) => row);
  return {
    accounts: reportOf('accounts', ACCOUNTS, inOrder(accounts)),
    tax: reportOf(
      'tax',
      TAX,
      inOrder(rates).toSorted((a, b) => parseFloat(a.rate) - parseFloat(b.rate) || 0),
    ),
  };
}

export async function cashPaidOut(db: Db, tenant: Tenant, days: Days): Promise<Report> {
  const rows = await rowsOf<Report['total']>(
    db,
    `select to_char(at at time zone :zone, 'YYYY-MM-DD') as date, m.location_id, m.staff_id,
            coalesce(l.name, m.location_id) as store, coalesce(s.name, m.staff_id) as staff, sum(payouts) as payouts,
            coalesce(sum(amount_minor) filter (where payouts = 1 and starts_with(method, 'cash')), 0) as cash_minor,
            coalesce(sum(amount_minor) filter (where not starts_with(method, 'cash')), 0) as other_minor,
            coalesce(sum(amount_minor) filter (where payouts = 0), 0) as taken_minor
       from (select settled_at as at, location_id, handed_over_by as staff_id, 1 as payouts, method, amount_minor
               from payment_attempts
              where tenant_id = :tenant_id and paid_by = 'person' and settled_at >= :start and settled_at < :end
              union all
             select instant(a.document ->> 'at'), ${EXCHANGED_AT},
                    (select substr(actor, 7) from case_events where case_id = c.id and type = 'collected' order by seq desc limit 1),
                    0, 'cash', (a.document #>> '{payment,amount_minor}')::bigint
               from order_amendments a join cases c on c.id = a.document ->> 'case_id'
              where a.tenant_id = :tenant_id and a.document #>> '{payment,method}' = 'cash'
                and instant(a.document ->> 'at') >= :start and instant(a.document ->> 'at') < :end) m
       left join locations l on (l.tenant_id, l.id) = (:tenant_id, m.location_id)
       left join staff s on (s.tenant_id, s.id) = (:tenant_id, m.staff_id)
      group by 1, 2, 3, 4, 5 order by 1, 4, 5`,
    { tenant_id: tenant.id, zone: tenant.policy.time_zone, ...boundsOf(tenant, days) },
  );
  return reportOf('cash', CASH, rows);
}

/** This month so far, unless the days are given. */
export async function summarise(db: Db, tenant: Tenant, given: Days): Promise<BooksView> {
  const { books, time_zone } = tenant.policy;
  const to = given.to ?? localDate(new Date(), time_zone);
  const days = { from: given.from ?? `${to.slice(0, 8)}01`, to };
  async function count(from: string, at: string): Promise<number> {
    const sql = `select count(*) from ${from} and ${at} >= :start and ${at} < :end`;
    return (
      (await rowsOf<{ count: number }>(db, sql, { tenant_id: tenant.id, ...boundsOf(tenant, days) }))[0]?.count ?? 0
    );
  }

  const { accounts, tax } = await journalTotals(db, tenant, days);
  return {
    ...days,
    reports: [accounts, tax, await cashPaidOut(db, tenant, days)],
    credit_liability_minor: await creditLiability(db, tenant, to),
    unknown_rates: await count(
      'credit_notes where tenant_id = :tenant_id and number is not null and has_unknown_rate',
      'issued_at',
    ),
    unknown_costs: sum(
      await Promise.all(WRITE_OFFS.map(({ from, at }) => count(`${from} and cost_minor is null`, at))),
    ),
    names_seller: !books.credit_notes || books.seller !== undefined,
  };
}
