import { CONTENT_TYPES } from '../../../activities/files/spreadsheet.ts';
import { startRecall } from '../../../activities/kinds/recalls/commands.ts';
import { recallReport, viewRecall, viewRecalledSales } from '../../../activities/kinds/recalls/queries.ts';
import { viewSafetyReport } from '../../../activities/kinds/safety/queries.ts';
import { referenceOf } from '../../../policy/case-protocol.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import { fileFormat } from '../../../policy/contracts/reports.ts';
import { recalledSale, recalledSaleFilter, recallRequest, recallView } from '../../../policy/recalls/contracts.ts';
import { safetyReportView } from '../../../policy/safety/contracts.ts';
import { type Api, type HttpServices, idParams } from '../api.ts';
import { sendDownload } from '../downloads.ts';
import { routesOf } from '../routing.ts';

export function recallRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Safety and recalls');

  routes.get(
    '/v1/safety-reports/:id',
    'read_cases',
    'What was reported, with the product, its lot and other reports on it',
    {
      returns: safetyReportView,
      handle: ({ staff, params }) => viewSafetyReport(services, staff, params.id),
    },
  );
  routes.command('/v1/recalls', 'start_recalls', 'Propose a recall', {
    description: 'Nothing is taken off sale, and nobody is told, until it is approved.',
    body: recallRequest,
    handle: ({ staff, body }) => startRecall(services, staff, body),
  });
  routes.get('/v1/recalls/:id', 'read_cases', 'Its stock by location, and how many were told, refunded and pulled', {
    returns: recallView,
    handle: ({ staff, params }) => viewRecall(services, staff, params.id),
  });
  routes.get('/v1/recalls/:id/sales', 'start_recalls', 'Its sales and their buyers', {
    query: recalledSaleFilter,
    returns: pageOf(recalledSale),
    handle: ({ staff, params, query }) => viewRecalledSales(services, staff, params.id, query),
  });
  routes.get('/v1/recalls/:id/report/:format', 'start_recalls', 'Every count and sale, as a spreadsheet', {
    params: idParams.extend({ format: fileFormat }),
    handle: async ({ staff, params: { id, format } }, reply) =>
      sendDownload(reply, {
        name: `recall-${referenceOf(id)}.${format}`,
        content_type: CONTENT_TYPES[format],
        content: await recallReport(services, staff, id, format),
      }),
  });
}
