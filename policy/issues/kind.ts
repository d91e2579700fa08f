import type { KindFacts } from '../kind-facts.ts';
import { issueTemplates } from './messages.ts';

export const issueBatchFacts = {
  listed: 6,
  workflow: 'issueBatch',
  is_batch: true,
  entry_statuses: ['classified', 'proposed', 'queued', 'linked', 'deferred', 'declined', 'paying', 'replacing'],
  worked_by: ['integration', 'supervisor'],
  alert_role: 'supervisor',
  customers: 'many',
  outcomes: ['decided', 'carried_over', 'no_issues'],
  reasons: [
    'issue_bulk',
    'safety',
    'corrected',
    'out_of_stock',
    'unread',
    'not_accounted_for',
    'low_confidence',
    'high_value',
    'repeat_customer',
    'refund_cap',
    'photo_unseen',
    'second_complaint',
    'partly_made_good',
    'decline',
    'delay_not_on_record',
    'not_delivered',
  ],
  messages: issueTemplates,
} as const satisfies KindFacts;
