import type { ReturnScan } from '../../connectors/capabilities/carrier.ts';
import { easyPostWebhookReader } from '../../connectors/easypost/webhook.ts';
import { recordScan } from '../../core/parcels/shipments.ts';
import type { ProviderWebhook } from '../provider-webhook.ts';

export const easyPostWebhook: ProviderWebhook = {
  reader({ connectors }, tenant) {
    const account = connectors.easypost(tenant);
    return account && easyPostWebhookReader(account);
  },
  async handle(context, tenant, { payload }) {
    const recorded = await recordScan(context.db, tenant.id, payload as ReturnScan);
    if (recorded) context.signal(recorded);
  },
};
