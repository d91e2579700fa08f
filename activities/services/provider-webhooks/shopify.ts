import type { Tenant } from '../../../policy/tenant.ts';
import type { Store } from '../../connectors/shopify/store.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import type { ProviderWebhook } from '../provider-webhook.ts';
import { platformOf } from '../setup/platforms.ts';
import { connectionOf } from '../shopify/index.ts';
import { handleWebhook, shopifyWebhookReader } from '../shopify/webhooks.ts';

function storeOf({ db, connectors }: Pick<CommandContext, 'db' | 'connectors'>, { id }: Tenant): Store | undefined {
  return connectionOf(platformOf(db, id, connectors.settingsOf(id)));
}

export const shopifyWebhook: ProviderWebhook = {
  reader(context, tenant) {
    const store = storeOf(context, tenant);
    return store && shopifyWebhookReader(store);
  },
  async handle(context, tenant, event) {
    const store = storeOf(context, tenant);
    if (store) await handleWebhook(store, tenant, event);
  },
};
