import { durationMs } from '../../../policy/time.ts';
import { shopifyClient } from '../../connectors/shopify/client.ts';
import {
  neededByShopify,
  shopifySettings,
  type ShopifyVariables,
  shopifyVariables,
} from '../../connectors/shopify/settings.ts';
import { asking, type Store } from '../../connectors/shopify/store.ts';
import type { Db } from '../../db/database.ts';
import type { Platform, PlatformConnector } from '../mirror/platform.ts';
import { checkShopify } from './check.ts';
import { shopifyPayments } from './payments.ts';
import { recordPayouts } from './record-payouts.ts';
import { shopifySales } from './sales.ts';
import { shopifyStock } from './stock.ts';
import { subscribe, webhookUrl } from './subscriptions.ts';
import { feedsOf, mirrorOf } from './sync.ts';

export function connectShopify(
  db: Db,
  tenant_id: string,
  given: ShopifyVariables,
): (Platform & { connection: Store }) | undefined {
  const settings = shopifySettings(given);
  if (!settings) return undefined;
  const store = { db, tenant_id, settings, ...shopifyClient(settings) };
  return {
    connection: store,
    mirror: mirrorOf(store),
    payments: shopifyPayments(store),
    sales: shopifySales(store),
    stock: shopifyStock(store),
    feeds: feedsOf(store),
    // Its webhooks tell of most changes sooner.
    poll_every_ms: durationMs('5m'),
    async keepUp({ log, connectors }, is_imported, stopping) {
      const patient = asking(store, store.runPatiently);
      for (const { remedy_id, code } of await recordPayouts(patient, stopping))
        log.warn({ tenant_id, remedy_id, code }, 'Shopify did not record a payout');
      const url = webhookUrl(connectors.publicUrl(), tenant_id);
      if (is_imported && url) await subscribe(patient, url);
    },
    check: (tenant, public_url) => checkShopify(store, tenant, public_url),
  };
}

export const shopify: PlatformConnector<typeof shopifyVariables> = {
  title: 'Shopify',
  variables: shopifyVariables,
  needs: neededByShopify,
  connect: connectShopify,
};

export const connectionOf = (platform: Platform | undefined): Store | undefined =>
  platform && 'connection' in platform ? (platform.connection as Store) : undefined;
