import { tenantIds } from '../../activities/core/tenants/policies.ts';
import type { Services } from '../services.ts';

/** Makes a job of one tenant's visit to an outside system. A visit that hangs holds up no other tenant's. */
export function forEachTenant(visit: (services: Services, tenant_id: string) => Promise<void>) {
  const visits = new Map<string, Promise<void>>();
  return {
    ended: () => Promise.all(visits.values()),
    async visitTenants(this: void, services: Services): Promise<void> {
      for (const tenant_id of await tenantIds(services.db)) {
        if (visits.has(tenant_id)) continue;
        const visiting = visit(services, tenant_id)
          .catch((err: unknown) => services.log.warn({ err, tenant_id }, 'A background job failed'))
          .finally(() => visits.delete(tenant_id));
        visits.set(tenant_id, visiting);
      }
    },
  };
}
