import { z } from 'zod';
import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { durationMs } from '../../../policy/time.ts';
import { isRecord, keyIn } from '../../connectors/capabilities/refund-notes.ts';
import {
  badSignature,
  jsonOf,
  type ProviderEvent,
  requireSigned,
  type WebhookReader,
} from '../../connectors/capabilities/webhooks.ts';
import { createGuards, guarded } from '../../connectors/guard.ts';
import { ShopifyError } from '../../connectors/shopify/errors.ts';
import { decimal } from '../../connectors/shopify/graphql/operation.ts';
import type { ShopifyOrder } from '../../connectors/shopify/graphql/orders.ts';
import { minorUnitsOf } from '../../connectors/shopify/mapping/money.ts';
import { outcomeOf } from '../../connectors/shopify/mapping/refunds.ts';
import { readCustomer, readOrder, readVariantsOfItem } from '../../connectors/shopify/reading.ts';
import { asking, SHOPIFY, type Store, VISIBLE_FOR } from '../../connectors/shopify/store.ts';
import { findRecord } from '../../connectors/stored/records.ts';
import { recheckFailed, takeRefundNews } from '../../core/payments/refund-news.ts';
import { findOrder } from '../../core/retail/orders.ts';
import { shopifyPayments } from './payments.ts';
import { refreshProduct, storeCustomers, storeOrders, storeVariants } from './sync.ts';

// A webhook only says which record to read again, so one that is late, repeated or out of order changes nothing.

const id = z.union([z.number(), z.string().regex(/^\d+$/)]).transform(String);

const movement = z.object({ id, kind: z.string(), status: z.string(), amount: decimal, currency: z.string() });

/** No more than this is kept of a webhook's body. */
interface Pointer {
  kind: 'order' | 'customer' | 'product' | 'inventory_item';
  id: string;
  updated_at?: string | null;
  refund?: { id: string; key: string | null; is_record: boolean; movements: z.infer<typeof movement>[] };
}

const own = (kind: Pointer['kind']) =>
  z.object({ id, updated_at: z.string().nullish() }).transform((body): Pointer => ({ kind, ...body }));
const ofOrder = z.object({ order_id: id }).transform((body): Pointer => ({ kind: 'order', id: body.order_id }));
const ofItem = z
  .object({ inventory_item_id: id })
  .transform((body): Pointer => ({ kind: 'inventory_item', id: body.inventory_item_id }));

export const TOPICS: Record<string, z.ZodType<Pointer>> = {
  'orders/create': own('order'),
  'orders/updated': own('order'),
  'orders/cancelled': own('order'),
  'orders/edited': z.object({ order_edit: ofOrder }).transform((body) => body.order_edit),
  'order_transactions/create': ofOrder,
  'fulfillments/update': ofOrder,
  'refunds/create': z
    .object({ id, order_id: id, note: z.string().nullish(), transactions: z.array(movement).default([]) })
    .transform(({ note, ...body }) => ({
      kind: 'order',
      id: body.order_id,
      refund: { id: body.id, key: keyIn(note), is_record: isRecord(note), movements: body.transactions },
    })),
  'customers/create': own('customer'),
  'customers/update': own('customer'),
  'products/create': own('product'),
  'products/update': own('product'),
  'products/delete': own('product'),
  'inventory_levels/update': ofItem,
  'inventory_levels/connect': ofItem,
  'inventory_levels/disconnect': ofItem,
};

export const shopifyWebhookReader =
  ({ settings }: Store): WebhookReader =>
  ({ body, headers }) => {
    requireSigned(body, headers['x-shopify-hmac-sha256'], settings.client_secret, 'base64');
    // One app signs alike for every store that has installed it.
    if (headers['x-shopify-shop-domain'] !== settings.domain) throw badSignature();
    const type = String(headers['x-shopify-topic']);
    const reader = Object.hasOwn(TOPICS, type) ? TOPICS[type] : undefined;
    if (!reader) return null;
    const delivery = parseOrRefuse(z.object({ 'x-shopify-webhook-id': z.string().min(1).max(200) }), headers);
    const payload = { ...parseOrRefuse(reader, jsonOf(body)), heard_at: Date.now() };
    return { id: delivery['x-shopify-webhook-id'], type, payload };
  };

