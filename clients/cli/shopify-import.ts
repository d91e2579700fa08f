import { ShopifyError } from '../../activities/connectors/shopify/errors.ts';
import { missingVariables, type ShopifyVariables } from '../../activities/connectors/shopify/settings.ts';
import type { Store } from '../../activities/connectors/shopify/store.ts';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { type ImportReport, importStore } from '../../activities/services/mirror/import.ts';
import type { Platform } from '../../activities/services/mirror/platform.ts';
import { platformOf } from '../../activities/services/setup/platforms.ts';
import { explain } from '../../activities/services/shopify/check.ts';
import { connectionOf } from '../../activities/services/shopify/index.ts';
import { NEEDS_HTTPS, subscribe, webhookUrl } from '../../activities/services/shopify/subscriptions.ts';
import { admitStore } from '../../activities/services/shopify/sync.ts';
import { Refusal } from '../../policy/refusal.ts';
import type { Tenant } from '../../policy/tenant.ts';
import { withDatabase } from './context.ts';
import { progressBar } from './progress.ts';

const EXIT_SOME_LEFT_OUT = 2;

export const importShopify = ({ tenant: tenant_id, restart }: { tenant: string; restart?: boolean }): Promise<void> =>
  withDatabase(async (db, settings) => {
    const tenant = await loadTenant(db, tenant_id);
    const given = settings.ofTenant(tenant_id);
    const platform = platformOf(db, tenant_id, given);
    const store = connectionOf(platform);
    if (!platform || !store) {
      const missing = missingVariables(given as ShopifyVariables & typeof given).join(', ');
      throw new Refusal('invalid', `Shopify is not set up for ${tenant_id}. Set ${missing}.`);
    }
    await copy(platform, store, tenant, webhookUrl(settings.PUBLIC_URL, tenant_id), restart).catch((error: unknown) => {
      if (!(error instanceof ShopifyError)) throw error;
      const { says, fix } = explain(error);
      throw new Refusal('invalid', `${says}. ${fix}.\nWhat was stored stays. Run this again to carry on.`);
    });
  });

async function copy(
  platform: Platform,
  store: Store,
  tenant: Tenant,
  url: string | undefined,
  restart = false,
): Promise<void> {
  const { sees_old_orders, counts } = await admitStore(store, tenant);
  // First, so that nothing that changes during the import is missed.
  const refusals = url ? await subscribe(store, url) : [];
  for (const refusal of refusals) console.log(`No webhook for ${refusal}`);
  if (refusals.length === 0) console.log(url ? `Webhooks come to ${url}` : `${NEEDS_HTTPS}. Set PUBLIC_URL.`);

  const bar = progressBar('products', 'read');
  let problems = 0;
  function problem(text: string): void {
    problems++;
    bar.print(text);
  }
  const report = await importStore(
    platform,
    tenant,
    { progress: (kind, read) => bar.update(kind, read, Math.max(read, counts[kind])), problem },
    { restart },
  ).finally(bar.stop);
  console.log(describe(report).join('\n'));
  if (!sees_old_orders)
    console.log('Shopify shows only the last 60 days of orders, because the app lacks read_all_orders.');
  if (problems + refusals.length > 0) process.exitCode = EXIT_SOME_LEFT_OUT;
}

const describe = ({ resumed, locations, tallies }: ImportReport): string[] => [
  ...(resumed ? ['Carried on from where the last import stopped.'] : []),
  `Locations: ${[...locations].map(([theirs, ours]) => `${ours}=${theirs}`).join(', ')}`,
  ...Object.entries(tallies).map(
    ([kind, { created, updated, unchanged, left_out }]) =>
      `  ${kind}: ${created} created, ${updated} updated, ${unchanged} unchanged` +
      (left_out > 0 ? `, ${left_out} left out and listed above` : ''),
  ),
];
