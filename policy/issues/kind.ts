import type { KindFacts } from '../kind-facts.ts';
import { issueTemplates } from './messages.ts';

export const issueBatchFacts = {
  workflow: 'issueBatch',
  is_batch: true,
  worked_by: ['integration', 'supervisor'],
  alert_role: 'supervisor',
  customers: 'many',
  outcomes: ['decided', 'carried_over', 'no_issues'],
  reasons: ['issue_bulk', 'corrected', 'out_of_stock'],
  messages: issueTemplates,
} as const satisfies KindFacts;
