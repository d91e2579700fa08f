import { setBatchExport, startSweep } from '../../../activities/kinds/sweeps/commands.ts';
import { labelsAsZpl, viewMarkdowns, viewPlan } from '../../../activities/kinds/sweeps/queries.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import {
  batchExportInput,
  batchExportView,
  markdownFilter,
  markdownView,
  planView,
  sweepRequest,
} from '../../../policy/sweeps/contracts.ts';
import { type Api, type HttpServices, idParams, replyWithCase, returnsCase } from '../api.ts';

const tags = ['Expiry sweeps'];

export function sweepRoutes(api: Api, services: HttpServices): void {
  const config = { permission: 'run_batches' } as const;

  api.post(
    '/v1/sweeps',
    {
      config,
      schema: {
        tags,
        summary: 'Sweep an export now',
        description: 'A new file for the same location and date revises the sweep.',
        body: sweepRequest,
        ...returnsCase,
      },
    },
    async (request, reply) =>
      replyWithCase(services, request, reply, await startSweep(services, request.staff, request.body)),
  );

  api.put(
    '/v1/locations/:id/batch-export',
    {
      config,
      schema: {
        tags,
        summary: "Set the file that tonight's sweep reads",
        params: idParams,
        body: batchExportInput,
        response: { 200: batchExportView },
      },
    },
    ({ staff, params, body }) => setBatchExport(services, staff, { ...body, location_id: params.id }),
  );

  const reading = { permission: 'read' } as const;

  api.get(
    '/v1/sweeps/:id/plan',
    {
      config: reading,
      schema: { tags, summary: "A sweep's plan, with its lists", params: idParams, response: { 200: planView } },
    },
    ({ staff, params }) => viewPlan(services, staff, params.id),
  );

  api.get(
    '/v1/sweeps/:id/labels.zpl',
    { config: reading, schema: { tags, summary: "The labels of a sweep's markdowns, as ZPL", params: idParams } },
    async ({ staff, params }, reply) => {
      const zpl = await labelsAsZpl(services, staff, params.id);
      return reply.type('text/plain; charset=utf-8').header('x-content-type-options', 'nosniff').send(zpl);
    },
  );

  api.get(
    '/v1/locations/:id/markdowns',
    {
      config: reading,
      schema: {
        tags,
        summary: 'The batch prices in force',
        params: idParams,
        querystring: markdownFilter,
        response: { 200: pageOf(markdownView) },
      },
    },
    ({ staff, params, query }) => viewMarkdowns(services, staff.tenant_id, params.id, query),
  );
}
