import { setTimeout } from 'node:timers/promises';
import { before } from '../../../policy/time.ts';
import {
  APPLIED,
  type Handler,
  type Keyed,
  type OperationResult,
  refused,
} from '../../connectors/capabilities/operations.ts';
import { everyOne } from '../../connectors/capabilities/pages.ts';
import type { SalesOperations, SalesSystem } from '../../connectors/capabilities/sales.ts';
import { ShopifyError } from '../../connectors/shopify/errors.ts';
import { CANCEL_ORDER, CANCELLATION, CREATE_ORDER, UPDATE_ORDER } from '../../connectors/shopify/graphql/mutations.ts';
import { gid } from '../../connectors/shopify/graphql/operation.ts';
import type { ShopifyOrder } from '../../connectors/shopify/graphql/orders.ts';
import { SHOP } from '../../connectors/shopify/graphql/shop.ts';
import { fromAddress } from '../../connectors/shopify/mapping/catalogue.ts';
import { progressOf, RESHIPMENT } from '../../connectors/shopify/mapping/order.ts';
import { orderPages, quoted } from '../../connectors/shopify/reading.ts';
import { readOurOrder, seesOldOrders, SHOPIFY, type Store, VISIBLE_FOR } from '../../connectors/shopify/store.ts';
import { noSuchSku, variantsBySku } from '../../connectors/shopify/variants.ts';
import { certainRefusal, mayStillLand, sendStored } from '../../connectors/shopify/writing.ts';
import { hasImported } from '../../connectors/stored/stores.ts';
import { dropWrite, findWrite, insertWrite, updateWrite } from '../../connectors/stored/writes.ts';
import { derivedId } from '../../files/hashes.ts';
import { searchSales } from './search.ts';

const NOT_VISIBLE = refused(
  'order_not_visible',
  'Shopify does not show this order: it is deleted, or over 60 days old',
);
const HAS_LEFT = refused('shipped', 'Shopify has already shipped some of this order');
const hasLeft = (order: ShopifyOrder) => ['shipped', 'delivered'].includes(progressOf(order).status);

const JOB_PAUSES_MS = [100, 400, 1000, 2000];

/** An order that Shopify never had needs no change there. */
function cancelOrder(store: Store): Handler<SalesOperations['cancel_order']> {
  const { db, tenant_id, run } = store;

  /** Shopify cancels in a job of its own, which can still fail. */
  async function outcomeOfJob(id: string): Promise<OperationResult> {
    for (const pause_ms of JOB_PAUSES_MS) {
      await setTimeout(pause_ms);
      const { done, errors } = await run(CANCELLATION, { id });
      if (done)
        return errors.length > 0 ? refused('not_cancelled', errors.map(({ message }) => message).join('; ')) : APPLIED;
    }
    throw new ShopifyError('STILL_CANCELLING');
  }

  return {
    find: async ({ order_id }) => ((await readOurOrder(store, order_id))?.cancelledAt ? APPLIED : null),
    async send({ key, order_id, case_id }) {
      const order = await readOurOrder(store, order_id);
      if (order === undefined || order?.cancelledAt) return APPLIED;
      if (!order) return NOT_VISIBLE;
      const earlier = await findWrite(db, { tenant_id, key });
      if (earlier?.ref) return outcomeOfJob(earlier.ref);
      if (hasLeft(order)) return HAS_LEFT;

      await insertWrite(db, { tenant_id, key });
      const note = `Cancelled by Makegood, which also makes the refund: ${case_id}`.slice(0, 255);
      const { jobResult, userErrors } = await run(CANCEL_ORDER, { id: gid('Order', order.id), note });
      if (!jobResult || userErrors.length > 0) return certainRefusal(store, userErrors, earlier);
      await updateWrite(db, { tenant_id, key }, { ref: jobResult.id });
      return outcomeOfJob(jobResult.id);
    },
  };
}

/** Who the parcel is for stays, because an address of ours has no name. */
const addressInput = (
  { shippingAddress, customer }: ShopifyOrder,
  address: SalesOperations['change_address']['address'],
) => {
  const { firstName, lastName } = shippingAddress ?? customer ?? {};
  return {
    firstName,
    lastName,
    phone: shippingAddress?.phone,
    company: shippingAddress?.company,
    ...fromAddress(address),
  };
};

