import type { Batch } from '../capabilities/pages.ts';
import type { Run } from './client.ts';
import { hasCode } from './errors.ts';
import * as catalogue from './graphql/catalogue.ts';
import type { ShopifyCustomer, ShopifyLocation, ShopifyVariant } from './graphql/catalogue.ts';
import { type Connection, gid, type GraphqlOperation } from './graphql/operation.ts';
import * as orders from './graphql/orders.ts';
import type { ShopifyOrder } from './graphql/orders.ts';

/** A value in Shopify's search syntax, where it can be nothing but a value. */
export const quoted = (value: string): string => `"${value.replaceAll(/[\\"]/g, '\\$&')}"`;

/** Reads a connection to its end, adding to its `nodes`. */
async function complete<Node>(
  run: Run,
  first: Connection<Node>,
  more: GraphqlOperation<Connection<Node>>,
  id?: string,
) {
  while (first.pageInfo.hasNextPage) {
    const { nodes, pageInfo } = await run(more, { id, after: first.pageInfo.endCursor });
    first.nodes.push(...nodes);
    first.pageInfo = pageInfo;
  }
  return first.nodes;
}

export const readAll = async <Node>(run: Run, list: GraphqlOperation<Connection<Node>>): Promise<Node[]> =>
  complete(run, await run(list), list);

async function wholeOrder(run: Run, order: ShopifyOrder): Promise<ShopifyOrder> {
  await complete(run, order.lineItems, orders.MORE_LINES, gid('Order', order.id));
  await complete(run, order.shippingLines, orders.MORE_SHIPPING, gid('Order', order.id));
  for (const refund of order.refunds) {
    const id = gid('Refund', refund.id);
    await complete(run, refund.refundLineItems, orders.MORE_REFUNDED_LINES, id);
    await complete(run, refund.refundShippingLines, orders.MORE_REFUNDED_SHIPPING, id);
    await complete(run, refund.transactions, orders.MORE_REFUND_TRANSACTIONS, id);
  }
  return order;
}

async function wholeVariant(run: Run, variant: ShopifyVariant): Promise<ShopifyVariant> {
  const { id, inventoryLevels } = variant.inventoryItem;
  await complete(run, inventoryLevels, catalogue.MORE_LEVELS, gid('InventoryItem', id));
  return variant;
}

export interface Search {
  /** Terms in Shopify's search syntax, all of which must hold. */
  terms?: string[];
  /** Starts after this id. */
  after?: string | null;
  newest_first?: boolean;
  page_size?: number;
}

export type Pages<Node> = (run: Run, search?: Search) => AsyncGenerator<Batch<Node>>;

/** Pages by id and not by cursor: Shopify ends a cursor's walk at 25,000 objects, and an id can be resumed from. */
function pagesOf<Node extends { id: string }>(
  list: GraphqlOperation<Connection<Node>>,
  usual_size: number,
  whole: (run: Run, node: Node) => Promise<Node> = async (_, node) => node,
): Pages<Node> {
  return async function* (run, { terms = [], after, newest_first = false, page_size = usual_size } = {}) {
    for (let [last, first] = [after, page_size]; ;) {
      const read_at = new Date();
      const query = [...terms, ...(last ? [`id:${newest_first ? '<' : '>'}${last}`] : [])].join(' AND ');
      const page = await run(list, { query: query || null, first, reverse: newest_first }).catch((error: unknown) => {
        if (first === 1 || !hasCode(error, 'MAX_COST_EXCEEDED')) throw error;
        first = Math.ceil(first / 2);
      });
      if (!page) continue;
      for (const node of page.nodes) await whole(run, node);
      if (page.nodes.length > 0) yield { nodes: page.nodes, read_at };
      last = page.nodes.at(-1)?.id;
      if (!page.pageInfo.hasNextPage || !last) return;
    }
  };
}

export const orderPages = pagesOf(orders.ORDERS, 25, wholeOrder);
export const variantPages = pagesOf(catalogue.VARIANTS, 100, wholeVariant);
export const customerPages = pagesOf(catalogue.CUSTOMERS, 250);

export async function readOrder(run: Run, id: string): Promise<ShopifyOrder | null> {
  const order = await run(orders.ONE_ORDER, { id: gid('Order', id) });
  return order && wholeOrder(run, order);
}

export const readCustomer = (run: Run, id: string): Promise<ShopifyCustomer | null> =>
  run(catalogue.ONE_CUSTOMER, { id: gid('Customer', id) });

export async function readVariantsOfItem(run: Run, id: string): Promise<ShopifyVariant[]> {
  const item = await run(catalogue.VARIANTS_OF_ITEM, { id: gid('InventoryItem', id) });
  const variants = item?.variants?.nodes ?? [];
  for (const variant of variants) await wholeVariant(run, variant);
  return variants;
}

export const readLocations = (run: Run): Promise<ShopifyLocation[]> => readAll(run, catalogue.LOCATIONS);
