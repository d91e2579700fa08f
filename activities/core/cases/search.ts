import { emailOrPhone } from '../../../policy/contacts.ts';
import type { Db } from '../../db/database.ts';
import { customerIdsByContact } from '../retail/customers.ts';
import { searchOrders } from '../retail/orders.ts';
import { loadTenant } from '../tenants/policies.ts';

/** A condition on `cases` for whatever a customer can quote: a reference, an order, a receipt, an email or a phone. */
export async function quotedBy(db: Db, tenant_id: string, text: string) {
  const contact = emailOrPhone(text);
  const customer_ids = [text, ...(await customerIdsByContact(db, await loadTenant(db, tenant_id), contact))];
  const on_receipt = (await searchOrders(db, tenant_id, { reference: text }, 100)).map(({ id }) => id);
  return {
    sql: '(upper(right(id, 8)) = upper(:text) or id = :text or order_id = any(:order_ids) or customer_id = any(:customer_ids))',
    bindings: { text, order_ids: [text, ...on_receipt], customer_ids },
  };
}
