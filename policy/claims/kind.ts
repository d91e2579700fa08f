import type { KindFacts } from '../kind-facts.ts';
import { claimTemplates } from './messages.ts';

export const claimFacts = {
  workflow: 'supplierClaim',
  worked_by: ['integration', 'purchasing'],
  alert_role: 'purchasing',
  customers: 'none',
  outcomes: ['credited', 'rejected'],
  reasons: [],
  messages: claimTemplates,
} as const satisfies KindFacts;
