import { sum } from '../../../policy/money.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import {
  APPLIED,
  type Handler,
  type Keyed,
  type OperationResult,
  type Refused,
  refused,
} from '../../connectors/capabilities/operations.ts';
import type { SaleQuery, SalesOperations, SalesSystem } from '../../connectors/capabilities/sales.ts';
import { findRecord } from '../../connectors/stored/records.ts';
import { hasImported, ownStore } from '../../connectors/stored/stores.ts';
import { insertWrite, updateWrite } from '../../connectors/stored/writes.ts';
import { searchOrders } from '../../core/retail/orders.ts';
import { searchStoredSales } from '../../core/shop/stored-sales.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { withOverlap } from '../mirror/import.ts';
import { type Medusa, MEDUSA, MedusaError, pagesOf, post, type Query, readAll } from './client.ts';
import { isManual, numberOf, parcelsOf, paymentsIn } from './mapping.ts';
import { type MedusaOrder, ORDER_NAMES, ORDERS } from './records.ts';
import { cancellationKey, leftMinor } from './refunds.ts';
import { changedSince, inChannel, keepOrders, readMedusaOrder, theirOrderId } from './sync.ts';
import { asRefusal, endTurn, inTurn } from './turns.ts';

const HAS_LEFT = refused('shipped', 'Medusa has already packed or sent some of this order');
const GONE = refused('order_not_visible', 'Medusa no longer has this order');

/** An order that Medusa never had needs no change there. */
function onOrder<Details extends { order_id: string }>(
  medusa: Medusa,
  isDone: (order: MedusaOrder, details: Details) => boolean,
  change: (order: MedusaOrder, details: Details & Keyed) => Promise<Refused | (() => Promise<unknown>)>,
): Handler<Details> {
  async function find(operation: Details & Keyed): Promise<OperationResult | null> {
    const id = await theirOrderId(medusa, operation.order_id);
    const order = id === undefined ? undefined : await readMedusaOrder(medusa, id);
    if (!order || !isDone(order, operation)) return null;
    await endTurn(medusa, order.id, operation.key);
    return APPLIED;
  }
  return {
    find,
    async send(operation) {
      const id = await theirOrderId(medusa, operation.order_id);
      if (id === undefined) return APPLIED;
      return inTurn(medusa, id, operation.key, async ({ send }) => {
        const order = await readMedusaOrder(medusa, id);
        if (!order) return GONE;
        if (isDone(order, operation)) return APPLIED;
        // Medusa itself would still change the address.
        if (parcelsOf(order).length > 0) return HAS_LEFT;
        const write = await change(order, operation);
        if (typeof write !== 'function') return write;
        return send(write).then(
          () => APPLIED,
          async (error: unknown) => {
            const refusal = asRefusal(error);
            return (await find(operation)) ?? refusal;
          },
        );
      });
    },
  };
}

function cancelOrder(medusa: Medusa): Handler<SalesOperations['cancel_order']> {
  const { db, tenant_id } = medusa;
  return onOrder(
    medusa,
    ({ status }) => status === 'canceled',
    async (order, { case_id, may_refund_minor = Infinity }) => {
      const payments = paymentsIn(order);
      // Cancelling refunds at once, so there is no later moment at which a person could be asked.
      if (sum(payments.map((payment) => leftMinor(payment, order.currency_code))) > may_refund_minor)
        return refused(
          'needs_approval',
          "Cancelling in Medusa refunds at once, and this refund needs a person. Cancel it in Medusa's admin",
        );
      if (payments.some((payment) => isManual(payment) && payment.captures.length > 0))
        return refused(
          'paid_by_hand',
          "Medusa would mark its manual payment as refunded. Cancel it in Medusa's admin, and pay the customer",
        );

      const write = { tenant_id, key: cancellationKey(order) };
      const earlier = payments.flatMap(({ refunds }) => refunds.map(({ id }) => id));
      await insertWrite(db, write);
      await updateWrite(db, write, { ref: case_id, input: { earlier } });
      return () => post(medusa, `orders/${order.id}/cancel`);
    },
  );
}

