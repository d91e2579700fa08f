import type { Services } from '../../../clients/services.ts';
import { signalRecorded } from '../../../clients/temporal/dispatch.ts';
import { resumePayments } from '../../../clients/temporal/payments.ts';
import type { CaseEvent } from '../../../policy/contracts/events.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { requireMayWork, requirePermission } from '../../../policy/staff/permissions.ts';
import { recordEvent } from '../../core/cases/events.ts';
import { requireCase } from '../../core/cases/queries.ts';
import { audit, withCase } from '../../core/cases/scope.ts';
import { staffActor } from '../../core/tenants/audit.ts';
import { hashOf } from '../../files/hashes.ts';
import { takeEffect } from './event-effects.ts';

export async function sendEvent(services: Services, staff: Staff, case_id: string, event: CaseEvent): Promise<string> {
  await requireCase(services.db, staff.tenant_id, case_id);
  const mends_payment = event.type === 'pay_another_way';
  if (mends_payment) requirePermission(staff, 'mend_payments');
  const recorded = await withCase(services.db, case_id, async (scope) => {
    const { kind, location_id, other_location_ids } = scope.case;
    requireMayWork(staff, kind, [location_id, ...other_location_ids]);
    const actor = staffActor(staff);
    const key = `event:${hashOf(event.event_id)}`;
    const notice = await recordEvent(scope, { key, type: event.type, actor, body: event }, async () => {
      await audit(scope, {
        action: `event.${event.type}`,
        actor,
        summary: await takeEffect(scope, event, actor, staff),
      });
    });
    return { case: scope.case, notice };
  });
  if (mends_payment) await resumePayments(services, recorded.case);
  return signalRecorded(services, recorded);
}
