import type { KindModule } from '../../core/cases/kind.ts';
import { choiceMadeOn, savedChoiceFor } from './record/saved-choices.ts';
import { record } from './record/state.ts';
import { substitutionActivities } from './steps/index.ts';
import { rankSubstitutesTask } from './steps/rank-task.ts';

export const substitutions = {
  record,
  activities: substitutionActivities,
  model_tasks: [rankSubstitutesTask],
  events: {},
  redact: () => ({}),
  async viewForCustomer(db, aCase) {
    const [made, saved] = [choiceMadeOn(aCase), await savedChoiceFor({ trx: db, case: aCase })];
    const is_saved =
      saved && (!made || (saved.choice === made.choice && saved.substitute_sku === (made.substitute_sku ?? null)));
    return { remembers_choice: is_saved ? true : made && false };
  },
} satisfies KindModule;
