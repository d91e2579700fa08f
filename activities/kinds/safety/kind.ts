import { ERASED } from '../../../policy/privacy/redact.ts';
import { conflict } from '../../../policy/refusal.ts';
import type { SafetyReportRequest, SafetyReportState } from '../../../policy/safety/contracts.ts';
import type { KindModule } from '../../core/cases/kind.ts';
import { findCase } from '../../core/cases/queries.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { screenForHarm } from './commands.ts';
import { closeReport, take } from './record/events.ts';
import { reportsOnGoods } from './record/goods.ts';
import { hearMore } from './record/more.ts';
import { findAccount } from './record/sources.ts';
import { record, stateOf } from './record/state.ts';
import { safetyActivities } from './steps/index.ts';
import { screenTask } from './steps/screen-task.ts';

export const safetyReports = {
  record,
  activities: safetyActivities,
  model_tasks: [screenTask],
  events: {
    take,
    dealt_with: closeReport,
    cancel: () => Promise.reject(conflict('A safety report is not cancelled. Close it, and say what was found')),
  },
  redact: (row) => ({ request: { text: ERASED }, state: { finding: stateOf({ case: row }).finding && ERASED } }),
  concernsAbout: reportsOnGoods,
  deferred: {
    async report_harm(trx, { tenant_id, subject_id }) {
      const account = await findAccount(trx, { source: 'message', source_id: subject_id });
      if (account && (await findCase(trx, account.source_id))?.kind !== 'safety_report')
        await screenForHarm({ trx, tenant: await loadTenant(trx, tenant_id) }, account);
      return null;
    },
    more_on_harm: hearMore,
  },
} satisfies KindModule<SafetyReportRequest, SafetyReportState>;
