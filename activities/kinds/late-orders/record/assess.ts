import type { Order } from '../../../../policy/contracts/retail.ts';
import type { OrderEvent } from '../../../../policy/late-orders/contracts.ts';
import { diagnose, type Diagnosis, reviseEta } from '../../../../policy/late-orders/diagnose.ts';
import { mergeEvents, type OrderProgress } from '../../../../policy/late-orders/progress.ts';
import { inWords } from '../../../../policy/late-orders/stages.ts';
import { orderTotal } from '../../../../policy/orders/paid-lines.ts';
import { after, before } from '../../../../policy/time.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { flag } from '../../../core/outbox/attention.ts';
import { observedDurations, saveProgress } from '../../../core/retail/order-progress.ts';
import { setOrderStatus } from '../../../core/retail/orders.ts';
import { lockOwnOrder, stateOf, updateState } from './state.ts';

export const ORDER_EVENT = 'order_event';

/** Works out where the order stands now, from all its events, and writes that on the case and on the order. */
export async function assessOrder(scope: CaseScope): Promise<Order> {
  const { trx, tenant, now } = scope;
  const stored = await lockOwnOrder(scope);
  const events = await trx('case_events').where({ case_id: scope.case.id, type: ORDER_EVENT }).pluck('body');
  const progress = mergeEvents(events as OrderEvent[]);
  const order = await advance(scope, stored, progress);
  if (order.status === 'delivered' && order.delivered_at)
    progress.times.delivered_at ??= Date.parse(order.delivered_at);

  const earlier = stateOf(scope);
  const order_status = order.status === 'delivered' || order.status === 'cancelled' ? order.status : 'underway';
  // An order that has ended at no known time grows no later than it was last seen to be.
  const frozen = order_status === 'cancelled' || (order_status === 'delivered' && !progress.times.delivered_at);
  const found = {
    ...diagnose(progress, tenant.policy, now.getTime()),
    ...(frozen && { at_risk: earlier.at_risk, minutes_late: earlier.minutes_late, underway: null }),
    ...(frozen && earlier.stage && { stage: earlier.stage }),
  };
  await saveProgress(
    trx,
    { tenant_id: tenant.id, order_id: order.id, location_id: order.location_id },
    progress,
    found,
  );

  const { at_risk, minutes_late } = found;
  const stage = at_risk || earlier.stage ? found.stage : null;
  updateState(scope, {
    at_risk,
    stage,
    minutes_late,
    order_status,
    promised_by: new Date(progress.promised_by).toISOString(),
    revised_eta: at_risk ? await etaOf(scope, order, found) : null,
    recheck_at: (await nextRecheck(scope, progress, found))?.toISOString() ?? null,
  });
  const { details: _, ...timings } = progress;
  if (!frozen) updateState(scope, { assessed: { timings, now: now.getTime(), order_value_minor: orderTotal(order) } });
  if (at_risk !== earlier.at_risk || stage !== earlier.stage) {
    const { late_orders, stage_norms } = tenant.policy;
    await audit(scope, {
      action: 'order.assessed',
      actor: 'policy',
      summary: at_risk ? `At risk, most of all through ${inWords(found.stage)}` : 'Not at risk',
      facts: { promised_by: progress.promised_by, ...progress.times, tolerance: late_orders.tolerance, stage_norms },
      result: { at_risk, stage, minutes_late },
    });
  }
  return order;
}

/** An event moves the stored order forward, and never back. That is how cash on delivery comes to count as collected. */
async function advance({ trx, tenant }: CaseScope, order: Order, { times }: OrderProgress): Promise<Order> {
  if (order.status === 'cancelled' || order.status === 'delivered') return order;
  const change = times.delivered_at
    ? { status: 'delivered' as const, delivered_at: new Date(times.delivered_at).toISOString() }
    : { status: times.dispatched_at ? ('shipped' as const) : order.status };
  if (change.status !== order.status) await setOrderStatus(trx, tenant.id, order.id, change);
  return { ...order, ...change };
}

async function etaOf({ trx, tenant, now }: CaseScope, order: Order, found: Diagnosis): Promise<string | null> {
  if (!found.underway) return null;
  const { eta_look_back, eta_samples } = tenant.policy.late_orders;
  const observed = await observedDurations(trx, tenant.id, order.location_id, before(now, eta_look_back));
  const eta = reviseEta(found, observed, eta_samples, now.getTime());
  return eta === null ? null : new Date(eta).toISOString();
}

/** When to look again if no event comes. An order that is long overdue is a person's to find, and is looked at seldom. */
async function nextRecheck(
  scope: CaseScope,
  progress: OrderProgress,
  { at_risk, underway }: Diagnosis,
): Promise<Date | null> {
  if (!underway) return null;
  if (!at_risk) return new Date(underway.at_risk_from + 1);
  const { late_orders, overdue } = scope.tenant.policy;
  if (scope.now < after(new Date(progress.promised_by), late_orders.overdue_after)) {
    return after(scope.now, late_orders.recheck_every);
  }
  if (scope.case.outcome === null && scope.case.waiting_for !== null) await flag(scope, 'overdue');
  return after(scope.now, overdue.after);
}
