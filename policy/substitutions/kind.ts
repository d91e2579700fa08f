import type { KindFacts } from '../kind-facts.ts';
import { substitutionTemplates } from './messages.ts';

export const substitutionFacts = {
  listed: 4,
  workflow: 'substitution',
  at_counter: true,
  worked_by: ['integration', 'supervisor'],
  alert_role: 'supervisor',
  customers: 'one',
  outcomes: ['swapped', 'skipped', 'already_made_good'],
  reasons: [
    'skipped_line',
    'cheaper_substitute',
    'absorbed_difference',
    'extra_charge',
    'changed_pick_fail',
    'units_reserved',
  ],
  messages: substitutionTemplates,
} as const satisfies KindFacts;
