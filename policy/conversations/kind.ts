import type { KindFacts } from '../kind-facts.ts';
import { conversationTemplates } from './messages.ts';

export const conversationFacts = {
  listed: 2,
  workflow: 'conversation',
  worked_by: ['integration', 'supervisor', 'specialist'],
  alert_role: 'supervisor',
  customers: 'one',
  has_chat: true,
  receives_parcels: true,
  stageWhile: (wait) => (wait === 'collection' ? 'difference' : wait === 'customer' || wait === null ? 'chat' : null),
  outcomes: ['resolved', 'resolved_by_specialist', 'abandoned'],
  reasons: ['exception'],
  messages: conversationTemplates,
} as const satisfies KindFacts;
