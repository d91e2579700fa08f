import { randomUUID } from 'node:crypto';
import { registerEndpoints } from '../../../activities/core/webhooks/endpoints.ts';
import { eventually } from '../../support/eventually.ts';
import { newSecret } from '../../support/webhook-receiver.ts';

export const scenarios = {
  /** A receiver that refuses every attempt: our own API, which has no such route. */
  async refused({ stack }) {
    const shop = await stack.shop();
    const url = `${stack.url}/${randomUUID()}`;
    const endpoint = { id: '1', url, secrets: [newSecret()], event_types: [], timeout_ms: 5000, retries_ms: [500] };
    const { connectors } = stack.dependencies;
    const others = connectors.webhooks;
    connectors.webhooks = (tenant_id) => (tenant_id === shop.id ? [endpoint] : others(tenant_id));
    await registerEndpoints(stack.db, shop.id, [endpoint]);
    const { id } = await shop.call('admin', 'POST', '/v1/webhook-endpoints/1/test');
    await eventually(async () => (await shop.get(`/v1/webhook-deliveries/${id}`)).attempts.length > 0);
    return `${shop.id}-webhooks-1`;
  },
};
