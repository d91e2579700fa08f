import type { Order } from '../../../../policy/contracts/retail.ts';
import type { Ledger } from '../../../../policy/ledger/accounts.ts';
import { formatMoney } from '../../../../policy/money.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import type { Db } from '../../../db/database.ts';
import type { ConversationScope } from '../record/state.ts';
import { type Reading, ToolError } from './tool.ts';

// The only ways from a tool to a customer's data.

export function requireVerified(customer_id: string | null): string {
  if (customer_id === null)
    throw new ToolError('not_verified', 'The customer is not verified. Use send_verification_code first.');
  return customer_id;
}

/** Somebody else's order gives the same answer as one that does not exist. */
async function findOwnOrder(db: Db, tenant_id: string, customer_id: string | null, order_id: string): Promise<Order> {
  const owner = requireVerified(customer_id);
  const order = await findOrder(db, tenant_id, order_id);
  if (order?.customer_id !== owner) throw new ToolError('order_not_found', 'This customer has no such order.');
  return order;
}

export const ownOrder = ({ db, tenant, customer_id }: Reading, order_id: string): Promise<Order> =>
  findOwnOrder(db, tenant.id, customer_id, order_id);

export async function ownLedger(
  { trx, tenant, case: { customer_id } }: ConversationScope,
  order_id: string,
): Promise<Ledger> {
  await findOwnOrder(trx, tenant.id, customer_id, order_id);
  return lockLedger(trx, tenant.id, order_id);
}

/** An amount as the model is shown it, and may then repeat it. */
export function showMoney({ tenant: { policy }, shown }: Reading, minor: number): string {
  shown.amounts_minor.push(minor);
  return formatMoney(minor, policy.currency, policy.locale);
}
