import type { OrderView } from '../../../policy/contracts/retail.ts';
import { balanceOf } from '../../../policy/ledger/accounts.ts';
import { amountDue } from '../../../policy/orders/paid-lines.ts';
import { readLedger } from '../../core/ledger/accounts.ts';
import { findOrder } from '../../core/retail/orders.ts';
import type { Db } from '../../db/database.ts';

export async function viewOrder(db: Db, tenant_id: string, order_id: string): Promise<OrderView | undefined> {
  const order = await findOrder(db, tenant_id, order_id);
  if (!order) return undefined;
  return { ...order, balance: balanceOf(await readLedger(db, tenant_id, order)), amount_due_minor: amountDue(order) };
}
