import { z } from 'zod';
import { recordOrderEvent } from '../../../activities/kinds/late-orders/commands.ts';
import { readRollUp } from '../../../activities/kinds/late-orders/queries.ts';
import { waitQuery } from '../../../policy/contracts/cases.ts';
import { date, id } from '../../../policy/contracts/common.ts';
import { orderEvent, rollUpRequest, rollUpView } from '../../../policy/late-orders/contracts.ts';
import { rollUpNow } from '../../temporal/late-roll-up.ts';
import { type Api, type HttpServices, replyWithCase, returnsCase } from '../api.ts';

const tags = ['Late orders'];

export function lateOrderRoutes(api: Api, services: HttpServices): void {
  api.post(
    '/v1/order-events',
    {
      config: { permission: 'report_progress' },
      schema: {
        tags,
        summary: "Report an order's progress",
        description: 'Events may repeat and come in any order. The order itself must have been stored.',
        body: orderEvent,
        ...returnsCase,
      },
    },
    async (request, reply) =>
      replyWithCase(services, request, reply, await recordOrderEvent(services, request.staff, request.body), {
        likely_at_rest: true,
      }),
  );

  api.post(
    '/v1/late-roll-ups',
    {
      config: { permission: 'run_batches' },
      schema: {
        tags,
        summary: "Count a day's late orders now, and send the manager the result",
        querystring: waitQuery,
        body: rollUpRequest,
        response: { 200: rollUpView, 202: rollUpView },
      },
    },
    async ({ staff, body, query: { wait } }, reply) => {
      const rollUp = await rollUpNow(services, staff, body, wait);
      reply.statusCode = wait !== undefined && rollUp.summary === null ? 202 : 200;
      return rollUp;
    },
  );

  api.get(
    '/v1/late-roll-ups/:location_id/:date',
    {
      config: { permission: 'read' },
      schema: {
        tags,
        summary: "A day's roll-up, as it was last counted",
        params: z.object({ location_id: id, date }),
        response: { 200: rollUpView },
      },
    },
    ({ staff, params }) => readRollUp(services, staff, params),
  );
}
