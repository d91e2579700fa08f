import type { Finding } from '../../../policy/finding.ts';
import { Refusal } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { fault, ok, warning } from '../../connectors/findings.ts';
import { hasCode, ShopifyError } from '../../connectors/shopify/errors.ts';
import { CUSTOMERS } from '../../connectors/shopify/graphql/catalogue.ts';
import { SHOP } from '../../connectors/shopify/graphql/shop.ts';
import { readLocations } from '../../connectors/shopify/reading.ts';
import type { ShopifyVariables } from '../../connectors/shopify/settings.ts';
import type { Store } from '../../connectors/shopify/store.ts';
import { problemCounts } from '../../connectors/shopify/stored/records.ts';
import { ownStore } from '../../connectors/shopify/stored/stores.ts';
import type { Db } from '../../db/database.ts';
import { connectShopify } from '../shopify/index.ts';
import { missingTopics, NEEDS_HTTPS, webhookUrl } from '../shopify/subscriptions.ts';
import { knownPlaces, namesake } from '../shopify/sync/locations.ts';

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
    granted.includes('read_all_orders')
      ? ok('Orders of any age can be read')
      : warning(
          'Orders over 60 days old cannot be found, or refunded through Shopify',
          'Grant the app read_all_orders',
        ),
  ];
}

async function checkLocations(store: Store): Promise<Finding[]> {
  const [theirs, { ours, locations }] = await Promise.all([readLocations(store.run), knownPlaces(store)]);
  const unknown = store.settings.locations
    .filter(([, id]) => !theirs.some((location) => location.id === id))
    .map(([our_id, id]) => fault(`Shopify has no location ${id} to pair with ${our_id}`, 'Correct SHOPIFY_LOCATIONS'));
  const paired = theirs
    .filter(({ isActive }) => isActive)
    .map((location) => {
      const our_id = ours.get(location.id) ?? namesake(locations, ours, location)?.id;
      return our_id
        ? ok(`${location.name} (${location.id}) is our location ${our_id}`)
        : warning(
            `${location.name} (${location.id}) will become a new location`,
            `If it is one of ours, add OURS=${location.id} to SHOPIFY_LOCATIONS`,
          );
    });
  return [...unknown, ...paired];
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

async function checkImport({ db, tenant_id, settings }: Store, run_import: string): Promise<Finding[]> {
  const { synced_to } = (await ownStore(db, tenant_id, settings.domain)) ?? {};
  const problems = (await problemCounts(db, tenant_id)).map(({ kind, count, example }) =>
    warning(
      `${count} ${kind}${count === 1 ? '' : 's'} could not be used in full, such as ${example}`,
      `${run_import}, which lists them`,
    ),
  );
  return [
    synced_to ? ok(`Read up to ${synced_to.toISOString()}`) : warning('No import has finished', run_import),
    ...problems,
  ];
}

/** Changes nothing, here or in Shopify. */
export async function checkShopify(
  db: Db,
  tenant: Tenant,
  given: ShopifyVariables,
  public_url?: string,
): Promise<Finding[] | undefined> {
  const store = connectShopify(db, tenant.id, given)?.connection;
  if (!store) return undefined;

  const shop = await store.run(SHOP).catch(explain);
  if ('status' in shop) return [shop];
  const { currency } = tenant.policy;
  const run_import = `Run makegood shopify import --tenant ${tenant.id}`;
  const others = await Promise.all(
    [
      store.run(CUSTOMERS, { first: 1 }).then(() => [ok("Customers' details can be read")]),
      checkLocations(store),
      checkWebhooks(store, public_url, run_import),
      checkImport(store, run_import),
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
