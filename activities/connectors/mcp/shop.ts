import type { Handler, Keyed, OperationResult } from '../capabilities/operations.ts';
import type { Shop } from '../shop.ts';
import { McpFailure, mcpServer, type McpServer } from './client.ts';
import { type Input, OPERATION_TOOLS, type Outcome } from './contract.ts';
import type { McpVariables } from './settings.ts';

type OperationTool = (typeof OPERATION_TOOLS)[keyof Shop][number];
type Details<Name extends OperationTool> = Omit<Input<Name>, 'tenant_id' | 'idempotency_key'>;

const name = 'mcp';
const MOST_PAGES = 20;

function resultOf(outcome: Outcome): OperationResult {
  if (outcome.status === 'pending') throw new McpFailure('The server is still working on it');
  return outcome;
}

function handlerFor<Name extends OperationTool>(server: McpServer, tool: Name): Handler<Details<Name>> {
  return {
    async send(operation: Keyed & { may_refund_minor?: number }) {
      const { key: idempotency_key, case_id: _, recorded_at: __, may_refund_minor: ___, ...details } = operation;
      return resultOf(await server.call<OperationTool>(tool, { ...details, idempotency_key } as Input<Name>));
    },
    async find({ key: idempotency_key, tenant_id }) {
      const found = await server.call('find_operation', { tenant_id, idempotency_key });
      return found.status === 'not_found' ? null : resultOf(found);
    },
  };
}

const handlersFor = <Name extends OperationTool>(server: McpServer, tools: readonly Name[]) =>
  Object.fromEntries(
    tools.filter((tool) => server.names.has(tool)).map((tool) => [tool, handlerFor(server, tool)]),
  ) as {
    [Each in Name]?: Handler<Details<Each>>;
  };

async function allPages<Item>(
  read: (cursor: string | undefined) => Promise<[Item[], string | null | undefined]>,
  limit = Infinity,
): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  for (let page = 1; page <= MOST_PAGES; page++) {
    const [found, next] = await read(cursor);
    items.push(...found);
    if (!next || items.length >= limit) return items.slice(0, limit);
    cursor = next;
  }
  throw new McpFailure(`The answer has more than ${MOST_PAGES} pages`);
}

/** The capabilities whose tools are in use. */
export function mcpShop(given: McpVariables): Partial<Shop> | undefined {
  const server = mcpServer(given);
  if (!server) return undefined;
  const shop: Shop = {
    sales: {
      name,
      search: (tenant_id, query) =>
        allPages(async (cursor) => {
          const { sales, next_cursor } = await server.call('search_sales', { ...query, tenant_id, cursor });
          return [sales, next_cursor];
        }, query.limit),
      operations: handlersFor(server, OPERATION_TOOLS.sales),
    },
    stock: {
      name,
      available: (tenant_id, skus) =>
        allPages(async (cursor) => {
          const { levels, next_cursor } = await server.call('read_stock', { tenant_id, skus, cursor });
          return [levels.filter(({ sku, available }) => available > 0 && skus.includes(sku)), next_cursor];
        }),
      operations: handlersFor(server, OPERATION_TOOLS.stock),
    },
    store: { name, operations: handlersFor(server, OPERATION_TOOLS.store) },
  };
  return {
    sales: server.names.has('search_sales') ? shop.sales : undefined,
    stock: server.names.has('read_stock') ? shop.stock : undefined,
    store: Object.keys(shop.store.operations).length > 0 ? shop.store : undefined,
  };
}
