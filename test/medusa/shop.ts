import pg from 'pg';
import { unique } from '../support/database.ts';

const ADDRESS = {
  first_name: 'Ada',
  last_name: 'Bos',
  address_1: 'Kade 1',
  city: 'Utrecht',
  postal_code: '3511 AA',
  country_code: 'nl',
};
/** Each has its own region. Prices in Germany include their tax, and in Belgium there is none. */
const REGIONS = { nl: { rate: 21 }, de: { rate: 19, is_tax_inclusive: true }, be: { rate: 0 } };

/** Drives Medusa by its own APIs, as its admin and its storefront would. */
export async function driveMedusa({ url, key, database_url }) {
  async function call(method, path, body, headers = { authorization: `Basic ${btoa(`${key}:`)}` }) {
    const response = await fetch(url + path, {
      method,
      headers: { ...headers, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    const answer = await response.json();
    if (!response.ok)
      throw Object.assign(new Error(`${method} ${path}: ${answer.message}`), { status: response.status });
    return answer;
  }
  const get = (path) => call('GET', `/admin/${path}`);
  const post = (path, body = {}) => call('POST', `/admin/${path}`, body);
  async function sql(text, values) {
    const client = new pg.Client(database_url);
    await client.connect();
    return client.query(text, values).finally(() => client.end());
  }

  const regions = {};
  for (const [country, { rate, is_tax_inclusive = false }] of Object.entries(REGIONS)) {
    regions[country] = (await get(`regions?name=${country}`)).regions[0];
    if (regions[country]) continue;
    const fields = {
      name: country,
      currency_code: 'eur',
      countries: [country],
      payment_providers: ['pp_system_default', 'pp_card_test'],
      is_tax_inclusive,
    };
    regions[country] = (await post('regions', fields)).region;
    await post('tax-regions', {
      country_code: country,
      provider_id: 'tp_system',
      default_tax_rate: { name: 'VAT', code: 'VAT', rate },
    });
  }
  const shipping_profile_id = (
    (await get('shipping-profiles')).shipping_profiles[0] ??
    (await post('shipping-profiles', { name: 'All', type: 'default' })).shipping_profile
  ).id;
  const pricesOf = (amount) => [
    { currency_code: 'eur', amount },
    ...Object.values(regions).map(({ id }) => ({ region_id: id, amount })),
  ];

  const variants = new Map();
  /** A SKU is unique in the whole of Medusa, so shops share it. */
  function variantOf(sku, price = 50) {
    async function findOrCreate() {
      const find = async () => (await get(`product-variants?sku=${sku}&fields=*inventory_items`)).variants[0];
      const variant = {
        title: '42',
        sku,
        options: { Size: '42' },
        prices: pricesOf(price).map(({ region_id, amount }) => ({
          currency_code: 'eur',
          amount,
          rules: region_id && { region_id },
        })),
      };
      const product = {
        title: `Product ${sku}`,
        status: 'published',
        shipping_profile_id,
        options: [{ title: 'Size', values: ['42'] }],
        variants: [variant],
      };
      return (await find()) ?? post('products', product).then(find);
    }
    if (!variants.has(sku)) variants.set(sku, findOrCreate());
    return variants.get(sku);
  }

  /** A sales channel with locations of its own. The last one sends the orders. */
  async function openChannel(names = ['amsterdam', 'rotterdam', 'Warehouse']) {
    const { sales_channel } = await post('sales-channels', { name: unique('Webshop') });
    const { api_key } = await post('api-keys', { title: 'Storefront', type: 'publishable' });
    await post(`api-keys/${api_key.id}/sales-channels`, { add: [sales_channel.id] });
    const store = (path, body = {}) => call('POST', `/store/${path}`, body, { 'x-publishable-api-key': api_key.token });

    const locations = {};
    for (const name of names) {
      locations[name] = (await post('stock-locations', { name })).stock_location.id;
      await post(`stock-locations/${locations[name]}/sales-channels`, { add: [sales_channel.id] });
    }
    const sender = locations[names.at(-1)];
    await post(`stock-locations/${sender}/fulfillment-providers`, { add: ['manual_manual'] });
    const { stock_location } = await post(`stock-locations/${sender}/fulfillment-sets?fields=*fulfillment_sets`, {
      name: unique('Post'),
      type: 'shipping',
    });
    const geo_zones = Object.keys(REGIONS).map((country_code) => ({ type: 'country', country_code }));
    const { fulfillment_set } = await post(`fulfillment-sets/${stock_location.fulfillment_sets[0].id}/service-zones`, {
      name: unique('Zone'),
      geo_zones,
    });
    const options = new Map();
    const optionAt = (amount) => {
      const fields = {
        name: 'Post',
        service_zone_id: fulfillment_set.service_zones[0].id,
        shipping_profile_id,
        provider_id: 'manual_manual',
        price_type: 'flat',
      };
      if (!options.has(amount))
        options.set(
          amount,
          post('shipping-options', { ...fields, type: { label: 'Post', code: 'post' }, prices: pricesOf(amount) }),
        );
      return options.get(amount);
    };

    const levelsOf = async (sku) =>
      (await get(`inventory-items?sku=${sku}&fields=*location_levels`)).inventory_items[0];
    const level = async (name, sku) =>
      (await levelsOf(sku)).location_levels.find(({ location_id }) => location_id === locations[name]);
    async function shelve(name, sku, stocked_quantity, price) {
      const { product_id } = await variantOf(sku, price);
      await post(`sales-channels/${sales_channel.id}/products`, { add: [product_id] });
      const path = `inventory-items/${(await levelsOf(sku)).id}/location-levels`;
      const location_id = locations[name];
      await ((await level(name, sku))
        ? post(`${path}/${location_id}`, { stocked_quantity })
        : post(path, { location_id, stocked_quantity }));
    }
    const read = async ({ id }) =>
      (await get(`orders/${id}?fields=*payment_collections.payments.refunds,*returns,+email`)).order;

    /** Through the storefront's checkout. Goods that the last location lacks are put there first, and no more than is sold. */
    async function checkOut({
      lines = [{ sku: 'SHOE', qty: 2 }],
      country = 'be',
      email = `${unique('ada')}@example.com`,
      phone,
      shipping = 0,
      promo_codes,
      status = 'delivered',
      captured = true,
      provider_id = 'pp_card_test',
    } = {}) {
      const items = [];
      for (const { sku, qty = 1, price } of lines) {
        items.push({ variant_id: (await variantOf(sku, price)).id, quantity: qty });
        const { available_quantity = 0, stocked_quantity = 0 } = (await level(names.at(-1), sku)) ?? {};
        if (available_quantity < qty) await shelve(names.at(-1), sku, stocked_quantity + qty - available_quantity);
      }
      const shipping_address = { ...ADDRESS, country_code: country, phone };
      const { cart } = await store('carts', {
        region_id: regions[country].id,
        email,
        items,
        shipping_address,
        promo_codes,
      });
      await store(`carts/${cart.id}/shipping-methods`, { option_id: (await optionAt(shipping)).shipping_option.id });
      const { payment_collection } = await store('payment-collections', { cart_id: cart.id });
      await store(`payment-collections/${payment_collection.id}/payment-sessions`, {
        provider_id,
      });
      const order = await read((await store(`carts/${cart.id}/complete`)).order);

      if (captured) await post(`payments/${paymentOf(order).id}/capture`);
      if (status === 'placed') return order;
      const sent = order.items.map(({ id, quantity }) => ({ id, quantity }));
      const { fulfillments } = (
        await post(`orders/${order.id}/fulfillments?fields=*fulfillments`, { items: sent, location_id: sender })
      ).order;
      const parcel = `orders/${order.id}/fulfillments/${fulfillments[0].id}`;
      await post(`${parcel}/shipments`, {
        items: sent,
        labels: [{ tracking_number: '3S123', tracking_url: '#', label_url: '#' }],
      });
      if (status === 'delivered') await post(`${parcel}/mark-as-delivered`);
      return order;
    }

    /** Medusa's own way to take goods back. */
    async function receiveReturn(order, items) {
      const { id } = (await post('returns', { order_id: order.id, location_id: sender })).return;
      for (const step of ['request-items', 'request', 'receive', 'receive-items', 'receive/confirm'])
        await post(`returns/${id}/${step}`, step.endsWith('items') ? { items } : undefined);
    }

    const refunds = async (order) => paymentOf(await read(order)).refunds.toSorted((a, b) => a.id.localeCompare(b.id));
    return { id: sales_channel.id, locations, shelve, level, checkOut, read, refunds, receiveReturn };
  }

  return { get, post, call, sql, openChannel };
}

export const paymentOf = (order) => order.payment_collections[0].payments[0];
