import type { FastifyReply } from 'fastify';
import { staffActor } from '../../../activities/core/tenants/audit.ts';
import { loadTenant } from '../../../activities/core/tenants/policies.ts';
import {
  exportData,
  lookUpPeople,
  readErasure,
  readErasures,
  requestErasure,
} from '../../../activities/services/privacy/commands.ts';
import { withdrawErasure } from '../../../activities/services/privacy/requests.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import * as privacy from '../../../policy/contracts/privacy.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { forbidden } from '../../../policy/refusal.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function privacyRoutes(api: Api, services: HttpServices): void {
  const { db } = services;
  const routes = routesOf(api, services, 'Privacy');
  api.addHook('preHandler', async ({ staff }, reply) => {
    if (staff.location_ids) throw forbidden("A person's data spans every location, and you work at only some");
    void reply.header('cache-control', 'private, no-store');
  });

  async function erase(staff: Staff, subject: privacy.Subject, reply: Pick<FastifyReply, 'statusCode'>) {
    const erasure = await requestErasure(db, await loadTenant(db, staff.tenant_id), subject, staffActor(staff));
    reply.statusCode = erasure.status === 'waiting' ? 202 : 200;
    return erasure;
  }
  const exportOf = async (staff: Staff, subject: privacy.Subject) =>
    exportData(db, await loadTenant(db, staff.tenant_id), subject, staffActor(staff));

  routes.delete('/v1/customers/:id', 'handle_personal_data', 'Erase a customer', {
    description: 'A 202 says what the request waits for. It then completes by itself.',
    response: { 200: privacy.erasureView, 202: privacy.erasureView },
    handle: ({ staff, params }, reply) => erase(staff, { customer_id: params.id }, reply),
  });
  routes.post('/v1/erasures', 'handle_personal_data', 'Erase a person, who need have no customer id', {
    description: 'A 202 says what the request waits for. It then completes by itself.',
    response: { 200: privacy.erasureView, 202: privacy.erasureView },
    body: privacy.subject,
    handle: ({ staff, body }, reply) => erase(staff, body, reply),
  });
  routes.get('/v1/customers/:id/export', 'handle_personal_data', 'All that is held about a customer', {
    returns: privacy.personalData,
    handle: ({ staff, params }) => exportOf(staff, { customer_id: params.id }),
  });
  routes.post('/v1/exports', 'handle_personal_data', 'All that is held about a person', {
    returns: privacy.personalData,
    body: privacy.subject,
    handle: ({ staff, body }) => exportOf(staff, body),
  });

  routes.get('/v1/people', 'handle_personal_data', 'Find whom to export or erase', {
    query: privacy.peopleSearch,
    returns: pageOf(privacy.personView),
    handle: async ({ staff, query }) => ({
      items: await lookUpPeople(db, await loadTenant(db, staff.tenant_id), query.search.trim()),
      next_cursor: null,
    }),
  });

  routes.get('/v1/erasures', 'handle_personal_data', 'List requests for erasure, newest first', {
    query: privacy.erasureFilter,
    returns: pageOf(privacy.erasureView),
    handle: ({ staff, query }) => readErasures(db, staff.tenant_id, query),
  });
  routes.get('/v1/erasures/:id', 'handle_personal_data', 'Read a request', {
    returns: privacy.erasureView,
    handle: ({ staff, params }) => readErasure(db, staff.tenant_id, params.id),
  });
  routes.delete('/v1/erasures/:id', 'handle_personal_data', 'Withdraw a request', {
    returns: privacy.erasureView,
    description: 'The person may then be stored again. What has been erased stays erased.',
    handle: async ({ staff, params }) => {
      await withdrawErasure(db, staff.tenant_id, params.id, staffActor(staff));
      return readErasure(db, staff.tenant_id, params.id);
    },
  });
}
