import type { MessageRow } from '../../connectors/capabilities/message.ts';
import type { Transports } from '../../connectors/capabilities/messaging.ts';
import type { MessageScope } from '../outbox/scope.ts';
import { type Route, routingOf } from './routes.ts';

/**
 * The routes on which a message to staff is news. A card is rewritten in place, but a mailbox would get the same words
 * again: for each change to an approval's payments, or for each of two roles that share the address.
 */
export async function withoutRepeats(
  { trx, tenant }: MessageScope,
  message: MessageRow,
  routes: Route[],
  transports: Transports,
): Promise<Route[]> {
  const { case_id, audience, template, text, approval_id, position, created_at, file_ids } = message;
  const cards = routes.filter(({ transport }) => transport.keeps_cards);
  if (audience !== 'staff' || case_id === null || cards.length === routes.length) return routes;
  const earlier = trx('messages')
    .where({ case_id, audience, text, approval_id })
    .where('position', '<', position)
    .whereNotIn('status', ['dropped', 'failed']);
  if (template === 'approval_updated') return (await earlier.first('id')) ? cards : routes;

  const [best] = routes;
  if (!best || best.transport.keeps_cards || file_ids.length > 0) return routes;
  for (const twin of await earlier.where({ created_at }).select<MessageRow[]>()) {
    const routing = await routingOf(trx, tenant, twin, transports);
    const [theirs] = 'routes' in routing ? routing.routes : [];
    if (theirs?.channel === best.channel && theirs.address === best.address) return [];
  }
  return routes;
}
