import { z } from 'zod';
import type { Order } from '../../../../policy/contracts/retail.ts';
import { type LateOrderState, lateOrderState } from '../../../../policy/late-orders/contracts.ts';
import type { Phrase } from '../../../../policy/messages/render.ts';
import { caseRecord } from '../../../core/cases/record.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { type Options, tellCustomer } from '../../../core/outbox/queue.ts';
import { lockOrder } from '../../../core/retail/orders.ts';

export const OPENING_STATE: LateOrderState = {
  at_risk: false,
  stage: null,
  minutes_late: 0,
  promised_by: null,
  revised_eta: null,
  told_eta: null,
  order_status: 'underway',
  cancellation: null,
  ran_its_course: false,
  recheck_at: null,
  reported_stages: [],
  remedy_band: null,
  goodwill_minor: 0,
  reason: null,
  weighed: null,
  rule_failed: false,
  assessed: null,
  proposed_minor: 0,
  answered_minor: 0,
};

export const record = caseRecord(z.object({ order_id: z.string() }), lateOrderState);
export const { requestOf, stateOf, updateState } = record;

export async function lockOwnOrder({ trx, tenant, case: { id, order_id } }: CaseScope): Promise<Order> {
  const order = order_id === null ? undefined : await lockOrder(trx, tenant.id, order_id);
  if (!order) throw new Error(`Case ${id} has no order`);
  return order;
}

/** Where the order stands. Each such message replaces the one before, if that has not left. */
export const ORDER_TOPIC = 'order';

export const tellOfOrder = (scope: CaseScope, news: Phrase, options: Options = {}): Promise<string> =>
  tellCustomer(scope, news, { topic: ORDER_TOPIC, urgent: true, ...options });
