import { readRating } from '../../../../policy/conversations/digits.ts';
import { after } from '../../../../policy/time.ts';
import type { InboxRow } from '../../../connectors/capabilities/message.ts';
import { applyEvent, type Recorded } from '../../../core/cases/events.ts';
import { type CaseRow, enterCase } from '../../../core/cases/scope.ts';
import { senderOf } from '../../../core/inbox/rows.ts';
import type { SenderScope } from '../../../core/inbox/sender-scope.ts';
import { insertConversationCase, latestConversationFrom, receiveInConversation } from './incoming.ts';
import { stateOf } from './state.ts';

/** For so long after its last message, an ended conversation still takes its rating. */
const LATE_RATINGS = '24h';

/**
 * An SMS or WhatsApp message continues its sender's conversation, or starts one. An email that gets here always starts
 * one. An address alone verifies nobody, but a verified thread's secret does.
 */
export async function takeIntoConversation(
  scope: SenderScope,
  message: InboxRow,
  follows?: CaseRow,
): Promise<{ case_id: string } | null> {
  const { id, text, language, channel, file_ids } = message;
  // The agent cannot look at a photo, so one without words is left to staff.
  if (!text.trim()) return null;
  const request = { conversation_id: id, text, language, customer_id: follows?.customer_id };
  const recorded =
    (channel === 'email' ? null : await continueConversation(scope, message)) ??
    (await insertConversationCase(scope.trx, scope.tenant, request, {
      opened_by: null,
      from: senderOf(message),
      channel,
      file_ids,
    }));
  scope.recorded.push(recorded);
  return { case_id: recorded.case.id };
}

async function continueConversation({ trx, now }: SenderScope, message: InboxRow): Promise<Recorded | null> {
  const case_id = await latestConversationFrom(trx, message);
  if (!case_id) return null;
  return enterCase(trx, case_id, async (scope) => {
    const { outcome, last_event_at } = scope.case;
    const may_rate = stateOf(scope).rating === null && after(last_event_at, LATE_RATINGS) > now;
    if (outcome !== null && !(may_rate && readRating(message.text))) return null;

    return applyEvent(scope, { key: message.id, type: 'reply', actor: 'customer' }, () =>
      receiveInConversation(scope, message),
    );
  });
}
