import type { KindModule } from '../../core/cases/kind.ts';
import { askAboutLeftOut } from './record/left-out.ts';
import { record } from './record/state.ts';
import { sweepActivities } from './steps/index.ts';
import { explainLines, writePlan } from './steps/model-tasks.ts';

export const sweeps = {
  record,
  activities: sweepActivities,
  model_tasks: [explainLines, writePlan],
  events: { left_out: askAboutLeftOut },
  redact: () => ({}),
  daily: { name: 'sweep', workflow: 'scheduledSweep', at: (policy) => policy.sweep.at },
} satisfies KindModule;
