import { z } from 'zod';
import { id } from '../../../../../policy/contracts/common.ts';
import type { Order } from '../../../../../policy/contracts/retail.ts';
import { balanceOf, thousandthsLeft } from '../../../../../policy/ledger/accounts.ts';
import { fromThousandths } from '../../../../../policy/money.ts';
import { paidLines } from '../../../../../policy/orders/paid-lines.ts';
import { localDate } from '../../../../../policy/time.ts';
import { readLedger } from '../../../../core/ledger/accounts.ts';
import { searchOrders } from '../../../../core/retail/orders.ts';
import { productsBySku } from '../../../../core/retail/products.ts';
import { ownOrder, requireVerified, showMoney } from '../own-orders.ts';
import { type Reading, readTool } from '../tool.ts';

export const MOST_ORDERS = 20;
const MOST_LINES = { listed: 25, alone: 200 };

async function describe(reading: Reading, order: Order, most_lines: number) {
  const { db, tenant, time_zone, shown } = reading;
  const ledger = await readLedger(db, tenant.id, order);
  const { paid_minor, refunded_minor, reserved_minor } = balanceOf(ledger);
  const all_lines = paidLines(order);
  const lines = all_lines.slice(0, most_lines);
  const products = await productsBySku(
    db,
    tenant.id,
    lines.map(({ sku }) => sku),
  );
  reading.order_ids.push(order.id);
  if (order.status === 'cancelled') shown.actions.push('cancellation');
  if (order.amendments.length > 0) shown.actions.push('replacement');
  if (reserved_minor > 0) shown.actions.push('return');
  if (refunded_minor > 0) {
    shown.actions.push('refund');
    shown.refunded_minor.push(refunded_minor);
  }
  const day = (instant?: string | null) => (instant ? localDate(new Date(instant), time_zone) : null);
  return {
    order_id: order.id,
    status: order.status,
    placed_on: day(order.placed_at),
    delivered_on: day(order.delivered_at),
    shipping_address: order.shipping_address ?? null,
    paid_by: order.payments.map(({ method }) => method),
    paid: showMoney(reading, paid_minor),
    refunded: refunded_minor > 0 ? showMoney(reading, refunded_minor) : null,
    in_open_returns: reserved_minor > 0 ? showMoney(reading, reserved_minor) : null,
    lines: lines.map(({ line_id, sku, name, qty, paid_minor: line_minor, unit_price_minor }) => ({
      line_id,
      sku,
      name: name || (products.get(sku)?.name ?? sku),
      size: products.get(sku)?.size ?? null,
      options: products.get(sku)?.options ?? {},
      qty,
      returnable_qty: fromThousandths(thousandthsLeft(ledger, { line_id, qty })),
      unit_price: showMoney(reading, unit_price_minor),
      paid: showMoney(reading, line_minor),
    })),
    lines_not_shown: all_lines.length - lines.length,
  };
}

export type OrderShown = Awaited<ReturnType<typeof describe>>;

export const getOrder = readTool({
  name: 'get_order',
  description: `One of the customer's orders, or without order_id their latest ${MOST_ORDERS}: status, lines and dates.`,
  input: z.object({ order_id: id.nullish() }),
  async read(reading, { order_id }) {
    if (order_id) return { orders: [await describe(reading, await ownOrder(reading, order_id), MOST_LINES.alone)] };
    const customer_ids = [requireVerified(reading.customer_id)];
    const orders = await searchOrders(reading.db, reading.tenant.id, { customer_ids }, MOST_ORDERS);
    return { orders: await Promise.all(orders.map((order) => describe(reading, order, MOST_LINES.listed))) };
  },
});
