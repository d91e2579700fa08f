import type { KindFacts } from '../kind-facts.ts';
import { recallTemplates } from './messages.ts';

export const recallFacts = {
  listed: 9,
  workflow: 'recall',
  is_batch: true,
  entry_statuses: ['queued', 'proposed', 'paying', 'applied', 'elsewhere', 'made_good', 'in_store', 'flagged'],
  worked_by: ['integration', 'associate', 'supervisor', 'purchasing'],
  alert_role: 'supervisor',
  customers: 'many',
  outcomes: ['recalled', 'rejected'],
  reasons: ['recall', 'lot_unknown', 'recall_refunds'],
  messages: recallTemplates,
} as const satisfies KindFacts;
