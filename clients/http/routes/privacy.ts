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
import { type Api, type HttpServices, idParams } from '../api.ts';

const tags = ['Privacy'];
const config = { permission: 'handle_personal_data' } as const;
const one = { tags, params: idParams, response: { 200: privacy.erasureView } };
const erasing = {
  tags,
  description: 'A 202 says what the request waits for. It then completes by itself.',
  response: { 200: privacy.erasureView, 202: privacy.erasureView },
};
const exporting = { tags, response: { 200: privacy.personalData } };

export function privacyRoutes(api: Api, { db }: HttpServices): void {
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

  api.delete(
    '/v1/customers/:id',
    { config, schema: { ...erasing, summary: 'Erase a customer', params: idParams } },
    ({ staff, params }, reply) => erase(staff, { customer_id: params.id }, reply),
  );
  api.post(
    '/v1/erasures',
    { config, schema: { ...erasing, summary: 'Erase a person, who need have no customer id', body: privacy.subject } },
    ({ staff, body }, reply) => erase(staff, body, reply),
  );
  api.get(
    '/v1/customers/:id/export',
    { config, schema: { ...exporting, summary: 'All that is held about a customer', params: idParams } },
    ({ staff, params }) => exportOf(staff, { customer_id: params.id }),
  );
  api.post(
    '/v1/exports',
    { config, schema: { ...exporting, summary: 'All that is held about a person', body: privacy.subject } },
    ({ staff, body }) => exportOf(staff, body),
  );

  api.get(
    '/v1/people',
    {
      config,
      schema: {
        tags,
        summary: 'Find whom to export or erase',
        querystring: privacy.peopleSearch,
        response: { 200: pageOf(privacy.personView) },
      },
    },
    async ({ staff, query }) => ({
      items: await lookUpPeople(db, await loadTenant(db, staff.tenant_id), query.search.trim()),
      next_cursor: null,
    }),
  );

  api.get(
    '/v1/erasures',
    {
      config,
      schema: {
        tags,
        summary: 'List requests for erasure, newest first',
        querystring: privacy.erasureFilter,
        response: { 200: pageOf(privacy.erasureView) },
      },
    },
    ({ staff, query }) => readErasures(db, staff.tenant_id, query),
  );
  api.get('/v1/erasures/:id', { config, schema: { ...one, summary: 'Read a request' } }, ({ staff, params }) =>
    readErasure(db, staff.tenant_id, params.id),
  );
  api.delete(
    '/v1/erasures/:id',
    {
      config,
      schema: {
        ...one,
        summary: 'Withdraw a request',
        description: 'The person may then be stored again. What has been erased stays erased.',
      },
    },
    async ({ staff, params }) => {
      await withdrawErasure(db, staff.tenant_id, params.id, staffActor(staff));
      return readErasure(db, staff.tenant_id, params.id);
    },
  );
}
