import type { Services } from '../../../clients/services.ts';
import { signalRecorded } from '../../../clients/temporal/dispatch.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { ProviderWebhookNews } from '../../connectors/capabilities/payments.ts';
import { recheckFailed, takeRefundNews } from '../../core/payments/refund-news.ts';
import { takeLinkPayment } from '../../kinds/substitutions/record/payment-links.ts';
import type { ProviderWebhook } from './webhook.ts';

const gatewayOf = ({ connectors }: Pick<Services, 'connectors'>, tenant: Tenant, provider: string) =>
  connectors.payments(tenant).find(({ name }) => name === provider);

export const gatewayWebhook = (provider: string): ProviderWebhook => ({
  reader: (services, tenant) => gatewayOf(services, tenant, provider)?.readWebhook,
  async handle(services, tenant, { payload }) {
    const tenant_id = tenant.id;
    const news = payload as ProviderWebhookNews;
    if ('paid' in news) {
      const recorded = await takeLinkPayment(services.db, tenant_id, provider, news.paid);
      if (recorded) signalRecorded(services, recorded);
    } else {
      const heard = await takeRefundNews(services.db, tenant_id, provider, news.refund);
      if (heard.whose !== 'ours') return;
      signalRecorded(services, heard.recorded);
      if (heard.attempt.status !== 'failed' || news.refund.status === 'failed') return;
      // Only the gateway can say whether this news is older than the failure or newer.
      const gateway = gatewayOf(services, tenant, provider);
      if (gateway) await recheckFailed(services.db, gateway, heard.attempt);
    }
  },
});
