import type { Comparison } from '../../../policy/contracts/reconciliation.ts';
import { phrase } from '../../../policy/messages/render.ts';
import { localDate } from '../../../policy/time.ts';
import type { Dependencies } from '../../core/cases/dependencies.ts';
import { tellStaff } from '../../core/outbox/queue.ts';
import { recordDifference } from '../../core/payments/differences.ts';
import { reportProgress } from '../../core/steps/heartbeat.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { linkFollower } from '../../kinds/substitutions/steps/payment-links.ts';
import { compareRefunds } from './compare.ts';
import { recordReconciliation } from './differences.ts';

/** The steps of a reconciliation, for the workflow and for `makegood reconcile` alike. */
export function reconciliationSteps(dependencies: Dependencies) {
  const { db, connectors } = dependencies;
  const followPaymentLink = linkFollower(dependencies);

  return {
    providersToReconcile: async (tenant_id: string): Promise<string[]> =>
      connectors.payments(await loadTenant(db, tenant_id)).map(({ name }) => name),

    /** Returns how many refunds it compared. */
    compareWithProvider: async (tenant_id: string, name: string): Promise<number> => {
      const tenant = await loadTenant(db, tenant_id);
      const provider = connectors.payments(tenant).find((each) => each.name === name);
      if (!provider) throw new Error(`${name} is no longer configured`);
      const compared = await compareRefunds(db, tenant, provider);
      // In case a link has lost its own workflow.
      const links = db('payment_links').where({ tenant_id, provider: name });
      for (const id of await links.whereIn('status', ['creating', 'open']).pluck('id')) {
        reportProgress('Following payment links');
        await followPaymentLink(id);
      }
      return compared;
    },

    /** Returns the message for staff, if any difference is open. */
    finishReconciliation: (tenant_id: string, key: string, comparisons: Comparison[]): Promise<string | null> =>
      db.transaction(async (trx) => {
        const tenant = await loadTenant(trx, tenant_id);
        const { currency, time_zone } = tenant.policy;
        const now = new Date();
        for (const { provider } of comparisons.filter(({ refunds }) => refunds === null)) {
          const difference = { tenant_id, provider, currency, kind: 'provider_unreachable' as const };
          await recordDifference(trx, localDate(now, time_zone), difference);
        }
        const count = await recordReconciliation(trx, tenant_id, key, comparisons);
        if (count === 0) return null;
        const scope = { trx, tenant, time_zone, now, key: `reconciliation ${key}` };
        return tellStaff(scope, phrase('differences_open', { count }), { role: 'supervisor' });
      }),
  };
}
