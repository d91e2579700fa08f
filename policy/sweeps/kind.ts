import type { KindFacts } from '../kind-facts.ts';
import { sweepTemplates } from './messages.ts';

export const sweepFacts = {
  listed: 5,
  workflow: 'sweep',
  is_batch: true,
  entry_statuses: ['no_action', 'flagged', 'proposed', 'scheduled', 'applied'],
  worked_by: ['integration', 'supervisor'],
  alert_role: 'supervisor',
  customers: 'none',
  outcomes: [
    'applied',
    'nothing_to_apply',
    'rejected',
    'expired',
    'export_missing',
    'export_stale',
    'export_unreadable',
  ],
  reasons: ['sweep_plan', 'export_notes'],
  messages: sweepTemplates,
} as const satisfies KindFacts;
