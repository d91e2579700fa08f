import { sum } from '../../../policy/money.ts';
import { newlyStated } from '../../../policy/orders/stated-refunds.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import { lockLedger } from './accounts.ts';
import { enterOutsideRefund, outsideRefundsOf } from './outside-refunds.ts';

const PROVIDER = "the shop's records";

/** Store credit, and less to pay at the door, are in no other system's total of refunds. */
async function paidBackByUs(db: Db, tenant_id: string, order_id: string): Promise<number> {
  const [row] = await rowsOf<{ total: number }>(
    db,
    `select coalesce(sum(p.amount_minor), 0) as total from remedies r join payment_attempts p on p.remedy_id = r.id
      where r.tenant_id = :tenant_id and r.order_id = :order_id and r.kind = 'refund'
        and p.status in ('pending', 'settled') and p.paid_by not in ('books', 'door', 'outside')`,
    { tenant_id, order_id },
  );
  return row?.total ?? 0;
}

/**
 * Enters what the stored order says was refunded, as outside refunds. The shop's figure is a running total, so what we
 * paid or have heard of is part of it. Once this is committed, call `actOnOutsideRefunds`.
 */
export async function enterStatedRefunds(trx: Db, tenant_id: string, order_id: string): Promise<void> {
  const ledger = await lockLedger(trx, tenant_id, order_id);
  const heard = await outsideRefundsOf(trx, tenant_id, order_id);
  const heard_minor = sum(heard.map(({ status, amount_minor }) => (status === 'failed' ? 0 : amount_minor)));
  const parts = newlyStated(ledger, heard_minor + (await paidBackByUs(trx, tenant_id, order_id)));
  for (const [index, part] of parts.entries()) {
    await enterOutsideRefund(trx, tenant_id, PROVIDER, {
      ...part,
      order_id,
      provider_ref: `${order_id} ${heard.length + index + 1}`,
      payment_refs: [],
      currency: ledger.order.currency,
      status: 'settled',
    });
  }
}

/** For a correction. One that a person has counted as a remedy's payment stays. */
export async function withdrawStatedRefunds(trx: Db, tenant_id: string, order_id: string): Promise<void> {
  for (const refund of await outsideRefundsOf(trx, tenant_id, order_id)) {
    if (refund.provider !== PROVIDER || refund.covers_minor > 0) continue;
    await enterOutsideRefund(trx, tenant_id, PROVIDER, { ...refund, order_id, status: 'failed' });
  }
}
