import { correctIssue, reportIssue, startIssueBatch } from '../../../activities/kinds/issues/commands.ts';
import { readIssue, viewIssues, viewReports } from '../../../activities/kinds/issues/queries.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import {
  issueBatchRequest,
  issueCorrection,
  issueFilter,
  issueReportFilter,
  issueReportView,
  issueRequest,
  issueView,
} from '../../../policy/issues/contracts.ts';
import { type Api, type HttpServices, idParams, replyWithCase, returnsCase } from '../api.ts';

const tags = ['Issue batches'];
const read = { permission: 'read' } as const;

export function issueRoutes(api: Api, services: HttpServices): void {
  api.post(
    '/v1/issues',
    {
      config: { permission: 'report_issues' },
      schema: {
        tags,
        summary: "Store a customer's complaint for the next batch",
        body: issueRequest,
        response: { 200: issueView },
      },
    },
    ({ staff, body }) => reportIssue(services, staff, body),
  );

  api.get(
    '/v1/issues',
    {
      config: read,
      schema: { tags, summary: 'List issues', querystring: issueFilter, response: { 200: pageOf(issueView) } },
    },
    ({ staff, query }) => viewIssues(services, staff, query),
  );

  api.get(
    '/v1/issues/:id',
    { config: read, schema: { tags, summary: 'Read an issue', params: idParams, response: { 200: issueView } } },
    ({ staff, params }) => readIssue(services, staff, params.id),
  );

  api.put(
    '/v1/issues/:id/reading',
    {
      config: { permission: 'correct_issues' },
      schema: {
        tags,
        summary: 'Say what an undecided issue is about',
        description: 'A pending approval of its own is superseded by a new proposal.',
        params: idParams,
        body: issueCorrection,
        response: { 200: issueView },
      },
    },
    ({ staff, params, body }) => correctIssue(services, staff, params.id, body),
  );

  api.post(
    '/v1/issue-batches',
    {
      config: { permission: 'run_batches' },
      schema: {
        tags,
        summary: 'Run a batch now',
        description: 'It takes every undecided issue of the location that no open batch holds.',
        body: issueBatchRequest,
        ...returnsCase,
      },
    },
    async (request, reply) =>
      replyWithCase(services, request, reply, await startIssueBatch(services, request.staff, request.body)),
  );

  api.get(
    '/v1/issue-reports',
    {
      config: read,
      schema: {
        tags,
        summary: "Each batch's cross-tabs and ranked clusters, newest first",
        querystring: issueReportFilter,
        response: { 200: pageOf(issueReportView) },
      },
    },
    ({ staff, query }) => viewReports(services, staff, query),
  );
}
