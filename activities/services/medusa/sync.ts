import type { Tenant } from '../../../policy/tenant.ts';
import type { Batch } from '../../connectors/capabilities/pages.ts';
import { findRecord } from '../../connectors/stored/records.ts';
import { type ReadVariant, storeCustomers, storeVariants } from '../mirror/catalogue.ts';
import { withOverlap } from '../mirror/import.ts';
import { pairLocations, placesOf } from '../mirror/locations.ts';
import * as orders from '../mirror/orders.ts';
import type { Platform } from '../mirror/platform.ts';
import { type Medusa, pagesOf, type Query, readAll } from './client.ts';
import { numberOf, othersReturns, toMedusaCustomer, toMedusaVariant, toSale } from './mapping.ts';
import { CUSTOMERS, type MedusaOrder, type MedusaVariant, ORDERS, PAYMENTS, VARIANTS } from './records.ts';
import { ownedRefunds } from './refunds.ts';

export async function readMedusaOrder(medusa: Medusa, id: string): Promise<MedusaOrder | undefined> {
  return (await readAll(medusa, ORDERS, { id: [id] }))[0];
}

/** Undefined if the order did not come from Medusa. */
export const theirOrderId = async ({ db, tenant_id }: Medusa, our_id: string): Promise<string | undefined> =>
  (await findRecord(db, { tenant_id, kind: 'order', our_id }))?.their_id;

export const keepOrders = (medusa: Medusa, tenant: Tenant, { nodes, read_at }: Batch<MedusaOrder>) =>
  orders.storeOrders(medusa.mirror, tenant, {
    read_at,
    nodes: nodes
      .filter(
        ({ status, sales_channel_id }) =>
          status !== 'draft' && sales_channel_id === (medusa.sales_channel_id ?? sales_channel_id),
      )
      .map((order) => ({
        id: order.id,
        name: numberOf(order),
        customer: order.customer && toMedusaCustomer(order.customer, order.shipping_address),
        contact: { email: order.email, phone: order.shipping_address?.phone },
        saleAt: (location_id) => toSale(order, location_id),
        taken_back: othersReturns(order).flatMap(({ made_good: qty, ...goods }) => (qty > 0 ? { ...goods, qty } : [])),
        refundsOf: async (trx, ours) =>
          (await ownedRefunds(trx, tenant.id, order, ours)).filter(
            ({ is_undecided, unclaimed }) => !is_undecided && !unclaimed,
          ),
      })),
  });

/** A capture, and a refund of money that was owed, leave the order's `updated_at` alone. They move its payment collection's. */
export async function* ordersPaidSince(medusa: Medusa, since: Date): AsyncGenerator<Batch<MedusaOrder>> {
  for await (const { nodes } of pagesOf(medusa, PAYMENTS, { order: '-payment_collection.updated_at' })) {
    const moved = nodes
      .map((payment) => payment.payment_collection)
      .filter(({ updated_at }) => new Date(updated_at) >= since);
    const id = moved.flatMap(({ order }) => order?.id ?? []);
    if (id.length > 0) yield* pagesOf(medusa, ORDERS, { id, ...inChannel(medusa) });
    if (moved.length < nodes.length) return;
  }
}

export const inChannel = ({ sales_channel_id }: Medusa): Query => ({
  sales_channel_id: sales_channel_id && [sales_channel_id],
});
export const changedSince = (since: Date | undefined): Query => ({ 'updated_at[$gte]': since?.toISOString() });

/** Stock in another sales channel's locations is not ours. */
export async function variantsOf({ mirror, sales_channel_id }: Medusa, nodes: MedusaVariant[]): Promise<ReadVariant[]> {
  const ours = sales_channel_id ? (await placesOf(mirror)).ours : undefined;
  return nodes.map((variant) => toMedusaVariant(variant, (location_id) => ours?.has(location_id) ?? true));
}

const HOUR_MS = 3_600_000;

export function medusaFeeds(medusa: Medusa): Platform['feeds'] {
  const { mirror, db, tenant_id, sales_channel_id } = medusa;
  return {
    async *products(tenant, { after = 0, since }) {
      // A new price or stock level changes no variant's `updated_at`, so all are read again each hour.
      const is_same_hour =
        since && Math.floor(since.getTime() / HOUR_MS) === Math.floor(withOverlap(new Date()).getTime() / HOUR_MS);
      if (since && !is_same_hour) await pairLocations(mirror);
      for await (const { nodes, read_at, offset } of pagesOf(
        medusa,
        VARIANTS,
        changedSince(is_same_hour ? since : undefined),
        Number(after),
      ))
        yield {
          after: `${offset}`,
          read: nodes.length,
          results: await storeVariants(mirror, tenant, { nodes: await variantsOf(medusa, nodes), read_at }),
        };
    },
    async *customers(tenant, { after = 0, since }) {
      for await (const { nodes, read_at, offset } of pagesOf(medusa, CUSTOMERS, changedSince(since), Number(after))) {
        const stored = await db('customers')
          .where({ tenant_id })
          .whereIn(
            'id',
            nodes.map(({ id }) => id),
          );
        // A guest, and a customer of one sales channel, come with their first order, which has more to say of them.
        const customers = nodes.flatMap((node) => {
          const [{ id, fields }, known] = [toMedusaCustomer(node), stored.find((one) => one.id === node.id)];
          if (!known && (sales_channel_id || fields.name === null)) return [];
          return {
            id,
            fields: {
              ...fields,
              name: fields.name ?? known?.name,
              phone: fields.phone ?? known?.phone,
              language: known?.language,
            },
          };
        });
        yield {
          after: `${offset}`,
          read: nodes.length,
          results: await storeCustomers(mirror, tenant, { nodes: customers, read_at }),
        };
      }
    },
    async *orders(tenant, { after = 0, since }) {
      for await (const page of pagesOf(medusa, ORDERS, { ...inChannel(medusa), ...changedSince(since) }, Number(after)))
        yield { after: `${page.offset}`, read: page.nodes.length, results: await keepOrders(medusa, tenant, page) };
      for await (const page of since ? ordersPaidSince(medusa, since) : [])
        yield { after: '', read: page.nodes.length, results: await keepOrders(medusa, tenant, page) };
    },
  };
}
