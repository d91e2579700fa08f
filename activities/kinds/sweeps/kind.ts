import type { KindModule } from '../../core/cases/kind.ts';
import { record } from './record/state.ts';
import { sweepActivities } from './steps/index.ts';

export const sweeps = {
  record,
  activities: sweepActivities,
  events: {},
  redact: () => ({}),
  daily: { name: 'sweep', workflow: 'scheduledSweep', at: (policy) => policy.sweep.at },
} satisfies KindModule;
