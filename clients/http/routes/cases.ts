import { listEntries } from '../../../activities/core/approvals/entries.ts';
import { findApproval } from '../../../activities/core/cases/approval-rows.ts';
import { summariseCase } from '../../../activities/core/cases/commands.ts';
import { listCases } from '../../../activities/core/cases/queries.ts';
import { requireSeenCase } from '../../../activities/core/cases/visibility.ts';
import { decide } from '../../../activities/services/cases/decisions.ts';
import { sendEvent } from '../../../activities/services/cases/events.ts';
import { approvalQueue } from '../../../activities/services/cases/views.ts';
import {
  approvalEntryView,
  approvalFilter,
  decisionInput,
  queuedApproval,
} from '../../../policy/contracts/approvals.ts';
import { caseFilter, caseSummary } from '../../../policy/contracts/cases.ts';
import { pageOf, pageQuery } from '../../../policy/contracts/common.ts';
import { caseEvent } from '../../../policy/contracts/events.ts';
import { notFound } from '../../../policy/refusal.ts';
import { type Api, type HttpServices, idParams, replyWithCase, returnsCase } from '../api.ts';

const tags = ['Cases and approvals'];

export function caseRoutes(api: Api, services: HttpServices): void {
  const { db } = services;

  api.get(
    '/v1/cases',
    {
      config: { permission: 'read' },
      schema: {
        tags,
        summary: 'List cases, newest first',
        querystring: caseFilter,
        response: { 200: pageOf(caseSummary) },
      },
    },
    async ({ staff, query }) => {
      const page = await listCases(db, staff, query);
      return { ...page, items: page.items.map((row) => summariseCase(services, row)) };
    },
  );

  api.get(
    '/v1/cases/:id',
    { config: { permission: 'read' }, schema: { tags, summary: 'Read a case', params: idParams, ...returnsCase } },
    async (request, reply) =>
      replyWithCase(services, request, reply, (await requireSeenCase(db, request.staff, request.params.id)).id),
  );

  api.post(
    '/v1/cases/:id/events',
    {
      config: { permission: 'send_events' },
      schema: { tags, summary: 'Tell a case what has happened', params: idParams, body: caseEvent, ...returnsCase },
    },
    async (request, reply) =>
      replyWithCase(
        services,
        request,
        reply,
        await sendEvent(services, request.staff, request.params.id, request.body),
      ),
  );

  api.get(
    '/v1/approvals',
    {
      config: { permission: 'read' },
      schema: {
        tags,
        summary: 'List approvals, oldest first',
        querystring: approvalFilter,
        response: { 200: pageOf(queuedApproval) },
      },
    },
    ({ staff, query }) => approvalQueue(services, staff, query),
  );

  api.get(
    '/v1/approvals/:id/entries',
    {
      config: { permission: 'read' },
      schema: {
        tags,
        summary: 'What a bulk approval covers',
        params: idParams,
        querystring: pageQuery,
        response: { 200: pageOf(approvalEntryView) },
      },
    },
    async ({ staff, params, query }) => {
      const approval = await findApproval(db, staff.tenant_id, params.id);
      if (!approval) throw notFound('approval');
      await requireSeenCase(db, staff, approval.case_id);
      return listEntries(db, params.id, query);
    },
  );

  api.post(
    '/v1/approvals/:id/decision',
    {
      config: { permission: 'decide' },
      schema: {
        tags,
        summary: 'Decide an approval; the first decision wins',
        params: idParams,
        body: decisionInput,
        ...returnsCase,
      },
    },
    async (request, reply) =>
      replyWithCase(services, request, reply, await decide(services, request.staff, request.params.id, request.body)),
  );
}
