import { ERASED } from '../../../policy/privacy/redact.ts';
import { conflict } from '../../../policy/refusal.ts';
import type { SafetyReportRequest, SafetyReportState } from '../../../policy/safety/contracts.ts';
import type { KindModule } from '../../core/cases/kind.ts';
import { findCase } from '../../core/cases/queries.ts';
import { getMessage } from '../../core/outbox/rows.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { reportIfHarm } from './commands.ts';
import { closeReport, take } from './record/events.ts';
import { reportsOnGoods } from './record/goods.ts';
import { accountOfCase } from './record/sources.ts';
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
      const { case_id, text } = await getMessage(trx, subject_id);
      const from = await findCase(trx, case_id ?? '');
      if (from && from.kind !== 'safety_report')
        await reportIfHarm({ trx, tenant: await loadTenant(trx, tenant_id) }, accountOfCase(from, text));
      return null;
    },
  },
} satisfies KindModule<SafetyReportRequest, SafetyReportState>;
