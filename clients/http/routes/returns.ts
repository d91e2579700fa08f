import { openReturn, quoteReturn } from '../../../activities/kinds/returns/commands.ts';
import { ignoring } from '../../../policy/contracts/strict.ts';
import { quoteRequest, quoteView, returnRequest } from '../../../policy/returns/contracts.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function returnRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Returns');

  routes.command('/v1/returns', 'open_returns', 'Open a return, with the goods in hand', {
    body: returnRequest,
    handle: ({ staff, body }) => openReturn(services, staff, body),
  });

  routes.post('/v1/returns/quote', 'open_returns', 'The amount and the route, without opening a case', {
    body: ignoring(quoteRequest, returnRequest, 'it is taken so that a return can be quoted as it will be sent'),
    returns: quoteView,
    handle: ({ staff, body }) => quoteReturn(services, staff, body),
  });
}
