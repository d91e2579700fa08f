import { durationMs } from '../../../policy/time.ts';
import { asking } from '../../connectors/shopify/store.ts';
import { leaseStoresToCatchUp, type StoreRow } from '../../connectors/shopify/stored/stores.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { ProviderWebhook } from '../provider-webhook.ts';
import { recordPayouts } from './record-payouts.ts';
import { subscribe, webhookUrl } from './subscriptions.ts';
import { readChanges } from './sync/import.ts';
import { handleWebhook, shopifyWebhookReader } from './webhooks.ts';

export const shopifyWebhook: ProviderWebhook = {
  reader({ connectors }, tenant) {
    const store = connectors.shopify(tenant);
    return store && shopifyWebhookReader(store);
  },
  async handle({ connectors }, tenant, event) {
    const store = connectors.shopify(tenant);
    if (store) await handleWebhook(store, tenant, event);
  },
};

async function catchUp({ db, log, connectors }: CommandContext, row: StoreRow, stopping?: AbortSignal): Promise<void> {
  const { tenant_id, domain, synced_to } = row;
  const tenant = await loadTenant(db, tenant_id);
  const connected = connectors.shopify(tenant);
  if (connected?.settings.domain !== domain) return;
  const store = asking(connected, connected.runPatiently);
  const url = webhookUrl(connectors.publicUrl(), tenant_id);

  const failed = (err: unknown) => log.warn({ err, tenant_id }, 'Could not catch up with Shopify');
  if (synced_to) await readChanges(store, tenant, synced_to, stopping).catch(failed);
  if (synced_to && url) await subscribe(store, url).catch(failed);
  for (const { remedy_id, code } of (await recordPayouts(store, stopping).catch(failed)) ?? [])
    log.warn({ tenant_id, remedy_id, code }, 'Shopify did not record a payout');
}

/** Every five minutes for each store: reads what no webhook told of, restores the webhooks, and records our payouts. */
export const shopifyKeeper = (stopping?: AbortSignal) =>
  async function catchUpWithShopify(context: CommandContext): Promise<void> {
    const due = await leaseStoresToCatchUp(context.db, durationMs('5m'));
    await Promise.all(due.map((row) => catchUp(context, row, stopping)));
  };
