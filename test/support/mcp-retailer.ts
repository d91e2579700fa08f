import { ExampleRetailer } from '../../clients/cli/mcp-example/retailer.ts';
import { exampleHandler } from '../../clients/cli/mcp-example/server.ts';
import { scripts, serve } from './loopback.ts';

const MCP_TOKEN = 'retailer-token';

/**
 * The example server with a retailer for each tenant, behind a token, with pages of two sales. `renamed` gives other
 * names to its tools. A fault is `429`, `503`, `hang`, `lose the reply`, `empty`, `isError`, `nonsense`, `as text`
 * or `refuse`.
 */
export async function useMcpRetailers({ renamed = {} } = {}) {
  const tenants = new Map();
  const faults = scripts();
  const ours = (name) => Object.keys(renamed).find((tool) => renamed[tool] === name) ?? (name in renamed ? '' : name);

  function of(tenant_id) {
    if (!tenants.has(tenant_id)) {
      const retailer = new ExampleRetailer();
      tenants.set(tenant_id, {
        retailer,
        handler: exampleHandler(retailer, { page_size: 2 }),
        calls: [],
        /** The tools that answer 503 for as long as they are in here. */
        down: new Set(),
        misbehave: (tool, ...given) => faults.add(`${tenant_id} ${tool}`, ...given),
        applied: (tool) => retailer.journal.filter((entry) => !tool || entry.tool === tool),
      });
    }
    return tenants.get(tenant_id);
  }

  const url = await serve(async (request, bytes) => {
    if (request.headers.authorization !== `Bearer ${MCP_TOKEN}`) return [401, {}];
    if (request.method !== 'POST') return [405, {}];
    const message = JSON.parse(bytes);
    const tenant_id = message.params?.arguments?.tenant_id;
    const { handler, calls, down } = of(tenant_id);
    const tool = message.method === 'tools/call' && ours(message.params.name);
    if (tool) calls.push(tool);
    const fault = down.has(tool) ? '503' : faults.next(`${tenant_id} ${tool}`);
    if (fault === '429' || fault === '503') return [Number(fault), {}];
    if (fault === 'hang') return undefined;
    if (fault === 'empty') return [200, Buffer.alloc(0)];

    const result = (fields) => [
      200,
      { jsonrpc: '2.0', id: message.id, result: { resultType: 'complete', content: [], ...fields } },
    ];
    if (fault === 'isError') return result({ isError: true, structuredContent: { status: 'applied' } });
    if (fault === 'nonsense') return result({ structuredContent: { status: 'ok', levels: 'plenty' } });
    if (fault === 'as text') return result({ content: [{ type: 'text', text: '{"status":"applied","ref":"T-1"}' }] });
    if (fault === 'refuse')
      return result({ structuredContent: { status: 'refused', code: 'locked', message: 'A stocktake is under way' } });

    const headers = new Headers(request.headers);
    headers.delete('content-length');
    if (tool) message.params.name = tool;
    if (tool && headers.has('mcp-name')) headers.set('mcp-name', tool);
    const response = await handler.fetch(new Request(url, { method: 'POST', headers, body: JSON.stringify(message) }));
    let text = await response.text();
    if (fault === 'lose the reply') return void request.socket.destroy();
    if (message.method === 'tools/list')
      for (const [from, to] of Object.entries<string>(renamed))
        text = text.replace(`"name":"${from}"`, `"name":"${to}"`);
    return [
      response.status,
      Buffer.from(text),
      { 'content-type': response.headers.get('content-type') ?? 'text/plain' },
    ];
  });

  const MCP_TOOLS = Object.entries(renamed)
    .map((pair) => pair.join('='))
    .join();
  return { of, env: { MCP_URL: `${url}/mcp`, MCP_TOKEN, MCP_TOOLS } };
}
