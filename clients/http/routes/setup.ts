import { z } from 'zod';
import { loadTenant } from '../../../activities/core/tenants/policies.ts';
import { demoMailbox, salesToTry } from '../../../activities/services/admin/demo-shops.ts';
import { namesOf } from '../../../activities/services/admin/names.ts';
import { approversFor } from '../../../activities/services/cases/approvers.ts';
import { stepsToGoLive } from '../../../activities/services/doctor/getting-started.ts';
import { printersOf, printTestLabel } from '../../../activities/services/doctor/printers.ts';
import { readTestMessage, sendTestMessage } from '../../../activities/services/doctor/test-messages.ts';
import { pageOf, pageQuery } from '../../../policy/contracts/common.ts';
import * as contract from '../../../policy/contracts/setup.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function setupRoutes(api: Api, services: HttpServices): void {
  const { db } = services;
  const routes = routesOf(api, services, 'Getting started');

  routes.get('/v1/getting-started', 'administer', 'The steps towards going live, and which are done', {
    returns: contract.gettingStarted,
    handle: async ({ staff }) => {
      const tenant = await loadTenant(db, staff.tenant_id);
      return stepsToGoLive(db, services.connectors, tenant, await services.checkTenant(tenant));
    },
  });
  routes.post('/v1/test-messages', 'administer', 'Send a test by one channel', {
    body: contract.testMessageInput,
    returns: contract.testMessageView,
    handle: ({ staff, body }) => sendTestMessage(services, staff, body),
  });
  routes.get('/v1/test-messages/:id', 'administer', 'What became of a test', {
    returns: contract.testMessageView,
    handle: ({ staff, params }) => readTestMessage(db, staff, params.id),
  });
  routes.get('/v1/printers', 'administer', 'Whether each label printer answers', {
    returns: pageOf(contract.printerView),
    handle: async ({ staff }) => ({ items: await printersOf(services, staff.tenant_id), next_cursor: null }),
  });
  routes.post('/v1/printers/:id/test', 'administer', 'Print a test label at a location', {
    returns: z.object({}),
    handle: async ({ staff, params }) => {
      await printTestLabel(services, staff.tenant_id, params.id);
      return {};
    },
  });
  routes.get('/v1/names', 'read', 'The names of staff and suppliers, by id', {
    returns: contract.namesView,
    handle: ({ staff }) => namesOf(db, staff.tenant_id),
  });
  routes.get('/v1/approvers', 'read', 'The roles of the colleagues who could decide a request of yours', {
    query: contract.approverFilter,
    returns: contract.approversView,
    handle: ({ staff, query }) => approversFor(db, staff, query.location_id ?? null),
  });
  routes.get('/v1/demo', 'administer', 'What to try in a demo shop', {
    returns: contract.demoTour,
    handle: async ({ staff }) => ({ temporal_url: services.temporal_ui, sales: await salesToTry(db, staff.tenant_id) }),
  });
  routes.get('/v1/demo/mailbox', 'administer', 'What a demo shop would have sent', {
    query: pageQuery,
    returns: pageOf(contract.demoMail),
    handle: ({ staff, query }) => demoMailbox(services, staff.tenant_id, query),
  });
}
