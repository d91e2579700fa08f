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
import { type Api, type HttpServices, idParams } from '../api.ts';

const tags = ['Outgoing webhooks'];
const config = { permission: 'administer' } as const;
const oneDelivery = { tags, params: idParams, response: { 200: contract.deliveryView } };

/** No route sets an address or shows a secret: those are the operator's. */
export function webhookDeliveryRoutes(api: Api, { db }: HttpServices): void {
  api.get(
    '/v1/webhook-event-types',
    {
      config: { permission: 'read' },
      schema: { tags, summary: "Each event's contract", response: { 200: pageOf(contract.eventTypeView) } },
    },
    async () => ({ items: describeEventTypes(), next_cursor: null }),
  );
  api.get(
    '/v1/webhook-endpoints',
    { config, schema: { tags, summary: 'Where events go', response: { 200: pageOf(contract.endpointView) } } },
    async ({ staff }) => ({ items: await viewEndpoints(db, staff.tenant_id), next_cursor: null }),
  );
  api.post(
    '/v1/webhook-endpoints/:id/test',
    { config, schema: { ...oneDelivery, summary: 'Queue a webhook.test event' } },
    ({ staff, params }) => sendTest(db, staff, params.id),
  );
  api.post(
    '/v1/webhook-endpoints/:id/resend',
    {
      config,
      schema: {
        tags,
        summary: 'Queue again all that has failed',
        params: idParams,
        body: contract.resendRequest,
        response: { 200: contract.resendView },
      },
    },
    async ({ staff, params, body }) => ({ resent: await resendFailed(db, staff, params.id, body.since) }),
  );
  api.get(
    '/v1/webhook-deliveries',
    {
      config,
      schema: {
        tags,
        summary: 'The delivery log, newest first',
        querystring: contract.deliveryFilter,
        response: { 200: pageOf(contract.deliveryView) },
      },
    },
    ({ staff, query }) => viewDeliveries(db, staff.tenant_id, query),
  );
  api.get(
    '/v1/webhook-deliveries/:id',
    { config, schema: { ...oneDelivery, summary: 'Read a delivery' } },
    ({ staff, params }) => readDelivery(db, staff.tenant_id, params.id),
  );
  api.post(
    '/v1/webhook-deliveries/:id/resend',
    { config, schema: { ...oneDelivery, summary: 'Queue a delivery again, with the same id and body' } },
    ({ staff, params }) => resendDelivery(db, staff, params.id),
  );
}
