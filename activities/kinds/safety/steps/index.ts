import { phrase } from '../../../../policy/messages/render.ts';
import { worksAt } from '../../../../policy/staff/permissions.ts';
import { durationMs } from '../../../../policy/time.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { audit } from '../../../core/cases/scope.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { check } from '../../../core/steps/check.ts';
import { sortActivities } from '../../../core/steps/sort.ts';
import { whileUnderway } from '../../../core/steps/step.ts';
import { staffWithRoles } from '../../../core/tenants/staff.ts';
import { harmInWords, stateOf, updateState } from '../record/state.ts';
import { screeningActivities } from './screening.ts';

export function safetyActivities(dependencies: Dependencies) {
  return sortActivities(
    {
      ...screeningActivities(dependencies),

      checkTaken: (case_id: string) =>
        check<null>(dependencies, case_id, async (scope) => {
          const { taken_by, alerts } = stateOf(scope);
          if (taken_by !== null) return { result: null };
          const at_ms = scope.case.opened_at.getTime() + alerts * durationMs(scope.tenant.policy.safety.escalate_every);
          return {
            waiting_for: 'staff',
            about: 'Someone to take it',
            alarm: { at_ms, number: alerts, summary: 'Escalate the safety report' },
          };
        }),

      escalateSafetyReport: (case_id: string, number: number): Promise<void> =>
        whileUnderway(dependencies.db, case_id, async (scope) => {
          const { trx, tenant, now, case: aCase } = scope;
          const { role, escalate_every } = tenant.policy.safety;
          if (stateOf(scope).taken_by !== null || stateOf(scope).alerts !== number) return;
          // After an outage, one alert stands for all that were missed.
          const due = Math.floor((now.getTime() - aCase.opened_at.getTime()) / durationMs(escalate_every));
          updateState(scope, { alerts: Math.max(number, due) + 1 });
          const staff_ids = (await staffWithRoles(trx, tenant.id, [role])).flatMap(
            (staff) => (worksAt(staff, aCase.location_id) && staff.deputy_id) || [],
          );
          const alert = phrase('safety_escalated', {
            harm: harmInWords(scope),
            since: { at: aCase.opened_at.toISOString() },
          });
          await tellStaff(scope, alert, { role, staff_ids, urgent: true });
          if (role !== 'admin') await tellStaff(scope, alert, { role: 'admin', urgent: true });
          aCase.attention = [...new Set([...aCase.attention, 'overdue' as const])];
          await audit(scope, { action: 'safety_report.escalated', summary: 'Escalated, because nobody has taken it' });
        }),

      /** Closing it gives the case its outcome, which ends this wait. */
      checkDealtWith: (case_id: string) =>
        check<null>(dependencies, case_id, async () => ({ waiting_for: 'staff', about: 'What was found' })),
    },
    'screenForHarm',
  );
}
