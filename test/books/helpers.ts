import { unique } from '../support/database.ts';

/** Every item of a list, read `limit` at a time. */
export async function readAll(shop, path, limit = 1000, cursor = '') {
  const query = `${path.includes('?') ? '&' : '?'}limit=${limit}${cursor ? `&cursor=${cursor}` : ''}`;
  const { items, next_cursor } = await shop.call('finance', 'GET', path + query);
  return next_cursor ? [...items, ...(await readAll(shop, path, limit, next_cursor))] : items;
}

export const notesOf = (shop, order) => readAll(shop, `/v1/credit-notes?order_id=${order.id}`);

/** Debits above zero, by account. Those that come to nothing are left out. */
export function byAccount(lines) {
  const totals = {};
  for (const { account, debit_minor, credit_minor } of lines)
    totals[account] = (totals[account] ?? 0) + debit_minor - credit_minor;
  return Object.fromEntries(Object.entries(totals).filter(([, total]) => total !== 0));
}

export const journalOf = async (shop, order) =>
  (await readAll(shop, '/v1/journal')).filter(({ order_id }) => order_id === order.id);

export const tendersOf = (aCase) =>
  aCase.remedies.flatMap(({ tenders }) => tenders.map(({ method, amount_minor }) => `${method} ${amount_minor}`));

export async function product(shop, fields, on_hand = 0) {
  const sku = unique('SKU');
  await shop.put(`/v1/products/${sku}`, { name: sku, price_minor: 10_000, ...fields });
  if (on_hand) await shop.put(`/v1/stock/${shop.location_id}/${sku}`, { on_hand });
  return sku;
}
