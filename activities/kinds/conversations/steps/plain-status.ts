import type { Order } from '../../../../policy/contracts/retail.ts';
import { statusPhrase, type Tracking } from '../../../../policy/conversations/status.ts';
import { render } from '../../../../policy/messages/render.ts';
import { isOnItsWay } from '../../../../policy/orders/delivery.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { readerOf } from '../../../core/outbox/contact.ts';
import { getMessage } from '../../../core/outbox/rows.ts';
import { findOrder, searchOrders } from '../../../core/retail/orders.ts';
import { fetchSales } from '../../../core/shop/sales.ts';
import { whileUnderway } from '../../../core/steps/step.ts';
import {
  type ConversationScope,
  stateOf,
  type Turn,
  updateState,
  withConversation,
  withSpecialist,
} from '../record/state.ts';
import { requireVerified } from './own-orders.ts';
import { callTool } from './tool-calls.ts';
import { MOST_ORDERS } from './tools/get-order.ts';
import { trackShipment } from './tools/track-shipment.ts';

const TROUBLE = /lost|fail|return|error|exception|cancel/i;

/** Answers "where is my order" without the agent, if only one order can be meant and all is well with it. */
export async function answerFromRecord(dependencies: Dependencies, case_id: string, number: number): Promise<void> {
  const inTurn = <Result>(work: (scope: ConversationScope, turn: Turn) => Promise<Result>) =>
    whileUnderway(
      dependencies.db,
      case_id,
      withConversation(async (scope) => {
        const { turn } = scope.memory;
        return turn?.number === number && turn.only_status && !turn.answered && !turn.briefed
          ? work(scope, turn)
          : null;
      }),
    );

  const asker = await inTurn(async (scope) => scope);
  if (!asker?.case.customer_id) return;
  await fetchSales(dependencies.db, asker.tenant, [{ customer_id: asker.case.customer_id }]);
  const order = await inTurn(orderMeant);
  const result =
    order && (await callTool(dependencies, case_id, { name: trackShipment.name, input: { order_id: order.id } }));
  if (!order || !result || 'error' in result) return;
  const { shipments } = result.output as Tracking;
  if (shipments.some(({ status }) => TROUBLE.test(status))) return;

  await inTurn(async (scope, turn) => {
    const current = await findOrder(scope.trx, scope.tenant.id, order.id);
    if (!current || !isOnItsWay(current) || withSpecialist(scope)) return;
    scope.memory.unsent.text = render(statusPhrase(current, shipments, null), await readerOf(scope)).text;
    turn.answered = true;
    updateState(scope, { turns_from_record: (stateOf(scope).turns_from_record ?? 0) + 1 });
  });
}

async function orderMeant(
  { trx, tenant, case: { customer_id } }: ConversationScope,
  turn: Turn,
): Promise<Order | null> {
  const [reference, another_number] = (await getMessage(trx, turn.message_id)).text.match(/[#\w-]*\d[\w-]*/g) ?? [];
  const orders = await searchOrders(
    trx,
    tenant.id,
    { customer_ids: [requireVerified(customer_id)], reference },
    MOST_ORDERS,
  );
  const [only, another] = orders.filter(isOnItsWay);
  return only && !another && !another_number ? only : null;
}
