import { loadTenant } from '../../../activities/core/tenants/policies.ts';
import { actOnConversation, openConversation } from '../../../activities/kinds/conversations/commands.ts';
import { handoffQueue, measureSupport } from '../../../activities/kinds/conversations/queries.ts';
import { period } from '../../../policy/contracts/books.ts';
import { pageOf, pageQuery } from '../../../policy/contracts/common.ts';
import {
  conversationRequest,
  queuedHandoff,
  specialistAction,
  supportReport,
} from '../../../policy/conversations/contracts.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function conversationRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Conversations');
  const { db } = services;

  routes.command('/v1/conversations', 'open_conversations', "Start a conversation with the customer's first message", {
    description: "Later messages are the case's `reply` event. The latest answer is in `state.reply`.",
    body: conversationRequest,
    handle: ({ staff, body }) => openConversation(services, staff, body),
  });

  routes.command('/v1/conversations/:id/actions', 'work_handoffs', 'Act as a specialist', {
    body: specialistAction,
    handle: ({ staff, params, body }) => actOnConversation(services, staff, params.id, body),
  });

  routes.get('/v1/handoffs', 'read_cases', "The specialists' queue, oldest first", {
    query: pageQuery,
    returns: pageOf(queuedHandoff),
    handle: ({ staff, query }) => handoffQueue(services, staff, query),
  });

  routes.get('/v1/reports/support', 'read', 'How conversations have gone', {
    query: period,
    returns: supportReport,
    handle: async ({ staff, query }) =>
      measureSupport(db, await loadTenant(db, staff.tenant_id), query, staff.location_ids),
  });
}
