import type { OrderEvent } from '../../../../policy/late-orders/contracts.ts';
import { leaveDormant, type Place, placeOf } from '../../../core/cases/dormant.ts';
import { type Recorded, recordEvent } from '../../../core/cases/events.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { concludeCase, markClosed, reopenCase } from '../../../core/outbox/conclude.ts';
import { hashOf } from '../../../files/hashes.ts';
import { assessOrder, ORDER_EVENT } from './assess.ts';
import { yieldToDelivery } from './cancel.ts';
import { keepDelay } from './decision.ts';
import { stateOf, updateState } from './state.ts';

/** Returns the cases to signal. An order that has never been at risk has nothing to decide, and stays dormant. */
export async function recordProgress(
  scope: CaseScope,
  event: OrderEvent,
  actor: string,
): Promise<{ recorded: Recorded[]; alarm_at?: { place: Place; due_at: Date } | null }> {
  const { dormant, last_seq, handled_seq, wake_at } = scope.case;
  const key = `${ORDER_EVENT}:${hashOf(event.event_id)}`;
  const notice = await recordEvent(scope, { key, type: ORDER_EVENT, actor, body: event });
  if (!notice) return { recorded: [] };
  const reopened = await takeEffect(scope, event);

  const { stage, recheck_at, order_status } = stateOf(scope);
  const is_new = last_seq === 1 && handled_seq === 0;
  if (!(dormant || is_new) || stage !== null) return { recorded: [...reopened, { case: scope.case, notice }] };

  if (recheck_at === null) {
    if (scope.case.outcome === null) {
      await keepDelay(scope);
      updateState(scope, { ran_its_course: true });
      await concludeCase(scope, order_status === 'cancelled' ? 'cancelled' : 'on_time', null);
    }
    await markClosed(scope);
    leaveDormant(scope);
    return { recorded: reopened };
  }
  const due_at = new Date(recheck_at);
  leaveDormant(scope, { waiting_for: 'delivery', until: due_at });
  return { recorded: reopened, alarm_at: wake_at && wake_at <= due_at ? null : { place: placeOf(scope.case), due_at } };
}

/** A straggler that changes the finding reopens the case, so the result does not depend on which event came first. */
async function takeEffect(scope: CaseScope, event: OrderEvent): Promise<Recorded[]> {
  const finding = () => {
    const { order_status, at_risk, stage, minutes_late } = stateOf(scope);
    return [order_status, at_risk, stage, minutes_late].join();
  };
  const [earlier, ran_its_course] = [finding(), stateOf(scope).ran_its_course];
  const reopened = await yieldToDelivery(scope, event);
  await assessOrder(scope);
  if (ran_its_course && finding() !== earlier) {
    updateState(scope, { ran_its_course: false });
    reopenCase(scope);
  }
  return reopened;
}
