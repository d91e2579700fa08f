import {
  describeEventTypes,
  readDelivery,
  resendDelivery,
  resendFailed,
  sendTest,
  viewDeliveries,
  viewEndpoints,
} from '../../../activities/services/admin/webhook-deliveries.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import * as contract from '../../../policy/contracts/webhooks.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

/** No route sets an address or shows a secret: those are the operator's. */
export function webhookDeliveryRoutes(api: Api, services: HttpServices): void {
  const { db } = services;
  const routes = routesOf(api, services, 'Outgoing webhooks');
  routes.get('/v1/webhook-event-types', 'read', "Each event's contract", {
    returns: pageOf(contract.eventTypeView),
    handle: async () => ({ items: describeEventTypes(), next_cursor: null }),
  });
  routes.get('/v1/webhook-endpoints', 'administer', 'Where events go', {
    returns: pageOf(contract.endpointView),
    handle: async ({ staff }) => ({ items: await viewEndpoints(db, staff.tenant_id), next_cursor: null }),
  });
  routes.post('/v1/webhook-endpoints/:id/test', 'administer', 'Queue a webhook.test event', {
    returns: contract.deliveryView,
    handle: ({ staff, params }) => sendTest(db, staff, params.id),
  });
  routes.post('/v1/webhook-endpoints/:id/resend', 'administer', 'Queue again all that has failed', {
    body: contract.resendRequest,
    returns: contract.resendView,
    handle: async ({ staff, params, body }) => ({ resent: await resendFailed(db, staff, params.id, body.since) }),
  });
  routes.get('/v1/webhook-deliveries', 'administer', 'The delivery log, newest first', {
    query: contract.deliveryFilter,
    returns: pageOf(contract.deliveryView),
    handle: ({ staff, query }) => viewDeliveries(db, staff.tenant_id, query),
  });
  routes.get('/v1/webhook-deliveries/:id', 'administer', 'Read a delivery', {
    returns: contract.deliveryView,
    handle: ({ staff, params }) => readDelivery(db, staff.tenant_id, params.id),
  });
  routes.post('/v1/webhook-deliveries/:id/resend', 'administer', 'Queue a delivery again, with the same id and body', {
    returns: contract.deliveryView,
    handle: ({ staff, params }) => resendDelivery(db, staff, params.id),
  });
}
