import { z } from 'zod';
import { id } from '../../../../policy/contracts/common.ts';
import { searchOrders } from '../../../core/retail/orders.ts';
import { prepareForOrder } from '../../../core/shop/prepare.ts';
import { catchUpOnOrder, fetchSales } from '../../../core/shop/sales.ts';
import { whileUnderway } from '../../../core/steps/step.ts';
import type { Db } from '../../../db/database.ts';
import type { Tool } from './tool.ts';

const mentions = z.object({
  order_id: id.nullish(),
  items: z.array(z.object({ new_sku: id.optional() })).optional(),
});

/** Tools read our own tables, most of them under the case's lock. What a connected system has is fetched first.
 * Returns the input, with an order's own id in place of its receipt number or another spelling. */
export async function prepareCall(db: Db, case_id: string, tool: Tool | undefined, input: unknown): Promise<unknown> {
  const { order_id, items } = mentions.safeParse(input).data ?? {};
  const lists_orders = tool?.name === 'get_order' && !order_id;
  if (!order_id && !lists_orders) return input;
  const { tenant, case: aCase } = await whileUnderway(db, case_id, async (scope) => scope);
  if (order_id && items && tool?.class === 'write') {
    const wanted = items.flatMap(({ new_sku }) => new_sku ?? []);
    await prepareForOrder(db, tenant, order_id, wanted);
  } else if (order_id) await catchUpOnOrder(db, tenant, order_id);
  else if (aCase.customer_id) await fetchSales(db, tenant, [{ customer_id: aCase.customer_id }]);
  if (!order_id) return input;
  const customer_ids = aCase.customer_id === null ? undefined : [aCase.customer_id];
  const [only, another] = await searchOrders(db, tenant.id, { reference: order_id, customer_ids }, 2);
  return only && !another ? { ...(input as object), order_id: only.id } : input;
}
