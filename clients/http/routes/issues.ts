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
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function issueRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Issue batches');
  routes.post('/v1/issues', 'report_issues', "Store a customer's complaint for the next batch", {
    body: issueRequest,
    returns: issueView,
    handle: ({ staff, body }) => reportIssue(services, staff, body),
  });

  routes.get('/v1/issues', 'read_cases', 'List issues', {
    query: issueFilter,
    returns: pageOf(issueView),
    handle: ({ staff, query }) => viewIssues(services, staff, query),
  });

  routes.get('/v1/issues/:id', 'read_cases', 'Read an issue', {
    returns: issueView,
    handle: ({ staff, params }) => readIssue(services, staff, params.id),
  });

  routes.put('/v1/issues/:id/reading', 'correct_issues', 'Say what an undecided issue is about', {
    description: 'A pending approval of its own is superseded by a new proposal.',
    body: issueCorrection,
    returns: issueView,
    handle: ({ staff, params, body }) => correctIssue(services, staff, params.id, body),
  });

  routes.command('/v1/issue-batches', 'run_batches', 'Run a batch now', {
    description: 'It takes every undecided issue of the location that no open batch holds.',
    body: issueBatchRequest,
    handle: ({ staff, body }) => startIssueBatch(services, staff, body),
  });

  routes.get('/v1/issue-reports', 'read_cases', "Each batch's cross-tabs and ranked clusters, newest first", {
    query: issueReportFilter,
    returns: pageOf(issueReportView),
    handle: ({ staff, query }) => viewReports(services, staff, query),
  });
}
