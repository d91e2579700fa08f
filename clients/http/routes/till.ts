import { z } from 'zod';
import { kindOf } from '../../../activities/core/cases/kind.ts';
import { requireSeenCase } from '../../../activities/core/cases/visibility.ts';
import { checkPhotos, findProducts, findSales } from '../../../activities/kinds/returns/queries.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import * as till from '../../../policy/contracts/till.ts';
import { type Api, type HttpServices, idParams } from '../api.ts';

const tags = ['Returns'];

export function tillRoutes(api: Api, { db }: HttpServices): void {
  api.get(
    '/v1/sales',
    {
      config: { permission: 'open_returns' },
      schema: {
        tags,
        summary: 'The newest 20 sales that fit, with what is left to return',
        querystring: till.saleSearch,
        response: { 200: pageOf(till.saleView) },
      },
    },
    async ({ staff, query }) => ({ items: await findSales(db, staff.tenant_id, query), next_cursor: null }),
  );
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
  api.post(
    '/v1/photo-checks',
    {
      config: { permission: 'upload_files' },
      schema: {
        tags,
        summary: 'Which photos to retake; nothing is stored',
        body: till.photoCheckInput,
        response: { 200: till.photoCheck },
      },
    },
    ({ staff, body }) => checkPhotos(db, staff.tenant_id, body.photo_file_ids),
  );
  api.get(
    '/v1/cases/:id/request',
    {
      config: { permission: 'read' },
      schema: {
        tags,
        summary: 'What opened a return or a supplier claim; empty for other kinds',
        params: idParams,
        response: { 200: z.looseObject({}) },
      },
    },
    async ({ staff, params }) => {
      const aCase = await requireSeenCase(db, staff, params.id);
      return kindOf(aCase).shows_request ? { ...aCase.request } : {};
    },
  );
}