const changeAddress = (medusa: Medusa): Handler<SalesOperations['change_address']> =>
  onOrder(
    medusa,
    ({ shipping_address: now }, { address: to }) =>
      now?.address_1 === to.line1 &&
      (now.address_2 || null) === (to.line2 || null) &&
      now.city === to.city &&
      now.postal_code === to.postal_code,
    async (order, { address: { line1, line2, city, region, postal_code, country } }) => {
      const { first_name, last_name, company, phone, country_code } = order.shipping_address ?? {};
      const code = country_code?.toUpperCase() ?? '';
      if (
        ![code, code && new Intl.DisplayNames('en', { type: 'region' }).of(code)].some(
          (name) => name?.toLowerCase() === country.toLowerCase(),
        )
      )
        return refused('other_country', 'Medusa cannot move an order to another country');
      const shipping_address = {
        first_name,
        last_name,
        company,
        phone,
        country_code,
        address_1: line1,
        address_2: line2 ?? '',
        city,
        province: region ?? '',
        postal_code,
      };
      return () => post(medusa, `orders/${order.id}`, { shipping_address });
    },
  );

/** A search that would have to read more than this is left unanswered, because half an answer would pass for a whole one. */
const MOST_PAGES = 8;

/** Medusa filters by neither number, email, card nor SKU. So what may fit is read and stored, and our copy is searched. */
async function readWhatMayFit(medusa: Medusa, tenant: Tenant, query: SaleQuery): Promise<void> {
  const { db, tenant_id, mirror } = medusa;
  const { reference, customer_id, email, phone, from, to } = query;
  async function keep(filter: Query): Promise<void> {
    let pages = 0;
    for await (const page of pagesOf(medusa, ORDERS, { ...inChannel(medusa), ...filter })) {
      if (++pages > MOST_PAGES) throw new MedusaError('SEARCH_TOO_WIDE');
      await keepOrders(medusa, tenant, page);
    }
  }

  const known = reference ? await searchOrders(db, tenant_id, { reference }, 2) : [];
  const id = (await Promise.all(known.map((order) => theirOrderId(medusa, order.id)))).filter(
    (one) => one !== undefined,
  );
  if (id.length > 0 || reference?.startsWith('order_')) return keep({ id: id.length > 0 ? id : [reference ?? ''] });

  const { synced_to } = (await ownStore(db, tenant_id, mirror.domain)) ?? {};
  if (synced_to) return keep(changedSince(withOverlap(synced_to)));
  if (reference) {
    const q = reference.replace(/^#/, '');
    const found = (await readAll(medusa, ORDER_NAMES, { ...inChannel(medusa), q })).filter(
      (order) => numberOf(order).replace(/^#/, '') === q,
    );
    return found.length > 0 ? keep({ id: found.map((order) => order.id) }) : undefined;
  }
  // People type a number with or without its country code.
  return keep({
    q: email ?? phone?.slice(-4),
    customer_id: customer_id && [customer_id],
    'created_at[$gte]': from,
    'created_at[$lte]': to,
  });
}

export const medusaSales = (medusa: Medusa): SalesSystem => ({
  name: MEDUSA,
  async search(tenant_id, query) {
    await readWhatMayFit(medusa, await loadTenant(medusa.db, tenant_id), query);
    const { our_id } =
      (query.reference && (await findRecord(medusa.db, { tenant_id, kind: 'order', their_id: query.reference }))) || {};
    return searchStoredSales(medusa.db, tenant_id, { ...query, reference: our_id ?? query.reference });
  },
  hasGivenAll: (tenant_id) => hasImported(medusa.db, tenant_id),
  operations: { cancel_order: cancelOrder(medusa), change_address: changeAddress(medusa) },
});
