import type { IncomingMessage, ServerResponse } from 'node:http';
import { HTTPReceiver } from '@slack/bolt';
import type { FastifyInstance } from 'fastify';
import { silence } from '../../activities/connectors/slack/api.ts';
import { isSignedWith } from '../../activities/connectors/slack/signature.ts';
import { Refusal } from '../../policy/refusal.ts';
import { takeRawBodies } from '../raw-bodies.ts';
import type { Services } from '../services.ts';
import { createApp } from './app.ts';
import { type Workspaces, workspacesWhere } from './workspaces.ts';

const PATH = '/slack/events';

/** Anything but a 200 makes Slack show the person that their click did not get through. */
function notAcknowledged({ response }: { response: ServerResponse }): void {
  if (!response.headersSent) response.writeHead(503).end();
}

export function receiveOverHttp(server: FastifyInstance, services: Services): void {
  const signedFor = new WeakMap<IncomingMessage, Workspaces>();
  // A receiver knows one secret and tenants may each have their own, so the route below does the verifying.
  const receiver = new HTTPReceiver({
    signingSecret: '',
    signatureVerification: false,
    endpoints: PATH,
    logger: silence,
    customPropertiesExtractor: (request) => ({ workspaces: signedFor.get(request) }),
    unhandledRequestHandler: notAcknowledged,
    processEventErrorHandler: async (failure) => {
      notAcknowledged(failure);
      return true;
    },
  });
  createApp(services, receiver, async (context) => context.workspaces as Workspaces);

  takeRawBodies(server);
  server.post(PATH, { schema: { hide: true } }, async ({ raw, body, headers }, reply) => {
    const rawBody = Buffer.isBuffer(body) ? body : Buffer.alloc(0);
    const workspaces = await workspacesWhere(
      services,
      ({ signing_secret }) => signing_secret !== undefined && isSignedWith(signing_secret, headers, rawBody),
    );
    if (workspaces.size === 0) {
      throw new Refusal('unauthenticated', "This needs Slack's signature, made within the last five minutes");
    }
    signedFor.set(raw, workspaces);
    // Bolt takes a form for JSON if its type names a charset.
    raw.headers['content-type'] = headers['content-type']?.split(';')[0];
    reply.hijack();
    receiver.requestListener(Object.assign(raw, { rawBody }), reply.raw);
  });
}
