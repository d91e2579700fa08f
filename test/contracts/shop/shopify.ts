import { readOrder } from '../../../activities/connectors/shopify/reading.ts';
import { connectShopify } from '../../../activities/services/shopify/index.ts';
import { storeOrders } from '../../../activities/services/shopify/sync.ts';
import { readSettings } from '../../../workers/settings.ts';
import { numberOf, useShopify } from '../../support/shopify-server.ts';

const server = await useShopify();

const FIELDS = {
  search: 'orders',
  available: 'productVariants',
  place_hold: 'inventoryMoveQuantities',
  reship: 'orderCreate',
};

export const shopify = {
  faults: ['429', '503', 'hang', 'lose the reply', 'empty', 'internal error'],
  open({ db, tenant, hurried }) {
    const locations = ['amsterdam', 'rotterdam', 'Warehouse'];
    const store = server.open(tenant.id, { locations, timeout: hurried ? '2s' : '10s' });
    const { sales, stock, connection } = connectShopify(db, tenant.id, readSettings(store.env()));
    return {
      sales,
      stock,
      async sell({ lines, payments, status, placed_at, receipt_number, shipping_address: to }, { email, phone }) {
        const order = store.addOrder({
          ...(receipt_number && { name: receipt_number }),
          processedAt: placed_at,
          delivered: status === 'delivered',
          customer: store.addCustomer({ email, phone }),
          lines: lines.map(({ sku, qty, unit_price_minor }) => ({ sku, quantity: qty, price: unit_price_minor / 100 })),
          payments: payments.map(({ card_last_four }) => ({ card: card_last_four })),
          shippingAddress: { address1: to.line1, city: to.city, zip: to.postal_code, countryCodeV2: to.country },
        });
        // As its webhook would.
        const nodes = [await readOrder(connection.run, `${numberOf(order.id)}`)];
        const [{ our_id }] = await storeOrders(connection, tenant, { nodes, read_at: new Date() });
        return our_id;
      },
      shelve(location_id, sku, on_hand) {
        const variant = store.all('ProductVariant').find((one) => one.sku === sku) ?? store.addVariant({ sku });
        store.levelOf(variant.inventoryItem, store.location(location_id)).available = on_hand;
      },
      reshipments: () => store.all('Order').filter(({ sourceIdentifier }) => sourceIdentifier).length,
      misbehave: (call, fault) => store.misbehave(FIELDS[call], fault),
      anHourLater: () =>
        db('platform_writes')
          .where({ tenant_id: tenant.id })
          .update({ sent_at: new Date(Date.now() - 3_600_000) }),
    };
  },
};
