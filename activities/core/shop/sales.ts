import { normalisePhone } from '../../../policy/contacts.ts';
import type { Order } from '../../../policy/contracts/retail.ts';
import { isOnItsWay } from '../../../policy/orders/delivery.ts';
import { statesMoreThan, withHigherRefunds } from '../../../policy/orders/stated-refunds.ts';
import { Refusal } from '../../../policy/refusal.ts';
import type { Lookup } from '../../../policy/returns/contracts.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { boundOf } from '../../../policy/time.ts';
import type { Sale, SaleQuery } from '../../connectors/capabilities/sales.ts';
import { rethrowIfOurs } from '../../connectors/own-faults.ts';
import { type Db, lockName } from '../../db/database.ts';
import { actOnOutsideRefunds } from '../payments/refund-news.ts';
import { findCustomer, saveCustomer } from '../retail/customers.ts';
import { findOrder, lockOrder, searchOrders } from '../retail/orders.ts';
import { saveOrder } from './save-order.ts';
import { connected } from './systems.ts';

// A connected sales system is searched outside any transaction, and what it finds is stored. Everything after that,
// from the ledger to the match of a no-receipt return, reads our own tables.

const MOST_FETCHED = 100;

type Query = Omit<SaleQuery, 'limit'>;

/** One of our own orders, as a search gives it. */
export async function saleOf(db: Db, tenant_id: string, stored: Order): Promise<Sale> {
  const { id, amendments: _, ...order } = stored;
  return { id, order, customer: order.customer_id ? await findCustomer(db, tenant_id, order.customer_id) : null };
}

/** Of an order that we have, only its progress and its refunds are taken, and never backwards: cases may have changed the rest. */
async function keepSale(db: Db, tenant: Tenant, { id, order, customer }: Sale): Promise<void> {
  const newly_refunded = await db.transaction(async (trx) => {
    await lockName(trx, 'fetched sale', tenant.id, id);
    const { customer_id } = order;
    if (customer_id && customer && !(await findCustomer(trx, tenant.id, customer_id)))
      await saveCustomer(trx, tenant, customer_id, customer);
    const known = await lockOrder(trx, tenant.id, id);
    if (!known) await saveOrder(trx, tenant, id, order);
    if (!known) return false;

    const { id: _, amendments: __, ...ours } = known;
    const { status, delivered_at, shipments } = order;
    const progress = isOnItsWay(known) && status !== 'placed' && { status, delivered_at, shipments };
    const merged = withHigherRefunds({ ...ours, ...progress }, order);
    const refunded = statesMoreThan(merged, ours);
    if (progress || refunded) await saveOrder(trx, tenant, id, merged);
    return refunded;
  });
  if (newly_refunded) await actOnOutsideRefunds(db, tenant.id, id);
}

/** Stores the sales that fit any of `queries`. Returns whether that was surely all of them, or throws a Refusal. */
export async function fetchSales(db: Db, tenant: Tenant, queries: Query[]): Promise<boolean> {
  const system = connected({ trx: db, tenant }, 'sales');
  if (!system) return true;
  const found = await Promise.all(
    queries.map((query) => system.search(tenant.id, { ...query, limit: MOST_FETCHED })),
  ).catch((cause: unknown) => {
    rethrowIfOurs(cause);
    throw Object.assign(new Refusal('unavailable', `The sales system (${system.name}) did not answer`), { cause });
  });
  for (const sale of found.flat()) {
    await keepSale(db, tenant, sale).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal('conflict', `Order ${sale.id} from ${system.name} cannot be used: ${error.message}`);
    });
  }
  return found.every((sales) => sales.length < MOST_FETCHED);
}

/** Brings in the newest sales of a product. Returns whether we now hold all of them, and never throws a Refusal. */
export async function fetchSalesOf(db: Db, tenant: Tenant, query: Query): Promise<boolean> {
  try {
    const was_all = await fetchSales(db, tenant, [query]);
    return (await connected({ trx: db, tenant }, 'sales')?.hasGivenAll?.(tenant.id, query.from)) ?? was_all;
  } catch (error) {
    rethrowIfOurs(error);
    return false;
  }
}

/**
 * For an order id or a receipt number that may not have reached us, or not since it was delivered or refunded. Our copy stands if
 * the system does not answer.
 */
export async function catchUpOnOrder(db: Db, tenant: Tenant, reference: string | null | undefined): Promise<void> {
  const system = connected({ trx: db, tenant }, 'sales');
  if (!reference || !system) return;
  const [known] = await searchOrders(db, tenant.id, { reference }, 1);
  if (known && !isOnItsWay(known) && system.reports_refunds) return;
  await fetchSales(db, tenant, [{ reference }]).catch((error: unknown) => {
    if (!known || !(error instanceof Refusal)) throw error;
  });
}

/** For a picker's or a rider's report, which knows the order's progress better and must not wait. */
export async function findOrFetchOrder(db: Db, tenant: Tenant, id: string): Promise<Order | undefined> {
  const known = await findOrder(db, tenant.id, id);
  if (known) return known;
  await catchUpOnOrder(db, tenant, id);
  return findOrder(db, tenant.id, id);
}

/** One search for each clue, because any one of them may be the one that the sale knows. */
export function queriesFor({ policy }: Tenant, lookup: Lookup, zone: string, skus?: string[]): Query[] {
  const { customer_id, email, phone, card_last_four, from, to } = lookup;
  const within = {
    skus,
    from: from ? boundOf(from, zone, 'start').toISOString() : undefined,
    to: to ? boundOf(to, zone, 'end').toISOString() : undefined,
  };
  const clues = Object.entries({
    customer_id,
    email,
    phone: phone && normalisePhone(phone, policy.locale),
    card_last_four: policy.returns.search_by_card && card_last_four,
  }).filter(([, given]) => given);
  if (clues.length === 0) return from || to ? [within] : [];
  return clues.map(([clue, given]) => ({ ...within, [clue]: given }));
}
