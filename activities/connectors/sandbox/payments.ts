import { PAID_BY } from '../../../policy/ledger/tenders.ts';
import { type Db, writeBehind } from '../../db/database.ts';
import type { PaymentProvider } from '../capabilities/payments.ts';

const settled = (key: string) => ({ status: 'settled' as const, provider_ref: `sandbox-${key}` });

/** Stands in for a card or UPI provider in the demo tenants. It keeps its own books and moves no real money. */
export const sandboxPayments = (db: Db): PaymentProvider => ({
  name: 'sandbox',
  local: true,
  pays: ({ method }) => PAID_BY[method] === 'provider',
  async refund({ key, tenant_id, payment_ref, amount_minor, currency }, trx = db) {
    const refund = { key, tenant_id, payment_ref, amount_minor, currency };
    await writeBehind(trx('sandbox_refunds').insert(refund).onConflict('key').ignore());
    return settled(key);
  },
  async findRefund({ key }) {
    return (await db('sandbox_refunds').where({ key }).first('key')) ? settled(key) : null;
  },
  async *listRefunds({ tenant_id, since }) {
    const rows = await db('sandbox_refunds').where({ tenant_id }).where('at', '>=', since);
    for (const { key, payment_ref, amount_minor, currency } of rows)
      yield { ...settled(key), key, payment_refs: payment_ref ? [payment_ref] : [], amount_minor, currency };
  },
});
