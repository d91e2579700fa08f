import type { KindFacts } from '../kind-facts.ts';
import { safetyTemplates } from './messages.ts';

export const safetyReportFacts = {
  listed: 8,
  workflow: 'safetyReport',
  at_counter: true,
  worked_by: ['supervisor', 'specialist', 'purchasing'],
  alert_role: 'supervisor',
  customers: 'one',
  outcomes: ['dealt_with', 'no_harm'],
  reasons: [],
  messages: safetyTemplates,
} as const satisfies KindFacts;
