import { z } from 'zod';
import { address, id } from '../../../../../policy/contracts/common.ts';
import { addressInWords } from '../../../../../policy/messages/goods.ts';
import { phrase } from '../../../../../policy/messages/render.ts';
import { lockLedger } from '../../../../core/ledger/accounts.ts';
import { supersedeAddress } from '../../../../core/retail/changed-addresses.ts';
import { setShippingAddress } from '../../../../core/retail/orders.ts';
import { announce } from '../../record/answers.ts';
import { tellSenders } from '../../record/changed-goods.ts';
import { remember } from '../../record/state.ts';
import { ownLedger } from '../own-orders.ts';
import { writeTool } from '../tool.ts';

export const changeOrderAddress = writeTool({
  name: 'change_order_address',
  class: 'write',
  actions: ['change'],
  description: 'Proposes a new shipping address for an order that has not shipped.',
  input: z.object({ order_id: id, address }),
  async plan(_talk, details) {
    const question = phrase('propose_order_address', {
      order: details.order_id,
      address: addressInWords(details.address),
    });
    return { order_id: details.order_id, question, only_unshipped: true, details };
  },

  async askShop(scope, { plan: { details } }) {
    await ownLedger(scope, details.order_id);
    return { kind: 'change_address', ...details };
  },

  async execute(scope, { plan: { details } }) {
    const { trx, tenant } = scope;
    const { order } = await lockLedger(trx, tenant.id, details.order_id);
    await supersedeAddress(trx, 'orders', { tenant_id: tenant.id, id: order.id }, order.shipping_address);
    await setShippingAddress(trx, tenant.id, order.id, details.address);
    const named = { order: order.id, address: addressInWords(details.address) };
    await tellSenders(scope, order, phrase('dispatch_readdressed', named));
    announce(scope, phrase('write_order_address', named));
    remember(scope, { actions: ['address'] });
    return null;
  },
});
