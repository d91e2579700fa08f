import { z } from 'zod';
import { id } from '../../../../../policy/contracts/common.ts';
import { phrase } from '../../../../../policy/messages/render.ts';
import { condition, isDefect, planSwap, planTerms, reason, swaps } from '../planning.ts';
import { writeTool } from '../tool.ts';

export const exchangeItems = writeTool({
  name: 'exchange_items',
  class: 'write',
  actions: ['exchange'],
  description: 'Proposes exchanging delivered items for others, which are held now and sent when the parcel is back.',
  input: z.object({ order_id: id, items: swaps, reason, condition }),
  async plan(scope, input) {
    const {
      order,
      plan: { claim },
    } = await planSwap(scope, input.order_id, input.items);
    const returning = { defect: await isDefect(scope, input.reason, order, claim), condition: input.condition };
    const { plan: terms, more } = await planTerms(scope, order, { claim, returning, reserves: 'exchange' });
    const { plan, params } = await planSwap(scope, input.order_id, input.items, terms.terms.fee_minor);
    return { ...plan, ...terms, question: { ...phrase('propose_exchange', params), more } };
  },
});
