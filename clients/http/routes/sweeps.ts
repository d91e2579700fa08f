import { z } from 'zod';
import { setBatchExport, startSweep, tickWalkList } from '../../../activities/kinds/sweeps/commands.ts';
import {
  labelsAsZpl,
  priceOfLabel,
  viewMarkdowns,
  viewPlan,
  viewWalkList,
} from '../../../activities/kinds/sweeps/queries.ts';
import { pageOf, text } from '../../../policy/contracts/common.ts';
import {
  batchExportInput,
  batchExportView,
  labelPrice,
  markdownFilter,
  markdownView,
  planView,
  sweepRequest,
  ticks,
  walkList,
} from '../../../policy/sweeps/contracts.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function sweepRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Expiry sweeps');

  routes.command('/v1/sweeps', 'run_batches', 'Sweep an export now', {
    description: 'A new file for the same location and date revises the sweep.',
    body: sweepRequest,
    handle: ({ staff, body }) => startSweep(services, staff, body),
  });

  routes.put('/v1/locations/:id/batch-export', 'run_batches', "Set the file that tonight's sweep reads", {
    body: batchExportInput,
    returns: batchExportView,
    handle: ({ staff, params, body }) => setBatchExport(services, staff, { ...body, location_id: params.id }),
  });

  routes.get('/v1/sweeps/:id/plan', 'read', "A sweep's plan, with its lists", {
    returns: planView,
    handle: ({ staff, params }) => viewPlan(services, staff, params.id),
  });

  routes.get('/v1/sweeps/:id/labels.zpl', 'read', "The labels of a sweep's markdowns, as ZPL", {
    handle: async ({ staff, params }, reply) => {
      const zpl = await labelsAsZpl(services, staff, params.id);
      return reply.type('text/plain; charset=utf-8').header('x-content-type-options', 'nosniff').send(zpl);
    },
  });

  routes.get('/v1/sweeps/:id/walk-list', 'read_cases', 'What the floor must pull and label, by shelf zone', {
    returns: walkList,
    handle: ({ staff, params }) => viewWalkList(services, staff, params.id),
  });
  routes.post('/v1/sweeps/:id/ticks', 'walk_floor', 'Tick lines of the walk-list', {
    body: ticks,
    returns: ticks,
    handle: ({ staff, params, body }) => tickWalkList(services, staff, params.id, body).then(() => body),
  });
  routes.get('/v1/locations/:id/label-price', 'read', 'The price in force for a scanned markdown label', {
    query: z.object({ code: text(500).min(1) }),
    returns: labelPrice,
    handle: ({ staff, params, query }) => priceOfLabel(services, staff.tenant_id, params.id, query.code),
  });
  routes.get('/v1/locations/:id/markdowns', 'read', 'The batch prices in force', {
    query: markdownFilter,
    returns: pageOf(markdownView),
    handle: ({ staff, params, query }) => viewMarkdowns(services, staff.tenant_id, params.id, query),
  });
}
