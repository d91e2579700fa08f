import type { MessageChanges, MessageRow } from '../../connectors/capabilities/message.ts';
import type { Transports } from '../../connectors/capabilities/messaging.ts';
import { getApproval } from '../cases/approval-rows.ts';
import type { CaseScope } from '../cases/scope.ts';
import { giveUp } from '../outbox/outcomes.ts';
import { isUntried, messagesInPlay, updateMessage } from '../outbox/rows.ts';
import type { MessageScope } from '../outbox/scope.ts';
import { refreshTelling } from '../outbox/telling.ts';
import { withoutRepeats } from './repeats.ts';
import { type Route, routingOf } from './routes.ts';

/**
 * Checks a queued message again at send time. One that needs no provider is finished here: it is stale, has nowhere to
 * go, is read on the case, or is for the local transport. For any other, returns the routes to try.
 */
export async function triage(scope: MessageScope, message: MessageRow, transports: Transports): Promise<Route[]> {
  const { trx, tenant, now } = scope;
  const finish = async (changes?: MessageChanges) => {
    await (changes
      ? updateMessage(trx, message, { attempted: true, held_for: null, ...changes })
      : giveUp(scope, message));
    return [];
  };
  const asks_for_decision =
    message.approval_id !== null && message.template !== 'approval_updated' && message.approval_id;
  if (asks_for_decision && (await getApproval(trx, asks_for_decision)).status !== 'pending') {
    return finish({ status: 'dropped' });
  }
  const courtesy = message.topic === null && message.audience !== 'supplier';
  if (message.expires_at < now) return finish(courtesy ? { status: 'dropped' } : undefined);
  if (message.preferred_channel === 'api' && 'case' in scope) {
    return finish({ status: 'sent', channel: 'api', sent_at: now });
  }

  const routing = await routingOf(trx, tenant, message, transports);
  if ('local' in routing) return finish({ status: 'sent', channel: routing.local, transport: 'local', sent_at: now });
  if (routing.routes.length === 0) return finish();
  const routes = await withoutRepeats(scope, message, routing.routes, transports);
  return routes.length > 0 ? routes : finish({ status: 'dropped' });
}

/** Triages the case's new messages, and returns those that are in play as they then stand. */
export async function flushOutbox(scope: CaseScope, transports: Transports): Promise<MessageRow[]> {
  const messages = await messagesInPlay(scope.trx, scope.case.id);
  let alerted = false;
  for (const message of messages.filter(isUntried)) {
    await triage(scope, message, transports);
    alerted ||= message.audience !== 'customer' && message.status === 'failed';
  }
  if (await refreshTelling(scope, messages)) alerted = true;
  return alerted ? flushOutbox(scope, transports) : messages;
}
