import type { Mirror, PlatformConnector } from '../mirror/platform.ts';
import { admitMedusa, checkMedusa } from './check.ts';
import { MEDUSA, readAll } from './client.ts';
import { medusaPayments, recordManualRefunds } from './payments.ts';
import { LOCATIONS } from './records.ts';
import { medusaSales } from './sales.ts';
import { medusaVariables } from './settings.ts';
import { medusaStock } from './stock.ts';
import { medusaFeeds } from './sync.ts';

export const medusa: PlatformConnector<typeof medusaVariables> = {
  title: 'Medusa',
  variables: medusaVariables,
  needs: ({ MEDUSA_URL, MEDUSA_API_KEY }) => ({ MEDUSA_URL, MEDUSA_API_KEY }),
  connect(db, tenant_id, given) {
    const { MEDUSA_URL, MEDUSA_API_KEY: api_key, MEDUSA_SALES_CHANNEL: sales_channel_id } = given;
    if (!MEDUSA_URL || !api_key) return undefined;
    // People copy the address of a page in the admin.
    const url = MEDUSA_URL.replace(/\/(?:app|admin)(?:\/.*)?$/, '');
    const connection = { url, api_key, timeout_ms: given.MEDUSA_TIMEOUT };
    const mirror: Mirror = {
      name: MEDUSA,
      db,
      tenant_id,
      domain: [url.replace(/^https?:\/\//, '').toLowerCase(), sales_channel_id].filter(Boolean).join('#'),
      locations: given.MEDUSA_LOCATIONS,
      online_location: given.MEDUSA_ONLINE_LOCATION,
      keeps_stock: (given.STOCK_SYSTEM ?? MEDUSA) === MEDUSA,
      readLocations: async () =>
        (await readAll(connection, LOCATIONS, { sales_channel_id })).map(({ id, name, fulfillment_sets }) => ({
          id,
          name,
          sends_orders: fulfillment_sets.some(({ type }) => type === 'shipping'),
        })),
    };
    const own = { ...connection, db, tenant_id, sales_channel_id, mirror };
    return {
      mirror,
      sales: medusaSales(own),
      stock: medusaStock(own),
      payments: medusaPayments(own),
      feeds: medusaFeeds(own),
      poll_every_ms: given.MEDUSA_POLL_EVERY,
      admit: (tenant) => admitMedusa(own, tenant).then(() => {}),
      keepUp: (_context, _is_imported, stopping) => recordManualRefunds(own, stopping),
      check: (tenant) => checkMedusa(own, tenant),
    };
  },
};
