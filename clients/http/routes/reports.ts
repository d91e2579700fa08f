import { z } from 'zod';
import { readReports, reportAsCsv } from '../../../activities/services/reports/read.ts';
import { reportName, reportQuery, reportsView } from '../../../policy/contracts/reports.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function reportRoutes(api: Api, services: HttpServices): void {
  const { db } = services;
  const routes = routesOf(api, services, 'Reports');

  routes.get('/v1/reports', 'read_reports', 'Every report for a period', {
    query: reportQuery,
    returns: reportsView,
    handle: ({ staff, query }) => readReports(db, staff, query),
  });
  routes.get('/v1/reports/:name/csv', 'read_reports', 'One report as CSV', {
    query: reportQuery,
    params: z.object({ name: reportName }),
    handle: async ({ staff, params: { name }, query }, reply) => {
      const csv = await reportAsCsv(db, staff, name, query);
      return reply
        .type('text/csv; charset=utf-8')
        .header('content-disposition', `attachment; filename="${name}.csv"`)
        .send(csv);
    },
  });
}
