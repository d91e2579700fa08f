import { emailOrPhone } from '../../../policy/contacts.ts';
import type { Order, OrderView } from '../../../policy/contracts/retail.ts';
import { balanceOf } from '../../../policy/ledger/accounts.ts';
import { amountDue } from '../../../policy/orders/paid-lines.ts';
import { readLedger } from '../../core/ledger/accounts.ts';
import { customerIdsByContact } from '../../core/retail/customers.ts';
import { findOrder, ordersCalled, searchOrders } from '../../core/retail/orders.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';

export async function viewOrder(db: Db, tenant_id: string, order_id: string): Promise<OrderView | undefined> {
  const order = (await findOrder(db, tenant_id, order_id)) ?? (await findOrder(db, tenant_id, `#${order_id}`));
  return order && withBalance(db, tenant_id, order);
}

const withBalance = async (db: Db, tenant_id: string, order: Order): Promise<OrderView> => ({
  ...order,
  balance: balanceOf(await readLedger(db, tenant_id, order)),
  amount_due_minor: amountDue(order),
});

const MOST_FOUND = 20;

/** By its number or receipt, or by its customer's id, email or phone. */
export async function lookUpOrders(db: Db, tenant_id: string, search: string): Promise<OrderView[]> {
  const tenant = await loadTenant(db, tenant_id);
  let orders = await ordersCalled(db, tenant_id, search, MOST_FOUND);
  if (orders.length === 0) {
    const customer_ids = [search, ...(await customerIdsByContact(db, tenant, emailOrPhone(search)))];
    orders = await searchOrders(db, tenant_id, { customer_ids }, MOST_FOUND);
  }
  return Promise.all(orders.map((order) => withBalance(db, tenant_id, order)));
}
