import { z } from 'zod';
import { id } from '../../../../../policy/contracts/common.ts';
import { orderItems } from '../../../../../policy/conversations/contracts.ts';
import { namedLines } from '../../../../../policy/conversations/wording.ts';
import { everyItem } from '../../../../../policy/messages/goods.ts';
import { phrase } from '../../../../../policy/messages/render.ts';
import { sameGoodsAgain } from '../../../../core/shop/reship.ts';
import { ownLedger } from '../own-orders.ts';
import { claimOf, isDefect, termsFor } from '../planning.ts';
import { ToolError, writeTool } from '../tool.ts';

const outsidePolicy = (line: string) =>
  new ToolError('outside_policy', line, { reason: 'outside_policy', lines: [line] });

export const reshipOrder = writeTool({
  name: 'reship_order',
  class: 'write',
  actions: ['reship'],
  description:
    'Proposes sending the same items again, for a defect or a parcel that the carrier lost. Needs online stock.',
  input: z.object({ order_id: id, items: orderItems }),
  async plan(scope, { order_id, items }) {
    const ledger = await ownLedger(scope, order_id);
    const { order } = ledger;
    const claim = await claimOf(scope, ledger, items, false);
    const lost_parcels = order.shipments.filter(({ status }) => /(?<![a-z])lost(?![a-z])/i.test(status));
    const lost = order.status === 'shipped' && lost_parcels.length > 0;
    if (lost && lost_parcels.length < order.shipments.length)
      throw outsidePolicy('The order has other parcels too, and does not say what was in the lost one.');
    if (!lost && !(await isDefect(scope, 'defective', order, claim)))
      throw outsidePolicy('Goods are sent again only for a defect, or when the carrier reports them lost.');
    // Otherwise each replacement could earn the next.
    if (claim.lines.some(({ line_id }) => !order.lines.some((line) => line.line_id === line_id)))
      throw outsidePolicy('These goods were themselves a replacement.');

    const awaits_parcel = !lost && termsFor(scope, true).refund_on === 'arrival';
    const named = { goods: everyItem(namedLines(order, claim)), order: order_id };
    return {
      order_id,
      question: awaits_parcel
        ? phrase('propose_exchange', { ...named, wanted: named.goods, difference: [phrase('price_even', {})] })
        : phrase('propose_reship', named),
      claim,
      reserves: 'exchange',
      returning: { defect: true, condition: 'unworn', lost },
      awaits_parcel,
      supplies: { goods: sameGoodsAgain(order, claim), difference_minor: 0 },
    };
  },
});
