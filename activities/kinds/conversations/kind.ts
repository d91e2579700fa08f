import type { ConversationRequest, ConversationState } from '../../../policy/conversations/contracts.ts';
import { ERASED } from '../../../policy/privacy/redact.ts';
import { type KindModule, passOn } from '../../core/cases/kind.ts';
import { viewChatForCustomer } from './queries.ts';
import { WRITE_CHECKS } from './record/audit-checks.ts';
import { receiveInConversation } from './record/incoming.ts';
import { hasCountedParcel, receiveDifference, shareOutParcel } from './record/parcels.ts';
import { cancelReturns } from './record/returns.ts';
import { markShown } from './record/shown.ts';
import { record, stateOf } from './record/state.ts';
import { withdrawProposal } from './record/writes.ts';
import { conversationActivities } from './steps/index.ts';
import { routeMessage } from './steps/route-message.ts';

export const conversations = {
  record,
  activities: conversationActivities,
  model_tasks: [routeMessage],
  events: {
    reply: (scope, { text }) => receiveInConversation(scope, { text, channel: 'api' }),
    async shown(scope, { until }) {
      await markShown(scope, until ? new Date(until) : scope.now);
      return 'The customer has been shown the messages';
    },
    arrived: shareOutParcel,
    collected: receiveDifference,
  },
  redact(row) {
    const { handoff } = stateOf({ case: row });
    const unsaid = { summary: ERASED, recommendation: ERASED, transcript: [], facts: [], agent_facts: [] };
    return {
      request: { conversation_id: ERASED, text: ERASED, customer_id: null },
      state: { reply: null, draft: null, labels: [], handoff: handoff && { ...handoff, ...unsaid } },
    };
  },
  deferred: {
    // Its workflow opens them as soon as it looks.
    open_returns: (trx, { subject_id }) => passOn(trx, subject_id, { key: 'open_returns', type: 'resume' }),
  },
  unconfirmed: {
    remedies: async (db, tenant_id, order_id) =>
      db('remedies')
        .where({ tenant_id, order_id, status: 'reserved' })
        .whereRaw(
          "exists (select from writes w where w.case_id = remedies.case_id and w.remedy_id = remedies.id and w.status = 'proposed')",
        ),
    giveWay: (scope) => withdrawProposal(scope),
  },
  onCancel: cancelReturns,
  onParcelScan: hasCountedParcel,
  audit_checks: WRITE_CHECKS,
  viewForCustomer: viewChatForCustomer,
} satisfies KindModule<ConversationRequest, ConversationState>;
