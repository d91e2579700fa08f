import { viewEntries } from '../../../activities/services/cases/entries.ts';
import { entryFilter, entryView } from '../../../policy/contracts/batches.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function entryRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Cases and approvals');
  routes.get('/v1/cases/:id/entries', 'read_cases', "A sweep's lines, or a batch's issues", {
    query: entryFilter,
    returns: pageOf(entryView),
    handle: ({ staff, params, query }) => viewEntries(services, staff, params.id, query),
  });
}
