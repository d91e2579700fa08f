import { reportPickFail } from '../../../activities/kinds/substitutions/commands.ts';
import { pickFail } from '../../../policy/substitutions/contracts.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function substitutionRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Substitutions');
  routes.command('/v1/pick-fails', 'report_pick_fails', 'A picker cannot find goods', {
    body: pickFail,
    handle: ({ staff, body }) => reportPickFail(services, staff, body),
  });
}
