import formBody from '@fastify/formbody';
import { z } from 'zod';
import { readWebhook } from '../../../activities/connectors/twilio/webhooks.ts';
import { loadTenant } from '../../../activities/core/tenants/policies.ts';
import { inLane } from '../../../activities/db/lanes.ts';
import { receiveReceipt } from '../../../activities/services/inbound/receipts.ts';
import { receiveMessage } from '../../../activities/services/inbound/receive.ts';
import { id } from '../../../policy/contracts/common.ts';
import { notFound } from '../../../policy/refusal.ts';
import type { Services } from '../../services.ts';
import type { Api } from '../api.ts';

/** Twilio would send any other answer to the customer as a message. */
const SAY_NOTHING = '<?xml version="1.0" encoding="UTF-8"?><Response/>';

/** These take no key: each request is signed by its provider. */
export async function webhookRoutes(api: Api, services: Services): Promise<void> {
  api.removeAllContentTypeParsers();
  await api.register(formBody);

  api.post(
    '/webhooks/twilio/:tenant',
    {
      bodyLimit: 64 * 1024,
      schema: {
        tags: ['Messages'],
        summary: "Twilio's webhook, for incoming messages and delivery receipts",
        description: 'Form-encoded, and signed in `X-Twilio-Signature`.',
        params: z.object({ tenant: id }),
      },
    },
    async ({ params, url, headers, body }, reply) => {
      const tenant = await loadTenant(services.db, params.tenant);
      const account = services.connectors.twilio(tenant);
      if (!account) throw notFound('webhook: Twilio is not set up for this tenant');

      const event = readWebhook(account, { url, headers, form: { ...(body as object | undefined) } });
      if (event && 'receipt' in event)
        await inLane(tenant.id, 'webhook', () => receiveReceipt(services, tenant, event.receipt));
      if (event && 'inbound' in event)
        await inLane(tenant.id, 'inbound', () => receiveMessage(services, tenant, event.inbound));
      return reply.type('text/xml').send(SAY_NOTHING);
    },
  );
}
