import type { Tenant } from '../../../policy/tenant.ts';
import type { ProviderWebhookNews } from '../../connectors/capabilities/payments.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { recheckFailed, takeRefundNews } from '../../core/payments/refund-news.ts';
import { takeLinkPayment } from '../../kinds/substitutions/record/payment-links.ts';
import type { ProviderWebhook } from '../provider-webhook.ts';

const gatewayOf = ({ connectors }: Pick<CommandContext, 'connectors'>, tenant: Tenant, provider: string) =>
  connectors.payments(tenant).find(({ name }) => name === provider);

export const gatewayWebhook = (provider: string): ProviderWebhook => ({
  reader: (context, tenant) => gatewayOf(context, tenant, provider)?.readWebhook,
  async handle(context, tenant, { payload }) {
    const tenant_id = tenant.id;
    const news = payload as ProviderWebhookNews;
    if ('paid' in news) {
      const recorded = await takeLinkPayment(context.db, tenant_id, provider, news.paid);
      if (recorded) context.signal(recorded);
    } else {
      const heard = await takeRefundNews(context.db, tenant_id, provider, news.refund);
      if (heard.whose !== 'ours') return;
      context.signal(heard.recorded);
      if (heard.attempt.status !== 'failed' || news.refund.status === 'failed') return;
      // Only the gateway can say whether this news is older than the failure or newer.
      const gateway = gatewayOf(context, tenant, provider);
      if (gateway) await recheckFailed(context.db, gateway, heard.attempt);
    }
  },
});
