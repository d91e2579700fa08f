import { z } from 'zod';
import { inLane } from '../../../activities/db/lanes.ts';
import { receiveWebhook } from '../../../activities/services/provider-webhooks/receive.ts';
import { id } from '../../../policy/contracts/common.ts';
import { takeRawBodies } from '../../raw-bodies.ts';
import type { Services } from '../../services.ts';
import type { Api } from '../api.ts';

export function providerWebhookRoutes(api: Api, services: Services): void {
  takeRawBodies(api);

  api.post(
    '/webhooks/:provider/:tenant',
    {
      schema: {
        tags: ['Connectors'],
        summary: "A payment provider's, shop's or carrier's webhook",
        description: "Takes no key: it is signed in the provider's own way. A repeat changes nothing.",
        params: z.object({ provider: id, tenant: id }),
      },
    },
    async ({ params: { provider, tenant }, headers, body }) => {
      const bytes = Buffer.isBuffer(body) ? body : Buffer.alloc(0);
      await inLane(tenant, 'webhook', () =>
        receiveWebhook(services, { provider, tenant_id: tenant }, { headers, body: bytes }),
      );
      return { received: true };
    },
  );
}
