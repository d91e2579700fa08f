import { taxCharged } from '../../../policy/books/tax.ts';
import type { CreditedPart } from '../../../policy/contracts/retail.ts';
import { sum } from '../../../policy/money.ts';
import { ledgerLines, shippingPaid } from '../../../policy/orders/paid-lines.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { findOrder } from '../../core/retail/orders.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import { JOURNAL } from './journal.ts';
import { allOf } from './paging.ts';

export interface Breach {
  check: string;
  /** The remedy, order or account at fault. */
  id: string;
}

export const BOOK_CHECKS: Record<string, string> = {
  'a settled refund has no credit note for its amount': `
    select r.id from remedies r left join credit_notes n on n.remedy_id = r.id,
           lateral (select coalesce(sum(settled_by(movement, amount)), 0) as settled from ledger_entries
                     where remedy_id = r.id and account like 'payment:%') e
     where r.tenant_id = :tenant_id
       and (r.status = 'settled' and coalesce(n.total_minor, 0) <> e.settled or r.status = 'released' and n.remedy_id is not null)`,
  "a credit note's lines do not add up to it": `
    select remedy_id as id from credit_notes where tenant_id = :tenant_id
       and total_minor <> (select sum((line ->> 'gross_minor')::bigint) from jsonb_array_elements(content -> 'lines') line)`,
  "a year's credit notes have a gap in their numbers": `
    select year::text as id from credit_notes where tenant_id = :tenant_id and year is not null group by year
    having count(serial) <> count(*) or max(serial) <> count(*)`,
  "a payment's dates do not fit its status": `
    select id from payment_attempts where tenant_id = :tenant_id
       and (status = 'settled') <> (settled_at is not null and reversed_at is null)`,
};

const EXPECTED = `
  select case when account like 'payment:%' then 'paid back' when account = 'bonus' then 'credit_bonus' else account end as name,
         sum(settled_by(movement, amount)) as total
    from ledger_entries where tenant_id = :tenant_id and remedy_id is not null and (account like 'payment:%' or account in ('goodwill', 'bonus')) group by 1
  union all select 'credited', sum(total_minor) from credit_notes where tenant_id = :tenant_id
  union all select kind, -sum(balance_minor) from credit_accounts where tenant_id = :tenant_id group by kind`;

/** The journal is worked out from payments and notes, so the ledger's entries and the balances are a second opinion. */
async function* journalBreaches(db: Db, tenant: Tenant): AsyncGenerator<Breach> {
  const totals = new Map<string, number>();
  const unbalanced = new Map<string, number>();
  for await (const { entry_id, account_name, debit_minor, credit_minor } of allOf(db, tenant, JOURNAL, {})) {
    totals.set(account_name, (totals.get(account_name) ?? 0) + debit_minor - credit_minor);
    unbalanced.set(entry_id, (unbalanced.get(entry_id) ?? 0) + debit_minor - credit_minor);
    if (unbalanced.get(entry_id) === 0) unbalanced.delete(entry_id);
  }
  for (const id of unbalanced.keys()) yield { check: 'a journal entry does not balance', id };

  const rows = await rowsOf<{ name: string; total: number | null }>(db, EXPECTED, { tenant_id: tenant.id });
  const expected = new Map(rows.map(({ name, total }) => [name, total ?? 0]));
  expected.set('refunds_payable', (expected.get('paid back') ?? 0) - (expected.get('credited') ?? 0));
  for (const id of ['refunds_payable', 'goodwill', 'credit_bonus', 'store_credit', 'gift_card'])
    if ((totals.get(id) ?? 0) !== (expected.get(id) ?? 0))
      yield { check: 'an account of the journal differs from the ledger', id };
}

const GIVEN_BACK = `
  select order_id, jsonb_agg(part) as parts from (
    select order_id, jsonb_array_elements(content -> 'lines') as part from credit_notes where tenant_id = :tenant_id
    union all select order_id, jsonb_array_elements(document -> 'replaces') from order_amendments where tenant_id = :tenant_id) parts
   where order_id > :after and (part ->> 'tax_minor')::bigint > 0 group by 1 order by 1 limit 1000`;

async function* taxBreaches(db: Db, tenant_id: string, after = ''): AsyncGenerator<Breach> {
  const orders = await rowsOf<{ order_id: string; parts: CreditedPart[] }>(db, GIVEN_BACK, { tenant_id, after });
  for (const { order_id, parts } of orders) {
    const order = await findOrder(db, tenant_id, order_id);
    const shipping = order && {
      line_id: null,
      paid_minor: shippingPaid(order),
      tax_minor: 0,
      tax_rate_pct: order.shipping_tax_rate_pct,
    };
    const lines = new Map([...(order ? ledgerLines(order) : []), shipping].map((line) => [line?.line_id, line]));
    const is_over = [...new Set(parts.map(({ line_id }) => line_id))].some((line_id) => {
      const [line, own] = [lines.get(line_id), parts.filter((part) => part.line_id === line_id)];
      const rate_pct = Math.max(...own.map((part) => part.rate_pct ?? 0));
      return (
        !line ||
        sum(own.map((part) => part.tax_minor)) > taxCharged({ ...line, tax_rate_pct: line.tax_rate_pct ?? rate_pct })
      );
    });
    if (is_over) yield { check: 'more tax was given back than was charged', id: order_id };
  }
  const last = orders.at(-1);
  if (last) yield* taxBreaches(db, tenant_id, last.order_id);
}

/** Give it one snapshot, since it compares several readings. */
export async function* bookBreaches(trx: Db, tenant: Tenant): AsyncGenerator<Breach> {
  yield* journalBreaches(trx, tenant);
  yield* taxBreaches(trx, tenant.id);
}
