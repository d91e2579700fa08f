import type { ReturnScan } from '../../../activities/connectors/capabilities/carrier.ts';
import { easyPostWebhookReader } from '../../../activities/connectors/easypost/webhook.ts';
import { recordScan } from '../../../activities/kinds/conversations/record/return-shipments.ts';
import { signalRecorded } from '../temporal/dispatch.ts';
import type { ProviderWebhook } from './webhook.ts';

export const easyPostWebhook: ProviderWebhook = {
  reader({ connectors }, tenant) {
    const account = connectors.easypost(tenant);
    return account && easyPostWebhookReader(account);
  },
  async handle(services, tenant, { payload }) {
    const recorded = await recordScan(services.db, tenant.id, payload as ReturnScan);
    if (recorded) signalRecorded(services, recorded);
  },
};
