import { z } from 'zod';
import { CONTENT_TYPES } from '../../../activities/files/spreadsheet.ts';
import { readReports, reportAsFile } from '../../../activities/services/reports/read.ts';
import { fileFormat, reportName, reportQuery, reportsView } from '../../../policy/contracts/reports.ts';
import type { Api, HttpServices } from '../api.ts';
import { sendDownload } from '../downloads.ts';
import { routesOf } from '../routing.ts';

export function reportRoutes(api: Api, services: HttpServices): void {
  const { db } = services;
  const routes = routesOf(api, services, 'Reports');

  routes.get('/v1/reports', 'read_reports', 'Every report for a period', {
    query: reportQuery,
    returns: reportsView,
    handle: ({ staff, query }) => readReports(db, staff, query),
  });
  routes.get('/v1/reports/:name/:format', 'read_reports', 'One report as CSV or XLSX', {
    query: reportQuery,
    params: z.object({ name: reportName, format: fileFormat }),
    handle: async ({ staff, params, query }, reply) =>
      sendDownload(reply, {
        name: `${params.name}.${params.format}`,
        content_type: CONTENT_TYPES[params.format],
        content: await reportAsFile(db, staff, params, query),
      }),
  });
}
