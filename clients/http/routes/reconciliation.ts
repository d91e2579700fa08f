import { z } from 'zod';
import { resolveDifference } from '../../../activities/services/reconciliation/commands.ts';
import { listDifferences, listReconciliations } from '../../../activities/services/reconciliation/differences.ts';
import { pageOf, pageQuery } from '../../../policy/contracts/common.ts';
import {
  differenceFilter,
  differenceView,
  reconciliationView,
  resolutionInput,
} from '../../../policy/contracts/reconciliation.ts';
import { reconcileNow } from '../../temporal/reconciliation.ts';
import { type Api, type HttpServices, idParams } from '../api.ts';

const tags = ['Reconciliation'];

export function reconciliationRoutes(api: Api, services: HttpServices): void {
  const { db } = services;
  api.post(
    '/v1/reconciliations',
    {
      config: { permission: 'run_batches' },
      schema: {
        tags,
        summary: 'Compare the ledger with the payment providers now',
        response: { 202: z.object({ started: z.literal(true) }) },
      },
    },
    async ({ staff }, reply) => {
      await reconcileNow(services, staff);
      return reply.code(202).send({ started: true });
    },
  );
  api.get(
    '/v1/reconciliations',
    {
      config: { permission: 'read_reports' },
      schema: {
        tags,
        summary: 'List finished reconciliations, newest first',
        querystring: pageQuery,
        response: { 200: pageOf(reconciliationView) },
      },
    },
    ({ staff, query }) => listReconciliations(db, staff.tenant_id, query),
  );
  api.get(
    '/v1/payment-differences',
    {
      config: { permission: 'read_reports' },
      schema: {
        tags,
        summary: 'List differences between the ledger and a provider, newest first',
        querystring: differenceFilter,
        response: { 200: pageOf(differenceView) },
      },
    },
    ({ staff, query }) => listDifferences(db, staff, query),
  );
  api.post(
    '/v1/payment-differences/:id/resolution',
    {
      config: { permission: 'mend_payments' },
      schema: {
        tags,
        summary: 'Resolve a difference',
        params: idParams,
        body: resolutionInput,
        response: { 200: differenceView },
      },
    },
    ({ staff, params, body }) => resolveDifference(services, staff, params.id, body),
  );
}
