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
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function reconciliationRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Reconciliation');
  const { db } = services;
  routes.post('/v1/reconciliations', 'run_batches', 'Compare the ledger with the payment providers now', {
    response: { 202: z.object({ started: z.literal(true) }) },
    handle: async ({ staff }, reply) => {
      await reconcileNow(services, staff);
      return reply.code(202).send({ started: true });
    },
  });
  routes.get('/v1/reconciliations', 'read_reports', 'List finished reconciliations, newest first', {
    query: pageQuery,
    returns: pageOf(reconciliationView),
    handle: ({ staff, query }) => listReconciliations(db, staff.tenant_id, query),
  });
  routes.get(
    '/v1/payment-differences',
    'read_reports',
    'List differences between the ledger and a provider, newest first',
    {
      query: differenceFilter,
      returns: pageOf(differenceView),
      handle: ({ staff, query }) => listDifferences(db, staff, query),
    },
  );
  routes.post('/v1/payment-differences/:id/resolution', 'mend_payments', 'Resolve a difference', {
    body: resolutionInput,
    returns: differenceView,
    handle: ({ staff, params, body }) => resolveDifference(services, staff, params.id, body),
  });
}
