import { loadTenant } from '../../../activities/core/tenants/policies.ts';
import { actOnConversation, openConversation } from '../../../activities/kinds/conversations/commands.ts';
import { handoffQueue, measureSupport } from '../../../activities/kinds/conversations/queries.ts';
import { pageOf, pageQuery } from '../../../policy/contracts/common.ts';
import {
  conversationRequest,
  queuedHandoff,
  specialistAction,
  supportReport,
  supportReportQuery,
} from '../../../policy/conversations/contracts.ts';
import { type Api, type HttpServices, idParams, replyWithCase, returnsCase } from '../api.ts';

const tags = ['Conversations'];

export function conversationRoutes(api: Api, services: HttpServices): void {
  const { db } = services;

  api.post(
    '/v1/conversations',
    {
      config: { permission: 'open_conversations' },
      schema: {
        tags,
        summary: "Start a conversation with the customer's first message",
        description: "Later messages are the case's `reply` event. The latest answer is in `state.reply`.",
        body: conversationRequest,
        ...returnsCase,
      },
    },
    async (request, reply) =>
      replyWithCase(services, request, reply, await openConversation(services, request.staff, request.body)),
  );

  api.post(
    '/v1/conversations/:id/actions',
    {
      config: { permission: 'work_handoffs' },
      schema: { tags, summary: 'Act as a specialist', params: idParams, body: specialistAction, ...returnsCase },
    },
    async (request, reply) => {
      const { staff, params, body } = request;
      return replyWithCase(services, request, reply, await actOnConversation(services, staff, params.id, body));
    },
  );

  api.get(
    '/v1/handoffs',
    {
      config: { permission: 'read' },
      schema: {
        tags,
        summary: "The specialists' queue, oldest first",
        querystring: pageQuery,
        response: { 200: pageOf(queuedHandoff) },
      },
    },
    ({ staff, query }) => handoffQueue(services, staff, query),
  );

  api.get(
    '/v1/reports/support',
    {
      config: { permission: 'read' },
      schema: {
        tags,
        summary: 'How conversations have gone',
        querystring: supportReportQuery,
        response: { 200: supportReport },
      },
    },
    async ({ staff, query }) => measureSupport(db, await loadTenant(db, staff.tenant_id), query, staff.location_ids),
  );
}
