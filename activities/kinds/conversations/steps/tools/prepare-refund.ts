import { z } from 'zod';
import { namedLines, plannedTenderPhrase } from '../../../../../policy/conversations/wording.ts';
import { lessFee } from '../../../../../policy/ledger/parts.ts';
import { plannedTenders } from '../../../../../policy/ledger/tenders.ts';
import { everyItem } from '../../../../../policy/messages/goods.ts';
import { phrase } from '../../../../../policy/messages/render.ts';
import { ownLedger } from '../own-orders.ts';
import { claimOf, isDefect, planTerms, returnInput } from '../planning.ts';
import { writeTool } from '../tool.ts';

export const prepareRefund = writeTool({
  name: 'prepare_refund',
  class: 'prepare',
  actions: ['refund', 'return'],
  description: 'Reserves what was paid for returned items and shows the amount. It moves no money.',
  input: returnInput.extend({
    resolution: z.enum(['refund', 'store_credit']).default('refund').describe('A refund goes back the way it came'),
  }),
  async plan(scope, { order_id, items, reason, condition, resolution }) {
    const ledger = await ownLedger(scope, order_id);
    const claim = await claimOf(scope, ledger, items, true);
    const defect = await isDefect(scope, reason, ledger.order, claim);
    const { plan, more } = await planTerms(scope, ledger.order, {
      claim,
      reserves: resolution,
      returning: { defect, condition },
    });
    const tenders = plannedTenders(resolution, lessFee(plan.claim, plan.terms.fee_minor)).map(plannedTenderPhrase);
    const question = phrase(plan.awaits_parcel ? 'propose_refund_on_arrival' : 'propose_refund_now', {
      tenders: tenders.length > 0 ? tenders : { minor: 0 },
      goods: everyItem(namedLines(ledger.order, claim)),
      order: order_id,
    });
    return { ...plan, order_id, question: { ...question, more } };
  },
});
