import type { KindFacts } from '../kind-facts.ts';
import { lateOrderTemplates } from './messages.ts';

export const lateOrderFacts = {
  listed: 3,
  workflow: 'lateOrder',
  worked_by: ['integration', 'supervisor'],
  alert_role: 'supervisor',
  customers: 'one',
  // Goodwill that a person is still weighing has not been promised.
  stageWhile: () => 'delivery',
  outcomes: ['on_time', 'delivered_late'],
  reasons: ['late_order'],
  messages: lateOrderTemplates,
} as const satisfies KindFacts;