/** A webhook can come before Shopify's API shows what it tells of. After this long, the record is gone or hidden. */
const EARLY_FOR_MS = durationMs('10m');

/** The admin can refund an order that we may no longer read. The webhook is then all that we will ever hear of it. */
async function enterUnseen(
  { db, tenant_id }: Store,
  order_id: string,
  { key, is_record, movements }: NonNullable<Pointer['refund']>,
) {
  for (const { id: movement_id, kind, status, amount, currency } of is_record ? [] : movements) {
    if (kind !== 'refund') continue;
    const outcome = outcomeOf([{ id: movement_id, status: status.toUpperCase(), errorCode: null }]);
    const amount_minor = minorUnitsOf(currency)(amount);
    await takeRefundNews(db, tenant_id, SHOPIFY, {
      ...outcome,
      key,
      order_id,
      payment_refs: [],
      amount_minor,
      currency,
    });
  }
}

/** The reading may be older than their failure, so it cannot show that they were paid after all. */
async function recheckFailedRefunds(store: Store, { refunds }: ShopifyOrder): Promise<void> {
  const keys = refunds.flatMap(({ note }) => keyIn(note) ?? []);
  if (keys.length === 0) return;
  const { db, tenant_id } = store;
  const failed = await db('payment_attempts').where({ tenant_id, status: 'failed' }).whereIn('id', keys);
  for (const attempt of failed) await recheckFailed(db, shopifyPayments(store), attempt);
}

/** False if Shopify does not yet show what the webhook told of. */
async function refreshOrder(store: Store, tenant: Tenant, { id: their_id, updated_at, refund }: Pointer) {
  const { db, tenant_id, run } = store;
  const read_at = new Date();
  const order = await readOrder(run, their_id);
  if (order) {
    await storeOrders(store, tenant, { nodes: [order], read_at });
    await recheckFailedRefunds(store, order);
    const is_behind = Boolean(updated_at) && Date.parse(order.updatedAt) < Date.parse(updated_at ?? '');
    return !is_behind && (!refund || order.refunds.some((one) => one.id === refund.id));
  }
  const { our_id } = (await findRecord(db, { tenant_id, kind: 'order', their_id })) ?? {};
  const known = our_id && (await findOrder(db, tenant_id, our_id));
  if (!known || Date.now() - Date.parse(known.placed_at) < durationMs(VISIBLE_FOR)) return false;
  if (refund) await enterUnseen(store, known.id, refund);
  return true;
}

async function refresh(store: Store, tenant: Tenant, pointer: Pointer): Promise<boolean> {
  const read_at = new Date();
  switch (pointer.kind) {
    case 'order':
      return refreshOrder(store, tenant, pointer);
    case 'customer': {
      const customer = await readCustomer(store.run, pointer.id);
      if (customer) await storeCustomers(store, tenant, { nodes: [customer], read_at });
      return customer !== null;
    }
    case 'product':
      await refreshProduct(store, tenant, pointer.id);
      return true;
    case 'inventory_item':
      await storeVariants(store, tenant, { nodes: await readVariantsOfItem(store.run, pointer.id), read_at });
      return true;
  }
}

/** Apart from the refunds' guards, so that a flood of webhooks takes none of their turns. */
const guards = createGuards();

export async function handleWebhook(store: Store, tenant: Tenant, { payload }: ProviderEvent): Promise<void> {
  const pointer = payload as Pointer & { heard_at: number };
  const { runAside } = guarded(guards(tenant.id, SHOPIFY), store, 'runAside');
  const is_shown = await refresh(asking(store, runAside), tenant, pointer);
  if (!is_shown && Date.now() - pointer.heard_at < EARLY_FOR_MS) throw new ShopifyError('NOT_SHOWN_YET');
}
