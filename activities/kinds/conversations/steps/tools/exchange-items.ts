import { z } from 'zod';
import { id } from '../../../../../policy/contracts/common.ts';
import { phrase } from '../../../../../policy/messages/render.ts';
import { condition, isDefect, planSwap, reason, swaps } from '../planning.ts';
import { writeTool } from '../tool.ts';

export const exchangeItems = writeTool({
  name: 'exchange_items',
  class: 'write',
  actions: ['exchange'],
  description: 'Proposes exchanging delivered items for others, which are held now and sent when the parcel is back.',
  input: z.object({ order_id: id, items: swaps, reason, condition }),
  async plan(scope, input) {
    const { order, plan, params } = await planSwap(scope, input.order_id, input.items);
    const returning = { defect: await isDefect(scope, input.reason, order, plan.claim), condition: input.condition };
    return { ...plan, question: phrase('propose_exchange', params), returning, awaits_parcel: true };
  },
});
