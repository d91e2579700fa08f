import { z } from 'zod';
import { findCustomer } from '../../../../core/retail/customers.ts';
import { requireVerified } from '../own-orders.ts';
import { readTool } from '../tool.ts';

export const getCustomer = readTool({
  name: 'get_customer',
  description: "The verified customer's own profile.",
  input: z.object({}),
  async read({ db, tenant, customer_id }) {
    const { name, email, phone, address } = (await findCustomer(db, tenant.id, requireVerified(customer_id))) ?? {};
    return { name, email, phone, address };
  },
});
