import { withOutsideRefunds } from '../../../policy/approvals/outside-refunds.ts';
import type { Reason } from '../../../policy/approvals/reasons.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import { holdOrderLock } from '../retail/orders.ts';

interface OfOrder {
  tenant_id: string;
  order_id: string;
}

/** The total of outside refunds since then that may be for our goods: they name no lines, or lines that our remedies hold. */
export async function unexplainedRefunds(
  db: Db,
  { tenant_id, order_id }: OfOrder,
  since = new Date(0),
): Promise<number> {
  const [row] = await rowsOf<{ total: number }>(
    db,
    `select coalesce(sum(amount_minor - covers_minor), 0) as total from outside_refunds
      where tenant_id = :tenant_id and order_id = :order_id and status <> 'failed' and (goods is null or not fits)
        and entered_at >= :since`,
    { tenant_id, order_id, since },
  );
  return row?.total ?? 0;
}

/** Takes the order's lock, so that an outside refund is either among these reasons or later than the decision. */
export async function withDoubts(trx: Db, remedy: RemedyRow, reasons: Reason[]): Promise<Reason[]> {
  if (remedy.amount_minor === 0) return reasons;
  await holdOrderLock(trx, remedy.tenant_id, remedy.order_id);
  return withOutsideRefunds(reasons, await unexplainedRefunds(trx, remedy), remedy.currency);
}
