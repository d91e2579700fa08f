import { viewEntries } from '../../../activities/services/cases/entries.ts';
import { entryFilter, entryView } from '../../../policy/contracts/batches.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import { type Api, type HttpServices, idParams } from '../api.ts';

export function entryRoutes(api: Api, services: HttpServices): void {
  api.get(
    '/v1/cases/:id/entries',
    {
      config: { permission: 'read' },
      schema: {
        tags: ['Cases and approvals'],
        summary: "A sweep's lines, or a batch's issues",
        params: idParams,
        querystring: entryFilter,
        response: { 200: pageOf(entryView) },
      },
    },
    ({ staff, params, query }) => viewEntries(services, staff, params.id, query),
  );
}
