import type { FastifyInstance } from 'fastify';
import type { Services } from '../services.ts';
import { receiveOverHttp } from './http.ts';
import { receiveOverSockets } from './sockets.ts';

/** Both ways in from Slack. Neither waits for Slack to answer, so a Slack that is down cannot hold up the start. */
export async function serveSlack(server: FastifyInstance, services: Services): Promise<void> {
  await server.register(async (part) => receiveOverHttp(part, services));

  let sockets: ReturnType<typeof receiveOverSockets> | undefined;
  server.addHook('onListen', async () => void (sockets = receiveOverSockets(services)));
  server.addHook('preClose', async () => sockets?.stop());
}
