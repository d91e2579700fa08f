import { tenantIds } from '../../activities/core/tenants/policies.ts';
import { endpointsToRelay, registerEndpoints } from '../../activities/core/webhooks/endpoints.ts';
import { messageChanged, WEBHOOK_WORKFLOW } from '../../workflows/signals.ts';
import type { Services } from '../services.ts';
import { briefly } from '../temporal/client.ts';
import { startOptions } from '../temporal/start-options.ts';

/** No case starts a webhook's delivery, so none spends a step on it. This does, for every endpoint with something due. */
export async function relayWebhooks(services: Services): Promise<void> {
  const endpoints = await endpointsToRelay(services.db);
  await Promise.all(
    endpoints.map((endpoint) =>
      briefly(services, () =>
        services.temporal.workflow.signalWithStart(WEBHOOK_WORKFLOW, {
          workflowId: `${endpoint.tenant_id}-webhooks-${endpoint.endpoint_id}`,
          ...startOptions(services, 'live', endpoint),
          args: [endpoint],
          signal: messageChanged,
          staticSummary: "Send an endpoint's webhooks",
        }),
      ),
    ),
  );
}

/**
 * Registers each tenant's endpoints once, when this process first sees the tenant. So while old and new settings run
 * side by side, those of the process that started last hold.
 */
export function endpointKeeper(): (services: Services) => Promise<void> {
  let seen: string[] | undefined;
  return async function keepEndpoints({ db, connectors }) {
    const all = await tenantIds(db);
    for (const tenant_id of all.filter((id) => !seen?.includes(id))) {
      const endpoints = connectors.webhooks(tenant_id);
      // A tenant that is newer than this process has nothing to forget.
      if (endpoints.length > 0 || !seen) await registerEndpoints(db, tenant_id, endpoints);
    }
    seen = all;
  };
}
