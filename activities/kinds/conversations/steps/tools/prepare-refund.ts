import { z } from 'zod';
import { everyItem, namedLines, plannedTenderPhrase } from '../../../../../policy/conversations/wording.ts';
import { plannedTenders } from '../../../../../policy/ledger/tenders.ts';
import { phrase } from '../../../../../policy/messages/render.ts';
import { ownLedger } from '../own-orders.ts';
import { claimOf, isDefect, returnInput, termsFor } from '../planning.ts';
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
    const awaits_parcel = termsFor(scope, defect).refund_on === 'arrival';
    const tenders = plannedTenders(resolution, claim).map(plannedTenderPhrase);
    const question = phrase(awaits_parcel ? 'propose_refund_on_arrival' : 'propose_refund_now', {
      tenders: tenders.length > 0 ? tenders : { minor: 0 },
      goods: everyItem(namedLines(ledger.order, claim)),
      order: order_id,
    });
    return { order_id, question, claim, reserves: resolution, returning: { defect, condition }, awaits_parcel };
  },
});
