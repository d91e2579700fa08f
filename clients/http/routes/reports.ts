import { z } from 'zod';
import { readReports, reportAsCsv } from '../../../activities/services/reports/read.ts';
import { reportName, reportQuery, reportsView } from '../../../policy/contracts/reports.ts';
import type { Api, HttpServices } from '../api.ts';

export function reportRoutes(api: Api, { db }: HttpServices): void {
  const config = { permission: 'read_reports' } as const;
  const schema = { tags: ['Reports'], querystring: reportQuery };

  api.get(
    '/v1/reports',
    { config, schema: { ...schema, summary: 'Every report for a period', response: { 200: reportsView } } },
    ({ staff, query }) => readReports(db, staff, query),
  );
  api.get(
    '/v1/reports/:name/csv',
    { config, schema: { ...schema, summary: 'One report as CSV', params: z.object({ name: reportName }) } },
    async ({ staff, params: { name }, query }, reply) => {
      const csv = await reportAsCsv(db, staff, name, query);
      return reply
        .type('text/csv; charset=utf-8')
        .header('content-disposition', `attachment; filename="${name}.csv"`)
        .send(csv);
    },
  );
}
