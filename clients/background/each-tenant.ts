import { tenantIds } from '../../activities/core/tenants/policies.ts';
import type { Db } from '../../activities/db/database.ts';
import type { Services } from '../services.ts';

/** Makes a job of a visit to each tenant that is `due`. A visit that hangs, or waits for a lock, holds up no other. */
export function forEachTenant(
  visit: (services: Services, tenant_id: string) => Promise<void>,
  due: (db: Db) => Promise<string[]> = tenantIds,
) {
  const visits = new Map<string, Promise<void>>();
  return {
    ended: () => Promise.all(visits.values()),
    async visitTenants(this: void, services: Services): Promise<void> {
      for (const tenant_id of await due(services.db)) {
        if (visits.has(tenant_id)) continue;
        const visiting = visit(services, tenant_id)
          .catch((err: unknown) => services.log.warn({ err, tenant_id, job: visit.name }, 'A background job failed'))
          .finally(() => visits.delete(tenant_id));
        visits.set(tenant_id, visiting);
      }
    },
  };
}
