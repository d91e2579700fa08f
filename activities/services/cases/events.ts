import type { CaseEvent } from '../../../policy/contracts/events.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { requireMayWork, requirePermission } from '../../../policy/staff/permissions.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { applyEvent } from '../../core/cases/events.ts';
import { requireCase } from '../../core/cases/queries.ts';
import { withCase } from '../../core/cases/scope.ts';
import { staffActor } from '../../core/tenants/audit.ts';
import { hashOf } from '../../files/hashes.ts';
import { takeEffect } from './event-effects.ts';

export async function sendEvent(
  context: CommandContext,
  staff: Staff,
  case_id: string,
  event: CaseEvent,
): Promise<string> {
  await requireCase(context.db, staff.tenant_id, case_id);
  const mends_payment = event.type === 'pay_another_way';
  if (mends_payment) requirePermission(staff, 'mend_payments');
  const recorded = await withCase(context.db, case_id, async (scope) => {
    const { kind, location_id, other_location_ids } = scope.case;
    requireMayWork(staff, kind, [location_id, ...other_location_ids]);
    const actor = staffActor(staff);
    const key = `event:${hashOf(event.event_id)}`;
    return applyEvent(scope, { key, type: event.type, actor, body: event }, () =>
      takeEffect(scope, event, actor, staff),
    );
  });
  if (mends_payment || event.type === 'resume') await context.wakePayments(recorded.case);
  return context.signal(recorded);
}
