import { z } from 'zod';
import { recordOrderEvent } from '../../../activities/kinds/late-orders/commands.ts';
import { readRollUp } from '../../../activities/kinds/late-orders/queries.ts';
import { waitQuery } from '../../../policy/contracts/cases.ts';
import { date, id } from '../../../policy/contracts/common.ts';
import { orderEvent, rollUpRequest, rollUpView } from '../../../policy/late-orders/contracts.ts';
import { rollUpNow } from '../../temporal/late-roll-up.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function lateOrderRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Late orders');
  routes.command('/v1/order-events', 'report_progress', "Report an order's progress", {
    description: 'Events may repeat and come in any order. The order itself must have been stored.',
    body: orderEvent,
    likely_at_rest: true,
    handle: ({ staff, body }) => recordOrderEvent(services, staff, body),
  });

  routes.post('/v1/late-roll-ups', 'run_batches', "Count a day's late orders now, and send the manager the result", {
    query: waitQuery,
    body: rollUpRequest,
    response: { 200: rollUpView, 202: rollUpView },
    handle: async ({ staff, body, query: { wait } }, reply) => {
      const rollUp = await rollUpNow(services, staff, body, wait);
      reply.statusCode = wait !== undefined && rollUp.summary === null ? 202 : 200;
      return rollUp;
    },
  });

  routes.get('/v1/late-roll-ups/:location_id/:date', 'read', "A day's roll-up, as it was last counted", {
    params: z.object({ location_id: id, date }),
    returns: rollUpView,
    handle: ({ staff, params }) => readRollUp(services, staff, params),
  });
}
