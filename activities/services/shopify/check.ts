import type { Finding } from '../../../policy/finding.ts';
import { Refusal } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { fault, ok, warning } from '../../connectors/findings.ts';
import { hasCode, ShopifyError } from '../../connectors/shopify/errors.ts';
import { CUSTOMERS } from '../../connectors/shopify/graphql/catalogue.ts';
import { SHOP } from '../../connectors/shopify/graphql/shop.ts';
import { readLocations } from '../../connectors/shopify/reading.ts';
import { seesOldOrders, type Store } from '../../connectors/shopify/store.ts';
import { checkImport, checkLocations } from '../mirror/check.ts';
import { missingTopics, NEEDS_HTTPS, webhookUrl } from '../shopify/subscriptions.ts';
import { mirrorOf, toLocation } from './sync.ts';

const SCOPES = [
  'write_orders',
  'write_inventory',
  'read_products',
  'read_customers',
  'read_locations',
  'read_fulfillments',
];

export function explain(error: unknown): Finding {
  if (error instanceof Refusal)
    return fault(error.message, "Correct the tenant's SHOPIFY_ variables, each with the tenant's name in front");
  if (!(error instanceof ShopifyError)) throw error;
  if (hasCode(error, 'shop_not_permitted'))
    return fault(
      'The app belongs to another organisation than the store, so Shopify gives it no token',
      "Create the app in the store's own organisation, or set SHOPIFY_ACCESS_TOKEN",
    );
  if (hasCode(error, 'HTTP_401'))
    return fault(
      'The credentials are refused',
      'Check SHOPIFY_CLIENT_ID and SHOPIFY_CLIENT_SECRET, or SHOPIFY_ACCESS_TOKEN, and that the app is installed',
    );
  if (hasCode(error, 'ACCESS_DENIED', 'HTTP_403'))
    return fault(
      'The app is denied something that it must read',
      `Grant it ${SCOPES.join(', ')}, and access to protected customer data`,
    );
  if (hasCode(error, 'HTTP_402', 'HTTP_423')) return fault('The store is frozen or locked', "See Shopify's admin");
  if (hasCode(error, 'HTTP_404')) return fault('There is no such store', 'Check SHOPIFY_STORE');
  return fault(error.message, 'Check SHOPIFY_STORE, SHOPIFY_API_URL and the network');
}

function checkScopes(granted: string[]): Finding[] {
  // A scope to write includes the one to read.
  const missing = SCOPES.filter(
    (scope) => !granted.includes(scope) && !granted.includes(scope.replace('read_', 'write_')),
  );
  return [
    missing.length > 0
      ? fault(`The app lacks ${missing.join(', ')}`, 'Add them to the app, and approve that in the store')
      : ok('The app has every scope that it needs'),
    seesOldOrders({ scopes: granted })
      ? ok('Orders of any age can be read')
      : warning(
          'Orders over 60 days old cannot be found, or refunded through Shopify',
          'Grant the app read_all_orders',
        ),
  ];
}

async function checkWebhooks(store: Store, public_url: string | undefined, run_import: string): Promise<Finding[]> {
  const uri = webhookUrl(public_url, store.tenant_id);
  if (!uri) return [warning(NEEDS_HTTPS, 'Set PUBLIC_URL')];
  const missing = await missingTopics(store, uri);
  return [
    missing.length > 0
      ? fault(`No webhook comes for ${missing.join(', ')}`, run_import)
      : ok(`Every webhook comes to ${uri}`),
  ];
}

/** Changes nothing, here or in Shopify. */
export async function checkShopify(store: Store, tenant: Tenant, public_url?: string): Promise<Finding[]> {
  const shop = await store.run(SHOP).catch(explain);
  if ('status' in shop) return [shop];
  const { currency } = tenant.policy;
  const run_import = `Run makegood shopify import --tenant ${tenant.id}`;
  const others = await Promise.all(
    [
      store.run(CUSTOMERS, { first: 1 }).then(() => [ok("Customers' details can be read")]),
      readLocations(store.run).then((all) =>
        checkLocations(mirrorOf(store), all.filter(({ isActive }) => isActive).map(toLocation)),
      ),
      checkWebhooks(store, public_url, run_import),
      checkImport(mirrorOf(store), { unfinished: run_import, problems: `${run_import}, which lists them` }),
    ].map((check) => check.catch((error: unknown) => [explain(error)])),
  );
  return [
    shop.myshopifyDomain === store.settings.domain
      ? ok(`The token is for ${shop.name} (${shop.myshopifyDomain})`)
      : fault(`Webhooks will name ${shop.myshopifyDomain}, and be refused`, 'Set SHOPIFY_STORE to that domain'),
    ...checkScopes(shop.scopes),
    shop.currencyCode === currency
      ? ok(`It sells in ${currency}`)
      : fault(`It sells in ${shop.currencyCode}, and this tenant in ${currency}`, "Correct the policy's currency"),
    ...others.flat(),
  ];
}
