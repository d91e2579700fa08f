import { KINDS } from '../../../policy/case-kinds.ts';
import { referenceOf } from '../../../policy/case-protocol.ts';
import type { CaseEvent } from '../../../policy/contracts/events.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { Refusal } from '../../../policy/refusal.ts';
import { requireMayWork, requirePermission } from '../../../policy/staff/permissions.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { applyEvent, type Recorded } from '../../core/cases/events.ts';
import { casesById, requireCase } from '../../core/cases/queries.ts';
import { type CaseScope, withCase } from '../../core/cases/scope.ts';
import { staffActor } from '../../core/tenants/audit.ts';
import { hashOf } from '../../files/hashes.ts';
import { takeEffect } from './event-effects.ts';

/** A conversation takes these for the returns that it has opened. */
const FOR_A_CHILD: CaseEvent['type'][] = [
  'paid_out',
  'pay_another_way',
  'collected',
  'photos',
  'sent',
  'method',
  'label',
  'shop',
];

/** A conversation shows its returns' flags, so what mends that flag on it must reach them too. */
const FOR_THE_UNTOLD: CaseEvent['type'][] = ['told_in_person', 'contact'];

async function untoldChildren({ trx, tenant, case: { child_ids } }: CaseScope): Promise<string[]> {
  const children = child_ids.length > 0 ? await casesById(trx, tenant.id, child_ids) : [];
  return [...children.values()].flatMap(({ id, attention }) => (attention.includes('customer_untold') ? id : []));
}

/** Offers the event to each child in turn. One that is in no state for it is left as it was. */
async function firstToTake({ trx, case: { child_ids } }: CaseScope, applyTo: (child: CaseScope) => Promise<Recorded>) {
  for (const id of child_ids) {
    try {
      return await withCase(trx, id, applyTo);
    } catch (error) {
      if (!(error instanceof Refusal && error.kind === 'conflict')) throw error;
    }
  }
  return undefined;
}

export async function sendEvent(
  context: CommandContext,
  staff: Staff,
  case_id: string,
  event: CaseEvent,
): Promise<string> {
  await requireCase(context.db, staff.tenant_id, case_id);
  const mends_payment = event.type === 'pay_another_way';
  if (mends_payment) requirePermission(staff, 'mend_payments');
  const passed_to: Recorded[] = [];
  const recorded = await withCase(context.db, case_id, async (scope) => {
    const { kind, location_id, other_location_ids } = scope.case;
    if (event.type === 'arrived' && KINDS[kind].receives_parcels) requirePermission(staff, 'receive_goods');
    else requireMayWork(staff, kind, [location_id, ...other_location_ids]);
    const actor = staffActor(staff);
    const recording = { key: `event:${hashOf(event.event_id)}`, type: event.type, actor, body: event };
    const applyTo = (to: CaseScope) => applyEvent(to, recording, () => takeEffect(to, event, actor, staff));
    return applyEvent(scope, recording, async () => {
      if (FOR_THE_UNTOLD.includes(event.type))
        for (const id of await untoldChildren(scope)) passed_to.push(await withCase(scope.trx, id, applyTo));
      const taker = FOR_A_CHILD.includes(event.type) && (await firstToTake(scope, applyTo));
      if (!taker) return takeEffect(scope, event, actor, staff);
      passed_to.push(taker);
      return `Passed ${event.type.replaceAll('_', ' ')} on to ${referenceOf(taker.case.id)}`;
    });
  });
  for (const child of passed_to) context.signal(child);
  if (mends_payment || event.type === 'resume') await context.wakePayments((passed_to[0] ?? recorded).case);
  return context.signal(recorded);
}
