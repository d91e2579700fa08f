import { openReturn, quoteReturn, releaseFromQuarantine } from '../../../activities/kinds/returns/commands.ts';
import { findParcels, listQuarantine } from '../../../activities/kinds/returns/queries.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import {
  goodsRelease,
  parcelSearch,
  parcelView,
  quarantinedGoods,
  quarantineFilter,
} from '../../../policy/contracts/goods.ts';
import { ignoring } from '../../../policy/contracts/strict.ts';
import { quoteRequest, quoteView, returnRequest } from '../../../policy/returns/contracts.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function returnRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Returns');

  routes.command('/v1/returns', 'open_returns', 'Open a return: in hand, by post or to be dropped off', {
    body: returnRequest,
    handle: ({ staff, body }) => openReturn(services, staff, body),
  });

  routes.post('/v1/returns/quote', 'open_returns', 'The amount and the route, without opening a case', {
    body: ignoring(quoteRequest, returnRequest, 'it is taken so that a return can be quoted as it will be sent'),
    returns: quoteView,
    handle: ({ staff, body }) => quoteReturn(services, staff, body),
  });

  routes.get('/v1/parcels', 'receive_goods', 'The announced returns that a parcel or a receipt belongs to', {
    query: parcelSearch,
    returns: pageOf(parcelView),
    handle: async ({ staff, query }) => ({
      items: await findParcels(services.db, staff.tenant_id, query.code),
      next_cursor: null,
    }),
  });

  routes.get('/v1/quarantine', 'read', 'Returned goods that wait in quarantine', {
    query: quarantineFilter,
    returns: pageOf(quarantinedGoods),
    handle: ({ staff, query }) => listQuarantine(services.db, staff, query),
  });

  routes.command('/v1/quarantine/:id/release', 'receive_goods', 'Take goods out of quarantine', {
    body: goodsRelease,
    handle: ({ staff, params, body }) => releaseFromQuarantine(services, staff, params.id, body),
  });
}
