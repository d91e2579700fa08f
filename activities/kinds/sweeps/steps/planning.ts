import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { addDays } from '../../../../policy/batches/daily.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { categoryCounts, sweepCounts, type SweepState } from '../../../../policy/sweeps/contracts.ts';
import {
  countEntries,
  describeCategory,
  describeCounts,
  overOrdered,
  RECENT_DAYS,
  toApprove,
  urgentCategories,
} from '../../../../policy/sweeps/plan.ts';
import { askAboutEntries } from '../../../core/batches/approvals.ts';
import { countByStatus } from '../../../core/batches/entries.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { reportProgress } from '../../../core/steps/heartbeat.ts';
import { modelStep } from '../../../core/steps/model-step.ts';
import { step, storedResult, whileUnderway } from '../../../core/steps/step.ts';
import { rowsOf } from '../../../db/database.ts';
import { aboutSweep, isOutdated, stateOf, sweepEntries, updateState } from '../record/state.ts';
import { fileWithSweep, planWorkbook } from './documents.ts';
import { plainPlan, type PlanWords, writePlan } from './model-tasks.ts';

export function planningActivities(dependencies: Dependencies) {
  const { db } = dependencies;
  return {
    /** The whole plan, in plain words that stand if no model improves on them. */
    countPlan: (case_id: string, revision: number): Promise<null> =>
      step(db, case_id, `count plan ${revision}`, async (scope) => {
        if (isOutdated(scope, revision)) return null;
        const { currency, sweep } = scope.tenant.policy;
        const entries = await sweepEntries(scope.trx, case_id);
        const counts = countEntries(entries);
        const urgent = urgentCategories(entries, sweep.urgent_markdown_pct, await recentlyUrgent(scope));
        const categories = overOrdered(urgent);
        const plan = {
          ...counts,
          summary: '',
          written_by: '',
          over_ordering: categories.map((category) => ({ ...category, advice: '' })),
          urgent_categories: urgent.slice(0, 200).map(({ category }) => category),
          file_id: null,
        };
        updateState(scope, { plan });
        wordPlan(scope, plainPlan({ counts, currency, categories }), 'template');
        return null;
      }),

    writePlan: (case_id: string, revision: number): Promise<null> =>
      modelStep(dependencies, case_id, `write plan ${revision}`, {
        task: writePlan,
        async input(scope) {
          const { plan } = stateOf(scope);
          if (!plan || isOutdated(scope, revision) || plan.markdowns + plan.pulls === 0) return null;
          const categories = plan.over_ordering.map((category) => categoryCounts.parse(category));
          return { counts: sweepCounts.parse(plan), currency: scope.tenant.policy.currency, categories };
        },
        async apply(scope, answer) {
          if (answer?.answered && !isOutdated(scope, revision)) wordPlan(scope, answer.output, answer.model);
          return null;
        },
      }),

    async askManager(case_id: string, revision: number): Promise<null> {
      const name = `ask manager ${revision}`;
      const { plan, currency } = await whileUnderway(db, case_id, async (scope) => ({
        plan: isOutdated(scope, revision) || (await storedResult(scope, name)) ? null : stateOf(scope).plan,
        currency: scope.tenant.policy.currency,
      }));
      if (!plan) return null;
      const all = await sweepEntries(db, case_id);
      reportProgress(`Writing a plan of ${all.length} lines`);
      const workbook = await planWorkbook(plan, all, currency);
      const entries = toApprove(
        all.filter(({ status }) => status === 'proposed'),
        currency,
      );

      reportProgress(`Asking about ${entries.length} lines`);
      return step(db, case_id, name, async (scope) => {
        if (isOutdated(scope, revision)) return null;
        const file_id = await fileWithSweep(scope, name, 'plan', 'xlsx', workbook);
        const advice = plan.over_ordering.map((each) => `${describeCategory(each, currency)} ${each.advice}`);
        const { export_notes } = stateOf(scope);
        const lines = [plan.summary, ...export_notes, ...advice].join('\n');
        await tellStaff(scope, phrase('sweep_plan', { ...aboutSweep(scope), lines }), {
          role: 'supervisor',
          file_ids: [file_id],
        });
        const reasons: Reason[] = [{ code: 'sweep_plan', policy_line: describeCounts(plan, currency) }];
        if (export_notes.length > 0) reasons.push({ code: 'export_notes', policy_line: export_notes.join(' ') });
        if (entries.length > 0) await askAboutEntries(scope, entries, { reasons });
        updateState(scope, { plan: { ...plan, file_id }, counts: await countByStatus(scope.trx, case_id) });
        return null;
      });
    },
  };
}

function wordPlan(scope: CaseScope, words: PlanWords, written_by: string): void {
  const { plan } = stateOf(scope);
  if (!plan) return;
  const summary = `${describeCounts(plan, scope.tenant.policy.currency)} ${words.summary}`;
  const over_ordering = plan.over_ordering.map((counts) => ({
    ...counts,
    advice: words.over_ordering.find(({ category }) => category === counts.category)?.advice ?? counts.advice,
  }));
  updateState(scope, { plan: { ...plan, summary, over_ordering, written_by } });
}

/** The urgent categories of each of the location's sweeps on the days before this one. */
async function recentlyUrgent(scope: CaseScope): Promise<string[][]> {
  const { tenant_id, location_id } = scope.case;
  const { sweep_date } = stateOf(scope);
  const earlier = await rowsOf<Pick<SweepState, 'plan'>>(
    scope.trx,
    `select state -> 'plan' as plan from cases
      where tenant_id = :tenant_id and kind = 'sweep' and location_id = :location_id
        and state ->> 'sweep_date' > :since and state ->> 'sweep_date' < :sweep_date`,
    { tenant_id, location_id, sweep_date, since: addDays(sweep_date, -RECENT_DAYS) },
  );
  return earlier.map(({ plan }) => plan?.urgent_categories ?? []);
}
