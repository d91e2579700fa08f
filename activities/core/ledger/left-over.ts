import type { Db } from '../../db/database.ts';
import { defer } from '../cases/deferred.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import { wasStopped } from '../retail/orders.ts';

/**
 * A stopped order's refund leaves out what other cases have reserved, so what one of them gives back is still owed.
 * The caller holds the order's lock.
 */
export async function noteLeftOver(
  trx: Db,
  { tenant_id, order_id, kind }: RemedyRow,
  amount_minor: number,
): Promise<void> {
  if (kind === 'goodwill' || amount_minor === 0 || !(await wasStopped(trx, tenant_id, order_id))) return;
  await defer(trx, { tenant_id, type: 'owe_left_over', subject_id: order_id, amount_minor });
}
