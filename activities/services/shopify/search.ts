import { normaliseEmail, normalisePhone } from '../../../policy/contacts.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { everyOne } from '../../connectors/capabilities/pages.ts';
import type { Sale, SaleQuery } from '../../connectors/capabilities/sales.ts';
import { ShopifyError } from '../../connectors/shopify/errors.ts';
import type { ShopifyOrder } from '../../connectors/shopify/graphql/orders.ts';
import { skuOfLine } from '../../connectors/shopify/mapping/order.ts';
import { tendersOf } from '../../connectors/shopify/mapping/tenders.ts';
import { customerPages, orderPages, quoted } from '../../connectors/shopify/reading.ts';
import type { Store } from '../../connectors/shopify/store.ts';
import { findRecord } from '../../connectors/stored/records.ts';
import { findOrder } from '../../core/retail/orders.ts';
import { saleOf } from '../../core/shop/sales.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { storeOrders } from './sync.ts';

/** Shopify's search matches loosely, so a search that has read this much without filling up is too wide to finish. */
const MOST_PAGES = 8;

const isShopifyId = (text: string) => /^\d{1,18}$/.test(text);
const bare = (name: string) => name.trim().replace(/^#/, '').toLowerCase();
const anyOf = (terms: string[]) => `(${terms.join(' OR ')})`;

/** Undefined if nothing in Shopify can fit. */
async function termsOf({ run }: Store, query: SaleQuery): Promise<string[] | undefined> {
  const { reference, customer_id, email, phone, card_last_four, skus = [], from, to } = query;
  if (customer_id && !isShopifyId(customer_id)) return undefined;
  // Orders cannot be searched by phone, but customers can.
  const callers = phone
    ? await everyOne(customerPages(run, { terms: [`phone:${quoted(phone)}`], page_size: 10 }))
    : undefined;
  if (callers?.length === 0) return undefined;
  return [
    reference && anyOf([`name:${quoted(bare(reference))}`, ...(isShopifyId(reference) ? [`id:${reference}`] : [])]),
    customer_id && `customer_id:${customer_id}`,
    callers && anyOf(callers.map(({ id }) => `customer_id:${id}`)),
    email && `email:${quoted(normaliseEmail(email))}`,
    card_last_four && `credit_card_last4:${quoted(card_last_four)}`,
    from && `processed_at:>='${new Date(from).toISOString()}'`,
    to && `processed_at:<='${new Date(to).toISOString()}'`,
    ...skus.slice(0, 20).map((sku) => !/^(variant|custom)-\d+$/.test(sku) && `sku:${quoted(sku)}`),
  ].filter((term) => typeof term === 'string' && term !== '') as string[];
}

function fits(order: ShopifyOrder, { reference, email, phone, card_last_four, skus = [] }: SaleQuery, tenant: Tenant) {
  const { defaultEmailAddress, defaultPhoneNumber, defaultAddress } = order.customer ?? {};
  const emails = [order.email, defaultEmailAddress?.emailAddress].map((one) => one && normaliseEmail(one));
  const phones = [order.phone, defaultPhoneNumber?.phoneNumber, defaultAddress?.phone];
  return (
    (!reference || reference === order.id || bare(reference) === bare(order.name)) &&
    (!email || emails.includes(normaliseEmail(email))) &&
    (!phone || phones.some((one) => one && normalisePhone(one, tenant.policy.locale) === phone)) &&
    (!card_last_four || tendersOf(order).some((tender) => tender.card_last_four === card_last_four)) &&
    skus.every((sku) => order.lineItems.nodes.some((line) => skuOfLine(line) === sku))
  );
}

/** What it finds is stored first, because a sale must never be known without the refunds that it has had. */
export async function searchSales(store: Store, query: SaleQuery): Promise<Sale[]> {
  const { db, tenant_id, run } = store;
  const terms = await termsOf(store, query);
  if (!terms) return [];
  const tenant = await loadTenant(db, tenant_id);
  const search = { terms, newest_first: true, page_size: query.reference ? 5 : Math.min(query.limit + 1, 25) };

  const sales: Sale[] = [];
  let pages = 0;
  for await (const { nodes, read_at } of orderPages(run, search)) {
    const fitting = nodes.filter((order) => fits(order, query, tenant));
    await storeOrders(store, tenant, { nodes: fitting, read_at });
    for (const { id: their_id } of fitting) {
      const { our_id } = (await findRecord(db, { tenant_id, kind: 'order', their_id })) ?? {};
      const stored = our_id && (await findOrder(db, tenant_id, our_id));
      if (stored) sales.push(await saleOf(db, tenant_id, stored));
    }
    if (sales.length >= query.limit) break;
    if (++pages < MOST_PAGES) continue;
    // Half an answer would pass for a whole one, and the only match in it for certain.
    if (!query.reference) throw new ShopifyError('SEARCH_TOO_WIDE');
    break;
  }
  return sales.toSorted((a, b) => Date.parse(b.order.placed_at) - Date.parse(a.order.placed_at)).slice(0, query.limit);
}
