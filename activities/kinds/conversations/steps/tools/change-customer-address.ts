import { z } from 'zod';
import { address } from '../../../../../policy/contracts/common.ts';
import { addressInWords } from '../../../../../policy/messages/goods.ts';
import { phrase } from '../../../../../policy/messages/render.ts';
import { supersedeAddress } from '../../../../core/retail/changed-addresses.ts';
import { findCustomer, saveCustomer } from '../../../../core/retail/customers.ts';
import { announce } from '../../record/answers.ts';
import { remember } from '../../record/state.ts';
import { requireVerified } from '../own-orders.ts';
import { writeTool } from '../tool.ts';

export const changeCustomerAddress = writeTool({
  name: 'change_customer_address',
  class: 'write',
  actions: ['change'],
  description: "Proposes a new address on the customer's account. Orders that are already placed keep theirs.",
  input: z.object({ address }),
  async plan(_talk, details) {
    const question = phrase('propose_customer_address', { address: addressInWords(details.address) });
    return { order_id: null, question, details };
  },

  async execute(scope, { plan: { details } }) {
    const { trx, tenant } = scope;
    const key = { tenant_id: tenant.id, id: requireVerified(scope.case.customer_id) };
    const customer = await findCustomer(trx, tenant.id, key.id);
    if (!customer) await saveCustomer(trx, tenant, key.id, { never_substitute: false });
    await trx('customers').where(key).update({ address: details.address });
    await supersedeAddress(trx, 'customers', key, customer?.address);
    announce(scope, phrase('write_customer_address', { address: addressInWords(details.address) }));
    remember(scope, { actions: ['address'] });
    return null;
  },
});
