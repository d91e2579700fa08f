import { handleInbound, readInbound, readInbox } from '../../../activities/services/inbound/inbox.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import { inboxFilter, inboxHandling, inboxView } from '../../../policy/contracts/messages.ts';
import { type Api, type HttpServices, idParams } from '../api.ts';

const tags = ['Messages'];

export function messageRoutes(api: Api, services: HttpServices): void {
  api.get(
    '/v1/messages',
    {
      config: { permission: 'read' },
      schema: {
        tags,
        summary: 'List what customers have sent by SMS and WhatsApp, newest first',
        querystring: inboxFilter,
        response: { 200: pageOf(inboxView) },
      },
    },
    ({ staff, query }) => readInbox(services, staff, query),
  );

  api.get(
    '/v1/messages/:id',
    {
      config: { permission: 'read' },
      schema: { tags, summary: 'Read an incoming message', params: idParams, response: { 200: inboxView } },
    },
    ({ staff, params }) => readInbound(services, staff, params.id),
  );

  api.post(
    '/v1/messages/:id/handled',
    {
      config: { permission: 'answer_messages' },
      schema: {
        tags,
        summary: "Take a message off the staff's list, with or without an answer",
        params: idParams,
        body: inboxHandling,
        response: { 200: inboxView },
      },
    },
    ({ staff, params, body }) => handleInbound(services, staff, params.id, body),
  );
}
