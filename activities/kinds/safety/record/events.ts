import type { CaseEventOf } from '../../../../policy/contracts/events.ts';
import type { Staff } from '../../../../policy/contracts/staff.ts';
import { freeText, phrase } from '../../../../policy/messages/render.ts';
import { conflict, forbidden } from '../../../../policy/refusal.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { unflag } from '../../../core/outbox/attention.ts';
import { concludeCase } from '../../../core/outbox/conclude.ts';
import { contactOf } from '../../../core/outbox/contact.ts';
import { tellCustomer, tellStaff } from '../../../core/outbox/queue.ts';
import { endTasks } from '../../../core/outbox/tasks.ts';
import { findAccount } from './sources.ts';
import { requestOf, stateOf, updateState } from './state.ts';

export async function take(scope: CaseScope, _event: object, _actor: string, staff?: Staff): Promise<string> {
  const { taken_by } = stateOf(scope);
  if (scope.case.outcome !== null) throw conflict('This report is closed');
  if (!staff) throw forbidden('Only a person takes a safety report');
  if (taken_by === staff.id) return 'Has the report';
  updateState(scope, { taken_by: staff.id, taken_at: scope.now.toISOString() });
  await endTasks(scope, 'safety_alert', { done_by: staff.id });
  unflag(scope, 'overdue');
  await tellStaff(scope, phrase('safety_taken', { who: staff.name || staff.id }), {
    role: scope.tenant.policy.safety.role,
  });
  return taken_by ? `Took the report over from ${taken_by}` : 'Took the report';
}

export async function closeReport(
  scope: CaseScope,
  event: CaseEventOf<'dealt_with'>,
  actor: string,
  staff?: Staff,
): Promise<string> {
  if (scope.case.outcome !== null) throw conflict('This report is closed');
  if (stateOf(scope).taken_by === null) await take(scope, event, actor, staff);
  updateState(scope, { finding: event.finding });
  // A chat's customer may have been verified since the report opened.
  scope.case.customer_id ??= (await findAccount(scope.trx, requestOf(scope)))?.customer_id ?? null;
  if (event.customer_note)
    await tellCustomer(scope, freeText(event.customer_note, (await contactOf(scope)).language ?? undefined), {
      urgent: true,
    });
  await concludeCase(scope, event.no_harm ? 'no_harm' : 'dealt_with', null, actor);
  return 'Closed the report';
}
