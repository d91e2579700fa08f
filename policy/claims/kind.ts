import type { KindFacts } from '../kind-facts.ts';
import { supplierClaimTemplates } from './messages.ts';

export const supplierClaimFacts = {
  listed: 7,
  workflow: 'supplierClaim',
  worked_by: ['integration', 'purchasing'],
  alert_role: 'purchasing',
  customers: 'none',
  outcomes: ['credited', 'rejected'],
  reasons: [],
  messages: supplierClaimTemplates,
} as const satisfies KindFacts;
