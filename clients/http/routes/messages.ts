import { handleInbound, readInbound, readInbox } from '../../../activities/services/inbound/inbox.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import { inboxFilter, inboxHandling, inboxView } from '../../../policy/contracts/messages.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function messageRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Messages');
  routes.get('/v1/messages', 'read_cases', 'List what customers have sent by SMS, WhatsApp and email, newest first', {
    query: inboxFilter,
    returns: pageOf(inboxView),
    handle: ({ staff, query }) => readInbox(services, staff, query),
  });

  routes.get('/v1/messages/:id', 'read_cases', 'Read an incoming message', {
    returns: inboxView,
    handle: ({ staff, params }) => readInbound(services, staff, params.id),
  });

  routes.post(
    '/v1/messages/:id/handled',
    'answer_messages',
    "Take a message off the staff's list, with or without an answer",
    {
      body: inboxHandling,
      returns: inboxView,
      handle: ({ staff, params, body }) => handleInbound(services, staff, params.id, body),
    },
  );
}
