import { unique } from '../support/database.ts';
import { pendingApproval } from '../support/shop.ts';
import type { Json } from './world.ts';

/** A customer's chat with a shop. Without `customer_id` they have to prove who they are. */
export function openChat(shop, customer_id?: string) {
  const chat = {
    aCase: undefined as Json,
    async say(text: string) {
      const first = { conversation_id: unique('eval'), text, customer_id };
      chat.aCase = await (chat.aCase
        ? shop.event(chat.aCase, 'reply', { text })
        : shop.call('integration', 'POST', '/v1/conversations?wait=60', first));
      return chat.aCase.state.reply;
    },
  };
  return chat;
}

/**
 * Plays what happens after the chat: a supervisor approves, each parcel arrives complete, and a price difference is
 * collected, by the tender that `paysBy` names for the order. It notes in `needed` which of these it took.
 */
export async function seeThrough(shop, start: Json, paysBy: (order_id: string) => object) {
  const needed = new Set<string>();
  const arrived = new Set<string>();
  let aCase = await shop.read(start);
  for (;;) {
    const label = aCase.state.labels.find(({ file_id }) => !arrived.has(file_id));
    const waiting = (what: string) => aCase.state.writes.find(({ waiting_for }) => waiting_for === what);
    if (pendingApproval(aCase)) {
      needed.add('approval');
      await shop.decide(aCase);
      aCase = await shop.read(aCase);
    } else if (label && waiting('delivery')) {
      arrived.add(label.file_id);
      aCase = await shop.event(aCase, 'arrived', { items: label.items });
    } else if (waiting('collection')) {
      needed.add('collection');
      aCase = await shop.event(aCase, 'collected', { payment: paysBy(waiting('collection').order_id) });
    } else if (aCase.remedies.some(({ tenders }) => tenders.some(({ status }) => status === 'awaiting_person'))) {
      needed.add('payout');
      aCase = await shop.event(aCase, 'paid_out');
    } else return { aCase, needed };
  }
}
