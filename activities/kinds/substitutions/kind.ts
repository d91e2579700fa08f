import type { KindModule } from '../../core/cases/kind.ts';
import { record } from './record/state.ts';
import { substitutionActivities } from './steps/index.ts';

export const substitutions = {
  record,
  activities: substitutionActivities,
  events: {},
  redact: () => ({}),
} satisfies KindModule;
