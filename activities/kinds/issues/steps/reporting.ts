import type { Analysis } from '../../../../policy/issues/clusters.ts';
import type { IssueReport } from '../../../../policy/issues/contracts.ts';
import { describeFix, rankFixes } from '../../../../policy/issues/fix-list.ts';
import { phrase, render } from '../../../../policy/messages/render.ts';
import { sum } from '../../../../policy/money.ts';
import { localDate } from '../../../../policy/time.ts';
import type { Connectors } from '../../../connectors/index.ts';
import { countByStatus } from '../../../core/batches/entries.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { findLocation } from '../../../core/retail/locations.ts';
import { modelStep } from '../../../core/steps/model-step.ts';
import { step } from '../../../core/steps/step.ts';
import type { ModelAnswer } from '../../../model/gateway.ts';
import { analyseBatch, saveReport } from '../record/reports.ts';
import { stateOf, updateState } from '../record/state.ts';
import { explainClusters } from './tasks/explain-clusters.ts';

const STEP = 'fix list';

type Explained = ModelAnswer<NonNullable<ReturnType<typeof explainClusters.offline>>> | null;

export function reportingActivities(dependencies: Dependencies) {
  const { db, connectors } = dependencies;

  async function report(scope: CaseScope, analysis: Analysis, answer: Explained): Promise<null> {
    const { clusters: found, ...tables } = analysis;
    const clusters = answer?.answered
      ? rankFixes(found, answer.output.clusters, answer.model)
      : rankFixes(found, [], '');
    const issues = sum(tables.tables.stage.map((cell) => cell.issues));
    await saveReport(scope, { ...tables, issues, clusters });
    updateState(scope, { clusters });
    await tellManager(scope, { issues, clusters }, connectors);
    return null;
  }

  return {
    sendFixList(case_id: string): Promise<null> {
      // Orders keep arriving, so the tables that are stored are those that the model saw.
      let seen: Analysis | undefined;
      return modelStep(dependencies, case_id, STEP, {
        task: explainClusters,
        async input(scope) {
          seen = await analyseBatch(scope);
          return seen.clusters.length > 0 ? seen : null;
        },
        apply: async (scope, answer) => report(scope, seen ?? (await analyseBatch(scope)), answer),
      });
    },

    sendPlainFixList: (case_id: string): Promise<null> =>
      step(db, case_id, STEP, async (scope) => report(scope, await analyseBatch(scope), null)),
  };
}

/** On Slack and by email, where the manager has both. */
async function tellManager(
  scope: CaseScope,
  { issues, clusters }: Pick<IssueReport, 'issues' | 'clusters'>,
  connectors: Connectors,
): Promise<void> {
  const { trx, tenant, time_zone, case: aCase } = scope;
  const { flagged } = await countByStatus(trx, aCase.id);
  if (flagged) await assignTask(scope, phrase('issue_entries_flagged', { count: flagged }), { role: 'supervisor' });
  if (issues === 0) return;

  const location = await findLocation(trx, tenant.id, aCase.location_id ?? '');
  const about = {
    location: location?.name ?? aCase.location_id ?? '',
    date: { date: localDate(aCase.opened_at, time_zone) },
  };
  const summary = `New issues: ${issues}. Carried over: ${stateOf(scope).carried_over}.`;
  const news =
    clusters.length > 0
      ? phrase('issue_fix_list', { ...about, summary, fixes: clusters.map(describeFix).join('\n') })
      : phrase('issue_no_pattern', { ...about, summary });
  const reader = { policy: tenant.policy, time_zone, language: tenant.policy.messages.default_language, reference: '' };
  const subject = render(phrase('issue_fix_list_subject', about), reader).text;

  const transports = connectors.transports(tenant);
  const channels = (['slack', 'email'] as const).filter(
    (channel) =>
      transports[channel] && (location?.staff_channels.supervisor?.[channel] ?? transports[channel].default_address),
  );
  for (const channel of channels.length > 0 ? channels : [null]) {
    await tellStaff(scope, news, { role: 'supervisor', channel, subject });
  }
}
