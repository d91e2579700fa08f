import { z } from 'zod';
import { id } from '../../../../../policy/contracts/common.ts';
import { phrase } from '../../../../../policy/messages/render.ts';
import { planSwap, swaps } from '../planning.ts';
import { ToolError, writeTool } from '../tool.ts';

export const changeOrderItems = writeTool({
  name: 'change_order_items',
  class: 'write',
  actions: ['change', 'exchange'],
  description: 'Proposes swapping items of an order that has not shipped.',
  input: z.object({ order_id: id, items: swaps }),
  async plan(scope, { order_id, items }) {
    if (items.some(({ sku, new_sku }) => sku === new_sku))
      throw new ToolError('invalid_input', 'Each new_sku must differ from its sku.');
    const { plan, params } = await planSwap(scope, order_id, items);
    return { ...plan, question: phrase('propose_items', params), only_unshipped: true };
  },
});
