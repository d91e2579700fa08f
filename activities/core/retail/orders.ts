import type { Address } from '../../../policy/contracts/common.ts';
import type { Amendment, Order, OrderInput } from '../../../policy/contracts/retail.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { type Db, rowsOf, writeBehind } from '../../db/database.ts';

interface OrderRow {
  id: string;
  document: OrderInput;
  amendments: Amendment[];
}

export async function wasErased(db: Db, tenant_id: string, id: string): Promise<boolean> {
  return (await db('orders').where({ tenant_id, id }).whereNotNull('erased_at').first('id')) !== undefined;
}

export async function wasStopped(db: Db, tenant_id: string, id: string): Promise<boolean> {
  return (await db('orders').where({ tenant_id, id }).whereNotNull('stopped_at').first('id')) !== undefined;
}

/** The caller holds the order's lock. `stopped_at` marks a cancellation of ours, which no resync may undo. */
export async function setOrderStatus(
  trx: Db,
  tenant_id: string,
  id: string,
  change: Pick<OrderInput, 'status' | 'delivered_at'>,
  stopped_at: Date | null = null,
): Promise<void> {
  await trx('orders')
    .where({ tenant_id, id })
    .update({ document: trx.raw('document || ?::jsonb', [JSON.stringify(change)]), stopped_at });
}

export async function setShippingAddress(trx: Db, tenant_id: string, id: string, shipping_address: Address) {
  await trx('orders')
    .where({ tenant_id, id })
    .update({ document: trx.raw('document || ?::jsonb', [JSON.stringify({ shipping_address })]) });
}

const selectOrders = (db: Db, tenant_id: string) =>
  db('orders')
    .where({ tenant_id })
    .select(
      'id',
      'document',
      db.raw(`(select coalesce(jsonb_agg(a.document order by a.position), '[]') from order_amendments a
                where a.tenant_id = orders.tenant_id and a.order_id = orders.id) as amendments`),
    );

const toOrders = (rows: unknown): Order[] =>
  (rows as OrderRow[]).map(({ id, document, amendments }) => ({ id, ...document, amendments }));

export async function findOrder(db: Db, tenant_id: string, id: string): Promise<Order | undefined> {
  return toOrders(await selectOrders(db, tenant_id).where({ id }))[0];
}

const orderLock = (trx: Db, tenant_id: string, id: string) =>
  trx('orders').where({ tenant_id, id }).forNoKeyUpdate().first('id');

const held = new WeakMap<Db, Set<string>>();

/** A step asks for its order's lock wherever it needs it, and only the first time costs a query. */
function locksOf(trx: Db): Set<string> {
  const locks = held.get(trx) ?? new Set();
  if (trx.isTransaction) held.set(trx, locks);
  return locks;
}

/** Everything that touches an order's ledger takes this first. False if there is no such order. */
export async function holdOrderLock(trx: Db, tenant_id: string, id: string): Promise<boolean> {
  const [locks, key] = [locksOf(trx), `${tenant_id} ${id}`];
  if (!locks.has(key) && (await orderLock(trx, tenant_id, id))) locks.add(key);
  return locks.has(key);
}

/** In one order, so that two who want several never wait for each other. */
export async function holdOrderLocks(trx: Db, tenant_id: string, ids: string[]): Promise<void> {
  const locked = await trx('orders').where({ tenant_id }).whereIn('id', ids).orderBy('id').forNoKeyUpdate().pluck('id');
  for (const id of locked) locksOf(trx).add(`${tenant_id} ${id}`);
}

/** As `holdOrderLock` for an order that exists, without a round trip: the transaction's later statements wait for it. */
export async function queueForOrderLock(trx: Db, tenant_id: string, id: string): Promise<void> {
  const [locks, key] = [locksOf(trx), `${tenant_id} ${id}`];
  if (!locks.has(key)) await writeBehind(orderLock(trx, tenant_id, id));
  locks.add(key);
}

/** Locks first and reads after, so that the read sees amendments made by whoever held the lock before. */
export async function lockOrder(trx: Db, tenant_id: string, id: string): Promise<Order | undefined> {
  const [exists, order] = await Promise.all([holdOrderLock(trx, tenant_id, id), findOrder(trx, tenant_id, id)]);
  return exists ? order : undefined;
}

export interface OrderSearch {
  /** An order's id or its receipt number. */
  reference?: string;
  customer_ids?: string[];
  card_last_four?: string;
  skus?: string[];
  from?: Date;
  to?: Date;
}

/** Sales in any store or online that fit everything given, newest first. */
export async function searchOrders(db: Db, tenant_id: string, search: OrderSearch, limit: number): Promise<Order[]> {
  const query = selectOrders(db, tenant_id);
  if (search.reference)
    void query.whereRaw('(id = any(:numbers) or receipt_number = any(:numbers))', {
      numbers: spellingsOfNumber(search.reference),
    });
  if (search.customer_ids) void query.whereIn('customer_id', search.customer_ids);
  if (search.card_last_four) void query.whereRaw('cards @> ?', [[search.card_last_four]]);
  if (search.skus) void query.whereRaw('skus @> ?', [search.skus]);
  if (search.from) void query.where('placed_at', '>=', search.from);
  if (search.to) void query.where('placed_at', '<=', search.to);
  return toOrders(await query.orderBy('placed_at', 'desc').limit(limit));
}

/** Some shops write a `#` before the number, and nobody says it. Nor does everyone type its capitals. */
export function spellingsOfNumber(typed: string): string[] {
  const bare = typed.trim().replace(/^#\s*/, '');
  return [typed, ...[bare, bare.toUpperCase()].flatMap((number) => [number, `#${number}`])];
}

/** The order with this id, or else those that someone may mean by it. A scanner cannot tell an id from a receipt number. */
export async function ordersCalled(db: Db, tenant_id: string, number: string, limit = 20): Promise<Order[]> {
  const order = await findOrder(db, tenant_id, number);
  return order ? [order] : searchOrders(db, tenant_id, { reference: number }, limit);
}

export async function onlyOrderCalled(db: Db, tenant_id: string, number: string): Promise<Order | undefined> {
  const [only, another] = await ordersCalled(db, tenant_id, number, 2);
  if (another) throw refuseField('order_id', 'several sales have this receipt number, so give the order number');
  return only;
}

export const ordersById = async (db: Db, tenant_id: string, ids: string[]): Promise<Order[]> =>
  toOrders(await selectOrders(db, tenant_id).whereRaw('id = any(?)', [ids]));

/** Those on which it was sold, or supplied later in place of something else. */
export async function ordersWithSku(db: Db, tenant_id: string, sku: string): Promise<string[]> {
  const rows = await rowsOf<{ id: string }>(
    db,
    `select id from orders where tenant_id = :tenant_id and skus @> array[cast(:sku as text)]
     union select order_id from order_amendments where tenant_id = :tenant_id and document -> 'lines' @> :line`,
    { tenant_id, sku, line: JSON.stringify([{ sku }]) },
  );
  return rows.map(({ id }) => id);
}

export const ordersStoredSince = (db: Db, tenant_id: string, sku: string, since: Date): Promise<string[]> =>
  db('orders')
    .where({ tenant_id })
    .whereRaw('skus @> ?', [[sku]])
    .where('stored_at', '>', since)
    .pluck('id');