/** Setting an address twice is setting it once. */
function changeAddress(store: Store): Handler<SalesOperations['change_address']> {
  return {
    async find({ order_id, address }) {
      const { address1, address2, city, zip } = (await readOurOrder(store, order_id))?.shippingAddress ?? {};
      const is_set =
        address1 === address.line1 &&
        (address2 || null) === (address.line2 || null) &&
        city === address.city &&
        zip === address.postal_code;
      return is_set ? APPLIED : null;
    },
    async send({ order_id, address }) {
      const order = await readOurOrder(store, order_id);
      if (!order) return order === null ? NOT_VISIBLE : APPLIED;
      if (hasLeft(order)) return HAS_LEFT;
      const input = { id: gid('Order', order.id), shippingAddress: addressInput(order, address) };
      const { userErrors } = await store.run(UPDATE_ORDER, { input });
      return userErrors.length > 0 ? certainRefusal(store, userErrors) : APPLIED;
    },
  };
}

/** A new order at no charge. `orderCreate` takes no idempotency key, so the order carries our key and is searched for. */
function reship(store: Store): Handler<SalesOperations['reship']> {
  const { db, tenant_id, run } = store;
  const identifierOf = (key: string) => `${RESHIPMENT}-${derivedId(tenant_id, key)}`;

  async function find({ key }: Keyed): Promise<OperationResult | null> {
    const write = await findWrite(db, { tenant_id, key });
    if (write?.applied) return { status: 'applied', ref: write.ref };
    const identifier = identifierOf(key);
    const found = await everyOne(orderPages(run, { terms: [`source_identifier:${quoted(identifier)}`], page_size: 2 }));
    const made = found.find(({ sourceIdentifier }) => sourceIdentifier === identifier);
    if (made) return { status: 'applied', ref: made.name };
    if (write && mayStillLand(store, write)) throw new ShopifyError('UNDECIDED');
    return null;
  }

  async function send(operation: Keyed & SalesOperations['reship']): Promise<OperationResult> {
    const { key, order_id, goods } = operation;
    const unanswered = await findWrite(db, { tenant_id, key });
    const made = await find(operation);
    if (made) return made;
    if (unanswered) await dropWrite(db, unanswered);

    const original = await readOurOrder(store, order_id);
    if (!original)
      return original === null ? NOT_VISIBLE : refused('unknown_order', 'This order did not come from Shopify');
    const address = operation.address ?? progressOf(original).shipping_address;
    if (!address) return refused('no_address', 'The order has no address to ship to');
    const variants = await variantsBySku(
      store,
      goods.map(({ sku }) => sku),
    );
    const unknown = goods.find(({ sku }) => !variants.has(sku));
    if (unknown) return refused('unknown_sku', noSuchSku(unknown.sku));
    if (!goods.every(({ qty }) => Number.isInteger(qty)))
      return refused('not_whole_units', 'Shopify counts only whole units');

    const currencyCode = original.presentmentCurrencyCode;
    const order = {
      sourceIdentifier: identifierOf(key),
      tags: [RESHIPMENT],
      note: `Replaces goods of ${original.name}. They are held at ${[...new Set(goods.map((one) => one.location_id))].join(', ')}.`,
      financialStatus: 'PAID',
      customer: original.customer && { toAssociate: { id: gid('Customer', original.customer.id) } },
      shippingAddress: addressInput(original, address),
      lineItems: goods.map(({ sku, qty }) => ({
        variantId: gid('ProductVariant', variants.get(sku)?.id ?? ''),
        quantity: qty,
        requiresShipping: true,
        priceSet: { shopMoney: { amount: '0', currencyCode } },
      })),
    };
    const write = await insertWrite(db, { tenant_id, key });
    if (!write) throw new ShopifyError('CONTENDED');
    const created = await sendStored(store, write, true, () => run(CREATE_ORDER, { order }));
    if (created.order) {
      await updateWrite(db, write, { applied: true, ref: created.order.name });
      return { status: 'applied', ref: created.order.name };
    }
    await dropWrite(db, write);
    return certainRefusal(store, created.userErrors);
  }
  return { send, find };
}

export const shopifySales = (store: Store): SalesSystem => ({
  name: SHOPIFY,
  reports_refunds: true,
  search: (_, query) => searchSales(store, query),
  async hasGivenAll(tenant_id, from) {
    if (!(await hasImported(store.db, tenant_id))) return false;
    const is_recent = from !== undefined && new Date(from) >= before(new Date(), VISIBLE_FOR);
    return is_recent || seesOldOrders(await store.run(SHOP));
  },
  operations: { cancel_order: cancelOrder(store), change_address: changeAddress(store), reship: reship(store) },
});
