import { z } from 'zod';
import { kindOf } from '../../../activities/core/cases/kind.ts';
import { requireSeenCase } from '../../../activities/core/cases/visibility.ts';
import { checkPhotos, findProducts, findSales } from '../../../activities/kinds/returns/queries.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import * as till from '../../../policy/contracts/till.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function tillRoutes(api: Api, services: HttpServices): void {
  const { db } = services;
  const routes = routesOf(api, services, 'Returns');
  routes.get('/v1/sales', 'open_returns', 'The newest 20 sales that fit, with what is left to return', {
    query: till.saleSearch,
    returns: pageOf(till.saleView),
    handle: async ({ staff, query }) => ({ items: await findSales(db, staff.tenant_id, query), next_cursor: null }),
  });
  api.get(
    '/v1/products',
    {
      config: { permission: 'read' },
      schema: {
        tags: ['Retail data'],
        summary: 'Up to 20 products that fit, with their stock',
        querystring: till.productSearch,
        response: { 200: pageOf(till.stockedProduct) },
      },
    },
    async ({ staff, query }) => ({ items: await findProducts(db, staff.tenant_id, query), next_cursor: null }),
  );
  routes.post('/v1/photo-checks', 'upload_files', 'Which photos to retake; nothing is stored', {
    body: till.photoCheckInput,
    returns: till.photoCheck,
    handle: ({ staff, body }) => checkPhotos(db, staff.tenant_id, body.photo_file_ids, body.kept_photo_ids),
  });
  routes.get('/v1/cases/:id/request', 'read_cases', 'What opened a return or a supplier claim; empty for other kinds', {
    returns: z.looseObject({}),
    handle: async ({ staff, params }) => {
      const aCase = await requireSeenCase(db, staff, params.id);
      return kindOf(aCase).shows_request ? { ...aCase.request } : {};
    },
  });
}
