import { toWebRequest } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { forbidden } from '../../../policy/refusal.ts';
import { createMcpServer } from '../../mcp/server.ts';
import type { Api, HttpServices } from '../api.ts';
import { sendProblem } from '../problems.ts';

/** One message: a batch would count once against the request rate, however many calls it held. */
const message = z.record(z.string(), z.unknown(), 'must be one JSON-RPC message');

/** Streamable HTTP without sessions. As a route of the API it shares the keys, the request rate and the body's limits. */
export function mcpRoutes(api: Api, services: HttpServices): void {
  const config = { permission: 'read_cases' } as const;

  api.post('/mcp', { config, schema: { hide: true, body: message } }, async (request) => {
    const { origin } = request.headers;
    if (origin !== undefined && origin !== new URL(services.publicUrl()).origin)
      throw forbidden("Another site's page may not call this server");

    const handler = createMcpHandler(() => createMcpServer(services, request), { maxSubscriptions: 0 });
    return handler.fetch(await toWebRequest(request.raw, request.body), { parsedBody: request.body });
  });

  api.route({
    method: ['GET', 'DELETE'],
    url: '/mcp',
    config,
    schema: { hide: true },
    handler: (_request, reply) =>
      sendProblem(reply.header('allow', 'POST'), 405, 'This MCP server keeps no session and no stream; use POST'),
  });
}
