import type { CreditAccount, SpendInput } from '../../../policy/contracts/credit.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { formatMoney } from '../../../policy/money.ts';
import { requireCreditAccount, spendCredit } from '../../core/ledger/credit-accounts.ts';
import { appendAudit, staffActor } from '../../core/tenants/audit.ts';
import type { Db } from '../../db/database.ts';

export const spend = (db: Db, staff: Staff, account_id: string, input: SpendInput): Promise<CreditAccount> =>
  db.transaction(async (trx) => {
    const { tenant_id } = staff;
    const spent = await spendCredit(trx, tenant_id, account_id, input);
    const account = await requireCreditAccount(trx, tenant_id, account_id);
    if (spent) {
      // The whole id would spend the balance, so the trail keeps only its end.
      const result = { account_ends_in: account_id.slice(-6), amount_minor: input.amount_minor };
      const summary = `Spent ${formatMoney(input.amount_minor, account.currency)} of credit`;
      await appendAudit(trx, { tenant_id }, { action: 'credit.spent', actor: staffActor(staff), summary, result });
    }
    return account;
  });
