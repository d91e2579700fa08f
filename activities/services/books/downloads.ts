import type { Readable } from 'node:stream';
import { rateInWords } from '../../../policy/books/tax.ts';
import type { BookFilter, BookName } from '../../../policy/contracts/books.ts';
import { type Columns, type FileFormat, listColumns } from '../../../policy/contracts/reports.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { Db } from '../../db/database.ts';
import { type Sheet, spreadsheet } from '../../files/spreadsheet.ts';
import { sheetOf } from '../reports/tables.ts';
import { allBalances } from './credit.ts';
import { JOURNAL } from './journal.ts';
import { CREDIT_ENTRIES, CREDIT_NOTES, GOODS_WRITTEN_OFF, REFUNDS } from './lists.ts';
import { allOf, boundsOf } from './paging.ts';
import { cashPaidOut, journalTotals } from './summary.ts';

type Filter = Omit<BookFilter, 'limit'>;

const sheet = (title: string, rows: Sheet['rows'], columns: Columns): Sheet => ({
  title,
  rows,
  columns: listColumns(columns),
});

const DATE: Columns = { date: ['Date', 'date'] };
const ORDER: Columns = { order_id: ['Order', 'name'] };
const STORE: Columns = { location_id: ['Store', 'name'] };
const NOTE: Columns = { credit_note_number: ['Credit note', 'name'] };
const CREDIT_ACCOUNT: Columns = {
  account_number: ['Account', 'name'],
  code_ends_in: ['Code ends in', 'name'],
  kind: ['Kind', 'text'],
  customer_id: ['Customer', 'name'],
};
const BALANCE: Columns = { balance_minor: ['Balance', 'money'] };

async function* notesByRate(db: Db, tenant: Tenant, filter: Filter) {
  for await (const { number, date, order_id, taxes } of allOf(db, tenant, CREDIT_NOTES, filter))
    for (const { rate_pct, net_minor, tax_minor } of taxes)
      yield {
        number,
        date,
        order_id,
        rate: rateInWords(rate_pct),
        net_minor,
        tax_minor,
        total_minor: net_minor + tax_minor,
      };
}

const SHEETS: Record<BookName, (db: Db, tenant: Tenant, filter: Filter) => Sheet | Promise<Sheet>> = {
  journal: (db, tenant, filter) =>
    sheet('Journal', allOf(db, tenant, JOURNAL, filter), {
      entry_id: ['Entry', 'name'],
      ...DATE,
      account: ['Account', 'name'],
      account_name: ['Account name', 'text'],
      debit_minor: ['Debit', 'money'],
      credit_minor: ['Credit', 'money'],
      tax_rate: ['Tax rate', 'name'],
      description: ['Description', 'name'],
      ...ORDER,
      ...STORE,
      ...NOTE,
    }),
  refunds: (db, tenant, filter) =>
    sheet('Refunds', allOf(db, tenant, REFUNDS, filter), {
      ...DATE,
      ...ORDER,
      ...STORE,
      kind: ['Kind', 'text'],
      method: ['Tender', 'text'],
      amount_minor: ['Amount', 'money'],
      ...NOTE,
      paid_by: ['Paid by', 'text'],
      staff_id: ['Handed over by', 'name'],
      provider_ref: ["Provider's reference", 'name'],
    }),
  'credit-notes': (db, tenant, filter) =>
    sheet('Credit notes', notesByRate(db, tenant, filter), {
      number: ['Number', 'name'],
      ...DATE,
      ...ORDER,
      rate: ['Rate', 'name'],
      net_minor: ['Net', 'money'],
      tax_minor: ['Tax', 'money'],
      total_minor: ['Total', 'money'],
    }),
  'credit-balances': (db, tenant, { to }) =>
    sheet('Credit balances', allBalances(db, tenant, to), { ...CREDIT_ACCOUNT, ...BALANCE }),
  'credit-entries': (db, tenant, filter) =>
    sheet('Credit entries', allOf(db, tenant, CREDIT_ENTRIES, filter), {
      ...DATE,
      ...CREDIT_ACCOUNT,
      type: ['What', 'text'],
      amount_minor: ['Amount', 'money'],
      ...BALANCE,
      ...ORDER,
      spend_id: ['Spend', 'name'],
      staff_id: ['By', 'name'],
    }),
  'write-offs': (db, tenant, filter) =>
    sheet('Write-offs', allOf(db, tenant, GOODS_WRITTEN_OFF, filter), {
      ...DATE,
      ...STORE,
      sku: ['SKU', 'name'],
      qty: ['Quantity', 'count'],
      cost_minor: ['Cost', 'money'],
      case_id: ['Case', 'name'],
    }),
  accounts: async (db, tenant, filter) => sheetOf((await journalTotals(db, tenant, filter)).accounts),
  tax: async (db, tenant, filter) => sheetOf((await journalTotals(db, tenant, filter)).tax),
  cash: async (db, tenant, filter) => sheetOf(await cashPaidOut(db, tenant, filter)),
};

export async function bookAsFile(
  db: Db,
  tenant: Tenant,
  { name, format }: { name: BookName; format: FileFormat },
  filter: Filter,
): Promise<Readable> {
  // Once the file has begun, it is too late to refuse.
  boundsOf(tenant, filter);
  return spreadsheet(await SHEETS[name](db, tenant, filter), format, tenant.policy.currency);
}
