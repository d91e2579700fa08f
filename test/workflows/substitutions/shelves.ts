import { expect } from 'vitest';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { orderTotal } from '../../../policy/orders/paid-lines.ts';
import { unique } from '../../support/database.ts';

/** A tenant like zipcart. Its gate absorbs up to 10% more, asks the customer up to 30%, and rejects the rest. */
export async function openDarkStore(stack, options = {}) {
  const shop = await stack.shop('zipcart', options);
  const stock = (sku, on_hand, at = shop.location_id) => shop.put(`/v1/stock/${at}/${sku}`, { on_hand });

  return {
    ...shop,
    stock,
    /** A category of its own: the missing milk at 100.00, then `others` with ten in stock. Returns the SKUs. */
    async shelve(others, original = {}) {
      const category = unique('milk');
      const skus = [];
      for (const { on_hand = 10, at, ...product } of [{ name: 'Meadow milk', on_hand: 0, ...original }, ...others]) {
        const sku = unique('sku');
        const defaults = { name: 'Hillside milk', price_minor: 10_000, pack_size: '500 ml', category };
        await shop.put(`/v1/products/${sku}`, { ...defaults, ...product });
        await stock(sku, on_hand, at);
        skus.push(sku);
      }
      return skus;
    },
    /** An order that is being picked: the milk and 50.00 of tea. */
    order(sku, { line = {}, method = 'upi', ...fields } = {}) {
      const lines = [
        { sku, name: 'Meadow milk', ...line },
        { sku: 'TEA', unit_price_minor: 5000 },
      ];
      const body = { lines, channel: 'online', status: 'placed', ...fields };
      const payments = [{ method, amount_minor: orderTotal(shop.orderBody(body)) }];
      return shop.sell({ customer: { phone: `+9198${String(Math.random()).slice(2, 10)}` }, payments, ...body });
    },
    tryPickFail: (order, fields = {}, who = 'integration') =>
      shop.send(who, 'POST', '/v1/pick-fails?wait=45', {
        order_id: order.id,
        sku: order.lines[0].sku,
        qty: 1,
        ...fields,
      }),
    pickFail: (order, fields = {}) =>
      shop.call('integration', 'POST', '/v1/pick-fails?wait=45', {
        order_id: order.id,
        sku: order.lines[0].sku,
        qty: 1,
        ...fields,
      }),
    reply: (aCase, text) => shop.event(aCase, 'reply', { text }),
    reread: (order) => shop.get(`/v1/orders/${order.id}`),
    setStatus: (order, status) => shop.put(`/v1/orders/${order.id}`, { ...order, status }),
    level: async (sku) => (await shop.get(`/v1/stock/${sku}`)).locations[0],
    expectSoundLedger: async () => expect((await verifyLedger(stack.db, shop.id)).findings).toEqual([]),
  };
}

export const toldCustomer = (aCase) =>
  aCase.messages.filter(({ direction }) => direction === 'out').map(({ text }) => text);

export const toldFloor = (aCase) =>
  aCase.timeline.map(({ summary }) => summary).filter((line) => line.startsWith('To floor'));

export const offered = (aCase) => aCase.state.candidates.map(({ sku }) => sku);
