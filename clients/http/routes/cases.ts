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
import { routesOf } from '../routing.ts';

const tags = ['Cases and approvals'];

export function caseRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Cases and approvals');
  const { db } = services;

  routes.get('/v1/cases', 'read_cases', 'List cases, newest first', {
    query: caseFilter,
    returns: pageOf(caseSummary),
    handle: async ({ staff, query }) => {
      const page = await listCases(db, staff, query);
      return { ...page, items: page.items.map((row) => summariseCase(services, row)) };
    },
  });

  api.get(
    '/v1/cases/:id',
    {
      config: { permission: 'read_cases' },
      schema: { tags, summary: 'Read a case', params: idParams, ...returnsCase },
    },
    async (request, reply) =>
      replyWithCase(services, request, reply, (await requireSeenCase(db, request.staff, request.params.id)).id),
  );

  routes.command('/v1/cases/:id/events', 'send_events', 'Tell a case what has happened', {
    body: caseEvent,
    handle: ({ staff, params, body }) => sendEvent(services, staff, params.id, body),
  });

  routes.get('/v1/approvals', 'read_cases', 'List approvals, oldest first', {
    query: approvalFilter,
    returns: pageOf(queuedApproval),
    handle: ({ staff, query }) => approvalQueue(services, staff, query),
  });

  routes.get('/v1/approvals/:id/entries', 'read_cases', 'What a bulk approval covers', {
    query: pageQuery,
    returns: pageOf(approvalEntryView),
    handle: async ({ staff, params, query }) => {
      const approval = await findApproval(db, staff.tenant_id, params.id);
      if (!approval) throw notFound('approval');
      await requireSeenCase(db, staff, approval.case_id);
      return listEntries(db, params.id, query);
    },
  });

  routes.command('/v1/approvals/:id/decision', 'decide', 'Decide an approval; the first decision wins', {
    body: decisionInput,
    handle: ({ staff, params, body }) => decide(services, staff, params.id, body),
  });
}
