import { z } from 'zod';
import { currencyExponent, sum } from '../../../policy/money.ts';
import { type Keyed, type Refused, refused } from '../../connectors/capabilities/operations.ts';
import type { LineUnits } from '../../connectors/capabilities/sales.ts';
import type { StockOperations } from '../../connectors/capabilities/stock.ts';
import { placesOf, shelfFor, theirLocation } from '../mirror/locations.ts';
import { charged, exactly } from './amounts.ts';
import { call, type Medusa, MedusaError, post, SaidNo } from './client.ts';
import { othersReturns } from './mapping.ts';
import { changesOfOrder } from './records.ts';
import { levelOf, shelvesOf } from './shelves.ts';
import { readMedusaOrder } from './sync.ts';
import { asRefusal, inTurn } from './turns.ts';

/**
 * Enters goods as a return that Medusa has received, which restocks them. It takes six calls, and goes on from wherever an
 * earlier try stopped. `rest` is what is on no line of Medusa's, such as goods that we supplied in an exchange.
 */
export function receiveReturn(medusa: Medusa, order_id: string, goods: Keyed & StockOperations['restock']) {
  const { key, lines } = goods;
  return inTurn(medusa, order_id, key, async (turn): Promise<Refused | { ref: string | null; rest: LineUnits[] }> => {
    const send = (path: string, body?: object) =>
      turn
        .send(() => post(medusa, path, body))
        .catch((error: unknown) => {
          // Another return that was cut short, or an edit in the admin. Either ends, so this is no refusal.
          const is_busy = error instanceof SaidNo && /active order change/.test(error.refusal().message ?? '');
          throw is_busy ? new MedusaError('ORDER_BUSY') : error;
        });
    const read = async () => {
      const order = await readMedusaOrder(medusa, order_id);
      return {
        order,
        own: order?.returns.find(({ metadata, status }) => metadata?.['makegood'] === key && status !== 'canceled'),
      };
    };
    let { order, own } = await read();
    const itemOf = ({ line_id }: LineUnits) => order?.items.find(({ id }) => id === line_id);
    const [returned, rest] = [lines.filter(itemOf), lines.filter((line) => !itemOf(line))];
    const location_id = theirLocation(await placesOf(medusa.mirror), await shelfFor(medusa.mirror, goods.location_id));
    if (returned.length === 0 || !location_id) return { ref: null, rest: lines };

    if (!own) {
      const others = (order ? othersReturns(order) : []).filter(({ line_id }) =>
        returned.some((line) => line.line_id === line_id),
      );
      const isAllBack = (line: LineUnits) =>
        sum(others.filter(({ line_id }) => line_id === line.line_id).map(({ received }) => received)) >=
        (itemOf(line)?.quantity ?? 0);
      if (returned.every(isAllBack)) return { ref: null, rest };
      // Nothing tells whether these are the same units, and Medusa would take back more than it sold.
      if (others[0])
        return refused(
          'other_return',
          `${others[0].ref} may be for these same goods. Receive them in Medusa's admin, unless that is done`,
        );
      for (const line of returned) {
        const shelves = await shelvesOf(medusa, { ...line, location_id: goods.location_id });
        for (const shelf of 'status' in shelves ? [] : shelves) await levelOf(medusa, turn, shelf);
      }
      await send('returns', { order_id, location_id, no_notification: true, metadata: { makegood: key } });
      ({ own } = await read());
    }
    if (!own) throw new MedusaError('NO_RETURN');
    const { id, display_id } = own;
    const items = returned.map(({ line_id, qty }) => ({ id: line_id, quantity: qty }));

    const query = { fields: 'return_id,change_type,status,actions.id' };
    const changes = await call(medusa, 'GET', `orders/${order_id}/changes`, changesOfOrder, { query });
    const changeOf = (type: string) => changes.find((change) => change.return_id === id && change.change_type === type);
    const [request, receipt] = [changeOf('return_request'), changeOf('return_receive')];
    try {
      if (!request?.actions.length) await send(`returns/${id}/request-items`, { items });
    } catch (error) {
      // A draft that is left open blocks every other change to the order.
      if (error instanceof SaidNo) await turn.send(() => call(medusa, 'DELETE', `returns/${id}/request`, z.object({})));
      throw error;
    }
    if (request?.status !== 'confirmed') await send(`returns/${id}/request`, { no_notification: true });
    if (!receipt) await send(`returns/${id}/receive`);
    if (!receipt?.actions.length) await send(`returns/${id}/receive-items`, { items });
    if (receipt?.status !== 'confirmed') await send(`returns/${id}/receive/confirm`, { no_notification: true });

    // Medusa now shows the goods' price as owed, and offers to pay it. We may have paid already, or give credit instead.
    ({ order } = await read());
    const worth = sum(
      returned.map((line) => {
        const item = itemOf(line);
        return item ? (charged(item.unit_price * item.quantity, item).total * line.qty) / item.quantity : 0;
      }),
    );
    const pending = -(order?.summary.pending_difference ?? 0);
    // Medusa reports a cent or less, and yet counts it as settled.
    const is_owed =
      worth > 0 && exactly(pending * 10 ** currencyExponent(order?.currency_code.toUpperCase() ?? '')) > 1;
    if (is_owed && !order?.credit_lines.some(({ reference_id }) => reference_id === id)) {
      const line = { amount: -Math.min(exactly(worth), pending), reference: 'Settled by Makegood', reference_id: id };
      const refusal = await send(`orders/${order_id}/credit-lines`, line).then(() => null, asRefusal);
      if (refusal)
        return refused(
          'shown_as_owed',
          `The goods are back in stock, but Medusa shows their price as owed. Do not refund it there. It said: ${refusal.message}`,
        );
    }
    return { ref: `return ${display_id}`, rest };
  });
}
