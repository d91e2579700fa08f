import type { Stage } from './stage.ts';

export interface Sale {
  order_id: string;
  email: string;
  sku: string;
}

/** A customer bought one pair by card, by default in Utrecht five days ago. */
export async function sellShoes(
  stage: Stage,
  name: string,
  price_minor: number,
  { language = 'en', online = false, days_ago = 5 } = {},
): Promise<Sale> {
  const [order_id, customer_id, sku] = [
    stage.id(`order-${price_minor}`),
    stage.id('customer'),
    stage.id(name.toUpperCase().replaceAll(' ', '-')),
  ];
  const email = `${customer_id}@example.com`;
  await stage.call('integration', 'PUT', `/v1/customers/${customer_id}`, { email, language });
  await stage.call('integration', 'PUT', `/v1/orders/${order_id}`, {
    customer_id,
    location_id: online ? 'webshop' : 'utrecht',
    channel: online ? 'online' : 'store',
    currency: 'EUR',
    status: 'delivered',
    placed_at: new Date(Date.now() - days_ago * 86_400_000).toISOString(),
    lines: [{ line_id: '1', sku, name, qty: 1, unit_price_minor: price_minor, tax_rate_pct: 21 }],
    payments: [{ method: 'card', amount_minor: price_minor, card_last_four: '4242' }],
  });
  return { order_id, email, sku };
}

/** They bring it to the till in Amsterdam. */
export const bringBack = (stage: Stage, { order_id, sku }: Sale, fields: object = {}) =>
  stage.post('associate', '/v1/returns', {
    return_id: `return-of-${order_id}`,
    location_id: 'amsterdam',
    order_id,
    items: [{ sku, qty: 1 }],
    reason: 'changed_mind',
    resolution: 'refund',
    condition: 'unworn',
    ...fields,
  });
