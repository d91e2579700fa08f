import { randomUUID } from 'node:crypto';
import type { Finding } from '../../../policy/finding.ts';
import { fault, isInTheClear, ok, warning } from '../findings.ts';
import type { Shop } from '../shop.ts';
import { type McpServer, mcpServer } from './client.ts';
import { OPERATION_TOOLS, type Tool, TOOLS } from './contract.ts';
import type { McpVariables } from './settings.ts';

const READS = { sales: ['search_sales'], stock: ['read_stock'], store: [] } as const;
const CONTRACT = 'See the tool contract in docs/connectors/mcp-client.md';

/** Lists the server's tools and tries those that only read. Nothing is changed. */
export async function checkMcp(tenant_id: string, given: McpVariables, shop: Shop): Promise<Finding[] | undefined> {
  const server = mcpServer(given);
  if (!server) return undefined;
  const offered = await server.listTools().catch((error: Error) => error);
  if (offered instanceof Error)
    return [fault(offered.message, 'Check MCP_URL and MCP_TOKEN, and that the server runs')];

  const served = (['sales', 'stock', 'store'] as const).filter((capability) => shop[capability].name === 'mcp');
  const tools: Tool[] = [
    'find_operation',
    ...served.flatMap((capability) => [...READS[capability], ...OPERATION_TOOLS[capability]]),
    ...(given.MCP_PAYS.length > 0 ? ['post_refund' as const] : []),
  ];
  const in_use = tools.filter((tool) => server.names.has(tool) || tool === 'post_refund');
  const misfits = in_use.flatMap((tool) => misfitOf(tool, server.names.get(tool), offered));
  const findings = misfits.length > 0 ? misfits : await tryReads(server, tenant_id, in_use);

  const jobs = [...served, ...given.MCP_PAYS.map((method) => `${method} refunds`)].join(', ') || 'nothing';
  if (findings.length === 0) findings.push(ok(`${in_use.length} tools fit the contract. It serves ${jobs}`));
  if (isInTheClear(server.url)) findings.push(warning("Customers' data travels unencrypted", 'Use https in MCP_URL'));
  return findings;
}

function misfitOf(tool: Tool, name: string | undefined, offered: Map<string, string[]>): Finding[] {
  const required = name && offered.get(name);
  if (!required)
    return [fault(`It has no tool ${name ?? tool}`, `Add it, or set ${tool}=NAME or ${tool}=off in MCP_TOOLS`)];
  const unsent = required.filter((argument) => !(argument in TOOLS[tool].input.shape));
  return unsent.length === 0
    ? []
    : [fault(`${name} requires ${unsent.join(', ')}, which Makegood does not send`, CONTRACT)];
}

async function tryReads(server: McpServer, tenant_id: string, in_use: Tool[]): Promise<Finding[]> {
  const unused = `doctor-${randomUUID()}`;
  const tries = await Promise.allSettled([
    in_use.includes('search_sales') && server.call('search_sales', { tenant_id, limit: 1 }),
    in_use.includes('read_stock') && server.call('read_stock', { tenant_id, skus: [unused] }),
    server.call('find_operation', { tenant_id, idempotency_key: unused }).then(({ status }) => {
      if (status !== 'not_found') throw new Error(`find_operation says "${status}" of a key that was never used`);
    }),
  ]);
  return tries.flatMap((tried) =>
    tried.status === 'rejected' ? fault((tried.reason as Error).message, CONTRACT) : [],
  );
}
