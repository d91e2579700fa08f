import type { CreditBalance } from '../../../policy/contracts/books.ts';
import type { Page, PageQuery } from '../../../policy/contracts/common.ts';
import type { CreditAccount, SpendInput, SpendView } from '../../../policy/contracts/credit.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { LIMITS } from '../../../policy/limits.ts';
import { formatMoney } from '../../../policy/money.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { requireCreditAccount, reverseSpend, spendCredit } from '../../core/ledger/credit-accounts.ts';
import { appendAudit, staffActor } from '../../core/tenants/audit.ts';
import { type Db, readPage } from '../../db/database.ts';
import { boundsOf } from './paging.ts';

/** `change` returns by how much the balance changed, which is nothing for a repeat. */
const changeBalance = (
  db: Db,
  staff: Staff,
  account_id: string,
  what: 'spent' | 'spend_reversed',
  change: (trx: Db) => Promise<number>,
): Promise<CreditAccount> =>
  db.transaction(async (trx) => {
    const { tenant_id } = staff;
    const amount_minor = await change(trx);
    const account = await requireCreditAccount(trx, tenant_id, account_id);
    if (amount_minor > 0) {
      // The whole id would spend the balance, so the trail keeps only its end.
      const result = { account_ends_in: account_id.slice(-6), amount_minor };
      const summary = `${what === 'spent' ? 'Spent' : 'Put back'} ${formatMoney(amount_minor, account.currency)} of credit`;
      await appendAudit(trx, { tenant_id }, { action: `credit.${what}`, actor: staffActor(staff), summary, result });
    }
    return account;
  });

export const spend = (db: Db, staff: Staff, account_id: string, input: SpendInput): Promise<CreditAccount> =>
  changeBalance(db, staff, account_id, 'spent', async (trx) =>
    (await spendCredit(trx, staff, account_id, input)) ? input.amount_minor : 0,
  );

export const takeSpendBack = (db: Db, staff: Staff, account_id: string, spend_id: string): Promise<CreditAccount> =>
  changeBalance(db, staff, account_id, 'spend_reversed', (trx) => reverseSpend(trx, staff, account_id, spend_id));

/** Newest first. */
export async function listSpends(
  db: Db,
  tenant_id: string,
  account_id: string,
  page: PageQuery,
): Promise<Page<SpendView>> {
  await requireCreditAccount(db, tenant_id, account_id);
  const spends = db('credit_entries as e')
    .where({ tenant_id, account_id, reverses: null })
    .whereNotNull('spend_id')
    .select(
      '*',
      db.raw(
        'exists (select from credit_entries r where (r.tenant_id, r.reverses) = (e.tenant_id, e.key)) as reversed',
      ),
    );
  const { items, next_cursor } = await readPage<Omit<SpendView, 'at'> & { position: number; at: Date }>(
    spends,
    page,
    'desc',
  );
  return {
    next_cursor,
    items: items.map((row) => ({ ...row, amount_minor: -row.amount_minor, at: row.at.toISOString() })),
  };
}

export async function creditLiability(db: Db, tenant: Tenant, as_of?: string): Promise<number> {
  const entries = db('credit_entries')
    .where({ tenant_id: tenant.id })
    .where('at', '<', boundsOf(tenant, { to: as_of }).end);
  return (await entries.sum<{ sum: number | null }[]>('amount_minor'))[0]?.sum ?? 0;
}

/** Those that were not empty at the end of that day. */
export async function creditBalances(
  db: Db,
  tenant: Tenant,
  { as_of, ...page }: PageQuery & { as_of?: string | undefined },
): Promise<Page<CreditBalance>> {
  const accounts = db('credit_accounts as a')
    .joinRaw(
      ', lateral (select sum(amount_minor) as balance from credit_entries e where (e.tenant_id, e.account_id) = (a.tenant_id, a.id) and at < ?) s',
      [boundsOf(tenant, { to: as_of }).end],
    )
    .where({ tenant_id: tenant.id })
    .where('balance', '<>', 0)
    .select(
      'position',
      'position as account_number',
      'kind',
      'customer_id',
      'balance as balance_minor',
      db.raw('right(id, 4) as code_ends_in'),
    );
  return readPage<CreditBalance & { position: number }>(accounts, page, 'asc');
}

export async function* allBalances(db: Db, tenant: Tenant, as_of?: string): AsyncGenerator<CreditBalance> {
  let cursor: string | undefined;
  do {
    const { items, next_cursor } = await creditBalances(db, tenant, { as_of, cursor, limit: LIMITS.page_size });
    yield* items;
    cursor = next_cursor ?? undefined;
  } while (cursor);
}
