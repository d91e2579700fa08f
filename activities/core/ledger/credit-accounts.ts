import type { Page } from '../../../policy/contracts/common.ts';
import type { CreditAccount, CreditAccountFilter, SpendInput } from '../../../policy/contracts/credit.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { formatMoney } from '../../../policy/money.ts';
import { conflict, ID_ALREADY_USED, notFound, refuseField } from '../../../policy/refusal.ts';
import { type Db, readPage } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { derivedId } from '../../files/hashes.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    credit_accounts: CreditAccount;
  }
}

type CreditAccountRow = Row<'credit_accounts'>;

interface Holder extends Pick<CreditAccountRow, 'tenant_id' | 'kind' | 'customer_id' | 'gift_card' | 'currency'> {
  remedy_id: string;
}

/** Adds to the gift card's or the customer's balance; with neither, to a bearer voucher. Returns the account's id. */
export async function addCredit(
  trx: Db,
  { remedy_id, ...holder }: Holder,
  { key, amount_minor, at }: { key: string; amount_minor: number; at: Date },
): Promise<string> {
  const { tenant_id, kind, gift_card, customer_id } = holder;
  const owner = gift_card ? ['card', gift_card] : customer_id ? ['customer', customer_id] : ['bearer', remedy_id];
  // The id is also the code that spends the balance, so it must not follow from anything that a stranger could know.
  const { secret } = await trx('tenants').where({ id: tenant_id }).first<{ secret: string }>('secret');
  const id = derivedId(secret, kind, ...owner)
    .slice(0, 16)
    .toUpperCase();
  await trx('credit_accounts')
    .insert({ ...holder, id, balance_minor: amount_minor })
    .onConflict(['tenant_id', 'id'])
    .merge({ balance_minor: trx.raw('credit_accounts.balance_minor + excluded.balance_minor') });
  await trx('credit_entries').insert({ tenant_id, key, account_id: id, amount_minor, at });
  return id;
}

export async function requireCreditAccount(db: Db, tenant_id: string, id: string): Promise<CreditAccount> {
  const account = await db('credit_accounts').where({ tenant_id, id }).first();
  if (!account) throw notFound('credit account');
  return account;
}

export function listCreditAccounts(
  db: Db,
  tenant_id: string,
  filter: CreditAccountFilter,
): Promise<Page<CreditAccountRow>> {
  const { limit, cursor, ...columns } = filter;
  return readPage(db('credit_accounts').where({ tenant_id, ...columns }), { limit, cursor }, 'asc');
}

async function lockSpend(trx: Db, tenant_id: string, id: string, spend_id: string) {
  const key = `spend-${derivedId(id, spend_id)}`;
  const account = await trx('credit_accounts').where({ tenant_id, id }).forNoKeyUpdate().first();
  if (!account) throw notFound('credit account');
  return { key, account, earlier: await trx('credit_entries').where({ tenant_id, key }).first() };
}

/** Returns the amount that went back on the balance: 0 for a repeat. */
export async function reverseSpend(
  trx: Db,
  { tenant_id, id: staff_id }: Staff,
  id: string,
  spend_id: string,
): Promise<number> {
  const { key, earlier } = await lockSpend(trx, tenant_id, id, spend_id);
  if (!earlier) throw notFound('spend');
  const amount_minor = -earlier.amount_minor;
  const entry = {
    tenant_id,
    key: `${key} reversed`,
    account_id: id,
    amount_minor,
    reverses: key,
    spend_id,
    staff_id,
    at: new Date(),
  };
  if ((await trx('credit_entries').insert(entry).onConflict().ignore().returning('key')).length === 0) return 0;
  await trx('credit_accounts').where({ tenant_id, id }).increment('balance_minor', amount_minor);
  return amount_minor;
}

/** Returns false for a repeat of an earlier spend. */
export async function spendCredit(
  trx: Db,
  { tenant_id, id: staff_id }: Staff,
  id: string,
  { spend_id, amount_minor }: SpendInput,
): Promise<boolean> {
  const { key, account, earlier } = await lockSpend(trx, tenant_id, id, spend_id);
  if (earlier && (await trx('credit_entries').where({ tenant_id, reverses: key }).first('key')))
    throw conflict('The spend with this id has been put back. Give a new spend a new id');
  if (earlier?.amount_minor === -amount_minor) return false;
  if (earlier) throw conflict(ID_ALREADY_USED);
  if (amount_minor > account.balance_minor)
    throw refuseField('amount_minor', `exceeds the balance of ${formatMoney(account.balance_minor, account.currency)}`);

  await trx('credit_entries').insert({
    tenant_id,
    key,
    account_id: id,
    amount_minor: -amount_minor,
    spend_id,
    staff_id,
    at: new Date(),
  });
  await trx('credit_accounts').where({ tenant_id, id }).decrement('balance_minor', amount_minor);
  return true;
}
