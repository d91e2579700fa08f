import type { PageRef } from '../../../../policy/batches/protocol.ts';
import { MODEL_ATTEMPTS } from '../../../../policy/model-limits.ts';
import { formatMoney } from '../../../../policy/money.ts';
import type { SweepEntry } from '../../../../policy/sweeps/contracts.ts';
import { statesFigures } from '../../../../policy/sweeps/figures.ts';
import type { Entry } from '../../../core/batches/entries.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { modelPageStep } from '../../../core/steps/pages.ts';
import { stateOf, updateState } from '../record/state.ts';
import { explainLines } from './model-tasks.ts';

/** Retries and fallbacks count too, so a model that keeps failing cannot run up the bill. */
const CALLS_PER_PAGE = 2;
const LINES_PER_PAGE = 50;

async function worthAsking(scope: CaseScope): Promise<boolean> {
  const { next_file_id, model_is_out, read_at, plan } = stateOf(scope);
  if (next_file_id !== null || model_is_out || plan !== null) return false;
  const pages = Math.ceil((stateOf(scope).line_count ?? 0) / LINES_PER_PAGE);
  const [made] = await scope
    .trx('model_calls')
    .where({ case_id: scope.case.id })
    .where('at', '>=', read_at)
    .count<{ count: number }[]>();
  return (made?.count ?? 0) < CALLS_PER_PAGE * Math.max(pages, MODEL_ATTEMPTS);
}

export const explainingActivities = (dependencies: Dependencies) => ({
  /** The model adds words to an entry, and has no way to reach its numbers. */
  explainLines: (page: PageRef) =>
    modelPageStep(dependencies, page, {
      task: explainLines,
      async input(scope, entries: Entry<SweepEntry>[]) {
        if (!(await worthAsking(scope))) return null;
        return entries.map(({ fields }) => {
          const { line, name, category, days_to_expiry, qty_on_hand, cover_days, proposed_action } = fields;
          const price = formatMoney(fields.regular_price_minor ?? 0, scope.tenant.policy.currency);
          return { line, name, category, days_to_expiry, qty_on_hand, cover_days, proposed_action, price };
        });
      },
      async apply(scope, entries, answer) {
        if (!answer) return [];
        if (!answer.answered) {
          if (['unavailable', 'over_budget', 'spend_limit'].includes(answer.cause)) {
            updateState(scope, { model_is_out: true });
          }
          return [];
        }
        return entries.flatMap(({ entry_id, fields: { line, name, category, reason } }) => {
          const note = answer.output.notes.find((each) => each.line === line);
          const usable = (words?: string | null) => (words && !statesFigures(words, [name, category]) ? words : null);
          const [added, oddity] = [usable(note?.reason), usable(note?.oddity)];
          return added || oddity ? { entry_id, fields: { reason: added ? `${reason} ${added}` : reason, oddity } } : [];
        });
      },
    }),
});
